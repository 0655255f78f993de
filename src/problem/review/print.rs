//! Prints the table of a problem's own solutions against its subtasks.

use ::console::{Alignment, style};

use super::solution_result::{GroupResult, SolutionResult, slowest_full, time_limit_for};
use crate::console::Console;
use crate::console::report::{path_text, show_path};
use crate::console::text::padded;
use crate::problem::Problem;
use crate::problem::json::Object;

pub fn print_review(console: &Console, problem: &Problem, results: &[SolutionResult]) {
    if console.is_json() {
        results.iter().for_each(|result| print_json(console, result));
    } else {
        print_table(console, problem, results);
    }
    for result in results {
        if let Some(mismatch) = result.mismatch() {
            console.count_failure(true);
            console.name_in_summary(&result.declared.file);
            console.say(format_args!("{} {mismatch}", show_path(&result.declared.file)));
        }
    }

    let Some(slowest_seconds) = slowest_full(results) else { return };
    let seconds = time_limit_for(slowest_seconds);
    if console.is_json() {
        return console.print_json(&Object::TimeLimit { seconds, slowest_seconds });
    }
    console.print(format_args!(
        "\nThe slowest full solution takes {slowest_seconds:.3} s. A time limit of {seconds} s is \
         twice that, rounded up; the problem's is {} s.",
        problem.settings.time_limit.as_secs_f64()
    ));
}

fn print_json(console: &Console, result: &SolutionResult) {
    console.print_json(&Object::Solution {
        path: path_text(&result.declared.file),
        points: result.points,
        expected_points: result.declared.points,
        as_expected: result.mismatch().is_none(),
        compile_error: result.compile_error.as_ref().map(|error| error.cause.as_str()),
        subtasks: &result.groups,
    });
}

fn print_table(console: &Console, problem: &Problem, results: &[SolutionResult]) {
    let mut heading = vec!["solution".to_owned()];
    heading.extend(problem.groups().map(|group| problem.name_of(group).to_owned()));
    heading.extend(["points".into(), "expected".into()]);
    let mut rows = vec![heading];
    for result in results {
        let SolutionResult { declared, groups, compile_error, .. } = result;
        let mut row = vec![show_path(&declared.file).into_owned()];
        row.extend(groups.iter().map(|group| cell(group, compile_error.is_some())));
        let points = style(result.points);
        let points = if result.mismatch().is_none() { points } else { points.red().bold() };
        row.push(points.to_string());
        row.push(declared.points.to_string());
        rows.push(row);
    }

    let rows = padded(&rows, 0, Alignment::Left);
    console.print_lines(rows.iter().map(|row| row.join("  ").trim_end().to_owned()));
}

fn cell(group: &GroupResult, is_unbuilt: bool) -> String {
    let Some(verdict) = group.verdict else {
        return if is_unbuilt { "CE" } else { "-" }.into();
    };
    let verdict = style(format!("{verdict:<3}"));
    let verdict = if group.has_passed() { verdict.green() } else { verdict.red().bold() };
    format!("{verdict} {:.2} s", group.seconds)
}
