//! Searches over many items without a branch for each.
//!
//! Outcomes are gathered as bits in a register. In a loop of scattered loads or stores, a second
//! store for each outcome would halve the speed, and one whose address depends on an outcome would
//! keep the loads from overlapping.

use std::ops::Range;

/// A bit for each of up to 32 `items` that passes `test`, which sees them in order. The first
/// item has the highest bit.
#[inline(always)]
fn outcomes<T>(items: &[T], mut test: impl FnMut(&T) -> bool) -> u32 {
    let mut bits = 0;
    for item in items {
        bits = shift_in(bits, test(item));
    }
    bits.unbounded_shl(32 - items.len() as u32)
}

/// Fills `masks` with the `outcomes` of every 32 items.
#[inline(always)]
pub fn all_outcomes<T>(items: &[T], masks: &mut [u32], mut test: impl FnMut(&T) -> bool) {
    let (groups, rest) = items.as_chunks::<32>();
    for (group, mask) in groups.iter().zip(&mut *masks) {
        *mask = outcomes(group, &mut test);
    }
    if let Some(mask) = masks.get_mut(groups.len()) {
        *mask = outcomes(rest, test);
    }
}

/// As `all_outcomes`, but with the first item in the lowest bit, as compaction takes them.
#[inline(always)]
pub fn mark_survivors<T>(items: &[T], masks: &mut [u32], stays: impl FnMut(&T) -> bool) {
    all_outcomes(items, masks, stays);
    masks.iter_mut().for_each(|mask| *mask = mask.reverse_bits());
}

#[inline(always)]
pub fn count_passed(masks: &[u32]) -> usize {
    masks.iter().map(|mask| mask.count_ones() as usize).sum()
}

/// Visits the index of each item that passed.
#[inline(always)]
pub fn for_each_passed(masks: &[u32], mut visit: impl FnMut(usize)) {
    for (group, &(mut mask)) in masks.iter().enumerate() {
        while mask != 0 {
            visit(32 * group + 31 - mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    }
}

/// `bits`, moved up to take `bit` as the lowest: one add-with-carry after a comparison.
#[inline(always)]
fn shift_in(bits: u32, bit: bool) -> u32 {
    #[cfg(target_arch = "x86_64")]
    return {
        let mut doubled = 0;
        std::arch::x86_64::_addcarry_u32(bit.into(), bits, bits, &mut doubled);
        doubled
    };
    #[cfg(not(target_arch = "x86_64"))]
    return bits << 1 | u32::from(bit);
}

/// The index of the first of the least values, if that is below `bound`. `values` gives any run of
/// them. Neither search can stop within a block, so both vectorise.
#[inline(always)]
pub fn position_of_least<T: Copy + Ord, Values: Iterator<Item = T>>(
    indices: Range<usize>,
    bound: T,
    values: impl Fn(Range<usize>) -> Values,
) -> Option<usize> {
    const BLOCK: usize = 128;
    let least = Some(values(indices.clone()).fold(bound, T::min)).filter(|&least| least < bound)?;
    for first in indices.clone().step_by(BLOCK) {
        let block = first..indices.end.min(first + BLOCK);
        if values(block.clone()).fold(false, |found, value| found | (value == least)) {
            return Some(first + values(block).position(|value| value == least)?);
        }
    }
    None
}
