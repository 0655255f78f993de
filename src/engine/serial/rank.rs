//! Sharks in the order in which they win collisions: by size, then by id, both descending.

use crate::engine::lanes::{Array, Group, Kernels, LANES, Survivors, room};

/// Placing sizes in slots beats sorting them while there are at most this many slots a shark.
const MOST_SLOTS_PER_SHARK: usize = 128;
/// Up to here, comparing every pair in vectors beats both.
const MOST_TO_COUNT: usize = 100;
const EMPTY: u16 = u16::MAX;

/// The ids of any number of sharks.
pub fn by_sorting(sizes: &[u32]) -> impl Iterator<Item = u32> {
    let mut keys: Vec<u64> =
        sizes.iter().zip(0..).map(|(&size, id)| u64::from(size) << 32 | id).collect();
    keys.sort_unstable();
    keys.into_iter().rev().map(|key| key as u32)
}

/// Ranks the sharks of a narrow board, without a sort if their sizes allow.
#[derive(Default)]
pub struct Ranker {
    filled: Vec<Survivors>,
}

impl Ranker {
    /// Puts the ids at the front of `ids`, and pads it to whole groups.
    #[inline(always)]
    pub fn rank(&mut self, sizes: &[u32], ids: &mut Array, kernels: impl Kernels) {
        ids.groups(sizes.len());
        let ranked = if sizes.len() <= MOST_TO_COUNT {
            by_counting(sizes, ids)
        } else {
            self.by_placing(sizes, ids, kernels)
        };
        if !ranked {
            ids.iter_mut().zip(by_sorting(sizes)).for_each(|(slot, id)| *slot = id as u16);
        }
    }

    /// Fails if the sizes are too spread out, or if two are equal.
    #[inline(always)]
    fn by_placing(&mut self, sizes: &[u32], ids: &mut Array, kernels: impl Kernels) -> bool {
        let largest = sizes.iter().fold(0, |largest, &size| largest.max(size)) as usize;
        if largest >= MOST_SLOTS_PER_SHARK * sizes.len() {
            return false;
        }
        ids.groups(largest + 1).fill(Group([EMPTY; LANES]));
        let slots = &mut ids[..=largest];
        for (id, &size) in sizes.iter().enumerate() {
            slots[largest - size as usize] = id as u16;
        }
        let groups = ids.groups(largest + 1);
        let filled = room(&mut self.filled, groups.len());
        for (filled, group) in filled.iter_mut().zip(groups) {
            *filled = !kernels.matches(group, EMPTY);
        }
        kernels.compact([ids], filled) == sizes.len()
    }
}

/// A shark's rank is the number of larger ones. Fails if two are equal, since the ranks then
/// fall short of 0 + 1 + 2 + ….
#[inline(always)]
fn by_counting(sizes: &[u32], ids: &mut [u16]) -> bool {
    const GROUP: usize = 8;
    let mut sum = 0;
    for (group, first) in sizes.chunks(GROUP).zip((0..).step_by(GROUP)) {
        let own: [u32; GROUP] = std::array::from_fn(|lane| group.get(lane).copied().unwrap_or(0));
        let mut ranks = [0_u32; GROUP];
        for &other in sizes {
            // Sizes fit an `i32`, which AVX2 can compare.
            ranks = std::array::from_fn(|lane| {
                ranks[lane] + u32::from(other as i32 > own[lane] as i32)
            });
        }
        for (&rank, id) in ranks[..group.len()].iter().zip(first..) {
            ids[rank as usize] = id;
            sum += rank as usize;
        }
    }
    2 * sum + sizes.len() == sizes.len() * sizes.len()
}
