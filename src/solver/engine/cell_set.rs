//! A set of cells, stored as one bit per cell.
//!
//! On a very large board with few sharks, the bits would not stay in the cache. A *folded* set then
//! uses one bit for all cells that are equal modulo a power of two, so it can give false positives.

use std::ops::Range;

use crate::solver::case::Board;
use crate::solver::hardware::memory::zeroed_vec;

/// A set of cell numbers, which is either exact or folded.
pub struct CellSet {
    /// The number of words is a power of two, so that masking an index folds a cell.
    words: Vec<u32>,
    /// The number of words that can ever be set.
    used: usize,
}

fn folded_bits(board: Board, sharks: usize) -> usize {
    const BITS_PER_SHARK: usize = 128;
    // The set must also be much larger than one column, which is removed from it as a whole.
    (BITS_PER_SHARK * sharks.max(board.rows as usize)).next_power_of_two()
}

fn is_worth_folding(board: Board, sharks: usize) -> bool {
    2 * folded_bits(board, sharks) <= board.cells() as usize
}

impl CellSet {
    /// A set that has a bit of its own for each of this many cells.
    pub fn exact(cells: usize) -> Self {
        let used = cells.div_ceil(32);
        CellSet { words: zeroed_vec(used.next_power_of_two()), used }
    }

    /// Creates a set that is folded if `sharks` is small. Its rate of false positives is then below
    /// 1%.
    pub fn for_sharks(board: Board, sharks: usize) -> Self {
        if !is_worth_folding(board, sharks) {
            return CellSet::exact(board.cells() as usize);
        }
        let bits = folded_bits(board, sharks);
        CellSet { words: zeroed_vec(bits / 32), used: bits / 32 }
    }

    #[inline(always)]
    fn word(&mut self, cell: u32) -> &mut u32 {
        debug_assert!(self.words.len().is_power_of_two());
        let index = (cell as usize / 32) & (self.words.len() - 1);
        // SAFETY: both constructors allocate a power of two of words, and nothing resizes them, so
        // the masked index is in bounds. A bounds check would stop the callers' loops from being
        // unrolled.
        unsafe { self.words.get_unchecked_mut(index) }
    }

    /// Inserts a cell, and returns whether it was in the set already.
    #[inline(always)]
    pub fn test_and_set(&mut self, cell: u32) -> bool {
        let word = self.word(cell);
        let bit = 1 << (cell % 32);
        let before = *word;
        *word = before | bit;
        before & bit != 0
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: u32) {
        *self.word(cell) &= !(1 << (cell % 32));
    }

    #[inline(always)]
    pub fn contains(&mut self, cell: u32) -> bool {
        *self.word(cell) >> (cell % 32) & 1 != 0
    }

    /// Inserts the cells in order, and sets `is_new` to 1 for each one that was absent, and to 0
    /// for the others. The number of cells is a multiple of eight.
    #[inline(always)]
    pub fn insert_all(&mut self, cells: &[u32], is_new: &mut [u32]) {
        // The scalar loop only copies the old words out, and vector code then picks the bits.
        for (cells, words) in cells.as_chunks::<8>().0.iter().zip(is_new.as_chunks_mut::<8>().0) {
            for (&cell, old_word) in cells.iter().zip(words) {
                let word = self.word(cell);
                *old_word = *word;
                *word |= 1 << (cell % 32);
            }
        }
        for (is_new, &cell) in is_new.iter_mut().zip(cells) {
            *is_new = !*is_new >> (cell % 32) & 1;
        }
    }

    /// Removes a range of cells, and perhaps a few on either side of it.
    #[inline(always)]
    pub fn remove_around(&mut self, cells: Range<u32>) {
        for word in cells.start / 32..cells.end.div_ceil(32) {
            *self.word(32 * word) = 0;
        }
    }

    pub fn clear_all(&mut self) {
        self.words[..self.used].fill(0);
    }

    /// Empties the set, given a list that includes all of its cells. The cost follows the list's
    /// length.
    #[inline(always)]
    pub fn clear(&mut self, inserted: &[u32]) {
        // Vector stores clear about sixteen words in the time of one scattered store.
        if self.used < 16 * inserted.len() {
            self.clear_all();
        } else {
            for &cell in inserted {
                *self.word(cell) = 0;
            }
        }
    }
}
