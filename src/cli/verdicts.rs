//! The table of verdicts, and the account of a failure.

use std::path::PathBuf;

use ::console::style;
use serde_json::json;

use super::console::{Console, json_path};
use super::trace::{EVERY_SECOND, print_trace};
use crate::case::Case;
use crate::escape::{counted, escape, show_case};
use crate::judge::shrink::Shrunk;
use crate::judge::{Outcome, Verdict};

/// A case with more sharks would scroll the verdicts away, and teach nothing.
const MOST_SHARKS_SHOWN: usize = 60;
const STDERR_LINES: usize = 8;
const STDERR_WIDTH: usize = 200;

pub struct Tried {
    pub path: PathBuf,
    /// The case's place in its file, from 1, and how many the file has.
    pub number: usize,
    pub of: usize,
    pub case: Case,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Table {
    /// By verdict.
    pub counts: [usize; 5],
    /// The first that is worth shrinking, or else the first.
    pub failure: Option<Tried>,
}

impl Table {
    pub fn add(&mut self, console: &Console, tried: Tried) {
        let Outcome { verdict, seconds, answer, printed, cause, stderr } = &tried.outcome;
        let accepted = *verdict == Verdict::Accepted;
        self.counts[*verdict as usize] += 1;
        if console.is_json() {
            console.print_json(&json!({
                "type": "verdict", "path": json_path(&tried.path), "case": tried.number, "verdict": verdict.name(),
                "seconds": seconds, "answer": answer, "printed": printed, "cause": cause, "stderr": stderr,
            }));
        } else {
            let name = style(format!("{:<3}", verdict.name()));
            let name = if accepted { name.green() } else { name.red().bold() };
            let row = format!(
                "{seconds:>6.3} s  {:<26}  {cause}",
                show_case(&tried.path, tried.number, tried.of)
            );
            console.print(format_args!("{name} {}", row.trim_end()));
        }
        if !accepted {
            console.count_failure(true);
            let outranks = |first: &Tried| {
                verdict.is_worth_shrinking() && !first.outcome.verdict.is_worth_shrinking()
            };
            if self.failure.as_ref().is_none_or(outranks) {
                self.failure = Some(tried);
            } else if *verdict == Verdict::RuntimeError
                && self.counts[*verdict as usize] == 1
                && !console.is_json()
            {
                // Another failure is the one to be explained, and would hide why this crashed.
                print_stderr(console, stderr);
            }
        }
    }

    pub fn add_stress(&mut self, console: &Console, passed: usize, seed: u64) {
        self.counts[Verdict::Accepted as usize] += passed;
        if console.is_json() {
            console.print_json(&json!({"type": "stress", "passed": passed, "seed": seed}));
        } else {
            console.print(format_args!(
                "stress, seed {seed}: {} passed",
                counted(passed, "generated case")
            ));
        }
    }
}

/// `failure` holds the case as it first failed, and the outcome of the shrunk one.
pub fn print_failure(console: &Console, failure: &Tried, shrunk: &Shrunk) {
    let (Shrunk { case, runs, cut_short }, Outcome { verdict, answer, printed, cause, stderr, .. }) =
        (shrunk, &failure.outcome);
    let is_small = case.sharks().len() <= MOST_SHARKS_SHOWN;
    if console.is_json() {
        console.print_json(&json!({
            "type": "shrunk", "path": json_path(&failure.path), "case": failure.number, "verdict": verdict.name(),
            "input": case.to_string(), "answer": answer, "printed": printed, "cause": cause, "stderr": stderr,
            "runs": runs, "cut_short": cut_short,
        }));
    } else {
        let (origin, runs) =
            (show_case(&failure.path, failure.number, failure.of), counted(*runs, "run"));
        let (before, after) = (counted(failure.case.sharks().len(), "shark"), case.sharks().len());
        let end = if *cut_short { ", when the budget ran out" } else { "" };
        console
            .print(format_args!("\n{origin}, shrunk from {before} to {after} in {runs}{end}:\n"));
        if is_small {
            console.print(format_args!("{case}"));
        } else {
            console.print(format_args!("It is too large to show; --save FILE writes it.\n"));
        }
        let expected = if *verdict == Verdict::RuntimeError {
            format!("; the answer is {answer}")
        } else {
            String::new()
        };
        console.print(format_args!("{}: {cause}{expected}", style(verdict.name()).red().bold()));
        print_stderr(console, stderr);
        console.print(format_args!("{}", if is_small { "\nWhat ought to happen:" } else { "" }));
    }
    if is_small {
        print_trace(console, case, 1, EVERY_SECOND, false);
    }
    if let Some(breach) = case.beyond_statement() {
        console.warn(&format!(
            "no failing case was found within the statement's limits; here {breach}"
        ));
    }
}

fn print_stderr(console: &Console, stderr: &str) {
    let lines: Vec<&str> = stderr.trim_end().lines().collect();
    for line in &lines[lines.len().saturating_sub(STDERR_LINES)..] {
        let start = line.char_indices().rev().nth(STDERR_WIDTH).map_or(0, |(start, _)| start);
        console.print(format_args!("    stderr| {}", escape(&line[start..].replace('\t', "    "))));
    }
}
