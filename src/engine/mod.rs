//! A case to its answer. Three engines that always agree, and the choice among them.

mod bits;
mod cell_set;
mod lanes;
mod motion;
mod parallel;
pub mod reference;
mod serial;
#[cfg(test)]
mod tests;

use crate::case::Case;
use crate::case::limits::STATEMENT;
use crate::cpu::Vectors;

/// Told how many seconds have been simulated, every so often.
pub type OnSecond<'a> = &'a (dyn Fn(u32) + Sync);

/// From this many moves, `parallel` on two threads has caught up with `serial`: see `docs/performance.md`.
const PARALLEL_FROM_MOVES: f64 = 5e6;

/// How a case is solved. Every engine takes every case, and gives the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// `Parallel` for a case large enough to repay it, else `Serial`.
    #[default]
    Auto,
    /// All threads of the current rayon pool, with a per-cell atomic max over (size, id).
    Parallel,
    /// One thread, with vector instructions where the processor has them.
    Serial,
    /// The rules as written, a cell at a time. It is slow.
    Reference,
}

/// The sum of the sizes of the sharks that the angler catches.
pub fn solve(case: &Case, engine: Engine) -> u64 {
    solve_watched(case, engine, &|_| ())
}

pub fn solve_watched(case: &Case, engine: Engine, on_second: OnSecond) -> u64 {
    match engine.for_case(case) {
        Engine::Parallel => {
            parallel::solve(case, parallel::Tuning::MEASURED, Vectors::chosen(), on_second)
        }
        Engine::Auto | Engine::Serial => serial::solve(case, Vectors::chosen(), on_second),
        Engine::Reference => reference::solve(case, on_second),
    }
}

impl Engine {
    pub(crate) const ALL: [Engine; 4] =
        [Engine::Auto, Engine::Parallel, Engine::Serial, Engine::Reference];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Parallel => "parallel",
            Engine::Serial => "serial",
            Engine::Reference => "reference",
        }
    }

    /// The engine that runs: never `Auto`.
    pub(crate) fn for_case(self, case: &Case) -> Engine {
        match self {
            Engine::Auto if repays_threads(case) => Engine::Parallel,
            Engine::Auto => Engine::Serial,
            chosen => chosen,
        }
    }

    /// Another engine to check this one with: `Reference` wherever it is quick enough.
    pub(crate) fn second_opinion(self, case: &Case) -> Engine {
        match self.for_case(case) {
            Engine::Reference => Engine::Serial,
            _ if case.rows().max(case.cols()) <= STATEMENT.side.high => Engine::Reference,
            Engine::Parallel => Engine::Serial,
            _ => Engine::Parallel,
        }
    }
}

fn repays_threads(case: &Case) -> bool {
    !serial::fits_byte_lanes(case.board()) && expected_moves(case) >= PARALLEL_FROM_MOVES
}

/// Sharks placed at random thin out as M / (1 + t·M / 2RC); this is the sum over the C seconds.
fn expected_moves(case: &Case) -> f64 {
    let (sharks, rows) = (case.sharks().len() as f64, f64::from(case.rows()));
    2.0 * f64::from(case.board().cells()) * (sharks / (2.0 * rows)).ln_1p()
}

/// The most memory that solving takes for the board, beside what it takes for each shark.
pub fn table_bytes(case: &Case) -> u64 {
    const PAGE: u64 = 4096;
    (8 * u64::from(case.board().cells())).min(PAGE * case.sharks().len() as u64)
}
