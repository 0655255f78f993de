//! What `solve --write` and `check` print, in each format.

use std::path::Path;

use ::console::style;

use super::check::{Finding, Status};
use crate::batch::answer_file::{FileResult, first_few};
use crate::batch::solving::Solved;
use crate::console::cells::{kinds, or_blank};
use crate::console::json::{FoundAnswer, Object};
use crate::console::report::{path_text, show_path};
use crate::console::{Console, Format};
use crate::files::write::atomic::Written;

pub const CHECK_COLUMNS: [&str; 8] =
    ["path", "case", "status", "answer", "found", "answer_path", "error", "warning"];

/// Why an answer file was removed.
pub enum Removal<'a> {
    Orphan,
    BadInput(&'a Path),
    ReplacedInput(&'a Path),
}

/// Lists a change that loses no answer. A real run only counts these, but a dry run lists them.
pub fn print_foreseen(console: &Console, file: &FileResult, solved: &Solved) {
    let action = match file.written {
        Written::New => "would write",
        Written::Replaced if file.held.is_none() => "would replace",
        _ => return,
    };
    let answers = first_few(solved.answers.text());
    print_change(console, action, file.path, &format!("the answer is {answers}"));
}

/// Reports the answers that a file lost, if it lost any.
pub fn print_replaced(console: &Console, file: &FileResult) {
    let Some(held) = file.held else { return };
    if console.is_json() {
        let path = path_text(file.path);
        return console.print_json(&Object::Replaced { path, held: found_answers(held) });
    }
    let action = if console.is_dry_run() { "would replace" } else { "replaced" };
    print_change(console, action, file.path, &format!("it held {}", first_few(held)));
}

pub fn print_removed(console: &Console, path: &Path, removal: Removal, held: &str) {
    let (reason, input, cause) = match removal {
        Removal::Orphan => ("orphan", None, "no input has this answer file".into()),
        Removal::BadInput(input) => {
            ("bad_input", Some(input), format!("its input {} is bad", show_path(input)))
        }
        Removal::ReplacedInput(input) => {
            ("replaced_input", Some(input), format!("its input {} is new", show_path(input)))
        }
    };
    if console.is_json() {
        return console.print_json(&Object::Removed {
            path: path_text(path),
            reason,
            input: input.map(path_text),
            held: found_answers(held),
        });
    }
    let action = if console.is_dry_run() { "would remove" } else { "removed" };
    print_change(console, action, path, &format!("{cause}; it held {}", first_few(held)));
}

fn found_answers(lines: &str) -> Vec<FoundAnswer<'_>> {
    let found = |line| str::parse(line).map_or(FoundAnswer::Text(line), FoundAnswer::Number);
    lines.lines().map(found).collect()
}

fn print_change(console: &Console, action: &str, path: &Path, cause: &str) {
    match console.format {
        Format::Text => console.print(format_args!("{action}\t{}\t{cause}", show_path(path))),
        // The table has a row for each case, and this is none.
        Format::Csv => console.say(format_args!("{}: {action}; {cause}", show_path(path))),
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
            &kinds(&finding.warning_kinds),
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
