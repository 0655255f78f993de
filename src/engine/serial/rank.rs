//! Sharks in the order in which they win collisions: by size, then by id, both descending.

use super::shoal::{Kernels, LANES, Survivors};

/// Placing sizes in slots beats sorting them while there are at most this many slots a shark.
const MOST_SLOTS_PER_SHARK: usize = 128;
const EMPTY: u16 = u16::MAX;

/// The ids of any number of sharks.
pub fn by_sorting(sizes: &[u32]) -> impl Iterator<Item = u32> {
    let mut keys: Vec<u64> =
        sizes.iter().zip(0..).map(|(&size, id)| u64::from(size) << 32 | id).collect();
    keys.sort_unstable();
    keys.into_iter().rev().map(|key| key as u32)
}

/// The ids of the sharks of a narrow board, without a sort if their sizes allow.
#[inline(always)]
pub fn narrow_ids(sizes: &[u32], kernels: impl Kernels) -> Vec<u16> {
    by_placing(sizes, kernels).unwrap_or_else(|| by_sorting(sizes).map(|id| id as u16).collect())
}

/// `None` if the sizes are too spread out, or if two are equal.
#[inline(always)]
fn by_placing(sizes: &[u32], kernels: impl Kernels) -> Option<Vec<u16>> {
    let largest = sizes.iter().fold(0, |largest, &size| largest.max(size)) as usize;
    (largest < MOST_SLOTS_PER_SHARK * sizes.len()).then_some(())?;
    let mut slots = vec![EMPTY; (largest + 1).next_multiple_of(LANES)];
    for (id, &size) in sizes.iter().enumerate() {
        slots[largest - size as usize] = id as u16;
    }
    let mut filled: Vec<Survivors> = vec![0; slots.len() / LANES];
    for (filled, group) in filled.iter_mut().zip(slots.as_chunks().0) {
        *filled = !kernels.matches(group, EMPTY);
    }
    let placed = kernels.compact([&mut slots], &filled);
    slots.truncate(placed);
    (placed == sizes.len()).then_some(slots)
}
