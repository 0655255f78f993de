//! The sharks of a large board, as a struct of arrays. Both fast engines keep them so.
//!
//! Of two sharks of equal size, the one at the higher index is the stronger. Compaction and ranking
//! both keep that true.

use std::ops::Range;

use fearless_simd::Simd;

use super::motion::{Motion, Paths};
use super::rank;
use crate::case::Sharks;
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, zeros};

/// A phase, a step, a line, and a size in two halves, so that one kernel compacts them all.
const FIELDS: usize = 5;

/// The same range of each field's array.
pub type Fields<'a> = [&'a mut [u16]; FIELDS];

pub struct SharkStore {
    pub len: usize,
    /// The arrays lie end to end, so that together they fill huge pages.
    values: Array<u16>,
    /// That of each array, in whole groups.
    capacity: usize,
}

impl SharkStore {
    pub fn zeroed(len: usize) -> SharkStore {
        let capacity = len.next_multiple_of(GROUP).max(GROUP);
        SharkStore { len, values: zeros(FIELDS * capacity), capacity }
    }

    #[inline(always)]
    pub fn fields(&mut self) -> Fields<'_> {
        let mut fields = self.values.chunks_exact_mut(self.capacity);
        std::array::from_fn(|_| fields.next().unwrap_or_default())
    }

    #[inline(always)]
    fn field(&self, number: usize) -> &[u16] {
        &self.values[number * self.capacity..][..self.len]
    }

    #[inline(always)]
    pub fn paths(&self) -> Paths<'_> {
        Paths { phase: self.field(0), step: self.field(1), line: self.field(2) }
    }

    #[inline(always)]
    pub fn sizes(&self) -> Sizes<'_> {
        Sizes { high: self.field(3), low: self.field(4) }
    }

    #[inline(always)]
    pub fn compact<S: Simd>(&mut self, simd: S, stays: &[Mask]) {
        self.len = masks::compact(simd, self.fields(), stays);
    }

    /// Moves these rising ranges of the sharks end to end, and drops the rest.
    pub fn close_gaps(&mut self, ranges: &[Range<usize>]) {
        for field in self.fields() {
            let mut end = 0;
            for range in ranges {
                field.copy_within(range.clone(), end);
                end += range.len();
            }
        }
        self.len = ranges.iter().map(Range::len).sum();
    }

    /// Puts the weakest first.
    pub fn rank(&mut self) {
        // Gathering one record misses the cache once, where five fields would miss it five times.
        let mut records: Array<[u16; FIELDS]> = zeros(self.len);
        let sizes = self.sizes();
        let order = rank::indices(rank::sorted_keys(self.len, |index| sizes.get(index)));
        let mut fields = self.fields();
        for (index, record) in records.iter_mut().enumerate() {
            *record = fields.each_ref().map(|field| field[index]);
        }
        let records = &*records;
        for (rank, index) in order.enumerate() {
            for (field, value) in fields.iter_mut().zip(records[index]) {
                field[rank] = value;
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Sizes<'a> {
    pub high: &'a [u16],
    pub low: &'a [u16],
}

impl Sizes<'_> {
    #[inline(always)]
    pub fn get(self, index: usize) -> u32 {
        u32::from(self.high[index]) << 16 | u32::from(self.low[index])
    }

    pub fn total(self, indices: &[usize]) -> u64 {
        indices.iter().map(|&index| u64::from(self.get(index))).sum()
    }
}

/// Fills `fields` with the sharks from the id `first` on.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, fields: Fields, motion: Motion, sharks: Sharks, first: usize) {
    let [phase, step, line, high, low] = fields;
    motion.write_paths(simd, sharks, first, [phase, step, line]);
    for ((high, low), &size) in high.iter_mut().zip(low).zip(&sharks.size[first..]) {
        *high = (size >> 16) as u16;
        *low = size as u16;
    }
}
