//! What one of the setter's own solutions earned, and how that differs from its declaration.

use std::time::Duration;

use serde::Serialize;

use crate::problem::settings::OwnSolution;
use crate::runner::build::{BuildParts, CompileError};
use crate::runner::verdict::Verdict;

/// The results of one declared solution on a whole problem.
pub struct SolutionResult<'a> {
    pub declared: &'a OwnSolution,
    pub is_full: bool,
    pub time_limit: Duration,
    pub compile_error: Option<CompileError>,
    pub parts: BuildParts,
    /// The result of each group, starting with the samples.
    pub groups: Vec<GroupResult>,
    pub points: u32,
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

impl SolutionResult<'_> {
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

    /// Says how the result differs from the declaration, if it does. Every solution must build, and
    /// a full one must pass the samples too.
    pub fn mismatch(&self) -> Option<String> {
        let failure = self.first_failure();
        let may_fail = !self.is_full && self.compile_error.is_none();
        if self.points == self.declared.points && (may_fail || failure.is_none()) {
            return None;
        }
        Some(format!(
            "should get {} points, but {} (it earns {} with a time limit of {} s)",
            self.declared.points,
            failure.unwrap_or("no test fails it".into()),
            self.points,
            self.time_limit.as_secs_f64()
        ))
    }
}

impl GroupResult {
    pub fn has_passed(&self) -> bool {
        self.verdict == Some(Verdict::Accepted.name())
    }
}

/// Returns the time of the slowest full solution that passes, on its slowest test.
pub fn slowest_full(results: &[SolutionResult]) -> Option<f64> {
    let full = results.iter().filter(|result| result.is_full && result.mismatch().is_none());
    full.map(SolutionResult::slowest_seconds).reduce(f64::max)
}

/// Returns twice the time, rounded up to a tenth of a second. Kattis requires that much margin.
pub fn time_limit_for(slowest_seconds: f64) -> f64 {
    (20.0 * slowest_seconds).ceil().max(1.0) / 10.0
}
