//! Whether the solution that is packed as accepted passes every test.

use rayon::prelude::*;

use super::gate::Gate;
use super::layouts::JudgeLayout;
use super::package::Package;
use crate::app::pipeline::test_set::Test;
use crate::app::problem::Problem;
use crate::app::program::build::AskedLimits;
use crate::app::program::source::Source;
use crate::app::program::trial::{Confinement, try_toolchains};
use crate::app::program::tryout::{Tryout, time_limit_for};
use crate::app::report::{Concern, Fault, Notice, Result, Sink};
use crate::case::{Case, Shark};
use crate::engine::{self, Engine};
use crate::error::ErrorKind;

/// What `programs/solution.cpp` takes, in seconds: see `docs/performance.md`. A move is dearer once
/// the board has outgrown the cache.
const PER_SHARK: f64 = 200e-9;
const PER_MOVE_IN_CACHE: f64 = 8e-9;
const PER_MOVE: f64 = 20e-9;
const CELLS_IN_CACHE: u32 = 500_000;

/// Runs the setter's first full solution. With none, it judges ours by each test's moves.
pub fn check(
    problem: &Problem,
    package: &Package,
    layout: &JudgeLayout,
    confinement: Confinement,
    gate: &Gate,
) -> Result<()> {
    let secret = package.tests.iter().map(|secret| &secret.test);
    let tests: Vec<&Test> = package.samples.iter().chain(secret).collect();
    let Some(source) = package.full_solutions().next() else {
        estimate_ours(&tests, package.settings.time_limit.as_secs_f64(), gate);
        return Ok(());
    };
    let cause = match run(problem, package, layout, source, &tests, confinement, gate) {
        Ok(None) => return Ok(()),
        Ok(Some(failure)) => format!("{failure}; mend it, or raise `time_limit`"),
        Err(fault) if gate.allows(ErrorKind::SolutionFails) => fault.error.to_string(),
        Err(fault) => return Err(fault),
    };
    let cause = format!("this is the accepted solution, but {cause}");
    gate.error(&Fault::new(ErrorKind::SolutionFails, cause).in_file(&source.entry.path));
    Ok(())
}

/// Gives its first failure.
fn run(
    problem: &Problem,
    package: &Package,
    layout: &JudgeLayout,
    source: &Source,
    tests: &[&Test],
    confinement: Confinement,
    sink: &dyn Sink,
) -> Result<Option<String>> {
    let time_limit = package.settings.time_limit;
    // A package's own tools run it, and give no language extra time.
    let is_strict = layout.is_kattis_format() && layout.holds_time_limit();
    let limits = AskedLimits {
        time: is_strict.then_some(time_limit),
        megabytes: None,
        base_time: time_limit,
        base_megabytes: package.settings.memory_limit_mb,
    };
    let toolchains = try_toolchains([source.language].into_iter(), confinement, sink)?;
    let tryout = Tryout::run(problem, source, tests, &toolchains, limits, sink)?;
    let slowest = tryout.slowest_seconds();
    if is_strict && tryout.first_failure().is_none() && 2.0 * slowest > time_limit.as_secs_f64() {
        let message = format!(
            "it takes {slowest:.2} s, and this judge wants a time limit of twice that: {} s",
            time_limit_for(slowest)
        );
        sink.warning(&Notice::about(Concern::JudgeLimit, &source.entry.path, message));
    }
    Ok(tryout.first_failure())
}

fn estimate_ours(tests: &[&Test], time_limit: f64, gate: &Gate) {
    gate.begin(tests.len(), "tests weighed");
    let weigh = |test: &&Test| {
        let case = &test.case;
        let most_moves = case.sharks().len() as u64 * u64::from(case.cols());
        let moves = if seconds(case, most_moves) > time_limit { moves_of_ours(case) } else { 0 };
        gate.advance();
        moves
    };
    let all_moves: Vec<u64> = tests.par_iter().with_max_len(1).map(weigh).collect();
    gate.end();
    for (test, moves) in tests.iter().zip(all_moves) {
        let seconds = seconds(&test.case, moves);
        if seconds > time_limit {
            let cause = format!(
                "fishking's solution, which is packed as accepted, needs about {seconds:.1} s of \
                 the {time_limit} allowed, for {} sharks and {moves} moves; remove this test, \
                 raise `time_limit`, or declare a faster [[solution]]",
                test.case.sharks().len()
            );
            gate.error(&Fault::new(ErrorKind::SolutionFails, cause).in_file(&test.path));
        }
    }
}

fn seconds(case: &Case, moves: u64) -> f64 {
    let is_cached = case.board().cells() <= CELLS_IN_CACHE;
    let per_move = if is_cached { PER_MOVE_IN_CACHE } else { PER_MOVE };
    case.sharks().len() as f64 * PER_SHARK + moves as f64 * per_move
}

/// Ours never moves a shark that ends each move where it began. Those sharks still eat others, so
/// the count without them can be too high as well, and the lesser of the two is taken.
fn moves_of_ours(case: &Case) -> u64 {
    let count = |case: &Case| engine::count(case, Engine::Auto, 1, &|_| ()).0.moves;
    let swims =
        |shark: &Shark| !shark.speed.is_multiple_of(case.board().round_trip(shark.direction));
    match Case::new(case.rows(), case.cols(), case.sharks().filter(swims)) {
        Ok(swimmers) if swimmers.sharks().len() == 0 => 0,
        Ok(swimmers) if swimmers != *case => count(&swimmers).min(count(case)),
        _ => count(case),
    }
}
