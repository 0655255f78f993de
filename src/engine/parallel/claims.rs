//! One second's collisions and catch, through a per-cell atomic max over (size, id).
//!
//! Relaxed ordering is enough: each pass ends in a rayon join, which orders it before the next.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::case::Case;
use crate::memory::zeros;

/// A shark, by its index in the store, and the cell that it has moved to.
#[derive(Clone, Copy)]
pub struct Contender {
    pub cell: u32,
    pub index: u32,
}

pub struct Claims {
    /// The greatest key that claims each cell; 0 between seconds.
    cells: Vec<AtomicU64>,
    chunk: usize,
}

/// Greater for the shark that wins: by size, then by id. Never 0.
fn key(size: u32, index: u32) -> u64 {
    u64::from(size) << 32 | u64::from(index + 1)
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
    /// The `count` contenders must include, once each, every living shark that shares its cell or
    /// is in the angler's `column`.
    pub fn settle(
        &self,
        count: usize,
        contender: impl Fn(usize) -> Contender + Sync,
        sizes: &[u32],
        gone: &[AtomicBool],
        column: Range<u32>,
    ) -> u64 {
        let chunks = || {
            (0..count)
                .into_par_iter()
                .step_by(self.chunk)
                .map(|first| first..count.min(first + self.chunk))
        };
        let key_of = |index: u32| key(sizes[index as usize], index);
        let claim_of = |cell: u32| &self.cells[cell as usize];
        chunks().for_each(|chunk| {
            for Contender { cell, index } in chunk.map(&contender) {
                claim_of(cell).store(key_of(index), Relaxed);
            }
        });
        chunks().for_each(|chunk| {
            let mut outbid = vec![0; chunk.len()];
            let mut count = 0;
            for at in chunk {
                let Contender { cell, index } = contender(at);
                outbid[count] = at as u32;
                count += usize::from(claim_of(cell).load(Relaxed) < key_of(index));
            }
            for &at in &outbid[..count] {
                let Contender { cell, index } = contender(at as usize);
                claim_of(cell).fetch_max(key_of(index), Relaxed);
            }
        });
        let nearest = chunks()
            .filter_map(|chunk| {
                let mut nearest = None::<(u32, u32)>;
                for Contender { cell, index } in chunk.map(&contender) {
                    let won = claim_of(cell).load(Relaxed) as u32 == index + 1;
                    gone[index as usize].store(!won, Relaxed);
                    if cell.wrapping_sub(column.start) < column.end - column.start
                        && won
                        && nearest.is_none_or(|(other, _)| cell < other)
                    {
                        nearest = Some((cell, index));
                    }
                }
                nearest
            })
            .min();
        nearest.map_or(0, |(_, index)| {
            gone[index as usize].store(true, Relaxed);
            sizes[index as usize].into()
        })
    }
}
