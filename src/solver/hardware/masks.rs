//! Masks with one bit per shark: building them, iterating over them, and compacting arrays by them.
//!
//! Whether a shark is eaten is random to the branch predictor, so the engines never branch on it.
//! They collect the outcomes as bits in a register, and act on the bits afterwards.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u16x32};

use super::simd::is_portable;

/// The number of sharks that one mask covers. Arrays are padded to whole groups.
pub const GROUP: usize = 32;

/// One bit for each shark of a group. The first shark has the lowest bit.
pub type Mask = u32;

/// Sets the bit of each item that passes `test`, which sees the items from last to first.
#[inline(always)]
pub fn fill<T: Copy>(items: &[T], masks: &mut [Mask], mut test: impl FnMut(T) -> bool) {
    let (groups, rest) = items.as_chunks::<GROUP>();
    if !rest.is_empty() {
        masks[groups.len()] = mask_of(rest, &mut test);
    }
    for (group, mask) in groups.iter().zip(masks).rev() {
        *mask = mask_of(group, &mut test);
    }
}

#[inline(always)]
fn mask_of<T: Copy>(items: &[T], test: &mut impl FnMut(T) -> bool) -> Mask {
    let mut mask = 0;
    for &item in items.iter().rev() {
        mask = shift_in(mask, test(item));
    }
    mask
}

/// Sets the bit of each value of a group that equals `wanted`.
#[inline(always)]
pub fn equal_to<S: Simd>(simd: S, group: &[u16; GROUP], wanted: u16) -> Mask {
    if is_portable(simd) {
        return mask_of(group, &mut |value| value == wanted);
    }
    u16x32::from_slice(simd, group).simd_eq(wanted).to_bitmask() as Mask
}

/// Returns `mask << 1 | bit`. On x86 this is one add-with-carry after the comparison that gave
/// `bit`.
#[inline(always)]
fn shift_in(mask: Mask, bit: bool) -> Mask {
    #[cfg(target_arch = "x86_64")]
    return {
        let mut doubled = 0;
        std::arch::x86_64::_addcarry_u32(bit.into(), mask, mask, &mut doubled);
        doubled
    };
    #[cfg(not(target_arch = "x86_64"))]
    return mask << 1 | Mask::from(bit);
}

/// Returns masks in which the first `count` bits are set.
pub fn all_of(count: usize) -> Vec<Mask> {
    let mut masks = vec![Mask::MAX; count / GROUP];
    if !count.is_multiple_of(GROUP) {
        masks.push((1 << (count % GROUP)) - 1);
    }
    masks
}

#[inline(always)]
pub fn count(masks: &[Mask]) -> usize {
    masks.iter().map(|mask| mask.count_ones() as usize).sum()
}

#[inline(always)]
pub fn clear_bit(masks: &mut [Mask], index: usize) {
    masks[index / GROUP] &= !(1 << (index % GROUP));
}

/// Visits the index of each set bit, in order.
#[inline(always)]
pub fn for_each_set(masks: &[Mask], mut visit: impl FnMut(usize)) {
    // Taking two masks at a time halves the number of loop exits, which are hard to predict.
    for (pair, masks) in masks.chunks(2).enumerate() {
        let mut bits = u64::from(masks[0]) | u64::from(*masks.get(1).unwrap_or(&0)) << GROUP;
        while bits != 0 {
            visit(2 * GROUP * pair + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// For each subset of eight 16-bit values, the byte shuffle that moves the subset to the front.
static SHUFFLES: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut chosen = 0;
    while chosen < 256 {
        let mut lane = 0;
        let mut kept = 0;
        while lane < 8 {
            shuffles[chosen][2 * kept] = 2 * lane;
            shuffles[chosen][2 * kept + 1] = 2 * lane + 1;
            kept += chosen >> lane & 1;
            lane += 1;
        }
        chosen += 1;
    }
    shuffles
};

/// Moves the values whose bit is set to the front of each array, in order, and counts them.
///
/// It takes eight values at a time. Their eight bits pick a shuffle, and the whole shuffled vector
/// is stored after the values kept so far. The junk at its end is overwritten by the next store:
///
/// ```text
/// values   a b c d e f g h
/// bits     1 0 0 1 1 0 1 0
/// stored   a d e g ? ? ? ?     and the next store starts four places on
/// ```
#[inline(always)]
pub fn compact<S: Simd, const N: usize>(simd: S, arrays: [&mut [u16]; N], keep: &[Mask]) -> usize {
    let len = keep.len() * GROUP;
    let mut arrays = arrays.map(|array| &mut array[..len]);
    let untouched = keep.iter().take_while(|&&mask| mask == Mask::MAX).count();
    let mut kept = untouched * GROUP;
    if is_portable(simd) {
        return compact_one_by_one(arrays, keep, untouched);
    }
    for (group, mask) in keep.iter().enumerate().skip(untouched) {
        for (part, bits) in mask.to_le_bytes().into_iter().enumerate() {
            let next = group * GROUP + 8 * part;
            let shuffle = u8x16::from_slice(simd, &SHUFFLES[usize::from(bits)]);
            for array in &mut arrays {
                debug_assert!(kept <= next && next + 8 <= array.len());
                // SAFETY: each array was cut to a whole group for each mask, so it holds the eight
                // values from `next`. No more are kept than were seen, so `kept` is at most `next`.
                unsafe {
                    let values = u16x8::from_slice(simd, array.get_unchecked(next..next + 8));
                    let packed = values.swizzle_dyn_within_blocks(shuffle);
                    packed.store_slice(array.get_unchecked_mut(kept..kept + 8));
                }
            }
            kept += bits.count_ones() as usize;
        }
    }
    kept
}

/// Does the work of `compact` without vectors, starting at group number `first`.
#[inline(always)]
fn compact_one_by_one<const N: usize>(
    mut arrays: [&mut [u16]; N],
    keep: &[Mask],
    first: usize,
) -> usize {
    let mut kept = first * GROUP;
    for (group, &mask) in keep.iter().enumerate().skip(first) {
        let values: [[u16; GROUP]; N] =
            std::array::from_fn(|field| arrays[field].as_chunks().0[group]);
        let mut targets = arrays.each_mut().map(|array| &mut array[kept..kept + GROUP]);
        // Every value is written, and one that is dropped is overwritten by the next.
        let mut next = 0;
        for index in 0..GROUP {
            for (target, values) in targets.iter_mut().zip(&values) {
                target[next % GROUP] = values[index];
            }
            next += (mask >> index & 1) as usize;
        }
        kept += next;
    }
    kept
}
