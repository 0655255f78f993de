//! Runs one program on a set of tests, and then on generated ones, and records the verdicts.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::record::{Failure, Record};
use super::{JudgeEvent, Request, stress};
use crate::batch::jobs;
use crate::batch::test_set::{self, Test};
use crate::batch::warnings::InputWarnings;
use crate::console::report::Result;
use crate::files::Entry;
use crate::problem::Problem;
use crate::problem::score::Score;
use crate::runner::verdict::{Judge, Outcome, Verdict};

/// This many files are read before their cases are run, which limits the memory.
const FILES_AT_ONCE: usize = 64;
const MANY_TESTS: usize = 100;

/// The state of judging one program.
pub struct Session<'a> {
    pub judge: &'a Judge,
    pub request: &'a Request<'a>,
    pub verdicts: Record,
    pub has_shown_report: bool,
}

impl Session<'_> {
    /// Runs a problem's tests. Returns the points, unless a bad file or an early stop leaves them
    /// unknown.
    pub fn run_problem(&mut self, problem: &Problem, inputs: &[Entry]) -> Result<Option<Score>> {
        let tests = problem.read_tests(inputs, self.request.sink);
        self.run_all(&tests)?;
        let files: HashSet<&Path> = tests.iter().map(|test| test.path.as_path()).collect();
        let is_complete = files.len() == inputs.len() && self.verdicts.passed.len() == tests.len();
        Ok(Score::new(problem, &tests, &self.verdicts.passed).filter(|_| is_complete))
    }

    /// Runs the tests in some files. A bad file is reported to the sink. A program that cannot be
    /// started is an error.
    pub fn run_files(&mut self, inputs: &[Entry]) -> Result<()> {
        let sink = self.request.sink;
        let limits = self.judge.case_limits;
        let mut warnings = InputWarnings::default();
        let mut read = |some: &[Entry]| test_set::read(some, limits, &mut warnings, sink);
        if inputs.len() <= FILES_AT_ONCE {
            self.run_all(&read(inputs))?;
        } else {
            // The number of cases is not known yet, so the progress is counted in files.
            sink.progress().begin(inputs.len(), "files");
            for some in inputs.chunks(FILES_AT_ONCE) {
                if !self.is_over() {
                    self.run_tests(&read(some), |test| test.number == 1)?;
                }
            }
            sink.progress().end();
        }
        warnings.warn_of_limits(self.request.sink);
        warnings.warn_of_cuts(self.request.sink);
        Ok(())
    }

    /// Runs generated cases for this long, unless a test has failed already.
    pub fn stress(&mut self, seed: u64, time: Duration) -> Result<()> {
        if self.verdicts.to_explain.is_some() {
            return Ok(());
        }
        let (cases, failure) = stress::stress(self.judge, seed, time, self.request.sink)?;
        self.verdicts.counts.add_many(Verdict::Accepted, cases);
        (self.request.on_event)(JudgeEvent::StressPassed { cases, seed });
        if let Some(Failure { test, outcome }) = failure {
            self.record(&test, &outcome, false);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.request.fail_fast && self.verdicts.to_explain.is_some()
    }

    pub fn run_all(&mut self, tests: &[Test]) -> Result<()> {
        self.request.sink.progress().begin(tests.len(), "cases");
        self.run_tests(tests, |_| true)?;
        self.request.sink.progress().end();
        Ok(())
    }

    fn run_tests(&mut self, tests: &[Test], is_counted: fn(&Test) -> bool) -> Result<()> {
        let judge = self.judge;
        let sink = self.request.sink;
        let is_among_many = tests.len().max(self.request.tests.map_or(0, <[_]>::len)) > MANY_TESTS;
        let job = |index: usize| {
            let outcome = judge.try_case(&tests[index].case, tests[index].answer);
            if is_counted(&tests[index]) {
                sink.progress().advance();
            }
            outcome
        };
        jobs::on_programs(tests.len(), job, |index, outcome| {
            self.record(&tests[index], &outcome, is_among_many);
            if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    fn record(&mut self, test: &Test, outcome: &Outcome, is_among_many: bool) {
        let is_chosen = self.verdicts.add(test, outcome);
        let is_first_crash = outcome.verdict == Verdict::RuntimeError
            && self.verdicts.counts.of(outcome.verdict) == 1;
        let has_report = outcome.verdict == Verdict::Accepted && !outcome.stderr.is_empty();
        let is_first_report = has_report && !std::mem::replace(&mut self.has_shown_report, true);
        (self.request.on_event)(JudgeEvent::Verdict {
            test,
            outcome,
            shows_stderr: is_first_report || is_first_crash && !is_chosen,
            is_among_many,
        });
    }
}
