//! The sharks of a large board, as a struct of arrays. Both fast engines keep them in this layout.
//!
//! ```text
//!            low half             high half
//! phases     the phase down       the phase across
//! steps      the step down        the step across      one of the two is 0
//! sizes      the size
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};

use super::motion::{LANES, SharkPath, VERTICAL};
use crate::solver::hardware::masks::{GROUP, Mask};
use crate::solver::hardware::scratch::Scratch;
use crate::solver::hardware::simd::is_portable;

/// The arrays of the sharks that are alive. Values past `len` are arbitrary.
pub struct SharkStore {
    pub len: usize,
    /// The three arrays lie end to end, so that together they fill huge pages.
    values: Scratch<u32>,
    /// The length of each array, which is a multiple of `GROUP`.
    capacity: usize,
}

/// The same range of each of the store's arrays.
pub struct Fields<'a> {
    pub phases: &'a mut [u32],
    pub steps: &'a mut [u32],
    pub sizes: &'a mut [u32],
}

impl SharkStore {
    /// The sharks must be filled in before they are read.
    pub fn unfilled(len: usize) -> SharkStore {
        // A whole vector is stored after the last shark. The odd number of groups keeps the arrays
        // from competing for the same sets of the cache.
        let capacity = ((len + LANES).div_ceil(GROUP) | 1) * GROUP;
        SharkStore { len, values: Scratch::new(3 * capacity), capacity }
    }

    /// Returns the whole arrays, with their padding.
    #[inline(always)]
    pub fn fields(&mut self) -> Fields<'_> {
        let (phases, rest) = self.values.split_at_mut(self.capacity);
        let (steps, sizes) = rest.split_at_mut(self.capacity);
        Fields { phases, steps, sizes }
    }

    /// Returns the phases and the steps of some sharks, padded to whole vectors.
    #[inline(always)]
    pub fn motion_of(&self, indices: Range<usize>) -> [&[u32]; 2] {
        let len = indices.len().next_multiple_of(LANES);
        [&self.values[indices.start..][..len], &self.values[self.capacity + indices.start..][..len]]
    }

    #[inline(always)]
    pub fn steps(&self) -> &[u32] {
        &self.values[self.capacity..][..self.len]
    }

    #[inline(always)]
    pub fn sizes(&self) -> &[u32] {
        &self.values[2 * self.capacity..][..self.len]
    }

    #[inline(always)]
    pub fn path(&self, index: usize) -> SharkPath {
        let phases = self.values[index];
        let steps = self.values[self.capacity + index];
        match (steps >> 16) as u16 {
            0 => SharkPath {
                phase: phases as u16,
                step: steps as u16,
                line: (phases >> 16) as u16 | VERTICAL,
            },
            step => SharkPath { phase: (phases >> 16) as u16, step, line: phases as u16 },
        }
    }

    /// Moves these ranges of sharks, which are in rising order, next to each other, and drops the
    /// rest.
    pub fn close_gaps(&mut self, ranges: &[Range<usize>]) {
        for field in self.values.chunks_exact_mut(self.capacity) {
            let mut end = 0;
            for range in ranges {
                field.copy_within(range.clone(), end);
                end += range.len();
            }
        }
        self.len = ranges.iter().map(Range::len).sum();
    }
}

impl<'a> Fields<'a> {
    /// Splits off the first `count` sharks.
    pub fn split_off_front(&mut self, count: usize) -> Fields<'a> {
        Fields {
            phases: self.phases.split_off_mut(..count).unwrap_or_default(),
            steps: self.steps.split_off_mut(..count).unwrap_or_default(),
            sizes: self.sizes.split_off_mut(..count).unwrap_or_default(),
        }
    }

    /// Writes the sharks of a vector that `stay`, from the index `end` on, and returns the new end.
    /// The rest of each stored vector is junk, which the next call overwrites.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, end: usize, sharks: [u32x8<S>; 3], stay: mask32x8<S>) -> usize {
        let bits = stay.to_bitmask() as u8;
        let targets = [&mut *self.phases, &mut *self.steps, &mut *self.sizes];
        for (target, values) in targets.into_iter().zip(sharks) {
            let target = &mut target[end..end + LANES];
            if is_portable(values.simd) {
                let mut next = 0;
                for (lane, value) in values.to_array().into_iter().enumerate() {
                    target[next % LANES] = value;
                    next += usize::from(bits >> lane & 1);
                }
            } else {
                values.compress(stay).store_slice(target);
            }
        }
        end + bits.count_ones() as usize
    }

    /// Loads the vector of sharks that starts at the index `first`.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, first: usize) -> [u32x8<S>; 3] {
        [
            u32x8::from_slice(simd, &self.phases[first..first + LANES]),
            u32x8::from_slice(simd, &self.steps[first..first + LANES]),
            u32x8::from_slice(simd, &self.sizes[first..first + LANES]),
        ]
    }

    /// Copies the sharks from the index `first` on whose `stays` is not 0 down to the index `end`,
    /// and returns the new end.
    #[inline(always)]
    pub fn compact_block<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        stays: &[u32],
        mut end: usize,
    ) -> usize {
        // With equal lengths, one bounds check covers all three arrays.
        let len = first + stays.len();
        let mut block = Fields {
            phases: &mut self.phases[..len],
            steps: &mut self.steps[..len],
            sizes: &mut self.sizes[..len],
        };
        for (number, stays) in stays.as_chunks::<LANES>().0.iter().enumerate() {
            let sharks = block.load(simd, first + number * LANES);
            end = block.push(end, sharks, u32x8::from_slice(simd, stays).simd_ne(0));
        }
        end
    }

    /// Moves the sharks whose bit is set to the front, in order, and counts them.
    #[inline(always)]
    pub fn compact<S: Simd>(&mut self, simd: S, stays: &[Mask]) -> usize {
        let untouched = stays.iter().take_while(|&&mask| mask == Mask::MAX).count();
        let mut end = untouched * GROUP;
        for (group, mask) in stays.iter().enumerate().skip(untouched) {
            for (part, bits) in mask.to_le_bytes().into_iter().enumerate() {
                let sharks = self.load(simd, group * GROUP + part * LANES);
                end = self.push(end, sharks, mask32x8::from_bitmask(simd, bits.into()));
            }
        }
        end
    }
}
