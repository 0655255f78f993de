//! `fishking check`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::args::Solving;
use super::console::{Console, json_path};
use super::inputs::{Inputs, Oddities};
use super::jobs::run_on_files;
use crate::error::Result;
use crate::escape::show_path;
use crate::files::answer::{self, Contents};
use crate::files::orphans::orphans;
use crate::files::plan::Planner;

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
    solving: Solving,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Right,
    Wrong,
    Missing,
    Orphan,
}

const STATUS_NAMES: [&str; 4] = ["right", "wrong", "missing", "orphan"];

struct Finding<'a> {
    status: Status,
    path: &'a Path,
    answer_path: &'a Path,
    /// From 1; `None` for an orphan.
    case: Option<usize>,
    several: bool,
    answer: Option<u64>,
    found: Option<&'a str>,
}

impl Check {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.solving.threads.start()?;
        let found = self.inputs.find_files(console, "check")?;
        let destination = self.solving.destination();
        let mut planner = Planner::new(&destination);
        let orphans = orphans(&found, &destination, &mut planner);
        let work = self.solving.planned(found.inputs, &mut planner);
        let (solver, mut oddities, mut counts) =
            (self.solving.solver(), Oddities::default(), [0; 4]);
        let mut report = |finding: Finding| {
            counts[finding.status as usize] += 1;
            finding.report(console);
        };
        run_on_files(
            console,
            work.len(),
            |index, allowance, watcher| {
                let (input, targets) = &work[index];
                let targets = targets.as_deref().map_err(Clone::clone)?;
                let solved = solver.solve_file(input, allowance, watcher)?;
                let read = |target: &PathBuf| answer::read(target);
                Ok((targets, targets.iter().map(read).collect::<Result<Vec<_>>>()?, solved))
            },
            |index, (targets, contents, solved)| {
                let input = &work[index].0;
                oddities.add(input, &solved);
                for (target, contents) in targets.iter().zip(&contents) {
                    compare(&input.path, target, &solved.answers, contents).for_each(&mut report);
                }
                ControlFlow::Continue(())
            },
        );
        for (orphan, numbers) in orphans.iter().filter(|(orphan, _)| self.solving.in_shard(orphan))
        {
            let (path, found) = (&orphan.path, numbers.first().map(String::as_str));
            report(Finding {
                status: Status::Orphan,
                path,
                answer_path: path,
                case: None,
                several: false,
                answer: None,
                found,
            });
        }
        oddities.warn(console, true);
        console.summary(
            work.len(),
            "file",
            &counts.into_iter().zip(STATUS_NAMES).collect::<Vec<_>>(),
        );
        Ok(())
    }
}

/// A finding for each case, and one more if the file holds numbers past the last.
fn compare<'a>(
    path: &'a Path,
    answer_path: &'a Path,
    answers: &'a [u64],
    contents: &'a Contents,
) -> impl Iterator<Item = Finding<'a>> {
    let numbers = match contents {
        Contents::Missing => &[],
        Contents::Numbers(numbers) | Contents::Input(numbers) => numbers.as_slice(),
        Contents::Foreign(start) => std::slice::from_ref(start),
    };
    let count = answers.len() + usize::from(numbers.len() > answers.len());
    (0..count).map(move |index| {
        let (answer, found) = (answers.get(index).copied(), numbers.get(index).map(String::as_str));
        let status = match contents {
            Contents::Missing => Status::Missing,
            _ if answer.map(|answer| answer.to_string()).as_deref() == found => Status::Right,
            _ => Status::Wrong,
        };
        Finding {
            status,
            path,
            answer_path,
            case: Some(index + 1),
            several: answers.len() > 1,
            answer,
            found,
        }
    })
}

impl Finding<'_> {
    fn report(&self, console: &Console) {
        let status = STATUS_NAMES[self.status as usize];
        if self.status != Status::Right {
            console.count_failure(true);
        }
        if console.is_json() {
            let found = self
                .found
                .map(|found| found.parse::<u64>().map_or_else(|_| Value::from(found), Value::from));
            return console.print_json(&json!({
                "type": "check", "path": json_path(self.path), "status": status, "answer": self.answer,
                "found": found, "case": self.case, "answer_path": json_path(self.answer_path),
            }));
        }
        let file = show_path(self.answer_path);
        let detail = match (self.status, self.answer, self.found) {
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
        let case = self
            .case
            .filter(|_| self.several && self.answer.is_some())
            .map_or(String::new(), |case| format!("case {case}: "));
        console.print(format_args!("{status}\t{}\t{case}{detail}", show_path(self.path)));
    }
}
