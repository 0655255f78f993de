//! Checks the solutions that go into an archive, under the limits that its judge would apply.

use super::hydro;
use super::layouts::{JudgeLayout, Platform};
use super::package::Package;
use crate::batch::estimate::memory_for_largest;
use crate::batch::jobs;
use crate::batch::test_set::Test;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::problem::Problem;
use crate::problem::review::gate::Gate;
use crate::problem::review::solution_result::{slowest_full, time_limit_for};
use crate::problem::review::solutions::{SolutionRunner, TimeRule};
use crate::runner::build::{AskedLimits, BuildParts};
use crate::runner::toolchain_check::Confinement;
use crate::solver::case::{Case, Shark};
use crate::solver::engine::{self, Engine};

/// The running costs of `programs/solution.cpp`, in seconds: see `docs/performance.md`. A move
/// costs more once the board no longer fits in the cache.
const PER_SHARK: f64 = 200e-9;
const PER_MOVE_IN_CACHE: f64 = 8e-9;
const PER_MOVE: f64 = 20e-9;
const CELLS_IN_CACHE: u32 = 500_000;

/// Runs every declared solution, and returns what each build found. If none has full points, our
/// own solution is packed, and its time is estimated from each test's moves.
pub fn check(
    problem: &Problem,
    package: &Package,
    layout: &JudgeLayout,
    confinement: Confinement,
    gate: &Gate,
) -> Result<Vec<BuildParts>> {
    let tests = package.all_tests();
    let time_limit = package.settings.time_limit;
    let mut min_slowest = 0.0;
    if !package.has_full_solution() {
        min_slowest = estimate_ours(&tests, time_limit.as_secs_f64(), gate);
    }
    let time_rule = match layout.platform {
        Platform::KattisLegacy => TimeRule::Derived { min_slowest },
        Platform::Hydro => TimeRule::Stated { java_factor: hydro::java_time_factor(package) },
        _ => TimeRule::Stated { java_factor: 1.0 },
    };
    let limits = AskedLimits::of_problem(time_limit, package.settings.memory_limit_mb);
    let runner = SolutionRunner { problem, limits, time_rule, confinement, sink: gate };
    let results = match runner.run(&package.sources, &tests) {
        Ok(results) => results,
        Err(error) if gate.allows(Kind::SOLUTION_FAILS) => {
            let cause = format!("the solutions were not checked: {error}");
            gate.error(&CommandError::new(Kind::SOLUTION_FAILS, cause));
            return Ok(Vec::new());
        }
        Err(error) => return Err(error),
    };
    for (result, source) in results.iter().zip(&package.sources) {
        if let Some(mismatch) = result.mismatch() {
            let cause = format!("it {mismatch}; change it, its `points` or `time_limit`");
            gate.error(&CommandError::new(Kind::SOLUTION_FAILS, cause).in_file(&source.entry.path));
        }
    }
    if let Some(slowest) = slowest_full(&results)
        && layout.is_kattis_format()
        && layout.stores_time_limit()
        && 2.0 * slowest > time_limit.as_secs_f64()
    {
        let message = format!(
            "a full solution takes {slowest:.2} s, and this judge wants a time limit of twice \
             that: {} s",
            time_limit_for(slowest)
        );
        gate.warn(Kind::JUDGE_LIMIT, &message);
    }
    Ok(results.into_iter().map(|result| result.parts).collect())
}

/// Reports each test on which our solution would be too slow, and returns its slowest time.
fn estimate_ours(tests: &[&Test], time_limit: f64, gate: &Gate) -> f64 {
    gate.progress().begin(tests.len(), "tests weighed");
    let weigh = |test: &&Test| {
        let case = &test.case;
        let max_moves = case.sharks().len() as u64 * u64::from(case.cols());
        // Counting the moves is slow, and a test that is certainly fast cannot affect a derived
        // time limit.
        let is_surely_fast = seconds(case, max_moves) <= time_limit.min(0.2);
        let moves = if !is_surely_fast { moves_of_ours(case) } else { 0 };
        gate.progress().advance();
        moves
    };
    let bytes = memory_for_largest(tests.iter().map(|test| &test.case));
    let all_moves: Vec<u64> = jobs::map(tests, bytes, weigh);
    gate.progress().end();
    let mut slowest: f64 = 0.0;
    for (test, moves) in tests.iter().zip(all_moves) {
        let seconds = seconds(&test.case, moves);
        slowest = slowest.max(seconds);
        if seconds > time_limit {
            let cause = format!(
                "fishking's solution, which is packed as accepted, needs about {seconds:.1} s of \
                 the {time_limit} allowed, for {} sharks and {moves} moves; remove this test, \
                 raise `time_limit`, or declare a faster [[solution]]",
                test.case.sharks().len()
            );
            gate.error(&CommandError::new(Kind::SOLUTION_FAILS, cause).in_file(&test.path));
        }
    }
    slowest
}

fn seconds(case: &Case, moves: u64) -> f64 {
    let is_cached = case.board().cells() <= CELLS_IN_CACHE;
    let per_move = if is_cached { PER_MOVE_IN_CACHE } else { PER_MOVE };
    case.sharks().len() as f64 * PER_SHARK + moves as f64 * per_move
}

/// Estimates the moves that our solution makes. It never moves a shark that ends each move where it
/// began. Those sharks still eat others, so the count without them can also be too high, and the
/// lower of the two counts is used.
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
