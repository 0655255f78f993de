//! `fishking grade`

use std::io::IsTerminal;
use std::path::PathBuf;

use ::console::{Alignment, measure_text_width, pad_str};
use clap::Args;

use super::args::{Allowed, Threads};
use super::inputs::Picking;
use crate::app::commands::grade::{Grade, Grader, find_solutions};
use crate::app::files::Entry;
use crate::app::files::write::output::OutputFile;
use crate::app::output::console::Console;
use crate::app::output::feedback::Feedback;
use crate::app::output::json::Object;
use crate::app::output::sheet;
use crate::app::output::verdicts::{megabytes, styled};
use crate::app::pipeline::test_set::{self, Test};
use crate::app::problem::{self, Problem};
use crate::app::program::verdict::Verdict;
use crate::app::report::{Counts, Result, Sink, path_text, show_path};

/// Judge every solution of a class, and print a table
///
/// Builds and judges each source file (C, C++, Java, Python, JavaScript or Rust) as `judge` does. A
/// row's verdict is that of its first failure. It exits 0 only if all are AC.
///
/// This is no sandbox: every program runs with your rights, and can read and change your files.
#[derive(Args)]
#[command(after_help = "\
This is no sandbox. Run code that you do not trust in a container or a virtual machine.

Examples:
  fishking grade class.zip --csv grades.csv
  fishking grade submissions --tests tests --feedback reports")]
pub struct GradeCommand {
    /// Source files, or directories or zips of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A file, directory or zip of tests; may be repeated [default: the suite]
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    picking: Picking,
    /// Also write the table as CSV, for Excel
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a report, with its shrunk case, for each solution that fails
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    allowed: Allowed,
    #[command(flatten)]
    threads: Threads,
}

impl GradeCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let solutions = find_solutions(&self.picking.only_excluding(&self.paths), console)?;
        let (tests, problem) = self.read_tests(console)?;
        if console.has_failed() && !self.tests.is_empty() {
            console.closing_line(
                0,
                "solution",
                ", since a mark must not depend on which files could be read",
            );
            return Ok(());
        }
        let csv =
            self.csv.as_ref().map(|path| OutputFile::new(path, sheet::FORMAT, [])).transpose()?;
        let feedback =
            self.feedback.as_ref().map(|folder| Feedback::new(folder, &solutions)).transpose()?;

        let name_width = solutions
            .iter()
            .map(|solution| measure_text_width(&show_path(&solution.path)))
            .max()
            .unwrap_or(0)
            .clamp(8, 40);
        if !console.is_json() {
            console.print(format_args!(
                "{:name_width$}  verdict  passed{}     time   memory  first failure",
                "solution",
                if problem.is_some() { "  points" } else { "" }
            ));
        }
        let mut grades = Vec::new();
        let mut counts = Counts::default();
        let shrink_limit = feedback.as_ref().map(|_| self.allowed.shrink_limit);
        let problem = problem.as_ref();
        let limits = self.allowed.limits(problem);
        let grader = Grader { tests: &tests, problem, limits, shrink_limit, sink: console };
        grader.grade_all(&solutions, |solution, grade| {
            counts.add(grade.verdict);
            print_grade(console, solution, &grade, name_width);
            if let Some(Err(error)) =
                feedback.as_ref().map(|feedback| feedback.write(solution, &grade))
            {
                console.error(&error);
            }
            grades.push((solution.path.clone(), grade));
        });
        if let Some(csv) = csv {
            console.flush();
            let rows = grades.iter().map(|(path, grade)| (path.as_path(), grade));
            csv.write(&sheet::csv(rows))?;
        }
        console.summary(solutions.len(), "solution", &counts.named());
        Ok(())
    }

    fn read_tests(&self, console: &Console) -> Result<(Vec<Test>, Option<Problem>)> {
        if self.tests.is_empty() {
            return Ok((test_set::suite()?, None));
        }
        let (found, problem) = problem::find(&self.picking.selection(&self.tests), console)?;
        let tests = match &problem {
            Some(problem) => problem.read_tests(&found.walked.inputs, console),
            None => test_set::read_all(&found.walked.inputs, console),
        };
        Ok((tests, problem))
    }
}

fn print_grade(console: &Console, solution: &Entry, grade: &Grade, name_width: usize) {
    let &Grade { language, verdict, passed, total, not_run, seconds, peak_bytes, .. } = grade;
    if verdict != Verdict::Accepted {
        console.count_failure(true);
    }
    let first_failure = grade.first_failure.as_deref();
    if console.is_json() {
        let path = path_text(&solution.path);
        let language = language.name;
        let verdict = verdict.name();
        let cause = &grade.cause;
        return console.print_json(&Object::Grade {
            path,
            language,
            verdict,
            passed,
            total,
            not_run,
            first_failure,
            cause,
            seconds,
            peak_bytes,
            score: grade.score.as_ref(),
        });
    }
    let name = show_path(&solution.path);
    let mut score = format!("{:>8}", format!("{passed}/{total}"));
    if let Some(earned) = &grade.score {
        score += &format!("{:>8}", earned.points);
    }
    let (measures, mut remark) = match first_failure {
        None if verdict == Verdict::CompileError => (String::new(), grade.cause.clone()),
        _ => (
            format!("{seconds:>5.2} s  {:>4} MB", megabytes(peak_bytes)),
            first_failure.unwrap_or_default().to_owned(),
        ),
    };
    if not_run > 0 && verdict != Verdict::CompileError {
        remark += &format!(" ({not_run} not run)");
    }
    let name = pad_str(&name, name_width, Alignment::Left, None);
    let mut row = format!("{name}  {}    {score:>8}  {measures:16}  ", styled(verdict));
    // The terminal would break a long remark in mid-word, so it gets a line of its own.
    let room = console.width().saturating_sub(measure_text_width(&remark));
    if std::io::stdout().is_terminal() && measure_text_width(&row) > room {
        row = format!("{}\n{:room$}", row.trim_end(), "");
    }
    console.print(format_args!("{}", (row + &remark).trim_end()));
}
