//! `fishking export`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::{Mapping, Threads, one_of, seconds};
use super::inputs::Inputs;
use crate::app::commands::export::layouts::{JudgeLayout, LAYOUTS};
use crate::app::commands::export::{Package, read_tests};
use crate::app::output::console::Console;
use crate::app::output::json::Object;
use crate::app::report::{Counts, Fault, Result, path_text, show_path};
use crate::escape::counted;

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
    judge: &'static JudgeLayout,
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
            return Err(Fault::usage(
                "export needs files or directories of cases; `fishking gen DIR --suite` makes some",
            ));
        }
        let selection = self.inputs.selection()?;
        let found = selection.find(console)?;
        let inputs = &found.walked.inputs;
        let tests = read_tests(&found, &selection.naming, self.mapping.solver(), console);
        if console.has_failed() {
            console.closing_line(inputs.len(), "file", ", so nothing was written");
            return Ok(());
        }
        let package = Package::new(self.judge, &self.output, self.time_limit, tests, console)?;
        let written = package.write(&self.output, self.force, inputs, console)?;
        console.count_written([&written], &mut Counts::default());
        let status = written.name();
        let tests = package.tests.len();
        let samples = package.samples.len();
        if console.is_json() {
            console.print_json(&Object::Archive {
                path: path_text(&self.output),
                judge: self.judge.name,
                status,
                tests,
                samples,
            });
        }
        if let Some(advice) = package.advice() {
            console.remark(format_args!("{advice}"));
        }
        let samples = if samples > 0 { format!(" and {samples} samples") } else { String::new() };
        let archive = show_path(&self.output);
        let tests = counted(tests, "test");
        console.closing_line(
            inputs.len(),
            "file",
            &format!(", {archive} {status} ({tests}{samples})"),
        );
        Ok(())
    }
}
