//! What `solve` and `check` print, in each format.

use std::fmt::Display;
use std::path::Path;

use super::cells::{or_blank, write_csv_row};
use super::console::{Console, Format};
use super::json::{FoundAnswer, Object};
use crate::app::commands::check::{Finding, Status};
use crate::app::files::write::atomic::Written;
use crate::app::pipeline::answer_file::first_few;
use crate::app::pipeline::orphans::Stale;
use crate::app::pipeline::solver::{CaseHeader, Solved};
use crate::app::report::{path_text, show_path};
use crate::hardware::memory::reserve;

pub const SOLVE_COLUMNS: [&str; 7] = ["path", "case", "rows", "cols", "sharks", "answer", "error"];
pub const CHECK_COLUMNS: [&str; 7] =
    ["path", "case", "status", "answer", "found", "answer_path", "error"];

/// `file` is the answer file, if one was written to. The cases are numbered from `first_case`.
pub fn format_solved(
    console: &Console,
    path: &Path,
    first_case: usize,
    solved: &Solved,
    file: Option<&(&Path, Written)>,
) -> Vec<u8> {
    let mut text = Vec::new();
    if console.format == Format::Text {
        let path = show_path(path);
        let answers = solved.answers.text();
        reserve(&mut text, answers.len() + solved.answers.count() * (1 + path.len()));
        for answer in answers.split_ascii_whitespace() {
            for part in [answer, "\t", &path, "\n"] {
                text.extend_from_slice(part.as_bytes());
            }
        }
        return text;
    }
    let error = match file {
        Some((_, Written::Kept(reason))) => reason.message.as_str(),
        _ => "",
    };
    let path = path_text(path);
    for ((answer, &header), case) in solved.answers.iter().zip(&solved.headers).zip(first_case..) {
        // Growing here turns a lack of memory into an error.
        reserve(&mut text, 128 + path.len());
        if console.is_json() {
            console.format_json(
                &mut text,
                &Object::Answer {
                    path: path.clone(),
                    case,
                    answer,
                    header,
                    answer_path: file.map(|(path, _)| path_text(path)),
                    status: file.map(|(_, written)| written.name()),
                },
            );
        } else {
            let CaseHeader { rows, cols, sharks } = header;
            let cells: [&dyn Display; 7] = [&path, &case, &rows, &cols, &sharks, &answer, &error];
            write_csv_row(&mut text, cells);
        }
    }
    text
}

pub fn print_stored(
    console: &Console,
    input: &Path,
    solved: &Solved,
    files: &[(&Path, Written)],
    is_dry_run: bool,
) {
    for (path, written) in files.iter().filter(|_| is_dry_run) {
        print_foreseen(console, path, written, solved);
    }
    // Of several answer files, a row names the first that is most noteworthy.
    let notable = files.iter().rev().max_by_key(|(_, written)| written.status());
    if notable.is_some() && console.format != Format::Text {
        console.print_bytes(&format_solved(console, input, 1, solved, notable));
    }
}

/// A real run only counts the files that it writes, but a dry one is there to list them.
fn print_foreseen(console: &Console, path: &Path, written: &Written, solved: &Solved) {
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
