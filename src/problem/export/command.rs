//! The flags of `fishking export`, and its entry point.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::layouts::{JudgeLayout, LAYOUTS};
use super::package::Package;
use super::{pack, print, read_tests, solution_check};
use crate::batch::flags::MappingFlags;
use crate::console::Console;
use crate::console::flags::{RARE, ThreadFlags, one_of, output_path, seconds, variant};
use crate::console::report::{CommandError, Kind, Result, show_path};
use crate::files::Entry;
use crate::files::flags::InputFlags;
use crate::files::print::print_file_json;
use crate::files::write::output::{OutputFile, OutputKind};
use crate::problem::Group;
use crate::problem::review::gate::{Gate, KINDS};
use crate::problem::review::test_set;
use crate::problem::statement::{Scoring, html};
use crate::runner::toolchain_check::Confinement;

/// Pack a problem, or plain test cases, into a judge's archive
///
/// It solves and verifies each case again, and writes canonical inputs and answers in the judge's
/// layout. The archive has the same bytes on every run. A folder from `fishking init` also brings
/// its statement, samples, subtasks and limits. If any case is bad or outside its limits, nothing
/// is written. A problem must also pass the checks that --allow lists.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking export fishing --preview fishing.html
  fishking export fishing --judge hydro
  fishking export tests --judge dmoj -o fishing.zip")]
pub struct ExportCommand {
    #[command(flatten)]
    inputs: InputFlags,
    /// The judge whose layout to use
    #[arg(long, value_name = "NAME", value_parser = one_of(&LAYOUTS, |layout| layout.name))]
    #[arg(required_unless_present = "preview")]
    judge: Option<&'static JudgeLayout>,
    /// Write the problem's statement as one HTML page that works offline
    #[arg(long, value_name = "FILE.html", value_parser = output_path())]
    preview: Option<PathBuf>,
    /// The archive to write [default for a problem: NAME-JUDGE.zip]
    #[arg(short, long, value_name = "FILE.zip", requires = "judge", value_parser = output_path())]
    output: Option<PathBuf>,
    /// The time limit, for judges whose archives store one [default: the problem's, or 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Replace an archive that differs
    #[arg(long)]
    force: bool,

    /// Turn this kind of error in a problem into a warning; may be repeated
    #[arg(long, value_name = "KIND", value_parser = one_of(&KINDS, |kind| kind.name))]
    allow: Vec<Kind>,

    /// Run the problem's own solutions in a sandbox: where possible, always, or never
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(value_parser = variant::<Confinement>())]
    #[arg(help_heading = RARE, hide_short_help = true)]
    sandbox: Confinement,
    #[command(flatten)]
    mapping: MappingFlags,
    #[command(flatten)]
    threads: ThreadFlags,
}

impl ExportCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        if self.inputs.is_empty() {
            return Err(CommandError::usage(
                "export needs a problem's folder, or cases; `fishking init DIR` makes one",
            ));
        }
        let selection = self.inputs.selection(console)?;
        // A preview shows only the statement, so only an error in the statement can stop it.
        let is_allowed = |kind: &Kind| {
            self.allow.contains(kind) || self.judge.is_none() && *kind != Kind::STATEMENT
        };
        let allowed = KINDS.into_iter().filter(is_allowed);
        let mut gate = Gate::new(console, allowed.collect());
        let (mut found, problem) = gate.find(&selection)?;
        if problem.is_none() && self.preview.is_some() {
            return Err(CommandError::usage(
                "--preview needs a problem's folder; `fishking init` makes one",
            ));
        }
        if problem.is_none() && self.output.is_none() {
            return Err(CommandError::usage("name the archive with --output FILE.zip"));
        }
        if let (Some(problem), None) = (&problem, self.judge) {
            let is_sample = |input: &Entry| problem.group_of(&input.path) == Some(Group::Sample);
            found.walked.inputs.retain(is_sample);
        }
        let inputs = &found.walked.inputs;
        if let (Some(problem), Some(_)) = (&problem, self.judge) {
            test_set::check_is_current(problem, inputs, None, &gate)?;
        }
        let solver = self.mapping.solver();
        let tests = read_tests(&found, problem.as_ref(), &selection.naming, solver, &gate);
        let give_up = || {
            console.closing_line(inputs.len(), "file", ", so nothing was written");
            Ok(())
        };
        // If a test could not be read, the other checks would report false errors.
        let files_read = tests.iter().filter(|test| test.number == 1).count();
        if files_read < inputs.len() || inputs.is_empty() && console.has_failed() {
            return give_up();
        }
        let mut package = match (&problem, self.judge, &self.output) {
            (Some(problem), ..) => {
                Package::of_problem(problem, self.judge, tests, self.time_limit, &gate)?
            }
            (None, Some(judge), Some(zip)) => {
                Package::of_bare_tests(judge, zip, tests, self.time_limit, &gate)?
            }
            _ => return Ok(()),
        };
        if let (Some(problem), Some(judge)) = (&problem, self.judge) {
            test_set::check_coverage(problem, &package.all_tests(), &gate);
            package.builds = solution_check::check(problem, &package, judge, self.sandbox, &gate)?;
        }
        let judge_name = self.judge.map_or("", |judge| judge.name);
        let default_name = || format!("{}-{judge_name}.zip", package.settings.name).into();
        let zip = self.output.clone().unwrap_or_else(default_name);
        let packing = self.judge.map(|judge| pack(&package, judge, &zip, &gate)).transpose()?;
        if console.has_failed() {
            return give_up();
        }

        if let Some(path) = &self.preview {
            write_preview(console, &package, path)?;
        }
        let Some(packing) = packing else { return Ok(()) };
        let names_file = print::names_file(&packing, &zip)?;
        let written = packing.write(&zip, self.force, inputs)?;
        print::report(console, &packing, &zip, written, names_file, inputs.len())
    }
}

fn write_preview(console: &Console, package: &Package, path: &Path) -> Result<()> {
    let kind = OutputKind::StartsWith(html::START, "a statement that fishking wrote");
    OutputFile::new(path, kind, [])?.write(package.page(Scoring::SubtasksWithNeeds).as_bytes())?;
    if console.is_json() {
        print_file_json(console, path, "written");
    }
    console.remark(format_args!("{} shows the statement; open it in a browser", show_path(path)));
    Ok(())
}
