//! One second's collisions and catch, through a per-cell atomic max over (size, id).
//!
//! Relaxed ordering is enough: each pass ends in a rayon join, which orders it before the next.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::case::Case;
use crate::memory::{prefetch_to_write, zeros};

/// A shark's size and its index in the store. The greater key wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    pub fn new(size: u32, index: usize) -> Self {
        Key(u64::from(size) << 32 | index as u64)
    }

    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }

    fn size(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// A shark, and the cell that it has moved to.
#[derive(Clone, Copy)]
pub struct Contender {
    pub cell: u32,
    pub key: Key,
}

pub struct Claims {
    /// The key that holds each cell; stale in a cell that nobody contends for this second.
    cells: Vec<AtomicU64>,
    chunk: usize,
}

impl Claims {
    pub fn new(case: &Case, chunk: usize) -> Self {
        let cells = case.board().cells() as usize;
        // On a thinly stocked board few pages are ever touched, and small ones keep that cheap.
        let crowded = case.sharks().len() * 256 >= cells;
        Claims { cells: if crowded { zeros(cells) } else { bytemuck::zeroed_vec(cells) }, chunk }
    }

    /// Marks the eaten and the caught as `gone`, and returns the size caught.
    ///
    /// The `count` contenders must be alive, and include once each every shark that shares its
    /// cell or is in the angler's `column`.
    pub fn settle(
        &self,
        count: usize,
        contender: impl Fn(usize) -> Contender + Sync,
        gone: &[AtomicBool],
        column: Range<u32>,
    ) -> u64 {
        let chunks = || {
            (0..count)
                .into_par_iter()
                .step_by(self.chunk)
                .map(|first| first..count.min(first + self.chunk))
        };
        let nearest = chunks().map(|chunk| self.stake(chunk.map(&contender), column.start)).min();
        chunks().for_each(|chunk| self.raise(chunk, &contender, gone));
        nearest.filter(|&depth| depth < column.end - column.start).map_or(0, |depth| {
            let caught = Key(self.cells[(column.start + depth) as usize].load(Relaxed));
            gone[caught.index()].store(true, Relaxed);
            caught.size().into()
        })
    }

    /// Every contender writes its key, and one of them stays in each cell. That wipes out earlier
    /// seconds, so the table is never cleared, and it spares lone sharks the locked instruction.
    ///
    /// Returns the least distance of a cell past `shore`.
    fn stake(&self, contenders: impl Iterator<Item = Contender>, shore: u32) -> u32 {
        let cells = self.cells.as_slice();
        contenders.fold(u32::MAX, |nearest, Contender { cell, key }| {
            cells[cell as usize].store(key.0, Relaxed);
            nearest.min(cell.wrapping_sub(shore))
        })
    }

    /// Those whose key did not stay are eaten, or take the atomic max. Each max leaves one loser:
    /// the key that it displaced, or its own.
    fn raise(
        &self,
        chunk: Range<usize>,
        contender: impl Fn(usize) -> Contender,
        gone: &[AtomicBool],
    ) {
        let cells = self.cells.as_slice();
        // On its own, this loop has many loads from memory under way at once.
        let held: Vec<u64> =
            chunk.clone().map(|at| cells[contender(at).cell as usize].load(Relaxed)).collect();
        let (mut stronger, mut weaker) = (vec![0; chunk.len()], vec![0; chunk.len()]);
        let (mut strong, mut weak) = (0, 0);
        for (at, held) in chunk.zip(held) {
            let key = contender(at).key;
            (stronger[strong], weaker[weak]) = (at as u32, key.index() as u32);
            strong += usize::from(key.0 > held);
            weak += usize::from(key.0 < held);
        }
        for &at in &stronger[..strong] {
            prefetch_to_write(&cells[contender(at as usize).cell as usize]);
        }
        for slot in &mut stronger[..strong] {
            let Contender { cell, key } = contender(*slot as usize);
            *slot = key.min(Key(cells[cell as usize].fetch_max(key.0, Relaxed))).index() as u32;
        }
        for &loser in weaker[..weak].iter().chain(&stronger[..strong]) {
            gone[loser as usize].store(true, Relaxed);
        }
    }
}
