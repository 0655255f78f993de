//! Fills the store of a large board in order of strength, the strongest shark first.
//!
//! If the sizes are dense and distinct, each shark drops straight into the slot for its size, and
//! closing the gaps leaves them in order. Any other sizes are radix-sorted.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::solver::case::Sharks;
use crate::solver::engine::motion::{LANES, Motion};
use crate::solver::engine::store::SharkStore;
use crate::solver::hardware::scratch::Scratch;
use crate::solver::hardware::sort;

const BLOCK: usize = 512;
/// This bit of a slot's steps says that the slot is filled. No step is large enough to have it.
const FILLED: u32 = 1 << 31;

/// Returns all sharks but the one that is `caught`.
#[inline(always)]
pub fn ranked_store<S: Simd>(
    simd: S,
    motion: Motion,
    sharks: Sharks,
    caught: Option<usize>,
) -> SharkStore {
    let count = sharks.len();
    let mut scratch: Scratch<u64> = Scratch::new(2 * count + LANES);
    let mut store = SharkStore::unfilled(count);
    let smallest = sharks.size.iter().fold(u32::MAX, |smallest, &size| size.min(smallest));
    let largest = sharks.size.iter().fold(0, |largest, &size| size.max(largest));
    let span = largest.saturating_sub(smallest) as usize + 1;
    if (count..=2 * count).contains(&span) {
        let slots = scratch.cleared(span.next_multiple_of(LANES));
        let slot_of = |id: usize| (largest - sharks.size[id]) as usize;
        for_each_record(simd, motion, sharks, |id, record| slots[slot_of(id)] = record);
        if let Some(id) = caught {
            slots[slot_of(id)] = 0;
        }
        store.len = close_gaps(simd, slots, largest, &mut store);
        // A repeated size overwrites a slot, and so leaves the store short.
        if store.len == count - usize::from(caught.is_some()) {
            return store;
        }
    }

    let (keys, records) = scratch[..2 * count].split_at_mut(count);
    sort::sort_with_indices(sharks.size.iter().copied(), keys, records);
    // Gathering one record misses the cache once, where two fields would miss it twice.
    for_each_record(simd, motion, sharks, |id, record| records[id] = record);
    let fields = store.fields();
    let mut len = 0;
    for &key in keys.iter().rev() {
        let id = key as u32 as usize;
        fields.phases[len] = records[id] as u32;
        fields.steps[len] = (records[id] >> 32) as u32 & !FILLED;
        fields.sizes[len] = (key >> 32) as u32;
        len += usize::from(Some(id) != caught);
    }
    store.len = len;
    store
}

/// Visits each shark's id, and its steps and phases in one word.
#[inline(always)]
fn for_each_record<S: Simd>(
    simd: S,
    motion: Motion,
    sharks: Sharks,
    mut visit: impl FnMut(usize, u64),
) {
    let mut phases = [0; BLOCK];
    let mut steps = [0; BLOCK];
    let mut records = [0; BLOCK];
    for first in (0..sharks.len()).step_by(BLOCK) {
        let len = BLOCK.min(sharks.len() - first);
        motion.pack(simd, sharks, first, &mut phases[..len], &mut steps[..len]);
        for index in 0..len {
            records[index] = u64::from(steps[index] | FILLED) << 32 | u64::from(phases[index]);
        }
        for (offset, &record) in records[..len].iter().enumerate() {
            visit(first + offset, record);
        }
    }
}

/// Copies the filled slots into the store, and counts them. The first is that of `largest`.
#[inline(always)]
fn close_gaps<S: Simd>(simd: S, slots: &[u64], largest: u32, store: &mut SharkStore) -> usize {
    let mut fields = store.fields();
    let mut sizes = u32x8::splat(simd, largest) - u32x8::from_fn(simd, |lane| lane as u32);
    let mut len = 0;
    for halves in bytemuck::cast_slice::<u64, u32>(slots).chunks_exact(2 * LANES) {
        let front = u32x8::from_slice(simd, &halves[..LANES]);
        let back = u32x8::from_slice(simd, &halves[LANES..]);
        let (phases, steps) = front.deinterleave(back);
        len = fields.push(len, [phases, steps & !FILLED, sizes], steps.simd_ne(0));
        sizes -= LANES as u32;
    }
    len
}
