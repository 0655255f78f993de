//! Describes a failure, for a terminal or for a student's report. The most important part comes
//! last, so that it stays on the screen.

use super::explain::Explanation;
use super::hint::Hint;
use super::record::Failure;
use super::shrink::Shrunk;
use crate::console::text::wrapped;
use crate::runner::build::CompileError;
use crate::runner::verdict::{Outcome, Verdict};
use crate::solver::case::Case;
use crate::solver::escape::{counted, escape};
use crate::trace::EVERY_SECOND;
use crate::trace::text::{self, Style};

/// A case with more sharks than this is too long to be useful, and would scroll the verdicts away.
const MAX_SHARKS_SHOWN: usize = 60;
const LINE_WIDTH: usize = 160;

pub fn is_small(case: &Case) -> bool {
    case.sharks().len() <= MAX_SHARKS_SHOWN
}

/// Returns the lines of the report, for a screen of this width.
pub fn of_failure(failure: &Failure, explanation: &Explanation, width: usize) -> Vec<String> {
    let Failure { test, outcome } = failure;
    let mut lines = vec![String::new()];
    match (&explanation.shrunk, &explanation.hint) {
        (Some((shrunk, outcome)), _) => lines.extend(of_shrunk(failure, shrunk, outcome, width)),
        (None, Some(_)) => lines.extend(verdict_lines(&format!("{}, ", test.name()), outcome)),
        (None, None) => lines.clear(),
    }
    lines
}

pub fn of_hint(hint: Option<&Hint>, width: usize) -> Vec<String> {
    hint.map_or(Vec::new(), |hint| wrapped(&format!("Hint: {}", hint.message), width))
}

fn of_shrunk(
    failure: &Failure,
    Shrunk { case, runs, cut_short, .. }: &Shrunk,
    outcome: &Outcome,
    width: usize,
) -> Vec<String> {
    let mut lines = Vec::new();
    if is_small(case) {
        lines.push("What ought to happen, on the case below:".into());
        lines.extend(text::lines(case, EVERY_SECOND, Style { width, skips_quiet_seconds: true }));
        lines.push(String::new());
    }
    let before = counted(failure.test.case.sharks().len(), "shark");
    let after = case.sharks().len();
    let end = if *cut_short { ", when the budget ran out" } else { "" };
    lines.push(format!(
        "{}, shrunk from {before} to {after} in {}{end}:",
        failure.test.name(),
        counted(*runs, "run")
    ));
    lines.push(String::new());
    if is_small(case) {
        lines.extend(case.to_string().lines().map(str::to_owned));
    } else {
        lines.push("It is too large to show.".into());
    }
    lines.push(String::new());
    lines.extend(verdict_lines("", outcome));
    lines
}

fn verdict_lines(lead: &str, outcome: &Outcome) -> Vec<String> {
    let Outcome { verdict, cause, answer, stdout, .. } = outcome;
    let is_wrong = *verdict == Verdict::WrongAnswer;
    let expected = if is_wrong { String::new() } else { format!("; the answer is {answer}") };
    let mut lines = vec![format!("{lead}{}: {cause}{expected}", verdict.name())];
    // The cause of a wrong answer already quotes a short output.
    if !is_wrong || stdout.trim() != outcome.printed {
        lines.extend(quoted("stdout", stdout, 0, 4));
    }
    lines.extend(of_stderr(&outcome.stderr));
    lines
}

/// Quotes the useful part of stderr. A sanitizer and Java give the location at the start of their
/// report, and Python gives it at the end.
pub fn of_stderr(stderr: &str) -> Vec<String> {
    let starts_a_report = |line: &str| {
        ["Sanitizer", "runtime error:", "Exception in thread", "panicked at"]
            .iter()
            .any(|words| line.contains(words))
    };
    let Some(first) = stderr.lines().position(starts_a_report) else {
        return quoted("stderr", stderr, 0, 6);
    };
    let mut lines = stderr.lines().skip(first).filter(|line| !line.trim().is_empty());
    let mut report: Vec<&str> = lines.by_ref().take(4).collect();
    report.extend(lines.find(|line| line.starts_with("SUMMARY:")));
    quoted("stderr", &report.join("\n"), 5, 0)
}

pub fn of_compile_error(error: &CompileError) -> Vec<String> {
    let mut lines = vec![format!("CE  {}", error.cause)];
    lines.extend(quoted("build", &error.output, 18, 0));
    lines
}

/// Quotes the `first` and `last` lines of a program's output, escaped for the terminal.
fn quoted(label: &str, text: &str, first: usize, last: usize) -> Vec<String> {
    let mut lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() > first + last + 1 {
        lines.splice(first..lines.len() - last, ["…"]);
    }
    let quote = |line: &str| {
        let mut line = line.replace('\t', "    ");
        if let (Some((head, _)), Some((tail, _))) =
            (line.char_indices().nth(LINE_WIDTH), line.char_indices().nth_back(LINE_WIDTH / 4))
            && head < tail
        {
            line.replace_range(head..tail, "…");
        }
        format!("  {label}| {}", escape(&line))
    };
    lines.into_iter().map(quote).collect()
}
