//! The parallel engine. A crew of rayon's threads moves the struct-of-arrays store, and resolves
//! collisions with a per-cell atomic max over (size, id).
//!
//! The threads divide the work in two ways, one after the other:
//!
//! 1. **By shark**, while sharks die fast. In each second, every thread moves some chunks of the
//!    store, and each shark claims its cell (`claims`). There is one barrier per second.
//! 2. **By second**, once they die slowly. A shark's path does not depend on the other sharks, so
//!    each thread moves the whole store to a different future second, and lists the few sharks that
//!    share a cell then (`lookahead`). The leader reads the lists in order. There is one barrier
//!    per *round*, which lasts until about a sixth of the sharks have died.
//!
//! ```text
//! thread 1   second 40 → [A B]     second 42 → [B D]    then the lists, in order: A eats B at 40,
//! thread 2   second 41 → []        second 43 → [E F]    so D is alone at 42, and E eats F at 43
//! ```

mod chunks;
mod claims;
mod lookahead;

use super::lazy::{self, Switch};
use super::motion::{Motion, Paths};
use super::store::SharkStore;
use super::{Settings, Tally, expected_moves, sampled_loss};
use crate::solver::case::Case;
use crate::solver::hardware::crew::Crew;
use crate::solver::hardware::scratch::Scratch;
use crate::solver::hardware::simd::with_simd;
use crate::solver::hardware::stages::Stage;
use crate::solver::hardware::{masks, sort};
use chunks::Chunks;
use claims::CellClaims;
use lookahead::Lookahead;

/// The engine's thresholds. Tests vary them, to reach every path on small boards.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// A barrier takes about as long as this many moves.
    pub moves_per_barrier: f64,
    /// The minimum number of sharks in a chunk of the store.
    pub shortest_chunk: usize,
    /// Threads look ahead only once less than this share of the sharks dies in a second.
    pub lookahead_loss: f64,
    /// The share of the sharks that may die within a round. A long round wastes time on dead
    /// sharks, and a short one wastes it on barriers.
    pub round_loss: f64,
    /// The most cells that a thread stores while it looks ahead. It computes any others twice.
    pub cells_held: usize,
    /// The minimum number of a key's bits that hold the index. With a high value, even a small
    /// store runs out of stamps.
    pub index_bits: u32,
}

impl Tuning {
    pub const MEASURED: Tuning = Tuning {
        moves_per_barrier: 10_000.0,
        shortest_chunk: 2048,
        lookahead_loss: 0.15,
        round_loss: 0.15,
        cells_held: 1 << 16,
        index_bits: 0,
    };
}

/// Rounds are kept this short so that the progress bar keeps moving.
const LONGEST_ROUND_PER_THREAD: u32 = 64;

struct Game<'a> {
    case: &'a Case,
    tuning: Tuning,
    settings: Settings<'a>,
    threads: usize,
    crew: Crew,
    moves: u32,
    /// The share of the sharks that is expected to die in the next second.
    loss: f64,
    tally: Tally,
}

pub fn solve(case: &Case, tuning: Tuning, settings: Settings) -> Tally {
    // T threads divide the work by shark for about T seconds, so their time is moves / T plus T
    // barriers. That is least at the square root below.
    let moves = expected_moves(case.board(), case.sharks().len());
    let repaid = (moves / tuning.moves_per_barrier).sqrt() as usize;
    let threads = repaid.clamp(1, settings.threads);
    let crew = Crew::new(threads, Stage::Solve);
    let loss = sampled_loss(case, settings.set);
    let tally = Tally::default();
    let mut game = Game { case, tuning, settings, threads, crew, moves: 1, loss, tally };
    let mut store = SharkStore::unfilled(case.sharks().len());
    game.play_by_shark(&mut store);
    game.play_by_second(store);
    game.tally
}

impl Game<'_> {
    fn moves_left(&self) -> u32 {
        self.settings.end(self.case.cols()) - self.moves
    }

    /// Whether sharks die too fast for looking ahead. It needs one second for each thread, and most
    /// sharks must survive all of those seconds.
    fn dies_fast(&self) -> bool {
        self.loss >= self.tuning.lookahead_loss.min(1.0 / self.threads as f64)
    }

    /// Fills the store, takes the first catch, and plays on while sharks die fast.
    fn play_by_shark(&mut self, store: &mut SharkStore) {
        let set = self.settings.set;
        let claims = self.dies_fast().then(|| CellClaims::new(self.case, self.tuning.index_bits));
        let chunks = Chunks::new(store, self.case, self.threads, self.tuning.shortest_chunk, set);
        self.crew.run(chunks.count(), |_, number| {
            chunks.fill(number);
            claims.iter().for_each(|claims| claims.touch_share(number, chunks.count()));
        });
        self.tally.add_catch(chunks.take_first_catch());

        let mut alive = self.case.sharks().len() - self.tally.caught as usize;
        while let Some(claims) = &claims
            && self.dies_fast()
            && alive > 0
            && self.moves < self.case.cols()
            && claims.has_stamp_for(self.moves)
        {
            self.crew.run(chunks.count(), |_, number| chunks.play(number, claims, self.moves));
            let caught = claims.catch(self.moves, chunks.gone());
            self.tally.add_catch(caught);
            self.tally.moves += alive as u64;
            let eaten = chunks.take_count_of_eaten();
            self.loss = eaten as f64 / alive as f64;
            alive -= eaten + usize::from(caught.is_some());
            self.moves += 1;
            (self.settings.on_second)(self.moves);
        }
        self.crew.run(chunks.count(), |_, number| chunks.compact(number));
        let survivors = chunks.into_survivors();
        store.close_gaps(&survivors);
    }

    fn play_by_second(&mut self, mut store: SharkStore) {
        let board = self.case.board();
        let Settings { set, lazy, on_second, .. } = self.settings;
        // From here on the stored phases do not change, and every cell is computed from them.
        let origin = self.moves - 1;
        let lookahead = &Lookahead::new(Motion::new(board), origin, self.threads, self.tuning, set);
        let mut switch = Switch::new(lazy, board, lazy::UNRANKED_SETUP);
        while store.len > 0 && self.moves_left() > 0 {
            let alive = store.len;
            if let Some(attempt) = switch.attempt(self.moves, alive, |index| store.path(index)) {
                let mut memory: Scratch<u64> = Scratch::new(2 * alive);
                let (keys, spare) = memory.split_at_mut(alive);
                sort::sort_with_indices(store.sizes().iter().copied(), keys, spare);
                let paths = Paths::from_fn(alive, |rank| store.path(keys[rank] as u32 as usize));
                if let Some(ranks) = attempt.run(self.settings, &paths, origin) {
                    self.tally.total += ranks.iter().map(|&rank| keys[rank] >> 32).sum::<u64>();
                    return;
                }
            }

            let first = self.moves;
            let length = self.round_length();
            self.crew.run(length as usize, |member, number| {
                if number == 0 || !lookahead.has_listed_enough(alive) {
                    lookahead.list(member, &store, first + number as u32);
                }
            });

            let mut stays = masks::all_of(alive);
            let mut left = alive;
            while let Some(collisions) = lookahead.take(self.moves) {
                self.tally.moves += left as u64;
                left -= collisions.eat(&mut stays);
                let caught = collisions.catch(&mut stays);
                left -= usize::from(caught.is_some());
                self.tally.add_catch(caught.map(|index| store.sizes()[index]));
                self.moves += 1;
            }
            lookahead.end_round(self.moves..first + length);
            store.len = with_simd!(set, simd => store.fields().compact(simd, &stays));
            let seconds = f64::from(self.moves - first);
            self.loss = (alive - store.len) as f64 / alive as f64 / seconds;
            on_second(self.moves.min(board.cols));
        }
        self.tally.survivors = store.len as u32;
    }

    /// Returns the length of the next round, in seconds. Every thread gets the same number of them.
    fn round_length(&self) -> u32 {
        let threads = self.threads as u32;
        // A quiet start says little about later seconds, so a round is at most as long as the time
        // so far.
        let wanted = ((self.tuning.round_loss / self.loss.max(1e-9)) as u32).min(self.moves);
        let seconds = threads * wanted.div_ceil(threads).clamp(1, LONGEST_ROUND_PER_THREAD);
        seconds.min(self.moves_left())
    }
}
