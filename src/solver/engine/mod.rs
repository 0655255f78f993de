//! Solves a case. This module has the engines, which always agree, and chooses among them.
//!
//! Time is counted in `moves`, the number of times that the sharks have moved. After `moves` moves
//! the angler fishes in column `moves`, counted from 0. No two sharks start in one cell, so the
//! fast engines take the first catch straight from the input, and then repeat: move, collide,
//! catch.

mod cell_set;
mod grid;
mod lazy;
mod motion;
mod parallel;
pub mod reference;
mod serial;
mod store;
mod tally;
#[cfg(all(test, not(loom)))]
mod tests;

use super::case::{Board, Case};
use super::hardware::simd::{InstructionSet, with_simd};
use cell_set::CellSet;
use lazy::Policy;
use motion::{LANES, Motion};

pub use motion::gcd;
pub use serial::is_small;
pub use tally::Tally;

/// A progress callback, which is given the number of seconds simulated so far.
pub type OnSecond<'a> = &'a (dyn Fn(u32) + Sync);

/// `parallel` needs at least this many moves to be faster than `serial`, and more on few threads.
/// The measurements are in `docs/performance.md`.
const MIN_PARALLEL_MOVES: f64 = 2.5e6;
const MIN_MOVES_TIMES_THREADS: f64 = 3e7;

/// How a case is solved. Every engine accepts every case, and gives the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Uses `Parallel` if the case and the pool are large enough for it to be faster, and otherwise
    /// `Serial`. If the sharks turn out to die slowly, it stops moving them all, and computes only
    /// what the catches depend on.
    #[default]
    Auto,
    /// Uses the threads of the current rayon pool, with a per-cell atomic max over (size, id).
    Parallel,
    /// Uses one thread, with vector instructions if the processor has them.
    Serial,
    /// Follows the rules literally, one cell at a time. It is slow.
    Reference,
}

/// The settings of a fast engine. Only tests use every combination.
#[derive(Clone, Copy)]
struct Settings<'a> {
    set: InstructionSet,
    lazy: Policy,
    /// The move after the last catch cannot change the answer, so it is made only for `--stats`.
    makes_last_move: bool,
    threads: usize,
    on_second: OnSecond<'a>,
}

impl Settings<'_> {
    /// Returns one more than the number of the last move to make.
    fn end(&self, cols: u32) -> u32 {
        cols + u32::from(self.makes_last_move)
    }
}

/// Returns the sum of the sizes of the sharks that the angler catches.
///
/// # Panics
///
/// If the system refuses the memory that the case needs, with the message "fishking ran out of
/// memory".
pub fn solve(case: &Case, engine: Engine) -> u64 {
    // Asking for the number of threads starts rayon's global pool, which a small case does not
    // need.
    let may_share = engine.for_case(case, usize::MAX) == Engine::Parallel;
    let threads = if may_share { rayon::current_num_threads() } else { 1 };
    solve_on(case, engine, threads, &|_| ()).total
}

/// A case's answer, and the engine that computed it.
pub struct EngineAnswer {
    pub total: u64,
    /// The engine that moved the sharks, which is never `Auto`.
    pub engine: Engine,
}

/// Like `solve`, but uses at most `threads` threads of the current pool.
pub fn solve_on(case: &Case, engine: Engine, threads: usize, on_second: OnSecond) -> EngineAnswer {
    let lazy = if engine == Engine::Auto { Policy::WhenCheaper } else { Policy::Never };
    let set = InstructionSet::chosen();
    let settings = Settings { set, lazy, makes_last_move: false, threads, on_second };
    let (tally, engine) = play(case, engine, settings);
    EngineAnswer { total: tally.total, engine }
}

/// Like `solve_on`, but simulates all C seconds, so that every count in the tally is complete.
pub fn count(case: &Case, engine: Engine, threads: usize, on_second: OnSecond) -> (Tally, Engine) {
    let set = InstructionSet::chosen();
    let settings = Settings { set, lazy: Policy::Never, makes_last_move: true, threads, on_second };
    play(case, engine, settings)
}

fn play(case: &Case, engine: Engine, settings: Settings) -> (Tally, Engine) {
    let engine = engine.for_case(case, settings.threads);
    let tally = match engine {
        Engine::Parallel => parallel::solve(case, parallel::Tuning::MEASURED, settings),
        Engine::Auto | Engine::Serial => serial::solve(case, settings),
        Engine::Reference => reference::solve(case, settings.on_second),
    };
    (tally, engine)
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

    fn for_case(self, case: &Case, threads: usize) -> Engine {
        match self {
            Engine::Auto if repays_threads(case, threads) => Engine::Parallel,
            Engine::Auto => Engine::Serial,
            chosen => chosen,
        }
    }
}

/// Solves a case again, with an engine other than the one that `ran`, and returns the answer and
/// that engine's name. On a small board it uses `grid`, which shares no code with the others.
pub fn second_opinion(
    case: &Case,
    ran: Engine,
    threads: usize,
    on_second: OnSecond,
) -> (u64, &'static str) {
    if is_small(case.board()) {
        return (grid::solve(case), "grid");
    }
    let other = if ran == Engine::Serial { Engine::Parallel } else { Engine::Serial };
    let EngineAnswer { total, engine } = solve_on(case, other, threads, on_second);
    (total, engine.name())
}

/// Whether a case is sure to be solved within milliseconds.
#[cfg(feature = "python")]
pub fn is_quick(case: &Case) -> bool {
    is_small(case.board())
}

fn repays_threads(case: &Case, threads: usize) -> bool {
    if is_small(case.board()) {
        return false;
    }
    // A crowded board needs the atomic max for many seconds, and three threads barely make up for
    // its cost. The emptier the board, the less extra work `parallel` has.
    let min_threads = match case.board().cells() as usize / case.sharks().len().max(1) {
        0..32 => 4,
        32..1000 => 3,
        _ => 2,
    };
    let moves = expected_moves(case.board(), case.sharks().len());
    threads >= min_threads
        && moves >= MIN_PARALLEL_MOVES
        && moves * threads as f64 >= MIN_MOVES_TIMES_THREADS
}

/// Estimates how many single moves it takes to simulate a board whose sharks swim at random. The
/// share of them that is eaten in the first second is then half of their density.
pub fn expected_moves(board: Board, sharks: usize) -> f64 {
    moves_ahead(sharks, sharks as f64 / f64::from(board.cells()) / 2.0, board.cols)
}

/// Estimates the single moves in the next `seconds`, if the share `loss` of the sharks is eaten in
/// the first of them. A collision takes two sharks, so their number falls as alive / (1 + loss ×
/// t).
fn moves_ahead(alive: usize, loss: f64, seconds: u32) -> f64 {
    let loss = loss.max(1e-9);
    alive as f64 * (loss * f64::from(seconds)).ln_1p() / loss
}

/// The most memory that an engine needs for its tables of cells, on top of the memory per shark.
pub fn table_bytes(cells: u64, sharks: u64) -> u64 {
    8 * cells.min(256 * sharks)
}

/// Estimates the share of the sharks that dies in the first move, from the collisions in a sample.
/// The number of pairs, and so of collisions, grows with the square of the number of sharks.
fn sampled_loss(case: &Case, set: InstructionSet) -> f64 {
    let motion = Motion::new(case.board());
    let alive = case.sharks().len();
    let sample = (alive / 16).min(10 * motion.board.cells().isqrt() as usize);
    let sample = sample / LANES * LANES;
    let [mut phases, mut steps, mut cells] = [(); 3].map(|()| vec![0; sample]);
    let mut taken = CellSet::exact(motion.board.cells() as usize);
    with_simd!(set, simd => {
        motion.pack(simd, case.arrays(), 0, &mut phases, &mut steps);
        motion.mover(simd).advance_all(&mut phases, &steps, &mut cells);
    });
    let mut collisions = 0;
    for cell in cells {
        collisions += u32::from(taken.test_and_set(cell));
    }
    f64::from(collisions) * alive as f64 / (sample * sample).max(1) as f64
}
