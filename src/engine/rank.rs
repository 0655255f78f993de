//! Sharks in the order in which they lose collisions: by size, then by index, smallest first.

use std::ops::DerefMut;

use crate::hardware::memory::{Array, zeros};

/// With fewer sharks, clearing a radix sort's counters costs more than comparing the sharks.
const RADIX_FROM: usize = 512;
const MOST_DIGIT_BITS: u32 = 11;

/// The indices `0..count`, weakest first.
pub fn ranked(
    count: usize,
    size_of: impl Fn(usize) -> u32,
) -> impl ExactSizeIterator<Item = usize> {
    indices(sorted_keys(count, size_of))
}

pub fn indices(keys: Array<u64>) -> impl ExactSizeIterator<Item = usize> {
    (0..keys.len()).map(move |rank| keys[rank] as u32 as usize)
}

/// Each key is `size << 32 | index`.
pub fn sorted_keys(count: usize, size_of: impl Fn(usize) -> u32) -> Array<u64> {
    let mut keys = zeros::<u64>(count);
    let mut size_bits = 0;
    for (index, key) in keys.iter_mut().enumerate() {
        let size = size_of(index);
        *key = u64::from(size) << 32 | index as u64;
        size_bits |= size;
    }
    let mut spare = zeros(if count < RADIX_FROM { 0 } else { count });
    sort_by_high_half(&mut keys, &mut spare, size_bits);
    keys
}

/// Sorts keys whose low halves rise, and whose high halves have no bit above those of `highest`.
/// `spare` is as long as `keys`, and the two may change places.
pub fn sort_by_high_half<Keys>(keys: &mut Keys, spare: &mut Keys, highest: u32)
where
    Keys: DerefMut<Target = [u64]>,
{
    if keys.len() < RADIX_FROM {
        return keys.sort_unstable();
    }
    // Digits of equal width write to the fewest places at once.
    let bits = (u32::BITS - highest.leading_zeros()).max(1);
    let digit_bits = bits.div_ceil(bits.div_ceil(MOST_DIGIT_BITS));
    // Each pass is stable, so equal high halves stay in their order.
    for shift in (0..bits).step_by(digit_bits as usize) {
        sort_by_digit(keys, spare, 32 + shift, digit_bits);
        std::mem::swap(keys, spare);
    }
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
