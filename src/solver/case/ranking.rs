//! Checks that a small board's sharks are in different cells, and ranks them, in a single pass.
//!
//! Each shark marks its cell, and writes its id into the slot for its size. If there are then as
//! many marks as sharks, no two share a cell. If as many slots are filled, no two sizes are equal,
//! and removing the empty slots leaves the ids in order of size.
//!
//! ```text
//! sizes by id   5 2 7
//! slots         . . 1 . . 0 . 2      which close up to 1 0 2
//! ```

use std::cell::Cell;

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::{Board, Sharks};
use crate::solver::hardware::masks::{self, GROUP, Mask};

/// The tables have room for this many cells, and for sizes below this number.
const SLOTS: usize = 1 << 14;
const EMPTY: u16 = u16::MAX;
/// With fewer sharks than this, it is faster to count the smaller sharks than to clear the slots.
const FEW: usize = 64;

/// The working memory of the pass. It is reused, since allocating it would take longer than the
/// pass.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Tables {
    /// Any `u16` is a valid index into these two arrays, so the pass needs no bounds checks.
    ids_by_size: [u16; 1 << 16],
    marks: [u8; 1 << 16],
    filled: [Mask; SLOTS / GROUP],
}

thread_local! {
    static TABLES: Cell<Option<Box<Tables>>> = const { Cell::new(None) };
}

/// Returns the ids, smallest shark first. Returns `None` if a cell or a size repeats, or is too
/// large for the tables.
#[inline(always)]
pub fn rank<S: Simd>(simd: S, board: Board, sharks: Sharks) -> Option<Vec<u16>> {
    let cells = board.cells() as usize;
    if cells > SLOTS {
        return None;
    }
    let largest = sharks.size.iter().fold(0, |largest, &size| size.max(largest)) as usize;
    if largest >= SLOTS {
        return None;
    }
    let mut tables = TABLES.take().unwrap_or_else(bytemuck::zeroed_box);
    let slots = if sharks.len() < FEW { 0 } else { (largest + 1).next_multiple_of(GROUP) };
    tables.marks[..cells].fill(0);
    tables.ids_by_size[..slots].fill(EMPTY);
    tables.scatter(board, sharks);
    let marked: u16 = tables.marks[..cells].iter().map(|&mark| u16::from(mark)).sum();
    let order = if slots == 0 { rank_few(sharks.size) } else { tables.close_gaps(simd, slots) };
    TABLES.set(Some(tables));
    (usize::from(marked) == sharks.len() && order.len() == sharks.len()).then_some(order)
}

impl Tables {
    #[inline(always)]
    fn scatter(&mut self, board: Board, sharks: Sharks) {
        const BLOCK: usize = 512;
        let rows = board.rows as u16;
        let mut cells = [0; BLOCK];
        for (block, sizes) in sharks.size.chunks(BLOCK).enumerate() {
            let first = block * BLOCK;
            // The cells are computed in a separate loop, because the scattered stores would stop
            // the compiler from vectorising it.
            let places = sharks.row[first..].iter().zip(&sharks.col[first..]);
            for (cell, (&row, &col)) in cells.iter_mut().zip(places) {
                *cell = (col - 1) * rows + row - 1;
            }
            for (offset, (&cell, &size)) in cells.iter().zip(sizes).enumerate() {
                self.marks[usize::from(cell)] = 1;
                self.ids_by_size[usize::from(size as u16)] = (first + offset) as u16;
            }
        }
    }

    #[inline(always)]
    fn close_gaps<S: Simd>(&mut self, simd: S, slots: usize) -> Vec<u16> {
        let ids = &mut self.ids_by_size[..slots];
        let filled = &mut self.filled[..slots / GROUP];
        for (mask, group) in filled.iter_mut().zip(ids.as_chunks::<GROUP>().0) {
            *mask = !masks::equal_to(simd, group, EMPTY);
        }
        let count = masks::compact(simd, [ids], filled);
        ids[..count].to_vec()
    }
}

/// Ranks each shark by counting the smaller ones. Equal sizes get the same rank, which makes the
/// result shorter than the input.
#[inline(always)]
fn rank_few(sizes: &[u32]) -> Vec<u16> {
    let mut padded = [i16::MAX; FEW];
    for (slot, &size) in padded.iter_mut().zip(sizes) {
        *slot = size as i16;
    }
    let mut ranks = [0_u16; FEW];
    for &other in &padded[..sizes.len()] {
        for (rank, &size) in ranks.iter_mut().zip(&padded) {
            *rank += u16::from(other < size);
        }
    }
    let mut order = vec![EMPTY; sizes.len()];
    for (id, &rank) in ranks[..sizes.len()].iter().enumerate() {
        order[usize::from(rank)] = id as u16;
    }
    order.retain(|&id| id != EMPTY);
    order
}
