//! Prints the changes that a command makes to answer files.

use std::path::Path;

use super::answer_file::{FileResult, first_few};
use super::json::{FoundAnswer, Object};
use super::solving::Solved;
use crate::console::report::{path_text, show_path};
use crate::console::{Console, Format};
use crate::files::write::atomic::Written;

/// Why an answer file was removed.
pub enum Removal<'a> {
    Orphan,
    BadInput(&'a Path),
    ReplacedInput(&'a Path),
}

/// Lists a change that loses no answer. A real run only counts these, but a dry run lists them.
pub fn print_planned(console: &Console, file: &FileResult, solved: &Solved) {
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
        // The CSV table has one row per case, so a change to a file goes to stderr instead.
        Format::Csv => console.say(format_args!("{}: {action}; {cause}", show_path(path))),
        Format::Json => {}
    }
}
