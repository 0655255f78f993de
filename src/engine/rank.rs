//! Sharks in the order in which they lose collisions: by size, then by index, smallest first.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use crate::hardware::memory::zeros;

/// With fewer sharks, clearing a radix sort's counters costs more than comparing the sharks.
const RADIX_FROM: usize = 512;
const MOST_DIGIT_BITS: u32 = 11;
/// Up to here, comparing every pair in vectors beats sorting.
const MOST_TO_COUNT: usize = 100;

/// `ranked`, for a small board. Where sharks are few, one's rank is the number that are smaller.
#[inline(always)]
pub fn write_order<S: Simd>(simd: S, sizes: &[u32], order: &mut [u16]) {
    if sizes.len() <= MOST_TO_COUNT {
        let mut rank_sum = 0;
        for (group, first) in sizes.chunks(8).zip((0..).step_by(8)) {
            let own = i32x8::from_fn(simd, |lane| *group.get(lane).unwrap_or(&0) as i32);
            let mut ranks = i32x8::splat(simd, 0);
            for &other in sizes {
                // A lane for which the comparison holds is −1.
                ranks -= own.simd_gt(other as i32).to_vector();
            }
            for (&rank, id) in ranks.as_slice()[..group.len()].iter().zip(first..) {
                order[rank as usize] = id;
                rank_sum += rank as usize;
            }
        }
        // Equal sizes share a rank, and the ranks then fall short of 0 + 1 + 2 + ….
        if 2 * rank_sum + sizes.len() == sizes.len() * sizes.len() {
            return;
        }
    }
    for (slot, id) in order.iter_mut().zip(ranked(sizes.len(), |id| sizes[id])) {
        *slot = id as u16;
    }
}

/// The indices `0..count`, weakest first.
pub fn ranked(
    count: usize,
    size_of: impl Fn(usize) -> u32,
) -> impl ExactSizeIterator<Item = usize> {
    let mut keys = zeros::<u64>(count);
    let mut size_bits = 0;
    for (index, key) in keys.iter_mut().enumerate() {
        let size = size_of(index);
        *key = u64::from(size) << 32 | index as u64;
        size_bits |= size;
    }
    if count < RADIX_FROM {
        keys.sort_unstable();
    } else {
        // Each pass is stable, so equal sizes stay in the order of their indices.
        let mut sorted = zeros(count);
        // Digits of equal width write to the fewest places at once.
        let bits = (u32::BITS - size_bits.leading_zeros()).max(1);
        let digit_bits = bits.div_ceil(bits.div_ceil(MOST_DIGIT_BITS));
        for shift in (0..bits).step_by(digit_bits as usize) {
            sort_by_digit(&keys, &mut sorted, 32 + shift, digit_bits);
            std::mem::swap(&mut keys, &mut sorted);
        }
    }
    (0..count).map(move |rank| keys[rank] as u32 as usize)
}

fn sort_by_digit(keys: &[u64], sorted: &mut [u64], shift: u32, bits: u32) {
    let digit = |key: u64| ((key >> shift) as usize & ((1 << bits) - 1)) % (1 << MOST_DIGIT_BITS);
    let mut next = [0_u32; 1 << MOST_DIGIT_BITS];
    for &key in keys {
        next[digit(key)] += 1;
    }
    let mut start = 0;
    for slot in &mut next {
        start += std::mem::replace(slot, start);
    }
    for &key in keys {
        let place = next[digit(key)];
        next[digit(key)] = place + 1;
        sorted[place as usize] = key;
    }
}
