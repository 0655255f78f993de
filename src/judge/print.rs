//! Prints the results of `judge`: the build, a row for each verdict, and the report of a failure.

use std::path::Path;

use ::console::{StyledObject, style};

use super::explain::Explanation;
use super::hint::Hint;
use super::json::{Object, RunKeys, UsageKeys};
use super::record::Failure;
use super::shrink::Shrunk;
use super::{JudgeEvent, failure_report};
use crate::batch::test_set::Test;
use crate::console::Console;
use crate::console::report::{Kind, Sink, path_text};
use crate::problem::score::{Score, SubtaskScore};
use crate::runner::build::{Build, CompileError};
use crate::runner::verdict::{Outcome, Verdict};
use crate::solver::escape::counted;
use crate::trace::EVERY_SECOND;
use crate::trace::json::print_seconds;

pub fn styled(verdict: Verdict) -> StyledObject<String> {
    let name = style(format!("{:<3}", verdict.name()));
    if verdict == Verdict::Accepted { name.green() } else { name.red().bold() }
}

pub fn megabytes(bytes: u64) -> u64 {
    bytes.div_ceil(1 << 20)
}

fn print_build(console: &Console, Build { language, command, limits, .. }: &Build) {
    let seconds = limits.time.as_secs_f64();
    let memory = megabytes(limits.memory_bytes.unwrap_or(0));
    console.remark(format_args!(
        "{}, allowed {seconds} s and {memory} MB:\n  {command}",
        language.title
    ));
}

fn print_compile_error(console: &Console, source: &Path, error: &CompileError) {
    console.count_failure(true);
    if !console.is_json() {
        return console.print_lines(failure_report::of_compile_error(error));
    }
    let verdict = Verdict::CompileError.name();
    let CompileError { cause, output } = error;
    let path = path_text(source);
    let run = RunKeys { path, verdict, cause, stderr: output, ..RunKeys::default() };
    console.print_json(&Object::Verdict { run, usage: UsageKeys::default() });
}

fn run_of<'a>(test: &'a Test, outcome: &'a Outcome) -> RunKeys<'a> {
    let Outcome { verdict, answer, printed, stdout, cause, stderr, .. } = outcome;
    RunKeys {
        path: path_text(&test.path),
        case: Some(test.number),
        verdict: verdict.name(),
        answer: Some(*answer),
        printed,
        stdout,
        cause,
        stderr,
    }
}

pub fn print_event(console: &Console, event: JudgeEvent) {
    match event {
        JudgeEvent::Built(build) => print_build(console, build),
        JudgeEvent::CompileError(source, error) => print_compile_error(console, source, error),
        JudgeEvent::Verdict { test, outcome, shows_stderr, is_among_many } => {
            let is_plain_pass = outcome.verdict == Verdict::Accepted
                && outcome.stderr.is_empty()
                && !outcome.is_near_limit;
            // On a terminal, thousands of passing rows would only scroll the failures away.
            let is_watched = ::console::user_attended() && !console.is_json();
            if !(is_plain_pass && is_among_many && is_watched) {
                print_verdict(console, test, outcome, shows_stderr);
            }
        }
        JudgeEvent::StressPassed { cases, seed } if console.is_json() => {
            console.print_json(&Object::Stress { passed: cases, seed });
        }
        JudgeEvent::StressPassed { cases, seed } => {
            let cases = counted(cases, "generated case");
            console.print(format_args!("stress, seed {seed}: {cases} passed"));
        }
        JudgeEvent::Explained { failure, explanation, is_saved } => {
            print_explanation(console, failure, explanation);
            console.flush();
            let is_shown = failure_report::is_small(explanation.case(failure));
            if !is_saved && !is_shown && failure.outcome.verdict.is_worth_shrinking() {
                console.remark(format_args!("--save FILE writes the failing case"));
            }
        }
        JudgeEvent::Scored(Some(score)) => print_score(console, score),
        JudgeEvent::Scored(None) => {
            console.remark(format_args!("the points are unknown, since not every test was run"));
        }
    }
}

fn print_verdict(console: &Console, test: &Test, outcome: &Outcome, shows_stderr: bool) {
    let &Outcome { verdict, seconds, cpu_seconds, peak_bytes, is_near_limit, .. } = outcome;
    if verdict != Verdict::Accepted {
        console.count_failure(true);
    }
    if console.is_json() {
        let usage = UsageKeys { seconds, cpu_seconds, peak_bytes, near_limit: is_near_limit };
        return console.print_json(&Object::Verdict { run: run_of(test, outcome), usage });
    }
    let row = format!("{seconds:>6.3} s {:>4} MB  {:<24}", megabytes(peak_bytes), test.name());
    let note = match verdict {
        Verdict::Accepted if !outcome.stderr.is_empty() => "a sanitizer reported",
        _ if is_near_limit => "close to the limit",
        _ => &outcome.cause,
    };
    // A note that does not fit gets a line of its own, so that the terminal does not break a word.
    let width = 6 + ::console::measure_text_width(&row) + note.chars().count();
    let gap = if width > console.width() { "\n      " } else { "  " };
    console.print(format_args!("{} {}", styled(verdict), format!("{row}{gap}{note}").trim_end()));
    if shows_stderr {
        console.print_lines(failure_report::of_stderr(&outcome.stderr));
    }
}

fn print_explanation(console: &Console, failure: &Failure, explanation: &Explanation) {
    if console.is_json() {
        if let Some(Hint { kind, message, .. }) = &explanation.hint {
            console.print_json(&Object::Hint { kind, message });
        }
    } else {
        console.print_lines(failure_report::of_failure(failure, explanation, console.width()));
        console.print_lines(failure_report::of_hint(explanation.hint.as_ref(), console.width()));
    }
    let Some((Shrunk { case, runs, cut_short, breach }, outcome)) = &explanation.shrunk else {
        return;
    };
    if console.is_json() {
        console.print_json(&Object::Shrunk {
            run: run_of(&failure.test, outcome),
            input: case.to_string(),
            runs: *runs,
            cut_short: *cut_short,
        });
        if failure_report::is_small(case) {
            print_seconds(console, case, 1, EVERY_SECOND);
        }
    }
    if let Some(breach) = breach {
        let message = format!("no failing case was found within the limits; here {breach}");
        console.warn(Kind::BEYOND_STATEMENT, &message);
    }
}

fn print_score(console: &Console, score: &Score) {
    if console.is_json() {
        return console.print_json(&Object::Points(score));
    }
    let width = score.subtasks.iter().map(|subtask| subtask.name.len()).max().unwrap_or(0);
    console.print(format_args!(""));
    for SubtaskScore { name, points, max_points, passed, total, failed_needs } in &score.subtasks {
        let mut line = format!(
            "{name:width$}  {points:>3} of {max_points:>3} points  {passed:>3} of {total} passed"
        );
        if passed == total && !failed_needs.is_empty() {
            line += &format!(", but it needs {}", failed_needs.join(" and "));
        }
        console.print(format_args!("{line}"));
    }
    console.print(format_args!("{} of {} points", score.points, score.max_points));
}
