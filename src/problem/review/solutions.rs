//! Runs every solution that a problem declares, and compares its points with the declared ones.

use std::ops::ControlFlow;
use std::time::Duration;

use super::solution_result::{GroupResult, SolutionResult};
use crate::batch::jobs;
use crate::batch::test_set::Test;
use crate::console::report::{CommandError, Result, Sink, show_path};
use crate::problem::settings::OwnSolution;
use crate::problem::{Group, Problem};
use crate::runner::build::{AskedLimits, build};
use crate::runner::languages::{self, Language, Runtime};
use crate::runner::source::Source;
use crate::runner::toolchain_check::{Confinement, Toolchains, try_toolchains};
use crate::runner::verdict::{Judge, Outcome};

/// How a judge determines a solution's time limit.
#[derive(Clone, Copy)]
pub enum TimeRule {
    /// It uses the problem's limit, multiplied by this factor for Java.
    Stated { java_factor: f64 },
    /// It derives the limit from the slowest full solution, as Kattis's legacy format does. That
    /// solution is assumed to take at least `min_slowest` seconds.
    Derived { min_slowest: f64 },
}

/// Reads the declared solutions. They may be packed into an archive, so each must really lie inside
/// the problem's folder.
pub fn read_sources(problem: &Problem) -> Result<Vec<Source>> {
    let read = |solution: &OwnSolution| {
        let entry = problem.root.join(&solution.file);
        let refuse = |cause: String| Err(CommandError::usage(cause).in_file(&entry.path));
        let Some(language) = Language::of(&entry.path) else {
            let extensions = languages::extensions();
            return refuse(format!("a solution must be a source file ({extensions})"));
        };
        if problem.is_left_through_a_link(&entry.path) {
            return refuse("this solution leaves the problem's folder through a link".into());
        }
        Source::read(entry.clone(), language, entry.folder())
    };
    problem.settings.solutions.iter().map(read).collect()
}

/// How the declared solutions are run.
pub struct SolutionRunner<'a> {
    pub problem: &'a Problem,
    pub limits: AskedLimits,
    pub time_rule: TimeRule,
    pub confinement: Confinement,
    pub sink: &'a dyn Sink,
}

impl<'a> SolutionRunner<'a> {
    /// `sources` come from `read_sources`, and the results have the same order.
    pub fn run(&self, sources: &[Source], tests: &[&Test]) -> Result<Vec<SolutionResult<'a>>> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let languages = sources.iter().map(|source| source.language);
        let toolchains = try_toolchains(languages, self.confinement, self.sink)?;
        let solutions = &self.problem.settings.solutions;
        // The full solutions run first, because a derived time limit depends on them.
        let mut order = Vec::from_iter(solutions.iter().zip(sources));
        order.sort_by_key(|(declared, _)| !self.is_full(declared));
        let mut results = Vec::new();
        let mut slowest: f64 = 0.0;
        for (declared, source) in order {
            let time_limit = self.time_limit(source, (!self.is_full(declared)).then_some(slowest));
            let result = self.run_one(declared, source, tests, &toolchains, time_limit)?;
            if result.is_full && result.first_failure().is_none() {
                slowest = slowest.max(result.slowest_seconds());
            }
            results.push(result);
        }
        results.sort_by_key(|result| solutions.element_offset(result.declared));
        Ok(results)
    }

    fn is_full(&self, solution: &OwnSolution) -> bool {
        solution.points == self.problem.settings.total_points()
    }

    /// Builds and runs a solution. The rest of a subtask is skipped once its points are lost.
    fn run_one(
        &self,
        declared: &'a OwnSolution,
        source: &Source,
        tests: &[&Test],
        toolchains: &Toolchains,
        time_limit: Duration,
    ) -> Result<SolutionResult<'a>> {
        let problem = self.problem;
        let path = &source.entry.path;
        let tool = toolchains[source.language.name].clone().map_err(|error| error.in_file(path))?;
        let build = build(source, &tool, self.limits(source, time_limit))?;
        let judge = build.result.map(|own| Judge::new(own, build.limits, problem.settings.limits));
        let mut groups: Vec<GroupResult> = Vec::new();
        let mut points = 0;
        for group in problem.groups() {
            let name = problem.name_of(group);
            let mut result = GroupResult { name: name.into(), ..GroupResult::default() };
            let is_lost =
                problem.needs_of(group).iter().any(|index| !groups[1 + index].has_passed());
            if let Ok(judge) = &judge
                && !is_lost
            {
                let mut own = tests.to_vec();
                own.retain(|test| problem.group_of(&test.path) == Some(group));
                let units = format!("tests of {name} for {}", show_path(path));
                self.sink.progress().begin(own.len(), &units.replace(['{', '}'], ""));
                self.run_group(judge, &own, &mut result)?;
                self.sink.progress().end();
            }
            points += match group {
                _ if !result.has_passed() => 0,
                Group::Subtask(index) => problem.settings.subtasks[index].points,
                Group::Secret if groups[0].first_failure.is_none() => 100,
                Group::Secret | Group::Sample => 0,
            };
            groups.push(result);
        }
        let is_full = self.is_full(declared);
        let compile_error = judge.err();
        let parts = build.parts;
        Ok(SolutionResult { declared, is_full, time_limit, compile_error, parts, groups, points })
    }

    fn run_group(&self, judge: &Judge, tests: &[&Test], result: &mut GroupResult) -> Result<()> {
        let job = |index: usize| judge.try_case(&tests[index].case, tests[index].answer);
        jobs::on_programs(tests.len(), job, |index, outcome: Outcome| {
            self.sink.progress().advance();
            result.verdict = Some(outcome.verdict.name());
            result.seconds = result.seconds.max(outcome.cpu_seconds);
            if result.has_passed() {
                return ControlFlow::Continue(());
            }
            result.first_failure = Some(tests[index].name());
            result.cause = outcome.cause;
            ControlFlow::Break(())
        })
    }

    /// `slowest_full` is `None` while the full solutions themselves are being run.
    fn time_limit(&self, source: &Source, slowest_full: Option<f64>) -> Duration {
        /// The legacy format multiplies the slowest time by this, and rounds up to whole seconds.
        const LEGACY_FACTOR: f64 = 5.0;
        /// Such a judge accepts a full solution of almost any speed, but this check has to end.
        const PATIENCE: u32 = 10;
        let stated = self.limits.time.unwrap_or(self.limits.base_time);
        match (self.time_rule, slowest_full) {
            (TimeRule::Stated { java_factor }, _) if source.language.runtime == Runtime::Jvm => {
                stated.mul_f64(java_factor)
            }
            (TimeRule::Stated { .. }, _) => stated,
            (TimeRule::Derived { .. }, None) => stated * PATIENCE,
            (TimeRule::Derived { min_slowest }, Some(slowest)) => {
                Duration::from_secs_f64((LEGACY_FACTOR * slowest.max(min_slowest)).ceil().max(1.0))
            }
        }
    }

    /// Judges limit only Java's heap, so Java keeps its allowance for the rest of the JVM.
    fn limits(&self, source: &Source, time: Duration) -> AskedLimits {
        let stated =
            (source.language.runtime != Runtime::Jvm).then_some(self.limits.base_megabytes);
        AskedLimits { time: Some(time), megabytes: self.limits.megabytes.or(stated), ..self.limits }
    }
}
