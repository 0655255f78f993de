//! Records which cells are taken in the current second.
//!
//! While the board is well stocked, each cell has one bit in a `CellSet`.
//!
//! On a sparse board those bits would miss the cache, and clearing them would take longer than
//! moving the sharks. The cells are then *folded* into a small table: a cell's low bits choose a
//! slot, and the slot stores its high bits beside the second's *stamp*, a number from 1 to 255. An
//! entry with an old stamp counts as empty, so the table is rarely cleared. If two different cells
//! need the same slot, the earlier one moves to the `CellSet`, so the result is still exact.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::solver::case::Board;
use crate::solver::engine::cell_set::CellSet;
use crate::solver::engine::motion::LANES;

/// A board counts as sparse if it has more cells than this for each shark.
const SPARSE_CELLS_PER_SHARK: usize = 64;
/// With this many slots for each shark, about one shark in thirty finds another cell in its slot.
const SLOTS_PER_SHARK: usize = 16;
const MIN_SLOTS: usize = 1 << 12;

/// The cells that are taken in the current second. It has room for one cell past the board.
pub struct Marks {
    cells: usize,
    exact: CellSet,
    /// The folded table, whose length is a power of two. It is empty while it is not in use.
    slots: Vec<u16>,
    stamp: u8,
    /// The cells that have moved from `slots` to `exact` in this second.
    displaced: Vec<u32>,
}

impl Marks {
    pub fn new(board: Board) -> Self {
        let cells = board.cells() as usize + 1;
        let exact = CellSet::exact(cells);
        Marks { cells, exact, slots: Vec::new(), stamp: 0, displaced: Vec::new() }
    }

    /// Forgets all marks, and chooses the table that suits this number of sharks.
    #[inline(always)]
    pub fn begin_second(&mut self, sharks: usize) {
        if !self.slots.is_empty() {
            self.exact.clear(&self.displaced);
            self.displaced.clear();
        } else if self.stamp > 0 {
            // The stamp is 0 only before the first second. The set is then new, and clearing it
            // would touch its pages for nothing.
            self.exact.clear_all();
        }
        // The high bits of a cell must fit in a byte.
        let min_slots = MIN_SLOTS.max(self.cells.div_ceil(256));
        let slots = (SLOTS_PER_SHARK * sharks).max(min_slots).next_power_of_two();
        let folds = SPARSE_CELLS_PER_SHARK * sharks < self.cells && 8 * slots <= self.cells;
        let slots = if folds { slots } else { 0 };
        if slots != self.slots.len() || self.stamp == u8::MAX {
            self.slots.clear();
            self.slots.resize(slots, 0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// Marks the cells in order, and sets `is_free` to 0 for each one that was marked already. The
    /// length of both slices is a multiple of `LANES`.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, cells: &[u32], is_free: &mut [u32]) {
        if self.slots.is_empty() {
            self.exact.insert_all(cells, is_free);
            return;
        }
        self.swap_entries(cells, is_free);
        // One bit for each cell of a group says whether its slot held another cell.
        for (cells, is_free) in cells.chunks(64).zip(is_free.chunks_mut(64)) {
            let mut clashes = self.compare_entries(simd, cells, is_free);
            while clashes != 0 {
                let index = clashes.trailing_zeros() as usize;
                clashes &= clashes - 1;
                let earlier = cells[index] ^ is_free[index] << self.slot_bits();
                self.exact.test_and_set(earlier);
                self.displaced.push(earlier);
                is_free[index] = u32::from(!self.exact.contains(cells[index]));
            }
        }
    }

    #[inline(always)]
    fn slot_bits(&self) -> u32 {
        self.slots.len().trailing_zeros()
    }

    /// Stores each cell in its slot, and copies out the entry that was there.
    #[inline(always)]
    fn swap_entries(&mut self, cells: &[u32], old_entries: &mut [u32]) {
        let slot_bits = self.slot_bits();
        let stamp = u32::from(self.stamp) << 8;
        let slots = self.slots.as_mut_slice();
        let Some(mask) = slots.len().checked_sub(1) else { return };
        let vectors = cells.as_chunks::<LANES>().0.iter();
        for (cells, old_entries) in vectors.zip(old_entries.as_chunks_mut::<LANES>().0) {
            for (&cell, old_entry) in cells.iter().zip(old_entries) {
                let slot = &mut slots[cell as usize & mask];
                *old_entry = u32::from(*slot);
                *slot = (stamp | cell >> slot_bits) as u16;
            }
        }
    }

    /// Replaces each old entry by its difference from the new one, which is 0 for the same cell.
    /// Returns a bit for each entry that has this second's stamp, but another cell.
    #[inline(always)]
    fn compare_entries<S: Simd>(&self, simd: S, cells: &[u32], entries: &mut [u32]) -> u64 {
        let stamp = u32::from(self.stamp) << 8;
        let mut clashes = 0;
        let vectors = cells.as_chunks::<LANES>().0.iter().zip(entries.as_chunks_mut::<LANES>().0);
        for (number, (cells, entries)) in vectors.enumerate() {
            let new_entries = (u32x8::from_slice(simd, cells) >> self.slot_bits()) | stamp;
            let difference = u32x8::from_slice(simd, entries) ^ new_entries;
            difference.store_slice(entries);
            let is_clash = (difference >> 8).simd_eq(0) & difference.simd_ne(0);
            clashes |= is_clash.to_bitmask() << (LANES * number);
        }
        clashes
    }
}
