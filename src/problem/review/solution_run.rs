//! Runs one of the setter's own solutions on each group of the problem's tests.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::batch::jobs;
use crate::batch::test_set::Test;
use crate::console::report::{CommandError, Result, Sink, show_path};
use crate::problem::settings::OwnSolution;
use crate::problem::{Group, Problem};
use crate::runner::build::{AskedLimits, BuildParts, CompileError, build};
use crate::runner::languages::{self, Language};
use crate::runner::source::Source;
use crate::runner::toolchain_check::Toolchains;
use crate::runner::verdict::{Judge, Outcome, Verdict};

/// The results of one solution on a whole problem.
pub struct SolutionRun {
    pub compile_error: Option<CompileError>,
    /// The result of each group, starting with the samples.
    pub groups: Vec<GroupResult>,
    pub points: u32,
    pub parts: BuildParts,
}

/// The result of one solution on one group of tests.
#[derive(Default, Serialize)]
pub struct GroupResult {
    pub name: String,
    /// The verdict of the first failure, or AC. It is `None` if no test was run.
    pub verdict: Option<&'static str>,
    /// The CPU time of the slowest test.
    pub seconds: f64,
    /// The name of the test that failed, and what went wrong.
    pub first_failure: Option<String>,
    pub cause: String,
}

/// Reads a declared solution. It may be packed into an archive, so it must really lie inside the
/// problem's folder.
pub fn read_source(problem: &Problem, solution: &OwnSolution) -> Result<Source> {
    let entry = problem.root.join(&solution.file);
    let refuse = |cause: String| Err(CommandError::usage(cause).in_file(&entry.path));
    let Some(language) = Language::of(&entry.path) else {
        return refuse(format!("a solution must be a source file ({})", languages::extensions()));
    };
    if problem.is_left_through_a_link(&entry.path) {
        return refuse("this solution leaves the problem's folder through a link".into());
    }
    let top = entry.folder().to_owned();
    Source::read(entry, language, &top)
}

impl SolutionRun {
    /// Builds and runs the solution. The rest of a subtask is skipped once its points are lost.
    pub fn run(
        problem: &Problem,
        source: &Source,
        tests: &[&Test],
        toolchains: &Toolchains,
        limits: AskedLimits,
        sink: &dyn Sink,
    ) -> Result<SolutionRun> {
        let path = &source.entry.path;
        let tool = toolchains[source.language.name].clone().map_err(|error| error.in_file(path))?;
        let build = build(source, &tool, limits)?;
        let threads = rayon::current_num_threads();
        let judge = build
            .result
            .clone()
            .map(|program| Judge::new(program, build.limits, problem.settings.limits, threads));

        let mut groups: Vec<GroupResult> = Vec::new();
        let mut points = 0;
        for group in problem.groups() {
            let mut result =
                GroupResult { name: problem.name_of(group).into(), ..Default::default() };
            let is_lost =
                problem.needs_of(group).iter().any(|index| !groups[1 + index].has_passed());
            if let Ok(judge) = &judge
                && !is_lost
            {
                let mut own = tests.to_vec();
                own.retain(|test| problem.group_of(&test.path) == Some(group));
                sink.progress().begin(
                    own.len(),
                    &format!("tests of {} for {}", result.name, show_path(path))
                        .replace(['{', '}'], ""),
                );
                result.run(judge, &own, sink)?;
                sink.progress().end();
            }
            points += match group {
                _ if !result.has_passed() => 0,
                Group::Subtask(index) => problem.settings.subtasks[index].points,
                Group::Secret if groups[0].first_failure.is_none() => 100,
                Group::Secret | Group::Sample => 0,
            };
            groups.push(result);
        }
        Ok(SolutionRun { compile_error: judge.err(), groups, points, parts: build.parts.clone() })
    }

    /// Explains why the solution is not accepted, if it is not.
    pub fn first_failure(&self) -> Option<String> {
        if let Some(error) = &self.compile_error {
            return Some(format!("it does not build: {}", error.cause));
        }
        self.groups.iter().find_map(|GroupResult { verdict, first_failure, cause, .. }| {
            Some(format!("it gets {} on {}: {cause}", (*verdict)?, first_failure.as_ref()?))
        })
    }

    pub fn slowest_seconds(&self) -> f64 {
        self.groups.iter().map(|group| group.seconds).fold(0.0, f64::max)
    }
}

impl GroupResult {
    pub fn has_passed(&self) -> bool {
        self.verdict == Some(Verdict::Accepted.name())
    }

    fn run(&mut self, judge: &Judge, tests: &[&Test], sink: &dyn Sink) -> Result<()> {
        let job = |index: usize| judge.try_case(&tests[index].case, tests[index].answer);
        jobs::on_programs(tests.len(), job, |index, outcome: Outcome| {
            sink.progress().advance();
            self.verdict = Some(outcome.verdict.name());
            self.seconds = self.seconds.max(outcome.cpu_seconds);
            if self.has_passed() {
                return ControlFlow::Continue(());
            }
            self.first_failure = Some(tests[index].name());
            self.cause = outcome.cause;
            ControlFlow::Break(())
        })
    }
}

/// Returns twice the time, rounded up to a tenth of a second. Kattis requires that much margin.
pub fn time_limit_for(slowest_seconds: f64) -> f64 {
    (20.0 * slowest_seconds).ceil().max(1.0) / 10.0
}
