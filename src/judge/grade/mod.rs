//! The `grade` command, which judges every solution of a class on one set of tests, in parallel.

pub mod class;
pub mod command;
pub mod example;
pub mod feedback;
pub mod print;
pub mod sheet;
mod solutions;
mod work;

use std::ops::ControlFlow;
use std::time::Duration;

use rayon::prelude::*;

use super::hint::{self, Hint};
use super::record::{Failure, Record};
use crate::batch::jobs;
use crate::batch::test_set::{self, Test};
use crate::console::report::{Result, Sink};
use crate::console::system;
use crate::files::find::Selection;
use crate::generate::suite;
use crate::problem::score::Score;
use crate::problem::{self, Group, Problem, limits_of};
use crate::runner::build::{AskedLimits, Build, CompileError, build};
use crate::runner::languages::Language;
use crate::runner::process::{Program, RunLimits};
use crate::runner::toolchain_check::Toolchains;
use crate::runner::verdict::{Judge, MACHINE, Verdict, sanitizer_report};
use crate::solver::case::Case;
use crate::solver::case::limits::STATEMENT;
use class::Submission;
use example::{Example, Search};

/// A solution that times out on this many small tests before it passes any is assumed never to end.
/// Waiting for it on every other test would take minutes.
const HANGS_TO_GIVE_UP: usize = 3;
const MAX_SHARKS_IN_A_SMALL_TEST: usize = 10;

/// The result of judging one solution.
#[derive(Default)]
pub struct Grade {
    /// This is `None` if there is no solution.
    pub language: Option<&'static Language>,
    /// The verdict of the first failure, if there is one.
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub not_run: usize,
    /// The name of the first test that failed.
    pub first_failure: Option<String>,
    pub cause: String,
    /// The greatest time and memory over all tests.
    pub seconds: f64,
    pub peak_bytes: u64,
    /// The limits that the solution ran under, if it was built.
    pub limits: Option<RunLimits>,
    /// The points, if the tests belong to a problem.
    pub score: Option<Score>,
    pub compile_error: Option<CompileError>,
    pub failed_tests: Vec<FailedTest>,
    pub hint: Option<Hint>,
    /// The failure on a public test that is most worth explaining.
    public_failure: Option<Failure>,
    /// The build of a solution that failed, which is kept so that more cases can be tried.
    build: Option<Build>,
}

/// A test that a solution failed.
pub struct FailedTest {
    pub name: String,
    pub verdict: Verdict,
    /// This is `None` for a private test, because even an exit code could reveal a part of it.
    pub cause: Option<String>,
}

/// The tests and settings with which a class is judged.
pub struct Grader<'a> {
    pub tests: &'a [Test],
    /// Whether students may see each test.
    pub is_public: Vec<bool>,
    pub problem: Option<&'a Problem>,
    pub limits: AskedLimits,
    pub toolchains: &'a Toolchains,
    pub sink: &'a dyn Sink,
}

/// Reads the tests. If no path is given, they are the suite.
pub fn read_tests(selection: &Selection, sink: &dyn Sink) -> Result<(Vec<Test>, Option<Problem>)> {
    if selection.paths.is_empty() {
        return Ok((suite::tests()?, None));
    }
    let (inputs, problem) = problem::find_inputs(selection, sink)?;
    let tests = match &problem {
        Some(problem) => problem.read_tests(&inputs, sink),
        None => test_set::read_all(&inputs, STATEMENT, sink),
    };
    Ok((tests, problem))
}

/// Says which tests are public. The samples and the suite's cases are, wherever they are stored.
pub fn which_are_public(tests: &[Test], problem: Option<&Problem>) -> Result<Vec<bool>> {
    let published = [suite::tests()?, test_set::official_samples()?].concat();
    let is_public = |test: &Test| {
        problem.is_some_and(|problem| problem.group_of(&test.path) == Some(Group::Sample))
            || published.iter().any(|known| known.case == test.case)
    };
    Ok(tests.iter().map(is_public).collect())
}

impl Grader<'_> {
    fn judge_of(&self, program: &Program, build: &Build) -> Judge {
        Judge::new(program.clone(), build.limits, limits_of(self.problem))
    }

    /// Finds a small failing case for each report. This can take far longer than the grading did.
    pub fn examples(
        &self,
        grades: &[(&Submission, Grade)],
        shrink_limit: Duration,
    ) -> Vec<Option<Example>> {
        self.sink.progress().begin(grades.len(), "reports");
        let tests = self.tests.iter().zip(&self.is_public);
        let private: Vec<&Case> =
            tests.filter(|(_, is_public)| !**is_public).map(|(test, _)| &test.case).collect();
        let example = |(_, grade): &(&Submission, Grade)| {
            let build = grade.build.as_ref()?;
            let judge = &self.judge_of(build.result.as_ref().ok()?, build);
            let search =
                Search { judge, language: build.language, private: &private, time: shrink_limit };
            let may_fail_again =
                grade.failed_tests.iter().any(|failed| failed.verdict.is_worth_shrinking());
            let fresh = || if may_fail_again { search.fresh_failure() } else { None };
            Some(search.explain(grade.public_failure.clone().or_else(fresh)?))
        };
        grades
            .par_iter()
            .with_max_len(1)
            .map(example)
            .inspect(|_| self.sink.progress().advance())
            .collect()
    }

    /// Grades every solution. One whose toolchain is missing or broken is reported to the sink, and
    /// gets no grade.
    pub fn grade_all<'s>(
        &self,
        submissions: &'s [Submission],
        mut on_grade: impl FnMut(&'s Submission, Grade) + Send,
    ) -> Result<()> {
        system::warn_of_few_descriptors(self.sink);
        self.sink.progress().begin(submissions.len(), "solutions");
        let job = |index: usize| -> Result<Grade> {
            let submission = &submissions[index];
            let graded = self.grade(submission);
            self.sink.progress().advance();
            let mut grade = graded.map_err(|error| error.in_file(&submission.entry.path))?;
            if let Some(remark) = &submission.remark {
                let gap = if grade.cause.is_empty() { "" } else { "; " };
                grade.cause += &format!("{gap}{remark}");
            }
            Ok(grade)
        };
        let deliver = |index: usize, grade: Result<Grade>| {
            match grade {
                Ok(grade) => on_grade(&submissions[index], grade),
                Err(error) => self.sink.error(&error),
            }
            ControlFlow::Continue(())
        };
        jobs::on_programs(submissions.len(), |index| Ok(job(index)), deliver)?;
        self.sink.progress().end();
        Ok(())
    }

    fn grade(&self, submission: &Submission) -> Result<Grade> {
        let total = self.tests.len();
        let score = self.problem.and_then(|problem| Score::new(problem, self.tests, &[]));
        let mut grade = Grade { total, not_run: total, score, ..Grade::default() };
        let source = match &submission.source {
            Ok(source) => source,
            Err(cause) => {
                return Ok(Grade { verdict: Verdict::NoSubmission, cause: cause.clone(), ..grade });
            }
        };
        grade.language = Some(source.language);
        let tool = self.toolchains[source.language.name].as_ref().map_err(Clone::clone)?;
        let sharing = MACHINE.read();
        let build = build(source, tool, self.limits)?;
        drop(sharing);
        grade.limits = Some(build.limits);
        match &build.result {
            Ok(program) => {
                let judge = self.judge_of(program, &build);
                if let Some(failure) = self.run_tests(&judge, &mut grade)? {
                    grade.hint = hint::find(&judge, &failure, Some(build.language));
                    grade.build = Some(build);
                }
            }
            Err(error) => {
                grade.verdict = Verdict::CompileError;
                grade.cause = error.cause.clone();
                grade.compile_error = Some(error.clone());
            }
        }
        Ok(grade)
    }

    fn run_tests(&self, judge: &Judge, grade: &mut Grade) -> Result<Option<Failure>> {
        let mut record = Record::default();
        let mut public_record = Record::default();
        let mut hangs = 0;
        for (test, &is_public) in self.tests.iter().zip(&self.is_public) {
            let outcome = judge.try_case(&test.case, test.answer)?;
            record.add(test, &outcome);
            if is_public {
                public_record.add(test, &outcome);
            }
            grade.not_run -= 1;
            grade.seconds = grade.seconds.max(outcome.seconds);
            grade.peak_bytes = grade.peak_bytes.max(outcome.peak_bytes);
            if outcome.verdict == Verdict::Accepted {
                grade.passed += 1;
                if let Some(report) =
                    sanitizer_report(&outcome.stderr).filter(|_| grade.cause.is_empty())
                {
                    grade.cause = format!("a sanitizer reported: {report}");
                }
                continue;
            }
            grade.failed_tests.push(FailedTest {
                name: test.name(),
                verdict: outcome.verdict,
                cause: is_public.then(|| outcome.cause.clone()),
            });
            if grade.first_failure.is_none() {
                grade.verdict = outcome.verdict;
                grade.first_failure = Some(test.name());
                grade.cause = outcome.cause;
            }
            let is_small = test.case.sharks().len() <= MAX_SHARKS_IN_A_SMALL_TEST;
            hangs += usize::from(is_small && outcome.verdict == Verdict::TimeLimit);
            if hangs == HANGS_TO_GIVE_UP && grade.passed == 0 {
                break;
            }
        }
        grade.score =
            self.problem.and_then(|problem| Score::new(problem, self.tests, &record.passed));
        grade.public_failure = public_record.to_explain;
        Ok(record.to_explain)
    }
}
