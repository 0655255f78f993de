//! The `judge` command, which builds a solution, judges it, and explains its first failure.

pub mod command;
pub mod explain;
pub mod failure_report;
pub mod flags;
pub mod grade;
pub mod hint;
pub mod json;
mod kinds;
pub mod print;
pub mod record;
mod session;
pub mod shrink;
pub mod solution;
mod stress;

use std::path::Path;
use std::time::Duration;

use crate::batch::answer_file;
use crate::batch::answers::Answers;
use crate::batch::test_set::Test;
use crate::console::report::{Counts, Kind, Result, Sink};
use crate::console::system;
use crate::files::Entry;
use crate::files::naming::owners::usual_targets;
use crate::files::write::output::OutputFile;
use crate::generate::suite;
use crate::problem::score::Score;
use crate::problem::{Problem, limits_of};
use crate::runner::build::{AskedLimits, Build, CompileError, build};
use crate::runner::languages::Language;
use crate::runner::process::{Program, RunLimits};
use crate::runner::source::Source;
use crate::runner::toolchain_check::{Confinement, try_toolchains};
use crate::runner::verdict::{Judge, Outcome, Verdict};
use crate::solver::case::Case;
use crate::solver::engine::{Engine, solve};
use explain::{Explanation, explain};
use record::{Failure, Record};
use session::Session;
use solution::Solution;

/// Something that happened while judging, and is ready to be printed.
pub enum JudgeEvent<'a> {
    Built(&'a Build),
    CompileError(&'a Path, &'a CompileError),
    Verdict {
        test: &'a Test,
        outcome: &'a Outcome,
        /// This is set for the first crash if a different failure will be explained, and for the
        /// first pass on which a sanitizer reported a problem.
        shows_stderr: bool,
        is_among_many: bool,
    },
    StressPassed {
        cases: usize,
        seed: u64,
    },
    Explained {
        failure: &'a Failure,
        explanation: &'a Explanation,
        is_saved: bool,
    },
    /// The points, for a problem with subtasks. It is `None` if some test was not run.
    Scored(Option<&'a Score>),
}

/// The settings of one run of `judge`.
pub struct Request<'a> {
    /// The tests, or `None` for the suite.
    pub tests: Option<&'a [Entry]>,
    pub problem: Option<&'a Problem>,
    pub limits: AskedLimits,
    pub confinement: Confinement,
    pub fail_fast: bool,
    pub stress: Option<Duration>,
    pub seed: u64,
    pub shrink_limit: Duration,
    pub save: Option<OutputFile>,
    pub sink: &'a dyn Sink,
    pub on_event: &'a (dyn Fn(JudgeEvent) + Sync),
}

impl Request<'_> {
    /// Judges a solution. Returns the count of each verdict, or `None` if it does not build.
    pub fn judge(&self, solution: Solution) -> Result<Option<Counts<Verdict>>> {
        let source = match solution {
            Solution::Source(source) => source,
            Solution::Command(program) => {
                let stated_megabytes = self.problem.map(|_| self.limits.base_megabytes);
                let megabytes = self.limits.megabytes.or(stated_megabytes);
                let time = self.limits.time.unwrap_or(self.limits.base_time);
                let limits = RunLimits::of_solution(time, megabytes);
                return self.judge_program(program, None, limits).map(Some);
            }
        };
        let Source { language, entry, .. } = &source;
        let toolchains = try_toolchains([*language].into_iter(), self.confinement, self.sink)?;
        let tool = toolchains[language.name].clone().map_err(|error| error.in_file(&entry.path))?;
        let build = build(&source, &tool, self.limits)?;
        (self.on_event)(JudgeEvent::Built(&build));
        match &build.result {
            Ok(program) => {
                self.judge_program(program.clone(), Some(build.language), build.limits).map(Some)
            }
            Err(error) => {
                (self.on_event)(JudgeEvent::CompileError(&entry.path, error));
                Ok(None)
            }
        }
    }

    fn judge_program(
        &self,
        program: Program,
        language: Option<&Language>,
        limits: RunLimits,
    ) -> Result<Counts<Verdict>> {
        system::warn_of_few_descriptors(self.sink);
        let judge = &Judge::new(program, limits, limits_of(self.problem));
        let mut session =
            Session { judge, request: self, verdicts: Record::default(), has_shown_report: false };
        let mut score = None;
        match (self.tests, self.problem) {
            (Some(tests), Some(problem)) => score = session.run_problem(problem, tests)?,
            (Some(tests), None) => session.run_files(tests)?,
            (None, _) => session.run_all(&suite::tests()?)?,
        }
        if let Some(time) = self.stress {
            session.stress(self.seed, time)?;
        }
        if let Some(failure) = &session.verdicts.to_explain {
            let hint = hint::find(judge, failure, language);
            let explanation = &explain(judge, failure, hint, self.shrink_limit, self.sink);
            let is_saved = self.save.is_some();
            (self.on_event)(JudgeEvent::Explained { failure, explanation, is_saved });
            if let Some(file) = &self.save {
                save_case(file, explanation.case(failure), self.sink)?;
            }
        }
        if self.problem.is_some_and(|problem| !problem.settings.subtasks.is_empty()) {
            (self.on_event)(JudgeEvent::Scored(score.as_ref()));
        }
        Ok(session.verdicts.counts)
    }
}

/// Saves a failing case, and warns of any answer file beside it that is now wrong.
fn save_case(output: &OutputFile, case: &Case, sink: &dyn Sink) -> Result<()> {
    output.write_with_undo(&case.to_bytes(), sink)?;
    if output.is_written_through() {
        return Ok(());
    }
    let answers = Answers::one(solve(case, Engine::Auto));
    let targets = usual_targets(&[Entry::named(output.path.clone())]);
    for target in answer_file::stale(&targets[0], &answers) {
        let message = "this is not the answer to the case that was just saved beside it";
        sink.warn_about(Kind::STALE_ANSWER, &target.path, &message);
    }
    Ok(())
}
