//! What `solve --write` and `check` print, in each format.

use std::path::Path;

use ::console::style;

use super::cells::{kinds, or_blank};
use super::console::{Console, Format};
use super::json::{FoundAnswer, Object};
use crate::app::commands::check::{Finding, Status};
use crate::app::files::write::atomic::Written;
use crate::app::pipeline::answer_file::first_few;
use crate::app::pipeline::orphans::Stale;
use crate::app::pipeline::solver::Solved;
use crate::app::report::{path_text, show_path};

pub const CHECK_COLUMNS: [&str; 8] =
    ["path", "case", "status", "answer", "found", "answer_path", "error", "warning"];

/// A real run only counts the files that it writes, but a dry one is there to list them.
pub fn print_foreseen(console: &Console, path: &Path, written: &Written, solved: &Solved) {
    let action = match written {
        Written::New => "write",
        Written::Replaced => "replace",
        Written::Unchanged | Written::Kept(_) => return,
    };
    let answers = first_few(solved.answers.text());
    print_change(console, &format!("would {action}"), path, &format!("the answer is {answers}"));
}

pub fn print_removed(console: &Console, stale: &Stale) {
    let input = stale.bad_input.as_deref();
    let path = &stale.file.path;
    if console.is_json() {
        return console.print_json(&Object::Removed {
            path: path_text(path),
            reason: if input.is_some() { "bad_input" } else { "orphan" },
            input: input.map(path_text),
            held: stale.held.lines().filter_map(|line| line.parse().ok()).collect(),
        });
    }
    let cause = match input {
        Some(input) => format!("its input {} is bad", show_path(input)),
        None => "no input has this answer file".into(),
    };
    let action = if console.is_dry_run() { "would remove" } else { "removed" };
    print_change(console, action, path, &format!("{cause}; it held {}", first_few(&stale.held)));
}

fn print_change(console: &Console, action: &str, path: &Path, cause: &str) {
    match console.format {
        Format::Text => console.print(format_args!("{action}\t{}\t{cause}", show_path(path))),
        // The table has a row for each case, and this is none.
        Format::Csv => console.say(format_args!("{}: {action}, since {cause}", show_path(path))),
        Format::Json => {}
    }
}

pub fn print_finding(console: &Console, finding: &Finding) {
    let &Finding { path, answer_path, case, answer, found, .. } = finding;
    let status: &str = finding.status.into();
    match console.format {
        Format::Text if finding.status == Status::Right => {}
        Format::Text => {
            let status = style(status).red().bold();
            console.print(format_args!("{status}\t{}\t{}", show_path(path), detail(finding)))
        }
        Format::Json => console.print_json(&Object::Check {
            path: path_text(path),
            status,
            answer,
            found: found.map(|found| match found.parse() {
                Ok(number) if Some(number) != answer || finding.status == Status::Right => {
                    FoundAnswer::Number(number)
                }
                _ => FoundAnswer::Text(found),
            }),
            case,
            answer_path: path_text(answer_path),
        }),
        Format::Csv => console.print_csv(&[
            &path_text(path),
            &or_blank(case),
            &status,
            &or_blank(answer),
            &or_blank(found),
            &path_text(answer_path),
            &"",
            &kinds(&finding.concerns),
        ]),
    }
}

fn detail(finding: &Finding) -> String {
    let &Finding { status, case, cases_in_file, answer, found, .. } = finding;
    let file = show_path(finding.answer_path);
    let detail = match (status, answer, found) {
        (Status::Orphan, ..) => return "no input has this answer file".into(),
        (_, None, found) => {
            return format!("{file} goes on past the last case, with {}", or_blank(found));
        }
        (Status::Missing, Some(answer), _) => {
            format!("the answer is {answer}, but {file} is absent or empty")
        }
        (_, Some(answer), Some(found)) => {
            format!("the answer is {answer}, but {file} holds {found}")
        }
        (_, Some(answer), None) => format!("the answer is {answer}, but {file} ends before it"),
    };
    if cases_in_file > 1 { format!("case {}: {detail}", or_blank(case)) } else { detail }
}
