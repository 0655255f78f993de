//! A case to its answer. Three engines that always agree, and the choice among them.
//!
//! Time is counted in `moves`: how many times the sharks have moved. After `moves` moves the angler
//! fishes column `moves`, counted from 0. No two sharks start in one cell, so the fast engines take
//! the first catch straight from the input, and then repeat: move, collide, catch.

mod cell_set;
mod grid;
mod lazy;
mod motion;
mod parallel;
pub mod reference;
mod serial;
mod store;
mod tally;
#[cfg(test)]
mod tests;

use super::case::{Board, Case};
use super::hardware::simd::{InstructionSet, with_simd};
use cell_set::CellSet;
use lazy::Policy;
use motion::{LANES, Motion};

pub use motion::gcd;
pub use serial::is_small;
pub use tally::Tally;

/// Told how many seconds have been simulated, every so often.
pub type OnSecond<'a> = &'a (dyn Fn(u32) + Sync);

/// `parallel` needs at least this many moves to repay starting its threads, and on few threads
/// more. The measurements are in `docs/performance.md`.
const MIN_PARALLEL_MOVES: f64 = 2.5e6;
const MIN_MOVES_TIMES_THREADS: f64 = 3e7;

/// How a case is solved. Every engine takes every case, and gives the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// `Parallel` for a case large enough to repay it, else `Serial`. If the sharks turn out to die
    /// slowly, it stops moving them all, and works out only what the catches depend on.
    #[default]
    Auto,
    /// All threads of the current rayon pool, with a per-cell atomic max over (size, id).
    Parallel,
    /// One thread, with vector instructions where the processor has them.
    Serial,
    /// The rules as written, a cell at a time. It is slow.
    Reference,
}

/// How a fast engine is run. Only tests vary all of it.
#[derive(Clone, Copy)]
struct Settings<'a> {
    set: InstructionSet,
    lazy: Policy,
    /// The move after the last catch cannot change the answer, so only counting makes it.
    makes_last_move: bool,
    threads: usize,
    on_second: OnSecond<'a>,
}

impl Settings<'_> {
    /// One more than the number of the last move to make.
    fn end(&self, cols: u32) -> u32 {
        cols + u32::from(self.makes_last_move)
    }
}

/// The sum of the sizes of the sharks that the angler catches.
///
/// # Panics
///
/// If the system refuses the memory that the case needs, with the message "fishking ran out of
/// memory".
pub fn solve(case: &Case, engine: Engine) -> u64 {
    // Merely asking would start rayon's global pool, for which a small case has no use.
    let may_share = engine.for_case(case, usize::MAX) == Engine::Parallel;
    let threads = if may_share { rayon::current_num_threads() } else { 1 };
    solve_on(case, engine, threads, &|_| ()).total
}

/// What came of solving a case.
pub struct EngineAnswer {
    pub total: u64,
    /// The engine that moved the sharks, which is never `Auto`.
    pub engine: Engine,
}

/// As `solve`, on up to so many threads of the current pool.
pub fn solve_on(case: &Case, engine: Engine, threads: usize, on_second: OnSecond) -> EngineAnswer {
    let lazy = if engine == Engine::Auto { Policy::WhenCheaper } else { Policy::Never };
    let set = InstructionSet::chosen();
    let settings = Settings { set, lazy, makes_last_move: false, threads, on_second };
    let (tally, engine) = play(case, engine, settings);
    EngineAnswer { total: tally.total, engine }
}

/// As `solve_on`, but it simulates all C seconds, so that the whole tally is right.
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

/// The answer by another engine than the one that `ran`, and that engine's name. Wherever it is
/// quick enough it is `grid`, which shares no code with any other.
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

/// Whether a case is over within milliseconds, however its sharks swim.
#[cfg(feature = "python")]
pub fn is_quick(case: &Case) -> bool {
    is_small(case.board())
}

fn repays_threads(case: &Case, threads: usize) -> bool {
    // A crowded board needs the atomic max for many seconds, which costs `parallel` as much as
    // three threads gain. The emptier the board, the less extra work it has.
    let min_threads = match case.board().cells() as usize / case.sharks().len().max(1) {
        0..32 => 4,
        32..1000 => 3,
        _ => 2,
    };
    if is_small(case.board()) || threads < min_threads {
        return false;
    }
    let moves = expected_moves(case.board(), case.sharks().len());
    moves >= MIN_PARALLEL_MOVES && moves * threads as f64 >= MIN_MOVES_TIMES_THREADS
}

/// How many single moves it takes to simulate a board whose sharks swim at random. The share of
/// them that is eaten in the first second is then half their density.
pub fn expected_moves(board: Board, sharks: usize) -> f64 {
    moves_ahead(sharks, sharks as f64 / f64::from(board.cells()) / 2.0, board.cols)
}

/// How many single moves it will take to simulate `seconds` more, if the share `loss` of the sharks
/// is eaten in the next. It takes two to meet, so they thin out as alive / (1 + loss × t).
fn moves_ahead(alive: usize, loss: f64, seconds: u32) -> f64 {
    let loss = loss.max(1e-9);
    alive as f64 * (loss * f64::from(seconds)).ln_1p() / loss
}

/// The most memory that solving takes for the board, beside what it takes for each shark.
pub fn table_bytes(cells: u64, sharks: u64) -> u64 {
    8 * cells.min(256 * sharks)
}

/// Estimates the share of the sharks that the first move kills, from the meetings among some of
/// them. Pairs, and so meetings, grow with the square of their number.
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
