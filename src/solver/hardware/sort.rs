//! A radix sort for keys of the form `value << 32 | index`.

/// With fewer keys, clearing the counters costs more than comparing the keys.
const RADIX_FROM: usize = 512;
const MAX_DIGIT_BITS: u32 = 11;

/// Fills `keys` with `value << 32 | index` for each value, and sorts them. `spare` must be as long
/// as `keys`.
pub fn sort_with_indices(values: impl Iterator<Item = u32>, keys: &mut [u64], spare: &mut [u64]) {
    let mut used_bits = 0;
    for (index, (key, value)) in keys.iter_mut().zip(values).enumerate() {
        *key = u64::from(value) << 32 | index as u64;
        used_bits |= value;
    }
    sort_by_high_half(keys, spare, used_bits);
}

/// Sorts keys whose low halves rise, and whose high halves have no bit above those of `highest`.
pub fn sort_by_high_half(keys: &mut [u64], spare: &mut [u64], highest: u32) {
    sort_by_bits(keys, spare, u32::BITS - highest.leading_zeros());
}

/// The keys' high halves differ only in their lowest `bits` bits.
///
/// Well-spread keys are almost in order once their first few digits are, so the radix passes cover
/// only those. The rare runs of keys that agree in all of them are sorted afterwards.
fn sort_by_bits(keys: &mut [u64], spare: &mut [u64], bits: u32) {
    if keys.len() < RADIX_FROM {
        return keys.sort_unstable();
    }
    let spare = &mut spare[..keys.len()];
    let wanted_bits = bits.min(keys.len().ilog2() + 3).max(1);
    let passes = wanted_bits.div_ceil(MAX_DIGIT_BITS);
    // More counters than keys would cost more than they save.
    let digit_bits = bits.div_ceil(passes).clamp(1, MAX_DIGIT_BITS.min(keys.len().ilog2() - 2));
    let unsorted_bits = bits.saturating_sub(passes * digit_bits);
    for pass in 0..passes {
        let shift = 32 + unsorted_bits + pass * digit_bits;
        match pass % 2 {
            0 => sort_by_digit(keys, spare, shift, digit_bits),
            _ => sort_by_digit(spare, keys, shift, digit_bits),
        }
    }
    if passes % 2 == 1 {
        keys.copy_from_slice(spare);
    }
    let mut next = if unsorted_bits == 0 { keys.len() } else { 1 };
    while next < keys.len() {
        if keys[next - 1] < keys[next] {
            next += 1;
            continue;
        }
        let prefix = keys[next] >> (32 + unsorted_bits);
        let is_in_run = |key: &&u64| **key >> (32 + unsorted_bits) == prefix;
        let start = next - keys[..next].iter().rev().take_while(is_in_run).count();
        next += keys[next..].iter().take_while(is_in_run).count();
        sort_by_bits(&mut keys[start..next], spare, unsorted_bits);
    }
}

/// One stable pass of a counting sort.
fn sort_by_digit(keys: &[u64], sorted: &mut [u64], shift: u32, bits: u32) {
    let digit = |key: u64| ((key >> shift) as usize & ((1 << bits) - 1)) % (1 << MAX_DIGIT_BITS);
    let mut next = [0_u32; 1 << MAX_DIGIT_BITS];
    for &key in keys {
        next[digit(key)] += 1;
    }
    let mut start = 0;
    for slot in &mut next[..1 << bits] {
        start += std::mem::replace(slot, start);
    }
    for &key in keys {
        let place = next[digit(key)];
        next[digit(key)] = place + 1;
        sorted[place as usize] = key;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solver::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        /// One outlier makes all other values agree in their first digits.
        #[test]
        fn it_equals_the_standard_sort(
            values in prop::collection::vec(any::<u32>(), 0..5000),
            dropped_bits in 0..32_u32,
            outlier in prop::option::of(any::<u32>()),
        ) {
            let values = values.iter().map(|value| value >> dropped_bits).chain(outlier);
            let mut keys = vec![0; values.clone().count()];
            let mut spare = keys.clone();
            sort_with_indices(values.clone(), &mut keys, &mut spare);
            let key = |(value, index): (u32, u64)| u64::from(value) << 32 | index;
            let mut expected = Vec::from_iter(values.zip(0..).map(key));
            expected.sort();
            prop_assert_eq!(keys, expected);
        }
    }
}
