//! A bit for each cell of a board, or for each class of cells that are equal modulo a power of two.

use std::ops::Range;

use crate::case::Board;

#[derive(Default)]
pub struct CellSet {
    words: Vec<u32>,
    /// The bits of a cell's number that choose its place.
    mask: u32,
}

impl CellSet {
    pub fn new(board: Board) -> Self {
        CellSet { words: vec![0; (board.cells() as usize).div_ceil(32)], mask: u32::MAX }
    }

    /// A set that stays in the cache where `sharks` are few. Under one in a hundred of them is then
    /// mistaken for another.
    pub fn for_few(board: Board, sharks: usize) -> Self {
        const BITS_PER_SHARK: usize = 128;
        // A column must be a small part of the set too.
        let bits = (BITS_PER_SHARK * sharks.max(board.rows as usize)).next_power_of_two();
        if 2 * bits > board.cells() as usize {
            return CellSet::new(board);
        }
        CellSet { words: vec![0; bits / 32], mask: bits as u32 - 1 }
    }

    pub fn is_exact(&self) -> bool {
        self.mask == u32::MAX
    }

    #[inline(always)]
    fn place(&self, cell: u32) -> (usize, u32) {
        ((cell & self.mask) as usize / 32, 1 << (cell % 32))
    }

    /// Whether the cell was there already.
    #[inline(always)]
    pub fn test_and_set(&mut self, cell: u32) -> bool {
        let (word, bit) = self.place(cell);
        let before = self.words[word];
        self.words[word] = before | bit;
        before & bit != 0
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: u32) {
        let (word, bit) = self.place(cell);
        self.words[word] &= !bit;
    }

    #[inline(always)]
    pub fn contains(&self, cell: u32) -> bool {
        let (word, bit) = self.place(cell);
        self.words[word] & bit != 0
    }

    /// Removes a run of cells, and perhaps a few on either side of it.
    #[inline(always)]
    pub fn remove_around(&mut self, cells: Range<u32>) {
        (cells.start / 32..cells.end.div_ceil(32)).for_each(|word| self.clear_word_of(32 * word));
    }

    /// Empties a set that holds only some of `inserted`, at a cost that follows their number.
    #[inline(always)]
    pub fn clear(&mut self, inserted: &[u32]) {
        // A vector store clears sixteen words for the price of one scattered store.
        if self.words.len() < 16 * inserted.len() {
            self.words.fill(0);
        } else {
            inserted.iter().for_each(|&cell| self.clear_word_of(cell));
        }
    }

    #[inline(always)]
    fn clear_word_of(&mut self, cell: u32) {
        let (word, _) = self.place(cell);
        self.words[word] = 0;
    }
}
