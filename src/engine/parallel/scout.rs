//! Finds the sharks that matter in one future second, touching nothing that another thread writes.

use std::sync::{Mutex, PoisonError};

use super::claims::Contender;
use super::store::Store;
use crate::cpu::Vectors;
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
            noted: vec![0; store.len()],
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
        let (cells, taken, noted) =
            (&mut self.cells[..store.len()], &mut self.taken[..], &mut self.noted[..]);
        motion.advance(store.courses(0..cells.len()), moves, cells);
        let place = |cell: u32| (cell as usize / 32, 1 << (cell % 32));

        // The angler's column counts as taken already, so whoever is in it is noted too.
        let column = motion.column(moves);
        for word in column.start / 32..column.end.div_ceil(32) {
            taken[word as usize] = u32::MAX;
        }
        let mut count = 0;
        for (&cell, index) in cells.iter().zip(0..) {
            let (word, bit) = place(cell);
            noted[count] = index;
            count += usize::from(taken[word] & bit != 0);
            taken[word] |= bit;
        }

        // Now the cells that matter are the clear ones, which finds the first shark in each too.
        for &index in &noted[..count] {
            let (word, bit) = place(cells[index as usize]);
            taken[word] &= !bit;
        }
        count = 0;
        for (&cell, index) in cells.iter().zip(0..) {
            let (word, bit) = place(cell);
            noted[count] = index;
            count += usize::from(taken[word] & bit == 0);
        }

        // A vector store clears eight words for the price of one scattered store.
        if taken.len() < 8 * cells.len() {
            taken.fill(0);
        } else {
            cells.iter().for_each(|&cell| taken[place(cell).0] = 0);
            taken[column.start as usize / 32..column.end.div_ceil(32) as usize].fill(0);
        }
        noted[..count]
            .iter()
            .map(|&index| Contender { cell: cells[index as usize], index })
            .collect()
    }
}
