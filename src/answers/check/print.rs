//! Prints the results of `check`, in each format.

use ::console::style;

use super::{Finding, Status};
use crate::answers::json::Object;
use crate::batch::json::FoundAnswer;
use crate::console::cells::{kinds, or_blank};
use crate::console::report::{path_text, show_path};
use crate::console::{Console, Format};

pub const CHECK_COLUMNS: [&str; 8] =
    ["path", "case", "status", "answer", "found", "answer_path", "error", "warning"];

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
            return format!("{file} continues past the last case, with {}", or_blank(found));
        }
        (Status::Missing, Some(answer), _) => {
            format!("the answer is {answer}, but {file} is absent or empty")
        }
        (_, Some(answer), Some(found)) => {
            format!("the answer is {answer}, but {file} contains {found}")
        }
        (_, Some(answer), None) => format!("the answer is {answer}, but {file} ends before it"),
    };
    if cases_in_file > 1 { format!("case {}: {detail}", or_blank(case)) } else { detail }
}
