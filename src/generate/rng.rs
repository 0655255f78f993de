//! Random choices that never change: a seed must give the same case in every release.
//!
//! Only the generator's raw output is used, since a library's ranges and shuffles may change.

use std::collections::HashMap;

use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::solver::case::limits::Span;
use crate::solver::hardware::memory::collected;

/// A random number generator whose sequence is the same in every release.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// Creates an independent sequence for each seed and case number.
    pub fn new(seed: u64, number: u64) -> Self {
        let mut mixer =
            SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64() ^ number);
        let mut state = [0; 32];
        state.as_chunks_mut().0.iter_mut().for_each(|word| *word = mixer.next_u64().to_le_bytes());
        Rng(Xoshiro256PlusPlus::from_seed(state))
    }

    /// Returns a number below `bound`. With 64 random bits for a 32-bit bound, the bias is
    /// negligible.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u32
    }

    pub fn within(&mut self, span: Span) -> u32 {
        span.low + self.below(span.high - span.low + 1)
    }

    /// Returns one of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 0..items.len() {
            items.swap(index, index + self.below((items.len() - index) as u32) as usize);
        }
    }

    /// Returns `count` different numbers below `bound`: the start of a shuffle of all of them.
    pub fn distinct(&mut self, count: u32, bound: u32) -> Vec<u32> {
        // If few numbers are needed, only the positions that change are stored. Both methods give
        // the same numbers.
        const SPARSE: u32 = 64;
        if count < bound / SPARSE {
            let mut moved = HashMap::new();
            let draw = |index: u32| {
                let other = index + self.below(bound - index);
                let displaced = *moved.get(&index).unwrap_or(&index);
                moved.insert(other, displaced).unwrap_or(other)
            };
            return (0..count).map(draw).collect();
        }
        let mut numbers: Vec<u32> = collected(0..bound);
        for index in 0..count {
            numbers.swap(index as usize, (index + self.below(bound - index)) as usize);
        }
        numbers.truncate(count as usize);
        numbers
    }
}
