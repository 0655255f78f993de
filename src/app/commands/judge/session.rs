//! One program through a set of tests, and then through generated ones, with a tally of the
//! verdicts.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::{JudgeEvent, Request, stress};
use crate::app::files::Entry;
use crate::app::generate::suite;
use crate::app::pipeline::jobs;
use crate::app::pipeline::test_set::{self, Test};
use crate::app::pipeline::warnings::InputWarnings;
use crate::app::problem::Problem;
use crate::app::problem::score::Score;
use crate::app::program::tally::{Failure, Tally};
use crate::app::program::verdict::{Judge, Outcome, Verdict};
use crate::app::report::Result;

/// So many files are read before their cases are run, which bounds the memory.
const FILES_AT_ONCE: usize = 64;

pub struct Session<'a> {
    pub judge: &'a Judge,
    pub request: &'a Request<'a>,
    pub tally: Tally,
    pub has_shown_report: bool,
}

impl Session<'_> {
    pub fn run_suite(&mut self) -> Result<()> {
        self.run_tests(&suite::tests()?)
    }

    /// Gives the points, unless a bad file or an early stop leaves them unknown.
    pub fn run_problem(&mut self, problem: &Problem, inputs: &[Entry]) -> Result<Option<Score>> {
        let tests = problem.read_tests(inputs, self.request.sink);
        self.run_tests(&tests)?;
        let files: HashSet<&Path> = tests.iter().map(|test| test.path.as_path()).collect();
        let is_complete = files.len() == inputs.len() && self.tally.passed.len() == tests.len();
        Ok(Score::new(problem, &tests, &self.tally.passed).filter(|_| is_complete))
    }

    /// A bad file goes to the sink. A program that cannot be started is an error.
    pub fn run_files(&mut self, inputs: &[Entry]) -> Result<()> {
        let mut warnings = InputWarnings::default();
        for inputs in inputs.chunks(FILES_AT_ONCE) {
            if !self.is_over() {
                self.run_tests(&test_set::read(
                    inputs,
                    self.judge.case_limits,
                    &mut warnings,
                    self.request.sink,
                ))?;
            }
        }
        warnings.warn_of_limits(self.request.sink);
        warnings.warn_of_cuts(self.request.sink);
        Ok(())
    }

    /// Generated cases for this long, unless a test has failed already.
    pub fn stress(&mut self, seed: u64, time: Duration) -> Result<()> {
        if self.tally.to_explain.is_some() {
            return Ok(());
        }
        let (cases, failure) = stress::stress(self.judge, seed, time, self.request.sink)?;
        self.tally.counts.add_many(Verdict::Accepted, cases);
        (self.request.on_event)(JudgeEvent::StressPassed { cases, seed });
        if let Some(Failure { test, outcome }) = failure {
            self.record(&test, &outcome);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.request.fail_fast && self.tally.to_explain.is_some()
    }

    fn run_tests(&mut self, tests: &[Test]) -> Result<()> {
        let judge = self.judge;
        let sink = self.request.sink;
        let mut result = Ok(());
        sink.begin(tests.len(), "cases");
        let job = |index: usize| {
            let outcome = judge.try_case(&tests[index].case, tests[index].answer);
            sink.advance();
            outcome
        };
        let deliver = |index: usize, outcome: Result<Outcome>| {
            result = outcome.map(|outcome| self.record(&tests[index], &outcome));
            if result.is_err() || self.is_over() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        jobs::on_programs(tests.len(), job, deliver);
        sink.end();
        result
    }

    fn record(&mut self, test: &Test, outcome: &Outcome) {
        let is_chosen = self.tally.add(test, outcome);
        let is_first_crash =
            outcome.verdict == Verdict::RuntimeError && self.tally.counts.of(outcome.verdict) == 1;
        let has_report = outcome.verdict == Verdict::Accepted && !outcome.stderr.is_empty();
        let is_first_report = has_report && !std::mem::replace(&mut self.has_shown_report, true);
        (self.request.on_event)(JudgeEvent::Verdict {
            test,
            outcome,
            shows_stderr: is_first_report || is_first_crash && !is_chosen,
        });
    }
}
