//! `fishking export`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::args::{Mapping, Threads, one_of, seconds};
use super::console::{Console, json_path};
use super::inputs::Inputs;
use super::jobs::{Writes, run_on_files};
use crate::batch::{Allowance, Attempt};
use crate::case::Case;
use crate::error::{Error, Result};
use crate::escape::{counted, show_case, show_path};
use crate::export::layouts::{LAYOUTS, Layout};
use crate::export::{Package, Test};
use crate::files::Entry;
use crate::solver::{Solver, Watcher};

/// Pack cases and fresh answers into a judge's archive
///
/// Solves and verifies each case afresh, and writes canonical inputs and answers in the judge's
/// layout, the same bytes on every run. If any case is bad or outside the statement's limits,
/// nothing is written.
#[derive(Args)]
#[command(after_help = "\
Example:
  fishking export tests --judge dmoj -o fishing.zip")]
pub struct Export {
    #[command(flatten)]
    inputs: Inputs,
    /// Whose layout to use
    #[arg(long, value_name = "NAME", value_parser = one_of(&LAYOUTS, |layout| layout.name))]
    judge: &'static Layout,
    /// The archive to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
    /// For the judges whose archives state one [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Replace an archive that differs
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    mapping: Mapping,
    #[command(flatten)]
    threads: Threads,
}

impl Export {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        if self.inputs.is_empty() {
            return Err(Error::usage(
                "export needs files or directories of cases; `fishking gen DIR --suite` makes some",
            ));
        }
        let inputs = self.inputs.find(console)?.inputs;
        let mut tests = Vec::new();
        run_on_files(
            console,
            inputs.len(),
            |index, allowance, watcher| self.tests_in(&inputs[index], allowance, watcher),
            |_, more| {
                tests.extend(more);
                ControlFlow::Continue(())
            },
        );
        if console.has_failed() {
            console.closing_line(inputs.len(), "file", ", so nothing was written");
            return Ok(());
        }
        let package = Package::new(self.judge, &self.output, self.time_limit, tests)?;
        package.warnings.iter().for_each(|warning| console.warn(warning));
        console.progress.begin(package.tests.len(), "tests packed");
        let outcome = package.write(&self.output, self.force, || console.progress.advance());
        let Some(status) = Writes::default().record(console, &outcome) else { return Ok(()) };
        let (tests, samples) = (package.tests.len(), package.samples.len());
        if console.is_json() {
            console.print_json(&json!({
                "type": "archive", "path": json_path(&self.output), "judge": self.judge.name,
                "status": status.name(), "tests": tests, "samples": samples,
            }));
        }
        if let Some(advice) = package.advice() {
            console.remark(format_args!("to use it, {advice}"));
        }
        let samples = if samples > 0 { format!(" and {samples} samples") } else { String::new() };
        let (archive, tests) = (show_path(&self.output), counted(tests, "test"));
        console.closing_line(
            inputs.len(),
            "file",
            &format!(", {archive} {} ({tests}{samples})", status.name()),
        );
        Ok(())
    }

    fn tests_in(
        &self,
        input: &Entry,
        allowance: Allowance,
        watcher: Watcher,
    ) -> Attempt<Vec<Test>> {
        let solver = Solver { verify: true, ..self.mapping.solver() };
        let cases = solver.read(input, allowance)?.cases;
        let count = cases.len();
        let test = |(case, number): (Case, usize)| {
            if let Some(breach) = case.beyond_statement() {
                let cause = format!(
                    "case {number} is outside the statement's limits: {}",
                    breach.message()
                );
                return Err(Error::new(breach.kind(), cause));
            }
            let answer = solver.solve(&case, watcher)?;
            Ok(Test::new(show_case(&input.path, number, count), case, answer))
        };
        Ok(cases
            .into_iter()
            .zip(1..)
            .map(test)
            .collect::<Result<_>>()
            .map_err(|error| error.in_file(&input.path))?)
    }
}
