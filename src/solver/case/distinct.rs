//! Checks that keys are all different, at a cost that depends on their number and not on their
//! range.
//!
//! The check counts the distinct keys, with a bitmap if they are dense and by sorting otherwise.
//! Only if some key repeats, which leads to an error or a warning, does a slower search find which
//! one.

use std::collections::HashMap;
use std::ops::Range;

use crate::solver::hardware::memory::zeroed_vec;
use crate::solver::hardware::scratch::Scratch;
use crate::solver::hardware::simd::{InstructionSet, with_simd};
use crate::solver::hardware::stages::Stage;
use crate::solver::hardware::{crew, sort};

/// Sorting is faster than clearing and counting a bitmap that has at least this many bits per key.
const SPARSE_SLOTS_PER_KEY: usize = 128;
/// A thread is worth waking only for at least this many keys.
const MIN_KEYS_PER_THREAD: usize = 1 << 16;
const WORDS_PER_MERGE: usize = 1 << 14;

/// Finds the first key that repeats an earlier one, and returns both indices in rising order.
///
/// `keys` yields any range of the `count` keys. Every key is below `bound`.
pub fn first_repeat<Keys: Iterator<Item = u32>>(
    count: usize,
    bound: u32,
    keys: impl Fn(Range<usize>) -> Keys + Sync,
    set: InstructionSet,
    threads: usize,
) -> Option<(usize, usize)> {
    let slots = bound as usize;
    let different = if count * SPARSE_SLOTS_PER_KEY <= slots {
        count_by_sorting(count, keys(0..count))
    } else {
        count_in_bits(count, slots, &keys, set, threads)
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

fn count_by_sorting(count: usize, keys: impl Iterator<Item = u32>) -> usize {
    let mut memory: Scratch<u64> = Scratch::new(2 * count);
    let (sorted, spare) = memory.split_at_mut(count);
    sort::sort_with_indices(keys, sorted, spare);
    count - sorted.array_windows().filter(|[a, b]| a >> 32 == b >> 32).count()
}

fn count_in_bits<Keys: Iterator<Item = u32>>(
    count: usize,
    slots: usize,
    keys: &(impl Fn(Range<usize>) -> Keys + Sync),
    set: InstructionSet,
    threads: usize,
) -> usize {
    let words = slots.div_ceil(64);
    // A thread marks at least as many keys as its bitmap has words to clear and merge.
    let share = count.div_ceil(threads).max(words).max(MIN_KEYS_PER_THREAD);
    let mark = |first: usize| {
        let mut seen: Vec<u64> = zeroed_vec(words);
        with_simd!(set, _ => for key in keys(first..count.min(first + share)) {
            seen[key as usize / 64] |= 1 << (key % 64);
        });
        seen
    };
    let mut seen: Vec<u64>;
    if share >= count {
        seen = mark(0);
    } else {
        let mut marked = crew::map(threads, Stage::Parse, (0..count).step_by(share), mark);
        seen = marked.swap_remove(0);
        let pieces = seen.chunks_mut(WORDS_PER_MERGE).zip((0..).step_by(WORDS_PER_MERGE));
        crew::map(threads, Stage::Parse, pieces, |(piece, first)| {
            for more in &marked {
                piece.iter_mut().zip(&more[first..]).for_each(|(word, bits)| *word |= bits);
            }
        });
    }
    with_simd!(set, _ => seen.iter().map(|word| word.count_ones() as usize).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_names_the_first_repeat() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let sizes = [
            (3, 1 << 20),
            (3, 3),
            (4000, 1 << 30),
            (513, 10_240),
            (32_768, 32_768),
            (32_769, 32_769),
        ];
        for (count, bound) in sizes.into_iter().chain([(300_000, 300_000)]) {
            for set in InstructionSet::available() {
                let mut keys: Vec<u32> = (0..count as u32).map(|key| bound - 1 - key).collect();
                let find = |keys: &[u32]| {
                    pool.install(|| {
                        first_repeat(count, bound, |ids| keys[ids].iter().copied(), set, 3)
                    })
                };
                assert_eq!(find(&keys), None);
                keys[count - 1] = keys[1];
                assert_eq!(find(&keys), Some((1, count - 1)));
            }
        }
    }
}
