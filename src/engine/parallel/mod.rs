//! The struct-of-arrays store moved with rayon, and collisions resolved by a per-cell atomic max
//! over (size, id).
//!
//! The seconds pass in rounds, each ending with a compaction of the store. While sharks die fast,
//! a round is one second, and every shark claims its cell. Once they die slowly, a round is many
//! seconds: a shark's path does not depend on the others, so each thread moves the whole store to
//! a different second and lists the few sharks that share a cell then. Only those claim their
//! cells, second by second. Threads then meet once a round, however few sharks are left.

mod claims;
mod scout;
mod store;

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::OnSecond;
use super::motion::{Motion, first_catch};
use crate::case::Case;
use crate::cpu::Vectors;
use crate::memory::zeros;
use claims::{Claims, Contender};
use scout::Scouts;
use store::Store;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The sharks that a thread takes at a time.
    pub chunk: usize,
    /// The share of the sharks that may die within a round. Scouting the dead is wasted work, but
    /// so is compacting often. At 0 every shark claims its cell every second.
    pub round_loss: f64,
}

impl Tuning {
    pub const MEASURED: Tuning = Tuning { chunk: 2048, round_loss: 0.15 };
}

/// Keeps progress moving, and bounds the lists of a round.
const LONGEST_ROUND_PER_THREAD: u32 = 64;
/// Each scout holds a cell for every shark. A few cost no more memory than the store; with many
/// threads, a store past this bound has chunks enough to keep them all busy without scouting.
const FEW_SCOUTS: u32 = 4;
const MOST_SCOUTED_AT_ONCE: usize = 1 << 23;

pub fn solve(case: &Case, tuning: Tuning, vectors: Vectors, on_second: OnSecond) -> u64 {
    let motion = Motion::new(case.board());
    let (sharks, count) = (case.store(), case.sharks().len());
    let first_catch = (0..count)
        .into_par_iter()
        .step_by(tuning.chunk)
        .filter_map(|first| {
            vectors.run(
                #[inline(always)]
                || first_catch(sharks, first..count.min(first + tuning.chunk)),
            )
        })
        .min_by_key(|&id| sharks.row[id]);
    let mut total = first_catch.map_or(0, |id| sharks.size[id].into());
    let mut store = Store::launch(case, first_catch, tuning.chunk, vectors);
    let claims = Claims::new(case, tuning.chunk);
    let scouts = Scouts::new(motion, vectors);
    let mut gone: Vec<AtomicBool> = zeros(store.len());
    let mut cells: Vec<u32> = Vec::new();

    // Among sharks placed at random, half the density is the share that is eaten in a second.
    let mut loss = store.len() as f64 / f64::from(case.board().cells()) / 2.0;
    let mut moves = 1;
    while moves < case.cols() && store.len() > 0 {
        let (first, alive) = (moves, store.len());
        if let Some(span) = scouting_span(alive, loss, moves, tuning) {
            moves = case.cols().min(moves + span);
            let seconds = (first..moves).into_par_iter().with_max_len(1);
            let lists: Vec<Vec<Contender>> =
                seconds.map(|moves| scouts.contenders(&store, moves)).collect();
            for (mut list, moves) in lists.into_iter().zip(first..) {
                drop_the_gone(&mut list, &mut gone);
                total +=
                    claims.settle(&list, |_, &contender| contender, &gone, motion.column(moves));
            }
        } else {
            if cells.is_empty() {
                cells = zeros(alive);
            }
            store.move_all(moves, &mut cells[..alive]);
            let (cells, key_of) = (&cells[..alive], store.keys());
            let everyone = move |index: usize, &cell: &u32| Contender { cell, key: key_of(index) };
            total += claims.settle(cells, everyone, &gone, motion.column(moves));
            moves += 1;
        }
        store.compact(&mut gone);
        loss = (alive - store.len()) as f64 / alive as f64 / f64::from(moves - first);
        on_second(moves);
    }
    total
}

/// Scouts also list sharks that were eaten earlier in the round.
fn drop_the_gone(list: &mut Vec<Contender>, gone: &mut [AtomicBool]) {
    let mut kept = 0;
    for at in 0..list.len() {
        let contender = list[at];
        list[kept] = contender;
        kept += usize::from(!*gone[contender.key.index()].get_mut());
    }
    list.truncate(kept);
}

/// How many seconds to scout at once, given the share of sharks lost in each; `None` if too many
/// would be dead before every thread had a second to itself.
fn scouting_span(alive: usize, loss: f64, moves_so_far: u32, tuning: Tuning) -> Option<u32> {
    let threads = rayon::current_num_threads() as u32;
    if threads > FEW_SCOUTS && alive * threads as usize > MOST_SCOUTED_AT_ONCE {
        return None;
    }
    let affordable = tuning.round_loss / loss.max(f64::MIN_POSITIVE);
    let per_thread = affordable / f64::from(threads);
    // A quiet start says little about later seconds, so rounds at most double the time so far.
    let most = (moves_so_far / threads).clamp(1, LONGEST_ROUND_PER_THREAD);
    (per_thread >= 0.5).then(|| threads * (per_thread.round() as u32).min(most))
}
