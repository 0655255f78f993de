//! The flags of `fishking gen`, and its entry point.

use std::path::{Path, PathBuf};

use clap::Args;

use super::case_writer::{CaseEvent, CaseWriter, Cases};
use super::json::Object;
use super::{Ranges, Recipe, Shape, span_within, suite};
use crate::batch::fingerprint::IdentityCheck;
use crate::batch::print::{self, Removal};
use crate::batch::solving::Solver;
use crate::console::Console;
use crate::console::flags::{ThreadFlags, output_path, variant};
use crate::console::report::{Advice, CommandError, Counts, Kind, Result, Sink, Warning};
use crate::files::print::{count_written, print_file_json};
use crate::solver::case::limits::{SOLVER, Span};

/// Generate test files from a seed
///
/// It writes 000001.in, 000002.in, … into DIR, or prints one case. Case k depends only on the seed,
/// k and the options. Ranges include both ends, and a single number is also a range. Cases are
/// within the statement's limits unless a range asks for more.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking gen --shape tiny --seed 7
  fishking gen big --shape full --rows 1000 --cols 1000
  fishking gen tests --count 5000 --answers
  fishking gen tests --suite")]
pub struct GenerateCommand {
    /// Where to write the files
    #[arg(value_parser = output_path())]
    dir: Option<PathBuf>,
    /// How many cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The same seed gives the same cases, in every release
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The kind of case
    #[arg(long, value_name = "NAME", default_value = "random", value_parser = variant::<Shape>())]
    shape: Shape,
    /// How many rows, up to 5000
    #[arg(long, value_name = "A..B", value_parser = span_within(SOLVER.rows))]
    rows: Option<Span>,
    /// How many columns, up to 5000
    #[arg(long, value_name = "A..B", value_parser = span_within(SOLVER.cols))]
    cols: Option<Span>,
    /// How many sharks
    #[arg(long, value_name = "A..B")]
    #[arg(value_parser = span_within(SOLVER.sharks))]
    sharks: Option<Span>,
    /// The sharks' speeds, up to 1000000000
    #[arg(long, value_name = "A..B", value_parser = span_within(SOLVER.speed))]
    speed: Option<Span>,
    /// Start each file's name with NAME-, so that several shapes can share a folder
    #[arg(long, value_name = "NAME", requires = "dir", value_parser = prefix)]
    prefix: Option<String>,
    /// Write each case's answer file too
    #[arg(long, requires = "dir")]
    answers: bool,
    /// Write the standard suite, with verified answers: 40 cases that fail wrong solutions
    #[arg(long, requires = "dir")]
    #[arg(conflicts_with_all = ["count", "seed", "shape", "rows", "cols", "sharks", "speed"])]
    suite: bool,
    /// Replace files that differ, after saving them in DIR/.fishking-undo
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    threads: ThreadFlags,
}

fn prefix(text: &str) -> std::result::Result<String, &'static str> {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if !is_plain {
        return Err("expected letters, digits, - and _, such as `walls`");
    }
    Ok(if text.ends_with(['-', '_']) { text.into() } else { format!("{text}-") })
}

impl GenerateCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        if let Some(dir) = self.dir.as_ref().filter(|_| self.suite) {
            let count = suite::COUNT;
            let cases = Cases { count, name: &suite::name, make: &suite::case, max_bytes: 0 };
            return self.write(console, dir, &cases);
        }
        let GenerateCommand { rows, cols, sharks, speed, .. } = *self;
        let recipe = Recipe::new(self.shape, Ranges { rows, cols, sharks, speed })?;
        let Some(dir) = &self.dir else { return self.print(console, &recipe) };
        let name = |index: usize| format!("{:06}", index + 1);
        let identity_check = IdentityCheck::default();
        let make = |index: usize| {
            recipe.case(self.seed, index as u64 + 1).inspect(|case| identity_check.add(case))
        };
        let count = self.count as usize;
        let cases = Cases { count, name: &name, make: &make, max_bytes: recipe.max_bytes() };
        self.write(console, dir, &cases)?;
        if count > 1 && identity_check.are_all_identical() {
            let message = format!("all {count} cases are the same");
            console.warning(
                &Warning::new(Kind::DUPLICATE_CASE, message).with_advice(Advice::OTHER_RANGES),
            );
        }
        Ok(())
    }

    fn print(&self, console: &Console, recipe: &Recipe) -> Result<()> {
        if self.count > 1 {
            return Err(CommandError::usage("--count needs a directory to write the cases in"));
        }
        let case = recipe.case(self.seed, 1)?;
        if console.is_json() {
            console.print_json(&Object::Case { input: case.to_string() });
        } else {
            console.print_bytes(&case.to_bytes());
        }
        Ok(())
    }

    fn write(&self, console: &Console, dir: &Path, cases: &Cases) -> Result<()> {
        let with_answers = self.answers || self.suite;
        let solver = Solver { verify: self.suite, ..Solver::default() };
        let prefix = self.prefix.as_deref().unwrap_or_default();
        let name = |index: usize| format!("{prefix}{}", (cases.name)(index));
        let cases = &Cases { name: &name, ..*cases };
        let mut counts = Counts::default();
        let writer = CaseWriter { dir, with_answers, force: self.force, solver, sink: console };
        writer.write(cases, |event| match event {
            CaseEvent::File(file) => {
                count_written(console, [&file.written], &mut counts);
                if console.is_json() {
                    let status = file.written.name();
                    print_file_json(console, file.path, status);
                }
                print::print_replaced(console, file);
            }
            CaseEvent::Removed { path, input, held } => {
                print::print_removed(console, path, Removal::ReplacedInput(input), held);
            }
        })?;
        if !self.suite {
            writer.warn_of_left_overs(prefix, cases.count);
        }
        console.summary(cases.count * if with_answers { 2 } else { 1 }, "file", &counts.named());
        Ok(())
    }
}
