//! `fishking gen`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::args::{Threads, one_of, span_within};
use super::console::{Console, json_path};
use super::jobs::{Writes, run_on_files};
use crate::batch::{Allowance, Attempt};
use crate::case::Case;
use crate::case::limits::{SOLVER, Span};
use crate::error::{Error, Result};
use crate::generate::store::Storing;
use crate::generate::{Ranges, Recipe, Shape, suite};
use crate::solver::Solver;

/// Generate test files from a seed
///
/// Writes 000001.in, 000002.in, … into DIR, or prints one case. Case k depends only on the seed,
/// k and the options. Ranges include both ends, and a single number is a range. Cases obey the
/// statement unless a range asks for more.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking gen --shape tiny --seed 7
  fishking gen big --shape full --rows 1000 --cols 1000
  fishking gen tests --count 5000 --answers
  fishking gen tests --suite")]
pub struct Generate {
    /// Where to write the files
    dir: Option<PathBuf>,
    /// How many cases
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The same seed gives the same cases, in every release
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The kind of case
    #[arg(long, value_name = "NAME", default_value = "random", value_parser = one_of(&Shape::ALL, Shape::name))]
    shape: Shape,
    /// How many rows, up to 5000
    #[arg(long, value_name = "A..B", value_parser = span_within(SOLVER.side))]
    rows: Option<Span>,
    /// How many columns, up to 5000
    #[arg(long, value_name = "A..B", value_parser = span_within(SOLVER.side))]
    cols: Option<Span>,
    /// How many sharks
    #[arg(long, value_name = "A..B", value_parser = span_within(Span::new(0, SOLVER.side.high.pow(2))))]
    sharks: Option<Span>,
    /// The sharks' speeds, up to 1000000000
    #[arg(long, value_name = "A..B", value_parser = span_within(SOLVER.speed))]
    speed: Option<Span>,
    /// Write each case's answer file too
    #[arg(long, requires = "dir")]
    answers: bool,
    /// Write the judge-ready set, with verified answers: 40 cases that fail wrong solutions
    #[arg(long, requires = "dir", conflicts_with_all = ["count", "seed", "shape", "rows", "cols", "sharks", "speed"])]
    suite: bool,
    /// Replace files that differ
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Generate {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        if let Some(dir) = self.dir.as_ref().filter(|_| self.suite) {
            let storing = Storing {
                answers: true,
                force: self.force,
                solver: Solver { verify: true, ..Solver::default() },
            };
            return write_cases(console, dir, suite::COUNT, storing, |index, _| {
                Ok((suite::name(index), suite::case(index)?))
            });
        }
        let Generate { rows, cols, sharks, speed, .. } = *self;
        let recipe = Recipe::new(self.shape, Ranges { rows, cols, sharks, speed })?;
        let Some(dir) = &self.dir else { return self.print(console, &recipe) };
        let storing =
            Storing { answers: self.answers, force: self.force, solver: Solver::default() };
        write_cases(console, dir, self.count as usize, storing, |index, allowance| {
            allowance.ask(recipe.most_bytes())?;
            Ok((format!("{:06}", index + 1), recipe.case(self.seed, index as u64 + 1)?))
        })
    }

    fn print(&self, console: &Console, recipe: &Recipe) -> Result<()> {
        if self.count > 1 {
            return Err(Error::usage("--count needs a directory to write the cases in"));
        }
        let case = recipe.case(self.seed, 1)?;
        if console.is_json() {
            console.print_json(&json!({"type": "case", "input": case.to_string()}));
        } else {
            console.print_bytes(&case.to_bytes());
        }
        Ok(())
    }
}

fn write_cases(
    console: &Console,
    dir: &Path,
    count: usize,
    storing: Storing,
    named_case: impl Fn(usize, Allowance) -> Attempt<(String, Case)> + Sync,
) -> Result<()> {
    std::fs::create_dir_all(dir).map_err(|cause| Error::writing(dir, &cause))?;
    let mut writes = Writes::default();
    run_on_files(
        console,
        count,
        |index, allowance, watcher| {
            let (name, case) = named_case(index, allowance)?;
            Ok(storing.store(&dir.join(name + ".in"), &case, watcher))
        },
        |_, outcomes| {
            for (path, outcome) in outcomes {
                if let Some(status) = writes.record(console, &outcome).filter(|_| console.is_json())
                {
                    // A kept answer can hold back its input, and is then the file to name.
                    let path = outcome.as_ref().err().and_then(Error::path).unwrap_or(&path);
                    console.print_json(
                        &json!({"type": "file", "path": json_path(path), "status": status.name()}),
                    );
                }
            }
            ControlFlow::Continue(())
        },
    );
    console.summary(if storing.answers { 2 * count } else { count }, "file", &writes.details());
    Ok(())
}
