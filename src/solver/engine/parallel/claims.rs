//! Resolves one second's collisions and its catch with a per-cell atomic max over (size, id).
//!
//! Every shark claims its cell with one `fetch_max` of its key, which is
//!
//! ```text
//! | stamp of the second | size (30 bits) | index in the store |
//! ```
//!
//! The smaller of the old key and the new one has lost. If it has this second's stamp, its shark is
//! eaten. Suppose that sizes 5, 9 and 7 claim a cell in that order: 5 replaces an old key, 9
//! replaces 5, and 7 loses to 9. In any other order the same two are eaten. A key from an earlier
//! second always loses, so the table never needs clearing.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use crate::solver::case::Case;
use crate::solver::case::limits::SOLVER;
use crate::solver::engine::motion::Motion;
use crate::solver::hardware::memory::{Array, SMALL_PAGE, prefetch_to_write};
use crate::solver::hardware::sync::atomic::{AtomicBool, AtomicU64};
use crate::solver::hardware::sync::zeroed_atomics;

const SIZE_BITS: u32 = SOLVER.size.high.ilog2() + 1;
/// The number of sharks whose cells are prefetched together.
pub const BATCH: usize = 256;

/// The table that holds the greatest key of each cell.
pub struct CellClaims {
    keys: Array<AtomicU64>,
    /// Whether there are enough sharks to touch every page of the table.
    is_dense: bool,
    motion: Motion,
    index_bits: u32,
}

impl CellClaims {
    pub fn new(case: &Case, min_index_bits: u32) -> Self {
        let cells = case.board().cells() as usize;
        let sharks = case.sharks().len();
        // On a sparse board few pages are ever touched, and small pages keep that cheap.
        let is_dense = sharks * 256 >= cells;
        let keys = zeroed_atomics(cells, is_dense);
        let index_bits = sharks.next_power_of_two().ilog2().max(min_index_bits);
        CellClaims { keys, is_dense, motion: Motion::new(case.board()), index_bits }
    }

    /// Faults in one of `shares` equal parts of the table. Otherwise all threads would fault on the
    /// same pages during the first claims, and each would clear a page for nothing.
    pub fn touch_share(&self, number: usize, shares: usize) {
        let length = self.keys.len().div_ceil(shares);
        if let Some(share) = self.keys.chunks(length).nth(number).filter(|_| self.is_dense) {
            for key in share.iter().step_by(SMALL_PAGE / size_of::<u64>()) {
                key.store(0, Relaxed);
            }
        }
    }

    /// Whether this second's stamp, which is its number of moves, fits in a key. Even the largest
    /// store leaves room for 511 stamps.
    pub fn has_stamp_for(&self, moves: u32) -> bool {
        u64::from(moves) < 1 << (u64::BITS - SIZE_BITS - self.index_bits)
    }

    fn stamp(&self, moves: u32) -> u64 {
        u64::from(moves) << (SIZE_BITS + self.index_bits)
    }

    /// Claims the cells of a batch of sharks, whose indices start at `first`. Marks the losers as
    /// `gone`, and returns their number.
    ///
    /// A locked instruction waits for all earlier memory accesses. So there are three loops: one
    /// prefetches the cells, one only claims them, and one marks the losers.
    pub fn claim(
        &self,
        moves: u32,
        cells: &[u32],
        sizes: &[u32],
        first: usize,
        gone: &[AtomicBool],
    ) -> usize {
        let stamp = self.stamp(moves);
        let table = &*self.keys;
        let mut keys = [0; BATCH];
        for (offset, (key, &cell)) in keys.iter_mut().zip(cells).enumerate() {
            prefetch_to_write(&table[cell as usize]);
            *key = stamp | u64::from(sizes[offset]) << self.index_bits | (first + offset) as u64;
        }
        let mut losers = [0; BATCH];
        let mut eaten = 0;
        for (&cell, &key) in cells.iter().zip(&keys) {
            // The loser's thread cleared its old mark before it claimed this cell. `AcqRel` makes
            // sure that our new mark comes after that clearing.
            let loser = key.min(table[cell as usize].fetch_max(key, AcqRel));
            losers[eaten % BATCH] = loser;
            eaten += usize::from(loser >= stamp);
        }
        for &loser in &losers[..eaten] {
            gone[self.index_of(loser)].store(true, Relaxed);
        }
        eaten
    }

    /// Marks the catch as `gone`, and returns its size. Every shark must have claimed its cell.
    pub fn catch(&self, moves: u32, gone: &[AtomicBool]) -> Option<u32> {
        let stamp = self.stamp(moves);
        let mut column =
            self.motion.column(moves).map(|cell| self.keys[cell as usize].load(Relaxed));
        let key = column.find(|&key| key >= stamp)?;
        gone[self.index_of(key)].store(true, Relaxed);
        Some(((key - stamp) >> self.index_bits) as u32)
    }

    #[inline(always)]
    fn index_of(&self, key: u64) -> usize {
        (key & ((1 << self.index_bits) - 1)) as usize
    }
}
