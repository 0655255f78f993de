//! Prints the results of `grade`, with a row for each solution.

use std::io::IsTerminal;

use ::console::{Alignment, measure_text_width, pad_str};

use super::Grade;
use super::class::Submission;
use crate::console::Console;
use crate::console::report::{path_text, show_path};
use crate::console::text::wrapped;
use crate::judge::json::Object;
use crate::judge::print::{megabytes, styled};
use crate::runner::verdict::Verdict;

/// Prints the heading, and returns the width of the first column.
pub fn print_heading(console: &Console, solutions: &[Submission], has_points: bool) -> usize {
    let widths =
        solutions.iter().map(|solution| measure_text_width(&show_path(&solution.entry.path)));
    let width = widths.max().unwrap_or(0).clamp(8, 40);
    if !console.is_json() {
        let points = if has_points { "  points" } else { "" };
        let rest = "     time   memory  first failure";
        console.print(format_args!("{:width$}  verdict  passed{points}{rest}", "solution"));
    }
    width
}

pub fn print_grade(console: &Console, solution: &Submission, grade: &Grade, name_width: usize) {
    let &Grade { language, verdict, passed, total, not_run, seconds, peak_bytes, .. } = grade;
    if verdict != Verdict::Accepted {
        console.count_failure(true);
    }
    let first_failure = grade.first_failure.as_deref();
    if console.is_json() {
        let path = path_text(&solution.entry.path);
        let language = language.map(|language| language.name);
        let verdict = verdict.name();
        let cause = &grade.cause;
        return console.print_json(&Object::Grade {
            path,
            student: &solution.student,
            hint: grade.hint.as_ref().map(|hint| &*hint.message),
            language,
            verdict,
            passed,
            total,
            not_run,
            first_failure,
            cause,
            seconds,
            peak_bytes,
            score: grade.score.as_ref(),
        });
    }
    let name = show_path(&solution.entry.path);
    let mut score = format!("{:>8}", format!("{passed}/{total}"));
    if let Some(earned) = &grade.score {
        score += &format!("{:>8}", earned.points);
    }
    let has_run = not_run < total;
    let mut measures = String::new();
    if has_run {
        measures = format!("{seconds:>5.2} s  {:>4} MB", megabytes(peak_bytes));
    }
    let mut remark = first_failure.unwrap_or(&grade.cause).to_owned();
    if not_run > 0 && has_run {
        remark += &format!(" ({not_run} not run)");
    }
    if let Some(more) = solution.remark.as_ref().filter(|_| first_failure.is_some()) {
        remark += &format!("; {more}");
    }
    let name = pad_str(&name, name_width, Alignment::Left, None);
    let mut row = format!("{name}  {}    {score:>8}  {measures:16}  ", styled(verdict));
    // The terminal would break a long remark in the middle of a word, so it gets its own line.
    let width = measure_text_width(&row) + measure_text_width(&remark);
    if std::io::stdout().is_terminal() && width > console.width() {
        let lines = wrapped(&remark, console.width().saturating_sub(4));
        row = row.trim_end().to_owned() + "\n    ";
        remark = lines.join("\n    ");
    }
    console.print(format_args!("{}", (row + &remark).trim_end()));
}
