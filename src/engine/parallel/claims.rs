//! One second's collisions and catch, through a per-cell atomic max over (size, id).
//!
//! Every shark claims its cell with one `fetch_max` of its key, which is
//!
//! ```text
//! | stamp of the second | size (30 bits) | index in the store |
//! ```
//!
//! Of the key that was there and the new one, the lesser has lost. If it has this second's stamp,
//! its shark is eaten. So if sizes 5, 9 and 7 claim a cell in that order, 5 displaces an old key, 9
//! displaces 5, and 7 loses to 9. Any other order eats the same two. An old key always loses, so
//! the table needs clearing only when the stamps run out.
//!
//! Relaxed ordering is enough: each second ends in a rayon join, which orders it before the next.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::store::{CHUNKS_AT_ONCE, Store};
use crate::case::Case;
use crate::case::limits::SOLVER;
use crate::engine::motion::Motion;
use crate::hardware::memory::{Array, prefetch_to_write, zeroed_vec, zeros};
use crate::hardware::simd::{InstructionSet, with_simd};

const SIZE_BITS: u32 = SOLVER.size.high.ilog2() + 1;
/// The sharks whose cells are fetched from memory together.
const BATCH: usize = 256;

/// A shark, and the cell that it has moved to.
#[derive(Clone, Copy)]
pub struct Contender {
    pub cell: u32,
    pub index: u32,
    pub size: u32,
}

/// Every shark that shares its cell or is in the angler's column, and the cells of that column.
pub struct Contenders {
    pub list: Vec<Contender>,
    pub column: Range<u32>,
}

pub struct Claims {
    keys: Array<AtomicU64>,
    motion: Motion,
    index_bits: u32,
    stamp: u64,
    last_stamp: u64,
}

impl Claims {
    pub fn new(case: &Case, most_stamp_bits: u32) -> Self {
        let cells = case.board().cells() as usize;
        let sharks = case.sharks().len();
        // On a thinly stocked board few pages are ever touched, and small ones keep that cheap.
        let keys = if sharks * 256 >= cells { zeros(cells) } else { zeroed_vec(cells).into() };
        let index_bits = sharks.next_power_of_two().ilog2();
        let last_stamp = (1 << most_stamp_bits.min(u64::BITS - SIZE_BITS - index_bits)) - 1;
        Claims { keys, motion: Motion::new(case.board()), index_bits, stamp: 0, last_stamp }
    }

    /// Moves every shark, marks the eaten and the caught as gone, and returns the size caught.
    pub fn settle_all(
        &mut self,
        store: &Store,
        moves: u32,
        chunk: usize,
        set: InstructionSet,
    ) -> u64 {
        self.next_stamp();
        let column = self.motion.column(moves);
        let size_of = store.sizes();
        let claim_chunk = |start: usize| {
            let end = store.len().min(start + chunk);
            let mut cells = [0; BATCH];
            let mut nearest = u32::MAX;
            for first in (start..end).step_by(BATCH) {
                let indices = first..end.min(first + BATCH);
                let cells = &mut cells[..indices.len()];
                let paths = store.paths(indices.clone());
                with_simd!(set, _ => self.motion.write_cells(paths, moves, cells));
                let contenders = indices.zip(cells).map(|(index, cell)| Contender {
                    cell: *cell,
                    index: index as u32,
                    size: size_of(index),
                });
                nearest = nearest.min(self.claim(store, column.start, contenders));
            }
            nearest
        };
        let nearest = (0..store.len())
            .into_par_iter()
            .step_by(chunk)
            .with_max_len(CHUNKS_AT_ONCE)
            .map(claim_chunk)
            .min();
        self.catch(store, column, nearest)
    }

    /// As `settle_all`, for sharks that have been moved already.
    pub fn settle_listed(&mut self, store: &Store, contenders: Contenders, chunk: usize) -> u64 {
        let Contenders { list, column } = contenders;
        self.next_stamp();
        let batches =
            list.par_chunks(BATCH.min(chunk)).with_min_len(2).with_max_len(2 * CHUNKS_AT_ONCE);
        let nearest =
            batches.map(|batch| self.claim(store, column.start, batch.iter().copied())).min();
        self.catch(store, column, nearest)
    }

    fn next_stamp(&mut self) {
        if self.stamp == self.last_stamp {
            self.keys.par_iter_mut().for_each(|key| *key.get_mut() = 0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// Claims the cells of a batch, and returns the least distance of one past `shore`.
    ///
    /// A locked instruction waits for all memory traffic before it. So there are three loops: one
    /// that fetches the cells, one of nothing but claims, and one that marks the eaten.
    #[inline(always)]
    fn claim(&self, store: &Store, shore: u32, batch: impl Iterator<Item = Contender>) -> u32 {
        let stamp = self.stamp << (SIZE_BITS + self.index_bits);
        let table = &*self.keys;
        let gone = &*store.gone;
        let index_bits = self.index_bits;
        let mut cells = [0; BATCH];
        let mut keys = [0; BATCH];
        let mut count = 0;
        for Contender { cell, index, size } in batch {
            prefetch_to_write(&table[cell as usize]);
            cells[count % BATCH] = cell;
            keys[count % BATCH] = stamp | u64::from(size) << index_bits | u64::from(index);
            // The store still holds the sharks that died earlier in the round.
            count += usize::from(!gone[index as usize].load(Relaxed));
        }
        let mut losers = [0; BATCH];
        let mut eaten = 0;
        let mut nearest = u32::MAX;
        for (&cell, &key) in cells[..count].iter().zip(&keys) {
            let loser = key.min(table[cell as usize].fetch_max(key, Relaxed));
            losers[eaten % BATCH] = loser;
            eaten += usize::from(loser >= stamp);
            nearest = nearest.min(cell.wrapping_sub(shore));
        }
        for &loser in &losers[..eaten] {
            gone[self.index_of(loser)].store(true, Relaxed);
        }
        nearest
    }

    fn catch(&self, store: &Store, mut column: Range<u32>, nearest: Option<u32>) -> u64 {
        let Some(cell) = nearest.and_then(|depth| column.nth(depth as usize)) else {
            return 0;
        };
        let caught = self.index_of(self.keys[cell as usize].load(Relaxed));
        store.mark_gone(caught);
        store.sizes()(caught).into()
    }

    #[inline(always)]
    fn index_of(&self, key: u64) -> usize {
        (key & ((1 << self.index_bits) - 1)) as usize
    }
}
