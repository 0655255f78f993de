//! One second's collisions and catch, through a per-cell atomic max over (size, id).
//!
//! Relaxed ordering is enough: each pass ends in a rayon join, which orders it before the next.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::case::Case;
use crate::engine::bits::{all_outcomes, count_passed, for_each_passed};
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
    /// `contender` turns each of `entries`, with its place, into a living shark. They must include
    /// once each every shark that shares its cell or is in the angler's `column`.
    pub fn settle<T: Sync>(
        &self,
        entries: &[T],
        contender: impl Fn(usize, &T) -> Contender + Copy + Send + Sync,
        gone: &[AtomicBool],
        column: Range<u32>,
    ) -> u64 {
        let chunks = || {
            entries.par_chunks(self.chunk).enumerate().map(|(number, entries)| {
                let first = number * self.chunk;
                (entries, move |at: usize, entry: &T| contender(first + at, entry))
            })
        };
        let nearest = chunks()
            .map(|(entries, contender)| stake(&self.cells, entries, contender, column.start))
            .min();
        chunks().for_each(|(entries, contender)| raise(&self.cells, entries, contender, gone));
        nearest.filter(|&depth| depth < column.end - column.start).map_or(0, |depth| {
            let caught = Key(self.cells[(column.start + depth) as usize].load(Relaxed));
            gone[caught.index()].store(true, Relaxed);
            caught.size().into()
        })
    }
}

/// Every contender writes its key, and one of them stays in each cell. That wipes out earlier
/// seconds, so the table is never cleared, and it spares lone sharks the locked instruction.
///
/// Returns the least distance of a cell past `shore`.
fn stake<T>(
    cells: &[AtomicU64],
    entries: &[T],
    contender: impl Fn(usize, &T) -> Contender,
    shore: u32,
) -> u32 {
    entries.iter().enumerate().fold(u32::MAX, |nearest, (at, entry)| {
        let Contender { cell, key } = contender(at, entry);
        cells[cell as usize].store(key.0, Relaxed);
        nearest.min(cell.wrapping_sub(shore))
    })
}

/// Those whose key did not stay are eaten, or take the atomic max. Each max leaves one loser: the
/// key that it displaced, or its own.
fn raise<T>(
    cells: &[AtomicU64],
    entries: &[T],
    contender: impl Fn(usize, &T) -> Contender,
    gone: &[AtomicBool],
) {
    let holder = |cell: u32| Key(cells[cell as usize].load(Relaxed));
    let eat = |a: Key, b: Key| gone[a.min(b).index()].store(true, Relaxed);

    // With no branch or lock in it, this loop has many loads from memory under way at once.
    let (mut displaced, mut at) = (vec![0; entries.len().div_ceil(32)], 0);
    all_outcomes(entries, &mut displaced, |entry| {
        let Contender { cell, key } = contender(at, entry);
        at += 1;
        holder(cell).index() != key.index()
    });

    let mut stronger = vec![0_u32; count_passed(&displaced)];
    let mut count = 0;
    for_each_passed(&displaced, |at| {
        let Contender { cell, key } = contender(at, &entries[at]);
        let held = holder(cell);
        eat(key, held);
        stronger[count] = at as u32;
        count += usize::from(key > held);
    });
    let stronger =
        || stronger[..count].iter().map(|&at| contender(at as usize, &entries[at as usize]));
    stronger().for_each(|Contender { cell, .. }| prefetch_to_write(&cells[cell as usize]));
    stronger().for_each(|Contender { cell, key }| {
        eat(key, Key(cells[cell as usize].fetch_max(key.0, Relaxed)))
    });
}
