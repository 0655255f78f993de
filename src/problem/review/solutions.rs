//! Runs every solution that a problem declares, and compares its points with the declared ones.

use std::time::Duration;

use super::solution_run::{self, SolutionRun};
use crate::batch::test_set::Test;
use crate::console::report::{Result, Sink};
use crate::problem::Problem;
use crate::problem::settings::OwnSolution;
use crate::runner::build::AskedLimits;
use crate::runner::languages::Runtime;
use crate::runner::source::Source;
use crate::runner::toolchain_check::{Confinement, try_toolchains};

/// How a judge determines a solution's time limit.
#[derive(Clone, Copy)]
pub enum TimeRule {
    /// It uses the problem's limit, multiplied by this factor for Java.
    Stated { java_factor: f64 },
    /// It derives the limit from the slowest full solution, as Kattis's legacy format does. That
    /// solution is assumed to take at least `min_slowest` seconds.
    Derived { min_slowest: f64 },
}

/// What one declared solution earned.
pub struct SolutionResult<'a> {
    pub declared: &'a OwnSolution,
    pub solution_run: SolutionRun,
    pub is_full: bool,
    pub time_limit: Duration,
}

impl SolutionResult<'_> {
    /// Says how the result differs from the declaration, if it does. Every solution must build, and
    /// a full one must pass the samples too.
    pub fn mismatch(&self) -> Option<String> {
        let failure = self.solution_run.first_failure();
        let may_fail = !self.is_full && self.solution_run.compile_error.is_none();
        if self.solution_run.points == self.declared.points && (may_fail || failure.is_none()) {
            return None;
        }
        Some(format!(
            "should get {} points, but {} (it earns {} with a time limit of {} s)",
            self.declared.points,
            failure.unwrap_or("no test fails it".into()),
            self.solution_run.points,
            self.time_limit.as_secs_f64()
        ))
    }
}

pub fn read_sources(problem: &Problem) -> Result<Vec<Source>> {
    problem.settings.solutions.iter().map(|own| solution_run::read_source(problem, own)).collect()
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
        let SolutionRunner { problem, sink, .. } = *self;
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let languages = sources.iter().map(|source| source.language);
        let toolchains = try_toolchains(languages, self.confinement, sink)?;
        let solutions = &problem.settings.solutions;
        let is_full = |index: usize| solutions[index].points == problem.settings.total_points();
        // The full solutions run first, because a derived time limit depends on them.
        let mut order = Vec::from_iter(0..sources.len());
        order.sort_by_key(|&index| !is_full(index));
        let mut results = Vec::new();
        let mut slowest: f64 = 0.0;
        for index in order {
            let source = &sources[index];
            let time_limit = self.time_limit(source, (!is_full(index)).then_some(slowest));
            let solution_run = SolutionRun::run(
                problem,
                source,
                tests,
                &toolchains,
                self.limits(source, time_limit),
                sink,
            )?;
            if is_full(index) && solution_run.first_failure().is_none() {
                slowest = slowest.max(solution_run.slowest_seconds());
            }
            let declared = &solutions[index];
            results.push((
                index,
                SolutionResult { declared, solution_run, is_full: is_full(index), time_limit },
            ));
        }
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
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

/// Returns the time of the slowest full solution that passes, on its slowest test.
pub fn slowest_full(results: &[SolutionResult]) -> Option<f64> {
    let full = results.iter().filter(|result| result.is_full && result.mismatch().is_none());
    full.map(|result| result.solution_run.slowest_seconds()).reduce(f64::max)
}
