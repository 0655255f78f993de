//! `fishking judge`

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::Args;

use super::args::{Mapping, Threads, program, seconds};
use super::console::Console;
use super::inputs::{Inputs, Oddities};
use super::jobs::run_on_files;
use super::verdicts::{Table, Tried, print_failure};
use crate::batch::{Allowance, Attempt};
use crate::case::Case;
use crate::engine::{Engine, solve};
use crate::error::Result;
use crate::files::{Entry, whole};
use crate::generate::suite;
use crate::judge::shrink::{MOST_RUNS, shrink};
use crate::judge::stress::stress;
use crate::judge::{Judge, Verdict};
use crate::solver::{Solver, Watcher};

/// Run a solution on test cases, and shrink the first that it gets wrong
///
/// Runs COMMAND, without a shell, on each case, or on the suite if no path is given. The verdict
/// is AC, WA, TLE, RE or OLE. The first WA or RE is shrunk to a small case, and shown with its
/// trace. This is no sandbox: the program runs with your rights.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking judge tests --time-limit 5 -- python3 solution.py
  fishking judge --stress 30 --save failing.in -- java Main
  fishking judge -- ./a.out")]
pub struct JudgeCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// Wall-clock time allowed for each case
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time_limit: Duration,
    /// If all cases pass, go on with generated ones for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    stress: Option<Duration>,
    /// The seed of the generated cases
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The longest that shrinking may take; it also stops after 4000 runs
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    shrink_limit: Duration,
    /// Write the failing input here, shrunk if it can be
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    mapping: Mapping,
    #[command(flatten)]
    threads: Threads,
    /// The solution, and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl JudgeCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let judge = Judge::new(program(&self.command, self.time_limit)?, self.threads.count());
        let inputs =
            if self.inputs.is_empty() { None } else { Some(self.inputs.find(console)?.inputs) };
        let mut table = self.try_cases(console, &judge, inputs.as_deref())?;
        if let Some(time) = self.stress.filter(|_| table.failure.is_none()) {
            self.stress(console, &judge, time, &mut table)?;
        }
        let (cases, counts) = (
            table.counts.iter().sum(),
            table.counts.into_iter().zip(Verdict::NAMES).collect::<Vec<_>>(),
        );
        let explained =
            table.failure.map_or(Ok(()), |failure| self.explain(console, &judge, failure));
        console.summary(cases, "case", &counts);
        explained
    }

    /// Runs the suite if there are no `inputs`.
    fn try_cases(
        &self,
        console: &Console,
        judge: &Judge,
        inputs: Option<&[Entry]>,
    ) -> Result<Table> {
        let solver = Solver { verify: inputs.is_some(), ..self.mapping.solver() };
        let job = |index: usize,
                   allowance: Allowance,
                   watcher: Watcher|
         -> Attempt<Result<Vec<Tried>>> {
            let (path, cases) = match inputs {
                Some(inputs) => {
                    (inputs[index].path.clone(), solver.read(&inputs[index], allowance)?.cases)
                }
                None => (suite::name(index).into(), vec![suite::case(index)?]),
            };
            let answers =
                cases.iter().map(|case| solver.solve(case, watcher)).collect::<Result<Vec<_>>>()?;
            let of = cases.len();
            let try_case = |((case, answer), number): ((Case, u64), usize)| {
                Ok(Tried {
                    path: path.clone(),
                    number,
                    of,
                    outcome: judge.try_case(&case, answer)?,
                    case,
                })
            };
            // A program that cannot be run ends the command, where a bad file does not.
            Ok(cases.into_iter().zip(answers).zip(1..).map(try_case).collect())
        };
        let (mut table, mut oddities, mut fatal) = (Table::default(), Oddities::default(), None);
        run_on_files(console, inputs.map_or(suite::COUNT, <[Entry]>::len), job, |index, tried| {
            let Ok(tried) = tried.map_err(|error| fatal = Some(error)) else {
                return ControlFlow::Break(());
            };
            if let Some(inputs) = inputs {
                oddities.add_beyond_statement(
                    &inputs[index],
                    tried.iter().filter(|tried| tried.case.beyond_statement().is_some()).count(),
                );
            }
            tried.into_iter().for_each(|tried| table.add(console, tried));
            ControlFlow::Continue(())
        });
        oddities.warn(console, false);
        fatal.map_or(Ok(table), Err)
    }

    fn stress(
        &self,
        console: &Console,
        judge: &Judge,
        time: Duration,
        table: &mut Table,
    ) -> Result<()> {
        let (started, cases) = (Instant::now(), AtomicUsize::new(0));
        console.progress.begin_timed(time, "stress");
        let on_case =
            || console.progress.runs_so_far(started.elapsed(), cases.fetch_add(1, Relaxed) + 1);
        let stressed = stress(judge, self.seed, started + time, on_case)?;
        table.add_stress(console, stressed.passed, self.seed);
        if let Some((case, outcome)) = stressed.failure {
            let number = stressed.passed + 1;
            table.add(
                console,
                Tried { path: "stress".into(), number, of: usize::MAX, case, outcome },
            );
        }
        Ok(())
    }

    fn explain(&self, console: &Console, judge: &Judge, mut failure: Tried) -> Result<()> {
        if failure.outcome.verdict.is_worth_shrinking() {
            let (started, mut runs) = (Instant::now(), 0);
            console
                .progress
                .begin_timed(self.shrink_limit, &format!("shrinking, at most {MOST_RUNS} runs"));
            let shrunk = shrink(failure.case.clone(), started + self.shrink_limit, |case| {
                runs += 1;
                console.progress.runs_so_far(started.elapsed(), runs);
                let outcome = judge.try_case(case, solve(case, Engine::Auto)).ok();
                outcome
                    .filter(|outcome| outcome.verdict == failure.outcome.verdict)
                    .map(|outcome| failure.outcome = outcome)
                    .is_some()
            });
            console.progress.clear();
            print_failure(console, &failure, &shrunk);
            failure.case = shrunk.case;
        }
        self.save.as_ref().map_or(Ok(()), |path| whole::overwrite(path, &failure.case.to_bytes()))
    }
}
