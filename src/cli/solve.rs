//! `fishking solve`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::args::Solving;
use super::console::{Console, json_path};
use super::inputs::{Inputs, Oddities};
use super::jobs::{Writes, run_on_files};
use crate::error::Result;
use crate::escape::show_path;
use crate::files::plan::Planner;
use crate::files::whole::Status;
use crate::files::{Entry, answer};
use crate::solver::Solved;

/// Solve files or directories of them, and print or write the answers
///
/// One file, or standard input, gets just its answer. Several get `answer<TAB>path`, a line a
/// case. A bad file gets an error and no answer, and the others go on.
#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  fishking solve case.in
  fishking solve tests --write")]
pub struct Solve {
    #[command(flatten)]
    inputs: Inputs,
    /// Write each input's answer file in place of printing; --out-dir implies it
    #[arg(long)]
    write: bool,
    /// Replace answer files that hold a different answer
    #[arg(long)]
    force: bool,
    /// Print the path beside the answer of a single file too
    #[arg(long)]
    with_path: bool,
    #[command(flatten)]
    solving: Solving,
}

impl Solve {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.solving.threads.start()?;
        if self.write || self.solving.out_dir.is_some() {
            self.write_answers(console)
        } else {
            self.print_answers(console)
        }
    }

    fn print_answers(&self, console: &Console) -> Result<()> {
        let found = self.inputs.find(console)?;
        let bare = self.inputs.is_single(&found) && !self.with_path;
        let mut inputs = found.inputs;
        inputs.retain(|input| self.solving.in_shard(input));
        let (solver, mut oddities) = (self.solving.solver(), Oddities::default());
        run_on_files(
            console,
            inputs.len(),
            |index, allowance, watcher| solver.solve_file(&inputs[index], allowance, watcher),
            |index, solved| {
                let input = &inputs[index];
                oddities.add(input, &solved);
                for (answer, case) in solved.answers.iter().zip(1..) {
                    if console.is_json() {
                        console.print_json(&answer_object(input, case, *answer));
                    } else if bare {
                        console.print(format_args!("{answer}"));
                    } else {
                        console.print(format_args!("{answer}\t{}", show_path(&input.path)));
                    }
                }
                console.while_read()
            },
        );
        if console.while_read().is_continue() {
            oddities.warn(console, false);
            if !bare {
                console.summary(inputs.len(), "file", &[]);
            }
        }
        // Freeing the paths one by one would add a twentieth to a run on tiny files.
        std::mem::forget(inputs);
        Ok(())
    }

    fn write_answers(&self, console: &Console) -> Result<()> {
        let inputs = self.inputs.find_files(console, "--write")?.inputs;
        let work = self.solving.planned(inputs, &mut Planner::new(&self.solving.destination()));
        let (solver, mut oddities, mut writes) =
            (self.solving.solver(), Oddities::default(), Writes::default());
        run_on_files(
            console,
            work.len(),
            |index, allowance, watcher| {
                let (input, targets) = &work[index];
                let targets = targets.as_deref().map_err(Clone::clone)?;
                let solved = solver.solve_file(input, allowance, watcher)?;
                let write = |target: &PathBuf| answer::write(target, &solved.answers, self.force);
                Ok((targets, targets.iter().map(write).collect::<Vec<_>>(), solved))
            },
            |index, (targets, outcomes, solved)| {
                let input = &work[index].0;
                oddities.add(input, &solved);
                let recorded = outcomes.iter().zip(targets).filter_map(|(outcome, target)| {
                    Some((writes.record(console, outcome)?, target))
                });
                let notable = recorded
                    .reduce(|first, second| if second.0 > first.0 { second } else { first });
                if let Some((status, target)) = notable.filter(|_| console.is_json()) {
                    print_written(console, input, &solved, target, status);
                }
                // A closed pipe never cuts the writing of files short.
                ControlFlow::Continue(())
            },
        );
        oddities.warn(console, true);
        console.summary(work.len(), "file", &writes.details());
        Ok(())
    }
}

fn answer_object(input: &Entry, case: usize, answer: u64) -> serde_json::Value {
    json!({"type": "answer", "path": json_path(&input.path), "case": case, "answer": answer})
}

fn print_written(console: &Console, input: &Entry, solved: &Solved, target: &Path, status: Status) {
    for (&answer, case) in solved.answers.iter().zip(1..) {
        let mut object = answer_object(input, case, answer);
        object["answer_path"] = json_path(target);
        object["status"] = status.name().into();
        console.print_json(&object);
    }
}
