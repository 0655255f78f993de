//! The struct-of-arrays store moved with rayon, and collisions resolved by a per-cell atomic max
//! over (size, id).
//!
//! The seconds pass in *rounds*. A round lasts until about a sixth of the sharks have died, and
//! ends with a compaction of the store. Within it, threads share the work in one of two ways:
//!
//! - **By shark**, while sharks die fast. Each second, every thread moves chunks of the store, and
//!   each shark claims its cell (`claims`).
//! - **By second**, once they die slowly. A shark's path does not depend on the others, so each
//!   thread moves the whole store to a different future second, and lists the few sharks that share
//!   a cell then (`lookahead`). Only those claim their cells, second by second.
//!
//! ```text
//! thread 1   second 40 → [A B]     second 42 → [B D]    then the claims, in order: A eats B at 40,
//! thread 2   second 41 → []        second 43 → [E F]    so D is alone at 42, and E eats F at 43
//! ```

mod claims;
mod lookahead;
mod store;

use rayon::prelude::*;

use super::lazy::{self, Switch};
use super::motion::{Motion, Paths, first_catch};
use super::{Settings, sampled_loss};
use crate::case::Case;
use crate::hardware::simd::with_simd;
use claims::{Claims, Contenders};
use lookahead::Lookahead;
use store::Store;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The sharks that a thread takes at a time: a multiple of `masks::GROUP`.
    pub chunk: usize,
    /// The share of the sharks that may die within a round. Moving the dead is wasted work, but so
    /// is compacting often.
    pub round_loss: f64,
    /// Threads look ahead only while less than this share of the sharks dies in a second.
    pub lookahead_loss: f64,
    /// The most bits of a claim that may count the seconds.
    pub stamp_bits: u32,
}

impl Tuning {
    pub const MEASURED: Tuning =
        Tuning { chunk: 2048, round_loss: 0.15, lookahead_loss: 0.15, stamp_bits: 13 };
}

/// Keeps progress moving, and bounds the lists of a round.
const LONGEST_ROUND_PER_THREAD: u32 = 64;
/// A thread that looks ahead holds a cell for every shark. A few such threads cost no more memory
/// than the store. With many, a store past this bound has chunks enough to keep them all busy.
const FEW_THREADS: u32 = 4;
const MOST_CELLS_HELD: usize = 1 << 23;

pub fn solve(case: &Case, tuning: Tuning, settings: Settings) -> u64 {
    let motion = Motion::new(case.board());
    let set = settings.set;
    let mut store = Store::new(case, tuning.chunk, set);
    let mut claims = Claims::new(case, tuning.stamp_bits);
    let lookahead = Lookahead::new(motion, set);
    let mut switch = Switch::new(settings.lazy, case.board(), lazy::UNRANKED_SETUP);

    let sharks = case.store();
    let mut total = 0;
    let chunks = (0..sharks.len()).into_par_iter().step_by(tuning.chunk);
    let catches = chunks.filter_map(|first| {
        with_simd!(set, _ => first_catch(sharks, first..sharks.len().min(first + tuning.chunk)))
    });
    if let Some(id) = catches.min_by_key(|&id| sharks.row[id]) {
        total += u64::from(sharks.size[id]);
        store.mark_gone(id);
    }

    let mut moves = 1;
    let mut loss = sampled_loss(store.paths(0..store.len()), motion, set);
    while moves < case.cols() && store.len() > 0 {
        let alive = store.len();
        // Until the first compaction, the store still holds the first catch.
        if let Some(attempt) = switch
            .attempt(moves, alive, |index| store.paths(0..alive).get(index))
            .filter(|_| moves > 1)
        {
            let (order, paths) = store.ranked();
            if let Some(ranks) = attempt.run(settings, Paths::of(&paths), 0) {
                let sizes =
                    ranks.into_iter().map(|rank| u64::from(store.sizes()(order[rank] as usize)));
                return total + sizes.sum::<u64>();
            }
        }

        let round = Round::plan(alive, loss, moves, tuning);
        let seconds = moves..case.cols().min(moves + round.seconds);
        if round.looks_ahead {
            let ahead = seconds.clone().into_par_iter().with_max_len(1);
            let lists: Vec<Contenders> =
                ahead.map(|moves| lookahead.contenders(&store, moves)).collect();
            for list in lists {
                total += claims.settle_listed(&store, list, tuning.chunk);
            }
        } else {
            for moves in seconds.clone() {
                total += claims.settle_all(&store, moves, tuning.chunk, set);
            }
        }
        store.compact();
        loss = (alive - store.len()) as f64 / alive as f64 / seconds.len() as f64;
        moves = seconds.end;
        (settings.on_second)(moves);
    }
    total
}

struct Round {
    seconds: u32,
    looks_ahead: bool,
}

impl Round {
    /// `loss` is the share of the sharks that is expected to die in each second.
    fn plan(alive: usize, loss: f64, moves_so_far: u32, tuning: Tuning) -> Round {
        let threads = rayon::current_num_threads() as u32;
        // A quiet start says little about later seconds, so a round at most doubles the time so
        // far.
        let wanted = ((tuning.round_loss / loss.max(1e-9)) as u32).min(moves_so_far);
        let fits_memory = threads <= FEW_THREADS || alive * threads as usize <= MOST_CELLS_HELD;
        // Every thread needs a second of its own, before most of the sharks are dead.
        let looks_ahead =
            fits_memory && loss < tuning.lookahead_loss && loss * f64::from(threads) < 1.0;
        let unit = if looks_ahead { threads } else { 1 };
        Round {
            seconds: unit * wanted.div_ceil(unit).clamp(1, LONGEST_ROUND_PER_THREAD),
            looks_ahead,
        }
    }
}
