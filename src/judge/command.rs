//! The flags of `fishking judge`, and its entry point.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::flags::SolutionFlags;
use super::solution::{Solution, check_command, none_given, take_source};
use super::{JudgeEvent, Request, print};
use crate::console::Console;
use crate::console::flags::{ThreadFlags, output_path, seconds};
use crate::console::report::{CommandError, Result, Silent};
use crate::files::Entry;
use crate::files::flags::{InputFlags, expanded};
use crate::files::write::output::{OutputFile, OutputKind};
use crate::problem::review::gate::Gate;
use crate::problem::review::print::print_review;
use crate::problem::review::solutions::{self, SolutionRunner, TimeRule};
use crate::problem::review::test_set;
use crate::problem::{self, find_inputs};
use crate::runner::process::Program;
use crate::runner::toolchain_check::Confinement;

/// Run a solution on test cases, and shrink the first one that it gets wrong
///
/// One of the paths is a source file (C, C++, Java, Python, JavaScript or Rust), which is built and
/// run as Baekjoon would. Any other program goes after `--`, and is started without a shell. The
/// remaining paths are the tests; without any, the suite is used. Given only a problem's folder, it
/// runs every solution that its problem.toml declares.
///
/// The verdict is AC, WA, TLE, MLE, RE, OLE or CE. The first WA or RE is shrunk to a small case,
/// and shown with its trace. On Linux a source file is built and run in a sandbox, with no access
/// to your files or the network. Elsewhere it runs with your permissions, as COMMAND always does.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking judge solution.cpp
  fishking judge tests Main.java --fail-fast
  fishking judge --stress 30 --save failing.in -- ./a.out")]
pub struct JudgeCommand {
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    allowed: SolutionFlags,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// If all cases pass, continue with generated ones for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    stress: Option<Duration>,
    /// The seed of the generated cases
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Write the failing input here, after shrinking it if possible
    #[arg(long, value_name = "FILE", value_parser = output_path())]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlags,
    /// A program and its arguments, instead of a source file
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl JudgeCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let mut inputs = self.inputs.clone();
        let solution = match Program::from_command(&self.command) {
            Some(_) if self.allowed.sandbox == Confinement::Require => {
                return Err(CommandError::usage(
                    "a COMMAND never runs in the sandbox; only a source file can",
                ));
            }
            Some(program) => {
                check_command(&program, console)?;
                Solution::Command(program)
            }
            None => {
                inputs.paths = expanded(&inputs.paths);
                match take_source(&mut inputs.paths)? {
                    Some(source) => Solution::Source(source),
                    None => return self.judge_own_solutions(console),
                }
            }
        };
        let found = (!inputs.is_empty())
            .then(|| find_inputs(&inputs.selection(console)?, console))
            .transpose()?;
        let (tests, problem) = found.unzip();
        let problem = problem.flatten();
        let read = || tests.iter().flatten().map(Entry::file);
        let save = self.save.as_ref().map(|path| OutputFile::new(path, OutputKind::Case, read()));
        let request = Request {
            tests: tests.as_deref(),
            problem: problem.as_ref(),
            limits: self.allowed.limits(problem.as_ref()),
            confinement: self.allowed.sandbox,
            fail_fast: self.fail_fast,
            stress: self.stress,
            seed: self.seed,
            shrink_limit: self.allowed.shrink_limit,
            save: save.transpose()?,
            sink: console,
            on_event: &|event: JudgeEvent| print::print_event(console, event),
        };
        if let Some(counts) = request.judge(solution)? {
            console.summary(counts.total(), "case", &counts.named());
        }
        Ok(())
    }

    fn judge_own_solutions(&self, console: &Console) -> Result<()> {
        if self.inputs.is_empty() {
            return Err(none_given());
        }
        let selection = self.inputs.selection(console)?;
        // Search silently. If this is not such a problem, errors about its tests would only
        // mislead.
        if !selection.find(&Silent).is_ok_and(|found| problem::root_of(&found).is_some()) {
            return Err(none_given());
        }
        let (inputs, problem) = find_inputs(&selection, console)?;
        let problem = problem.filter(|problem| !problem.settings.solutions.is_empty());
        let problem = problem.ok_or_else(none_given)?;
        if self.stress.is_some() || self.save.is_some() || self.fail_fast {
            return Err(CommandError::usage(
                "--stress, --save and --fail-fast need one solution to be named",
            ));
        }
        let sources = solutions::read_sources(&problem)?;
        let gate = Gate::open(console);
        test_set::check_is_current(&problem, &inputs, None, &gate)?;
        let tests = problem.read_tests(&inputs, console);
        let tests = Vec::from_iter(&tests);
        test_set::check_coverage(&problem, &tests, &gate);
        let runner = SolutionRunner {
            problem: &problem,
            limits: self.allowed.limits(Some(&problem)),
            time_rule: TimeRule::Stated { java_factor: 1.0 },
            confinement: self.allowed.sandbox,
            sink: console,
        };
        let results = runner.run(&sources, &tests)?;
        print_review(console, &problem, &results);
        console.closing_line(results.len(), "solution", "");
        Ok(())
    }
}
