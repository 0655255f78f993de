//! Prints the results of `audit`: the mistakes, each subtask's coverage, or the picked tests.

use std::path::Path;

use super::{Coverage, Exposure};
use crate::console::Console;
use crate::console::report::{path_text, show_path};
use crate::console::text::wrapped;
use crate::problem::json::Object;

pub fn print_pick(console: &Console, test: &Path) {
    if console.is_json() {
        console.print_json(&Object::Pick { path: path_text(test) });
    } else if ::console::Term::stdout().is_term() {
        console.print(format_args!("{}", show_path(test)));
    } else {
        // A program that reads the list needs each name unescaped.
        console.print_bytes(&[test.as_os_str().as_encoded_bytes(), b"\n"].concat());
    }
}

pub fn print_finding(console: &Console, Exposure { mistake, caught_by, suite_case }: &Exposure) {
    let name = mistake.name;
    let description = mistake.description;
    let suite_case = suite_case.as_deref();
    if console.is_json() {
        let caught_by = caught_by.map(|input| path_text(&input.path));
        let kind = mistake.kind;
        console.print_json(&Object::Mistake { name, kind, description, caught_by, suite_case });
    } else if let Some(suite_case) = suite_case {
        console.print(format_args!("{name}: not exposed, but suite case {suite_case} would"));
        let lines = wrapped(description, console.width().saturating_sub(4));
        console.print_lines(lines.iter().map(|line| format!("    {line}")));
    }
}

pub fn print_coverage(console: &Console, Coverage { group: subtask, exposed, missed }: &Coverage) {
    let can_show = exposed + missed.len();
    if console.is_json() {
        let missed = missed.iter().map(|mistake| mistake.name).collect();
        let exposed = *exposed;
        return console.print_json(&Object::Coverage { subtask, exposed, can_show, missed });
    }
    console.print(format_args!(
        "tests/{subtask}: exposes {exposed} of the {can_show} mistakes that can show within it"
    ));
    for mistake in missed {
        console.print(format_args!("    {}: not exposed", mistake.name));
    }
}
