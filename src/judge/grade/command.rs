//! The flags of `fishking grade`, and its entry point.

use std::path::PathBuf;

use clap::Args;

use super::class::{Submission, read_class};
use super::feedback::Feedback;
use super::print::{print_grade, print_heading};
use super::{Grader, read_tests, sheet, which_are_public};
use crate::console::Console;
use crate::console::flags::{ThreadFlags, output_path};
use crate::console::report::{Counts, Result};
use crate::files::flags::{FilterFlags, expanded};
use crate::files::write::output::OutputFile;
use crate::judge::flags::SolutionFlags;
use crate::runner::toolchain_check::try_toolchains;

/// Judge every solution of a class, and print a table
///
/// It builds and judges each solution (C, C++, Java, Python, JavaScript or Rust) as `judge` does.
/// Each folder, zip or loose source file in the class is a student. A row's verdict is that of its
/// first failure, or NS for a student with no solution. It exits 0 only if all are AC.
#[derive(Args)]
#[command(after_help = "\
On Linux each program is built and run in a sandbox, away from your files and
the network. Where there is none, nothing runs unless you give --sandbox off:
a program then has your rights, so use a virtual machine.

Examples:
  fishking grade class.zip --csv grades.csv
  fishking grade submissions --tests tests --feedback reports")]
#[command(mut_arg("sandbox", |flag| flag.default_value("require")))]
pub struct GradeCommand {
    /// Source files, or directories or zips of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A file, directory or zip of tests; may be repeated [default: the suite]
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    filters: FilterFlags,
    /// Also write the table as CSV, for Excel
    #[arg(long, value_name = "FILE", value_parser = output_path())]
    csv: Option<PathBuf>,
    /// Replace the CSV even if it has a column or a student that this run would not write
    #[arg(long, requires = "csv")]
    force: bool,
    /// Write a report for each student who fails, with a small failing case that reveals none of
    /// your tests
    #[arg(long, value_name = "DIR", value_parser = output_path())]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    allowed: SolutionFlags,
    #[command(flatten)]
    threads: ThreadFlags,
}

impl GradeCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let (tests, problem) = read_tests(&self.filters.selection(&self.tests), console)?;
        if console.has_failed() {
            let why = ", since a mark must not depend on which files could be read";
            console.closing_line(0, "solution", why);
            return Ok(());
        }
        let patterns = self.filters.patterns()?;
        let solutions = read_class(&expanded(&self.paths), &patterns, console)?;
        patterns.report_unmatched(console)?;
        let csv =
            self.csv.as_ref().map(|path| OutputFile::new(path, sheet::FORMAT, [])).transpose()?;
        let protect_table = |graded: Vec<&Submission>| match &csv {
            Some(csv) if !self.force => sheet::check_nothing_is_lost(csv, &graded),
            _ => Ok(()),
        };
        protect_table(solutions.iter().collect())?;
        let feedback =
            self.feedback.as_ref().map(|folder| Feedback::new(folder, &solutions)).transpose()?;

        let sources = solutions.iter().filter_map(|solution| solution.source.as_ref().ok());
        let languages = sources.map(|source| source.language);
        let toolchains = &try_toolchains(languages, self.allowed.sandbox, console)?;

        // A solution whose compiler is missing gets no row.
        let can_be_graded = |solution: &&Submission| {
            solution.source.iter().all(|source| toolchains[source.language.name].is_ok())
        };
        protect_table(solutions.iter().filter(can_be_graded).collect())?;

        let problem = problem.as_ref();
        let has_points = problem.is_some_and(|problem| !problem.settings.subtasks.is_empty());
        let name_width = print_heading(console, &solutions, has_points);
        let mut grades = Vec::new();
        let mut counts = Counts::default();
        let limits = self.allowed.limits(problem);
        let is_public = which_are_public(&tests, problem)?;
        let grader =
            Grader { tests: &tests, is_public, problem, limits, toolchains, sink: console };
        grader.grade_all(&solutions, |solution, grade| {
            counts.add(grade.verdict);
            print_grade(console, solution, &grade, name_width);
            grades.push((solution, grade));
        })?;
        console.flush();
        // The table may have been edited while the solutions ran.
        protect_table(grades.iter().map(|(solution, _)| *solution).collect())?;
        if let Some(csv) = &csv {
            csv.write_with_undo(&sheet::csv(&grades), console)?;
        }
        // Shrinking is slow, so the reports are written after every row has been printed.
        if let Some(feedback) = feedback {
            let examples = grader.examples(&grades, self.allowed.shrink_limit);
            feedback.write(&grades, &examples, console)?;
        }
        console.summary(solutions.len(), "solution", &counts.named());
        Ok(())
    }
}
