//! The serial engine for boards up to 128×128, where a phase fits a byte.
//!
//! A shark has a phase on *both* axes, as the two bytes of a `u16`, and a step of 0 on one of them.
//! So all sharks move alike, with no test of direction. On a 4×5 board, with periods 6 and 8, a
//! shark in row 2 that swims right at speed 3 goes:
//!
//! ```text
//! phases (down, across)   (2, 1)   (2, 4)   (2, 7)   (2, 2)
//! row, column              2, 1     2, 4     2, 1     2, 2
//! cell = column × 4 + row  6        18       6        10
//! ```
//!
//! A cell is marked by stamping it with the number of the move, so the marks never need clearing.

use std::cell::Cell;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::case::Case;
use crate::engine::lazy::{self, Switch};
use crate::engine::motion::{Motion, Paths, VERTICAL, first_catch};
use crate::engine::{Settings, rank};
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, zeros};

/// The longest side whose period, 254, fits a byte.
pub const LONGEST_SIDE: u32 = 128;
const CAPACITY: usize = (LONGEST_SIDE * LONGEST_SIDE) as usize;
/// Ranking by a slot for each size beats sorting while there are at most so many a shark.
const MOST_SLOTS_PER_SHARK: usize = 24;

/// Kept from case to case, since allocating would take longer than solving a small one.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct ByteLaneStore {
    /// The phase down the board in the low byte, and the phase across it in the high one.
    phases: Padded<u16>,
    /// The period less the step, for each axis. Going back by this much cannot overflow a byte.
    reverse_steps: Padded<u16>,
    /// A shark's size if the store was ranked without sorting, and otherwise its id.
    tags: Padded<u16>,
    cells: Padded<u16>,
    /// The arrays of a `Paths`, by id, from which `by_id` is packed.
    given: [Padded<u16>; 3],
    /// Each shark's `reverse_steps` and `phases` in one word, which is never 0: by id, and by size.
    by_id: Padded<u32>,
    by_size: Padded<u32>,
    stays: [Mask; CAPACITY / GROUP],
    /// Any `u16` indexes it, so the hot loop needs no bounds check.
    stamps: [u8; 1 << 16],
}

/// Arrays a multiple of 4 KiB apart would compete for the same sets of the cache.
type Padded<T> = [T; CAPACITY + 5 * GROUP];

thread_local! {
    static STORE: Cell<Option<Box<ByteLaneStore>>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn solve<S: Simd>(simd: S, case: &Case, settings: Settings) -> u64 {
    let mut store = STORE.take().unwrap_or_else(bytemuck::zeroed_box);
    let total = store.solve(simd, case, settings);
    STORE.set(Some(store));
    total
}

impl ByteLaneStore {
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, case: &Case, settings: Settings) -> u64 {
        let motion = Motion::new(case.board());
        let sizes = case.store().size;
        let mut total = 0;
        self.pack(simd, case, motion);
        if let Some(id) = first_catch(case.store(), 0..sizes.len()) {
            total += u64::from(sizes[id]);
            self.by_id[id] = 0;
        }
        let (mut len, tags_are_sizes) = match self.rank_without_sorting(simd, sizes) {
            Some(len) => (len, true),
            None => (self.rank_by_sorting(sizes), false),
        };
        let size_of = |tag: u16| if tags_are_sizes { tag.into() } else { sizes[usize::from(tag)] };

        self.stamps[..case.board().cells() as usize].fill(0);
        let mut switch = Switch::new(settings.lazy, case.board(), lazy::RANKED_SETUP);
        for moves in 1..case.cols() {
            if let Some(attempt) = switch.attempt(moves, len)
                && let Some(caught) =
                    attempt.run(settings, Paths::of(&self.paths(len, motion)), moves - 1)
            {
                let sizes = caught.into_iter().map(|index| u64::from(size_of(self.tags[index])));
                return total + sizes.sum::<u64>();
            }
            self.advance(simd, len, motion);
            self.collide(len, moves as u8);
            if let Some(caught) = self.catch(simd, len, motion, moves) {
                total += u64::from(size_of(self.tags[caught]));
                masks::clear_bit(&mut self.stays, caught);
            }
            len = self.compact(simd, len);
        }
        total
    }

    /// Fills `by_id`.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, case: &Case, motion: Motion) {
        let len = case.sharks().len();
        let [phases, steps, lines] = self.given.each_mut().map(|array| &mut array[..len]);
        motion.write_paths(simd, case.store(), 0, [phases, steps, lines]);
        let Motion { down, across, .. } = motion;
        for (index, packed) in self.by_id[..len].iter_mut().enumerate() {
            let phase = phases[index];
            let step = steps[index];
            let line = lines[index];
            let (phases, reverse_steps) = if line & VERTICAL != 0 {
                (line << 8 | phase, across << 8 | down.wrapping_sub(step))
            } else {
                (phase << 8 | line, across.wrapping_sub(step) << 8 | down)
            };
            *packed = u32::from(reverse_steps) << 16 | u32::from(phases);
        }
    }

    /// Returns how many sharks there are, or `None` if the sizes are too far apart or two are
    /// equal.
    #[inline(always)]
    fn rank_without_sorting<S: Simd>(&mut self, simd: S, sizes: &[u32]) -> Option<usize> {
        let mut largest = 0;
        let mut sharks = 0_u32;
        for (&size, &packed) in sizes.iter().zip(&self.by_id) {
            largest = size.max(largest);
            sharks += u32::from(packed != 0);
        }
        let slots = (largest as usize + 1).next_multiple_of(GROUP);
        if slots > CAPACITY.min(MOST_SLOTS_PER_SHARK * sizes.len()) {
            return None;
        }
        let len = self.rank_by_slots(simd, sizes, slots);
        (len == sharks as usize).then_some(len)
    }

    /// Drops each shark into the slot of its size, and closes the gaps.
    #[inline(always)]
    fn rank_by_slots<S: Simd>(&mut self, simd: S, sizes: &[u32], slots: usize) -> usize {
        self.by_size[..slots].fill(0);
        for (&size, &packed) in sizes.iter().zip(&self.by_id) {
            self.by_size[size as usize % CAPACITY] = packed;
        }
        for size in 0..slots {
            self.unpack(size, self.by_size[size], size as u16);
        }
        let groups = self.reverse_steps[..slots].as_chunks::<GROUP>().0;
        for (stays, group) in self.stays.iter_mut().zip(groups) {
            *stays = !(u16x32::from_slice(simd, group).simd_eq(0).to_bitmask() as Mask);
        }
        self.compact(simd, slots)
    }

    #[inline(always)]
    fn rank_by_sorting(&mut self, sizes: &[u32]) -> usize {
        let mut len = 0;
        for id in rank::ranked(sizes.len(), |id| sizes[id]) {
            let packed = self.by_id[id];
            self.unpack(len, packed, id as u16);
            len += usize::from(packed != 0);
        }
        len
    }

    #[inline(always)]
    fn unpack(&mut self, index: usize, packed: u32, tag: u16) {
        self.phases[index] = packed as u16;
        self.reverse_steps[index] = (packed >> 16) as u16;
        self.tags[index] = tag;
    }

    /// Moves every shark one second on, and sets its cell.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, len: usize, motion: Motion) {
        let periods: u8x64<S> = u16x32::splat(simd, motion.across << 8 | motion.down).bitcast();
        let groups = self.phases.as_chunks_mut::<GROUP>().0[..len.div_ceil(GROUP)].iter_mut();
        let groups = groups.zip(self.reverse_steps.as_chunks::<GROUP>().0);
        for ((phases, back), cells) in groups.zip(self.cells.as_chunks_mut::<GROUP>().0) {
            let before: u8x64<S> = u16x32::from_slice(simd, phases).bitcast();
            let back: u8x64<S> = u16x32::from_slice(simd, back).bitcast();
            let wrap = before.simd_ge(back).select(u8x64::splat(simd, 0), periods);
            let after = before - back + wrap;
            after.bitcast::<u16x32<S>>().store_slice(phases);
            // As a `u16` the two places are column × 256 + row, which is too much by so many
            // columns.
            let places: u16x32<S> = after.min(periods - after).bitcast();
            (places - (places >> 8) * (256 - motion.board.rows as u16)).store_slice(cells);
        }
    }

    /// Each shark stamps its cell, and stays if the stamp there was an older one.
    #[inline(always)]
    fn collide(&mut self, len: usize, stamp: u8) {
        let stamps = &mut self.stamps;
        masks::fill(
            &self.cells[..len],
            &mut self.stays,
            #[inline(always)]
            |cell| {
                let slot = &mut stamps[usize::from(cell)];
                let is_free = *slot < stamp;
                *slot = stamp;
                is_free
            },
        );
    }

    /// The strongest shark of the first cell in the angler's column that is taken.
    #[inline(always)]
    fn catch<S: Simd>(&self, simd: S, len: usize, motion: Motion, moves: u32) -> Option<usize> {
        let column = motion.column(moves);
        let mut taken = 0;
        for half in self.stamps[column.start as usize..][..128].as_chunks::<64>().0.iter().rev() {
            let stamped = u8x64::from_slice(simd, half).simd_eq(moves as u8).to_bitmask();
            taken = taken << 64 | u128::from(stamped);
        }
        let cell = column.start + taken.trailing_zeros();
        if cell >= column.end {
            return None;
        }
        let groups =
            self.cells.as_chunks::<GROUP>().0.iter().zip(&self.stays[..len.div_ceil(GROUP)]);
        for (group, (cells, stays)) in groups.enumerate().rev() {
            let here = u16x32::from_slice(simd, cells).simd_eq(cell as u16).to_bitmask() as Mask;
            if here & stays != 0 {
                return Some(group * GROUP + (here & stays).trailing_zeros() as usize);
            }
        }
        None
    }

    #[inline(always)]
    fn compact<S: Simd>(&mut self, simd: S, len: usize) -> usize {
        let arrays = [&mut self.phases[..], &mut self.reverse_steps[..], &mut self.tags[..]];
        masks::compact(simd, arrays, &self.stays[..len.div_ceil(GROUP)])
    }

    /// The arrays of a `Paths`, with the phases that the sharks have now.
    #[inline(always)]
    fn paths(&self, len: usize, motion: Motion) -> [Array<u16>; 3] {
        let [mut phases, mut steps, mut lines] = [(); 3].map(|()| zeros(len));
        let paths = phases.iter_mut().zip(&mut *steps).zip(&mut *lines);
        for (((phase, step), line), (&both, &back)) in
            paths.zip(self.phases.iter().zip(&self.reverse_steps))
        {
            let row = both & 0xff;
            let col = both >> 8;
            let down = motion.down - (back & 0xff);
            let across = motion.across - (back >> 8);
            // A shark at rest may have a phase on the way back, which is no column.
            let vertical = (row, down, col.min(motion.across - col) | VERTICAL);
            (*phase, *step, *line) = if across == 0 { vertical } else { (col, across, row) };
        }
        [phases, steps, lines]
    }
}
