//! `fishking check`

use clap::Args;

use super::args::SolveFlags;
use super::inputs::Inputs;
use crate::app::commands::check::{Finding, Status};
use crate::app::output::console::Console;
use crate::app::output::json::{FoundAnswer, Object};
use crate::app::report::{Counts, Result, path_text, show_path};

/// Find wrong, missing and orphaned answer files
///
/// Solves each input and compares its answer file by numbers. It writes nothing, and exits 1 if
/// an answer is wrong, is missing, or has no input.
#[derive(Args)]
#[command(after_help = "\
Example:
  fishking check tests --strict")]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
    /// Accepted as `solve` accepts it; paths are always shown
    #[arg(long, hide = true)]
    with_path: bool,
    #[command(flatten)]
    solving: SolveFlags,
}

impl Check {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.solving.threads.start()?;
        let found = self.inputs.selection(self.solving.out_dir.clone())?.find(console)?;
        let mut counts = Counts::default();
        let count = self.solving.bulk(console).check(found, |finding| {
            counts.add(finding.status);
            if finding.status != Status::Right {
                console.count_failure(true);
            }
            print_finding(console, finding);
        })?;
        console.summary(count, "file", &counts.named());
        Ok(())
    }
}

fn print_finding(console: &Console, finding: Finding) {
    let Finding { status, path, answer_path, case, cases_in_file, answer, found } = finding;
    if console.is_json() {
        let found =
            found.map(|found| found.parse().map_or(FoundAnswer::Text(found), FoundAnswer::Number));
        let path = path_text(path);
        let answer_path = path_text(answer_path);
        return console.print_json(&Object::Check {
            path,
            status: status.into(),
            answer,
            found,
            case,
            answer_path,
        });
    }
    let file = show_path(answer_path);
    let detail = match (status, answer, found) {
        (Status::Right, ..) => return,
        (Status::Orphan, ..) => "no input has this answer file".to_owned(),
        (Status::Missing, Some(answer), _) => {
            format!("the answer is {answer}, but {file} is absent or empty")
        }
        (_, Some(answer), Some(found)) => {
            format!("the answer is {answer}, but {file} holds {found}")
        }
        (_, Some(answer), None) => format!("the answer is {answer}, but {file} ends before it"),
        (_, None, found) => {
            format!("{file} goes on past the last case, with {}", found.unwrap_or_default())
        }
    };
    let case = match case {
        Some(case) if cases_in_file > 1 && answer.is_some() => format!("case {case}: "),
        _ => String::new(),
    };
    console.print(format_args!("{}\t{}\t{case}{detail}", <&str>::from(status), show_path(path)));
}
