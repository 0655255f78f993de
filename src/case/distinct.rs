//! Whether keys all differ, at a cost that follows their number rather than their range.
//!
//! It counts the different keys, in whichever of three ways suits them. Only if some repeat, which
//! is an error or a warning, does a slow search find which.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use crate::hardware::memory::zeroed_vec;
use crate::hardware::simd::{InstructionSet, with_simd};

/// Sorting beats clearing and counting a table when it has this many slots a key, or more.
const SPARSE_SLOTS_PER_KEY: usize = 256;
/// A byte a slot needs no read before the write, and up to here it stays in the nearest cache.
const MOST_BYTE_SLOTS: usize = 1 << 15;
/// Fewer keys do not repay waking a thread.
const LEAST_KEYS_PER_THREAD: usize = 1 << 16;

/// The indices of the first key that repeats an earlier one, the earlier first.
///
/// `keys` gives any run of the `count` keys, each below `bound`.
pub fn first_repeat<Keys: Iterator<Item = u32>>(
    count: usize,
    bound: u32,
    keys: impl Fn(Range<usize>) -> Keys + Sync,
    set: InstructionSet,
) -> Option<(usize, usize)> {
    let slots = bound as usize;
    let different = if count * SPARSE_SLOTS_PER_KEY <= slots {
        count_by_sorting(keys(0..count))
    } else if slots <= MOST_BYTE_SLOTS {
        with_simd!(set, _ => count_in_bytes(count, slots, &keys))
    } else {
        count_in_bits(count, slots, &keys, set)
    };
    if different == count {
        return None;
    }
    let mut seen = HashMap::new();
    for (index, key) in keys(0..count).enumerate() {
        if let Some(earlier) = seen.insert(key, index) {
            return Some((earlier, index));
        }
    }
    None
}

fn count_by_sorting(keys: impl Iterator<Item = u32>) -> usize {
    let mut keys: Vec<u32> = keys.collect();
    keys.sort_unstable();
    keys.dedup();
    keys.len()
}

#[inline(always)]
fn count_in_bytes<Keys: Iterator<Item = u32>>(
    count: usize,
    slots: usize,
    keys: &impl Fn(Range<usize>) -> Keys,
) -> usize {
    thread_local! {
        /// Any `u16` indexes it, so the marking needs no bounds check.
        static SEEN: Cell<Option<Box<[u8; 1 << 16]>>> = const { Cell::new(None) };
    }
    const BLOCK: usize = 512;
    let mut seen = SEEN.take().unwrap_or_else(bytemuck::zeroed_box);
    let mut block = [0; BLOCK];
    seen[..slots].fill(0);
    for first in (0..count).step_by(BLOCK) {
        // In a loop of its own, without the scattered stores, working the keys out vectorises.
        let block = &mut block[..BLOCK.min(count - first)];
        for (slot, key) in block.iter_mut().zip(keys(first..count.min(first + BLOCK))) {
            *slot = key as u16;
        }
        for &key in &*block {
            seen[usize::from(key)] = 1;
        }
    }
    let different: u16 = seen[..slots].iter().map(|&mark| u16::from(mark)).sum();
    SEEN.set(Some(seen));
    different.into()
}

fn count_in_bits<Keys: Iterator<Item = u32>>(
    count: usize,
    slots: usize,
    keys: &(impl Fn(Range<usize>) -> Keys + Sync),
    set: InstructionSet,
) -> usize {
    let words = slots.div_ceil(64);
    // A thread marks at least as many keys as its bitmap has words to clear and merge.
    let share = count.div_ceil(rayon::current_num_threads()).max(words).max(LEAST_KEYS_PER_THREAD);
    let mark = |first: usize| {
        let mut seen: Vec<u64> = zeroed_vec(words);
        with_simd!(set, _ => for key in keys(first..count.min(first + share)) {
            seen[key as usize / 64] |= 1 << (key % 64);
        });
        seen
    };
    let merge = |mut all: Vec<u64>, more: Vec<u64>| {
        for (word, bits) in all.iter_mut().zip(more) {
            *word |= bits;
        }
        all
    };
    let shares = (0..count).into_par_iter().step_by(share);
    let seen = shares.map(mark).reduce_with(merge).unwrap_or_default();
    with_simd!(set, _ => seen.iter().map(|word| word.count_ones() as usize).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_names_the_first_repeat() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let sizes = [(3, 1 << 20), (3, 3), (513, 10_240), (32_768, 32_768), (32_769, 32_769)];
        for (count, bound) in sizes.into_iter().chain([(300_000, 300_000)]) {
            for set in InstructionSet::available() {
                let mut keys: Vec<u32> = (0..count as u32).map(|key| bound - 1 - key).collect();
                let find = |keys: &[u32]| {
                    pool.install(|| {
                        first_repeat(count, bound, |ids| keys[ids].iter().copied(), set)
                    })
                };
                assert_eq!(find(&keys), None);
                keys[count - 1] = keys[1];
                assert_eq!(find(&keys), Some((1, count - 1)));
            }
        }
    }
}
