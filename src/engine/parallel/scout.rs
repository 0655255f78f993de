//! Finds the sharks that matter in one future second, touching nothing that another thread writes.

use std::sync::{Mutex, PoisonError};

use super::claims::{Contender, Key};
use super::store::Store;
use crate::cpu::Vectors;
use crate::engine::bits::{all_outcomes, for_each_passed};
use crate::engine::motion::Motion;

/// Scratch for as many threads as are scouting at once.
pub struct Scouts {
    idle: Mutex<Vec<Scout>>,
    motion: Motion,
    vectors: Vectors,
}

struct Scout {
    /// A bit a cell, all clear between seconds. It is never swept or merged: clearing it costs
    /// no more than the sharks that touched it.
    taken: Vec<u32>,
    cells: Vec<u32>,
    noted: Vec<u32>,
}

impl Scouts {
    pub fn new(motion: Motion, vectors: Vectors) -> Self {
        Scouts { idle: Mutex::default(), motion, vectors }
    }

    /// The sharks that share a cell, or are in the angler's column, after this many moves.
    pub fn contenders(&self, store: &Store, moves: u32) -> Vec<Contender> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut scout = spare.unwrap_or_else(|| Scout {
            taken: vec![0; (self.motion.board.cells() as usize).div_ceil(32)],
            cells: crate::memory::zeros(store.len()),
            noted: vec![0; store.len().div_ceil(32)],
        });
        let contenders = self.vectors.run(
            #[inline(always)]
            || scout.look(store, self.motion, moves),
        );
        idle().push(scout);
        contenders
    }
}

impl Scout {
    #[inline(always)]
    fn look(&mut self, store: &Store, motion: Motion, moves: u32) -> Vec<Contender> {
        let (cells, taken, noted) = (
            &mut self.cells[..store.len()],
            &mut self.taken[..],
            &mut self.noted[..store.len().div_ceil(32)],
        );
        motion.advance(store.courses(0..cells.len()), moves, cells);
        let place = |cell: u32| (cell as usize / 32, 1 << (cell % 32));

        // The angler's column counts as taken already, so whoever is in it is noted too.
        let column = motion.column(moves);
        for word in column.start / 32..column.end.div_ceil(32) {
            taken[word as usize] = u32::MAX;
        }
        all_outcomes(
            cells,
            noted,
            #[inline(always)]
            |cell| {
                let (word, bit) = place(cell);
                let before = taken[word];
                taken[word] = before | bit;
                before & bit != 0
            },
        );

        // Now the cells that matter are the clear ones, which finds the first shark in each too.
        for_each_passed(noted, |index| {
            let (word, bit) = place(cells[index]);
            taken[word] &= !bit;
        });
        all_outcomes(
            cells,
            noted,
            #[inline(always)]
            |cell| {
                let (word, bit) = place(cell);
                taken[word] & bit != 0
            },
        );
        noted.iter_mut().for_each(|mask| *mask = !*mask);
        if let Some(last) = noted.last_mut() {
            *last &= u32::MAX << (cells.len().wrapping_neg() % 32);
        }

        // A vector store clears eight words for the price of one scattered store.
        if taken.len() < 8 * cells.len() {
            taken.fill(0);
        } else {
            cells.iter().for_each(|&cell| taken[place(cell).0] = 0);
            taken[column.start as usize / 32..column.end.div_ceil(32) as usize].fill(0);
        }
        let sizes = store.sizes();
        let mut contenders =
            Vec::with_capacity(noted.iter().map(|mask| mask.count_ones() as usize).sum());
        for_each_passed(noted, |index| {
            contenders.push(Contender { cell: cells[index], key: Key::new(sizes[index], index) });
        });
        contenders
    }
}
