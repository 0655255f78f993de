//! Sharks in the order in which they lose collisions: by size, then by index, smallest first.

use crate::memory::zeros;

/// With fewer sharks, clearing a radix sort's counters costs more than comparing the sharks.
const RADIX_FROM: usize = 512;
const DIGIT_BITS: u32 = 11;

/// The indices `0..count`, weakest first.
pub fn ranked(
    count: usize,
    size_of: impl Fn(usize) -> u32,
) -> impl ExactSizeIterator<Item = usize> {
    let (mut keys, mut size_bits) = (zeros::<u64>(count), 0);
    for (index, key) in keys.iter_mut().enumerate() {
        *key = u64::from(size_of(index)) << 32 | index as u64;
        size_bits |= size_of(index);
    }
    if count < RADIX_FROM {
        keys.sort_unstable();
    } else {
        // Each pass is stable, so equal sizes stay in the order of their indices.
        let mut sorted = zeros(count);
        for shift in (0..u32::BITS - size_bits.leading_zeros()).step_by(DIGIT_BITS as usize) {
            sort_by_digit(&keys, &mut sorted, 32 + shift);
            std::mem::swap(&mut keys, &mut sorted);
        }
    }
    (0..count).map(move |rank| keys[rank] as u32 as usize)
}

fn sort_by_digit(keys: &[u64], sorted: &mut [u64], shift: u32) {
    let digit = |key: u64| (key >> shift) as usize % (1 << DIGIT_BITS);
    let mut next = [0_u32; 1 << DIGIT_BITS];
    for &key in keys {
        next[digit(key)] += 1;
    }
    let mut start = 0;
    for slot in &mut next {
        start += std::mem::replace(slot, start);
    }
    for &key in keys {
        sorted[next[digit(key)] as usize] = key;
        next[digit(key)] += 1;
    }
}
