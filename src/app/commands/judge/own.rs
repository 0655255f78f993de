//! All of the solutions that a problem declares, against the points that each should get.

use crate::app::files::Entry;
use crate::app::problem::Problem;
use crate::app::problem::settings::OwnSolution;
use crate::app::program::build::AskedLimits;
use crate::app::program::source::Source;
use crate::app::program::trial::{Confinement, try_toolchains};
use crate::app::program::tryout::{self, Tryout};
use crate::app::report::{Result, Sink};

pub struct OwnResult<'a> {
    pub declared: &'a OwnSolution,
    pub tryout: Tryout,
    pub is_full: bool,
}

impl OwnResult<'_> {
    /// A full solution must pass the samples too, and any solution must build.
    pub fn is_as_declared(&self) -> bool {
        let may_fail = !self.is_full && self.tryout.compile_error.is_none();
        self.tryout.points == self.declared.points
            && (may_fail || self.tryout.first_failure().is_none())
    }
}

/// A bad test goes to the sink.
pub fn judge_all<'a>(
    problem: &'a Problem,
    inputs: &[Entry],
    limits: AskedLimits,
    confinement: Confinement,
    sink: &dyn Sink,
) -> Result<Vec<OwnResult<'a>>> {
    let solutions = &problem.settings.solutions;
    let sources = solutions.iter().map(|solution| tryout::read_source(problem, solution));
    let sources: Vec<Source> = sources.collect::<Result<_>>()?;
    let toolchains = try_toolchains(sources.iter().map(|own| own.language), confinement, sink)?;
    let tests = problem.read_tests(inputs, sink);
    let tests = Vec::from_iter(&tests);

    let mut results = Vec::new();
    for (declared, source) in solutions.iter().zip(&sources) {
        let tryout = Tryout::run(problem, source, &tests, &toolchains, limits, sink)?;
        let is_full = declared.points == problem.settings.total_points();
        results.push(OwnResult { declared, tryout, is_full });
    }
    Ok(results)
}

/// The time of the slowest full solution that passes, on its slowest test.
pub fn slowest_full(results: &[OwnResult]) -> Option<f64> {
    let full = results.iter().filter(|result| result.is_full && result.is_as_declared());
    full.map(|result| result.tryout.slowest_seconds()).reduce(f64::max)
}
