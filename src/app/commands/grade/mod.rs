//! Judges a class: every solution on one set of tests, side by side.

use crate::app::problem::Problem;
use crate::app::problem::score::Score;
use std::ops::ControlFlow;
use std::time::Duration;

use crate::app::files::Entry;
use crate::app::files::find::Selection;
use crate::app::pipeline::batch::{self, Attempt, Stride};
use crate::app::pipeline::test_set::Test;
use crate::app::program::build::{AskedLimits, CompileError, build};
use crate::app::program::explain::{Explanation, explain};
use crate::app::program::languages::{self, Language};
use crate::app::program::tally::{Failure, Tally};
use crate::app::program::verdict::{Judge, Verdict};
use crate::app::report::{Concern, Fault, Notice, Result, Silent, Sink};

/// A solution that runs out of time on this many small tests before it passes any never ends.
/// Waiting for it on every other test would take minutes.
const HANGS_TO_GIVE_UP: usize = 3;
const MOST_SHARKS_IN_A_SMALL_TEST: usize = 10;

pub struct Grade {
    pub language: &'static Language,
    /// That of the first failure, if there is one.
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub not_run: usize,
    /// The name of the first test that failed.
    pub first_failure: Option<String>,
    pub cause: String,
    /// The greatest over all tests.
    pub seconds: f64,
    pub peak_bytes: u64,
    /// Set if the tests are a problem's.
    pub score: Option<Score>,
    pub compile_error: Option<CompileError>,
    pub failed_tests: Vec<FailedTest>,
    /// The failure that was looked into, if reports are wanted.
    pub explained: Option<(Failure, Explanation)>,
}

pub struct FailedTest {
    pub name: String,
    pub verdict: Verdict,
    pub cause: String,
}

pub struct Grader<'a> {
    pub tests: &'a [Test],
    pub problem: Option<&'a Problem>,
    pub limits: AskedLimits,
    /// `None` if no reports are wanted.
    pub shrink_limit: Option<Duration>,
    pub sink: &'a dyn Sink,
}

/// The source files among some files, folders and zips. Whatever else is there is named in a
/// warning.
pub fn find_solutions(selection: &Selection, sink: &dyn Sink) -> Result<Vec<Entry>> {
    let found = selection.find_named(languages::is_source, sink)?;
    let (solutions, mut others): (Vec<Entry>, Vec<Entry>) =
        found.walked.inputs.into_iter().partition(|entry| languages::is_source(&entry.path));
    others.extend(found.walked.others);
    let others = others.into_iter().map(|entry| entry.path);
    if let Some(notice) =
        Notice::passed_over(Concern::NotASource, "file", "in no known language", others)
    {
        sink.warning(&notice);
    }
    if solutions.is_empty() {
        return Err(Fault::usage(format!(
            "no source file was given; one ends in {}",
            languages::extensions()
        )));
    }
    Ok(solutions)
}

impl Grader<'_> {
    /// A solution that cannot be read, or whose compiler is missing, goes to the sink and gets no
    /// grade.
    pub fn grade_all(&self, solutions: &[Entry], mut on_grade: impl FnMut(&Entry, Grade) + Send) {
        self.sink.begin(solutions.len(), "solutions");
        let job = |index: usize, _| -> Attempt<Grade> {
            Ok(self
                .grade(&solutions[index])
                .map_err(|error| error.in_file(&solutions[index].path))?)
        };
        let deliver = |index: usize, grade: Result<Grade>| {
            match grade {
                Ok(grade) => on_grade(&solutions[index], grade),
                Err(error) => self.sink.error(&error),
            }
            ControlFlow::Continue(())
        };
        batch::run(solutions.len(), Stride::One, job, || self.sink.advance(), deliver);
        self.sink.end();
    }

    fn grade(&self, solution: &Entry) -> Result<Grade> {
        let language = Language::of(&solution.path)
            .ok_or_else(|| Fault::usage("it is in no known language"))?;
        let build = build(solution, language, self.limits)?;
        let mut grade = Grade {
            language,
            verdict: Verdict::Accepted,
            passed: 0,
            total: self.tests.len(),
            not_run: self.tests.len(),
            first_failure: None,
            cause: String::new(),
            seconds: 0.0,
            peak_bytes: 0,
            score: self.problem.map(|problem| Score::new(problem, self.tests, &[])),
            compile_error: None,
            failed_tests: Vec::new(),
            explained: None,
        };
        match &build.result {
            Ok(program) => {
                self.run_tests(&Judge::new(program.clone(), build.limits, 1), &mut grade)?
            }
            Err(error) => {
                grade.verdict = Verdict::CompileError;
                grade.cause = error.cause.clone();
                grade.compile_error = Some(error.clone());
            }
        }
        Ok(grade)
    }

    fn run_tests(&self, judge: &Judge, grade: &mut Grade) -> Result<()> {
        let mut tally = Tally::default();
        let mut hangs = 0;
        for test in self.tests {
            let outcome = judge.try_case(&test.case, test.answer)?;
            tally.add(test, &outcome);
            grade.not_run -= 1;
            grade.seconds = grade.seconds.max(outcome.seconds);
            grade.peak_bytes = grade.peak_bytes.max(outcome.peak_bytes);
            if outcome.verdict == Verdict::Accepted {
                grade.passed += 1;
                continue;
            }
            grade.failed_tests.push(FailedTest {
                name: test.name(),
                verdict: outcome.verdict,
                cause: outcome.cause.clone(),
            });
            if grade.first_failure.is_none() {
                grade.verdict = outcome.verdict;
                grade.first_failure = Some(test.name());
                grade.cause = outcome.cause;
            }
            hangs += usize::from(
                outcome.verdict == Verdict::TimeLimit
                    && test.case.sharks().len() <= MOST_SHARKS_IN_A_SMALL_TEST,
            );
            if hangs == HANGS_TO_GIVE_UP && grade.passed == 0 {
                break;
            }
        }
        grade.score = self.problem.map(|problem| Score::new(problem, self.tests, &tally.passed));
        if let Some((failure, limit)) = tally.to_explain.zip(self.shrink_limit) {
            let explanation = explain(judge, &failure, limit, &Silent);
            grade.explained = Some((failure, explanation));
        }
        Ok(())
    }
}
