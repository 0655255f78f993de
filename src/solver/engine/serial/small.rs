//! The serial engine for boards up to 128×128, on which a phase fits in a byte.
//!
//! A shark has a phase on *both* axes, stored as the two bytes of a `u16`, and its step on one axis
//! is 0. So the same instructions move all sharks, with no test of direction. On a 4×5 board, with
//! periods 6 and 8, a shark in row 2 that swims right at speed 3 moves like this:
//!
//! ```text
//! phases (down, across)   (2, 1)   (2, 4)   (2, 7)   (2, 2)
//! row, column              2, 1     2, 4     2, 1     2, 2
//! cell = column × 4 + row  6        18       6        10
//! ```
//!
//! A cell is marked by stamping it with the number of the move, so the marks never need clearing.

use std::cell::Cell;
use std::hint::select_unpredictable as select;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x16, u16x32, u32x16};

use crate::solver::case::{Case, Direction};
use crate::solver::engine::lazy::{self, Switch};
use crate::solver::engine::motion::{Motion, Paths, SharkPath, VERTICAL, first_catch, widened};
use crate::solver::engine::{Settings, Tally};
use crate::solver::hardware::masks::{self, GROUP, Mask};
use crate::solver::hardware::simd::is_portable;
use crate::solver::hardware::sort;

/// This is the longest side whose period, 254, fits in a byte.
pub const LONGEST_SIDE: u32 = 128;
const CAPACITY: usize = (LONGEST_SIDE * LONGEST_SIDE) as usize;

/// The store of a small board. It is reused, since allocating it would take longer than solving.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct ByteLaneStore {
    /// The vertical phase in the low byte, and the horizontal phase in the high byte.
    phases: Padded<u16>,
    /// The period minus the step, for each axis. Subtracting this cannot overflow a byte, as adding
    /// the step could.
    reverse_steps: Padded<u16>,
    ids: Padded<u16>,
    cells: Padded<u16>,
    steps_by_id: Padded<u16>,
    /// Each shark's `reverse_steps` and `phases` in one word, so that one load fetches both.
    by_id: Padded<u32>,
    /// These keys are allocated only once sizes must be sorted, since clearing them would slow down
    /// a run on one case.
    sort_keys: Option<Box<[u64; 2 * CAPACITY]>>,
    stays: [Mask; CAPACITY / GROUP],
    /// Any `u16` is a valid index into the stamps, so the hot loop needs no bounds check.
    stamps: [u8; 1 << 16],
}

/// The padding keeps the arrays from lying a multiple of 4 KiB apart, where they would compete for
/// the same cache sets.
type Padded<T> = [T; CAPACITY + 5 * GROUP];

thread_local! {
    static STORE: Cell<Option<Box<ByteLaneStore>>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn solve<S: Simd>(simd: S, case: &Case, settings: Settings) -> Tally {
    let mut store = STORE.take().unwrap_or_else(bytemuck::zeroed_box);
    let tally = store.solve(simd, case, settings);
    STORE.set(Some(store));
    tally
}

impl ByteLaneStore {
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, case: &Case, settings: Settings) -> Tally {
        let motion = Motion::new(case.board());
        let sizes = case.arrays().size;
        let first = first_catch(case.arrays(), 0..sizes.len());
        let mut tally = Tally::default();
        tally.add_catch(first.map(|id| sizes[id]));
        let size_of = |id: u16| sizes[usize::from(id)];
        self.pack(simd, case, motion);
        let mut len = self.rank(case, first);

        self.stamps[..case.board().cells() as usize].fill(0);
        let mut switch = Switch::new(settings.lazy, case.board(), lazy::RANKED_SETUP);
        for moves in 1..settings.end(case.cols()) {
            if let Some(attempt) = switch.attempt(moves, len, |index| self.path(index, motion))
                && let paths = Paths::from_fn(len.min(CAPACITY), |index| self.path(index, motion))
                && let Some(caught) = attempt.run(settings, &paths, moves - 1)
            {
                for index in caught {
                    tally.add_catch(Some(size_of(self.ids[index])));
                }
                return tally;
            }
            tally.moves += len as u64;
            self.advance(simd, len, motion);
            self.collide(len, moves as u8);
            if let Some(caught) = self.catch(simd, len, motion, moves) {
                tally.add_catch(Some(size_of(self.ids[caught])));
                masks::clear_bit(&mut self.stays, caught);
            }
            len = self.compact(simd, len);
        }
        Tally { survivors: len as u32, ..tally }
    }

    /// Fills `by_id`. A shark's first phases are simply its row and its column, because swimming
    /// backward is the same as a step of the period minus the speed.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, case: &Case, motion: Motion) {
        let sharks = case.arrays();
        let len = sharks.len();
        let Motion { down, across, .. } = motion;
        let steps = &mut self.steps_by_id[..len];
        motion.write_steps(simd, sharks.speed, sharks.direction, steps);
        let rows = &sharks.row[..len];
        let cols = &sharks.col[..len];
        let directions = &sharks.direction[..len];
        let by_id = &mut self.by_id[..len];
        let in_vectors = if is_portable(simd) { 0 } else { len / 16 * 16 };
        for first in (0..in_vectors).step_by(16) {
            let ids = first..first + 16;
            let direction = widened(simd, &directions[ids.clone()]);
            let step = u16x16::from_slice(simd, &steps[ids.clone()]);
            let vertical = direction.simd_le(Direction::Down as u16);
            let is_backward =
                direction.simd_eq(Direction::Up as u16) | direction.simd_eq(Direction::Left as u16);
            let period = vertical.select(u16x16::splat(simd, down), u16x16::splat(simd, across));
            let reverse = (is_backward & !step.simd_eq(0)).select(step, period - step);
            let reverse_steps = vertical.select(reverse | (across << 8), (reverse << 8) | down);
            let row = u16x16::from_slice(simd, &rows[ids.clone()]);
            let col = u16x16::from_slice(simd, &cols[ids.clone()]);
            let phases = ((col - 1) << 8) | (row - 1);
            let (low, high) = phases.interleave(reverse_steps);
            low.combine(high).bitcast::<u32x16<S>>().store_slice(&mut by_id[ids]);
        }
        // The remaining sharks are packed one at a time.
        for index in in_vectors..len {
            let direction = u16::from(directions[index]);
            let step = steps[index];
            let vertical = direction <= Direction::Down as u16;
            let is_backward =
                (direction == Direction::Up as u16) | (direction == Direction::Left as u16);
            let period = select(vertical, down, across);
            let reverse = select(is_backward & (step > 0), step, period - step);
            let reverse_steps = select(vertical, across << 8 | reverse, reverse << 8 | down);
            let phases = (cols[index] - 1) << 8 | (rows[index] - 1);
            by_id[index] = u32::from(reverse_steps) << 16 | u32::from(phases);
        }
    }

    /// Fills the store with all sharks but the `caught` one, weakest first, and returns their
    /// number.
    #[inline(always)]
    fn rank(&mut self, case: &Case, caught: Option<usize>) -> usize {
        let sizes = case.arrays().size;
        let mut len = sizes.len();
        match case.ranking() {
            Some(ids) => self.ids[..len].copy_from_slice(ids),
            None => {
                let memory = self.sort_keys.get_or_insert_with(bytemuck::zeroed_box);
                let (keys, spare) = memory.split_at_mut(len);
                sort::sort_with_indices(sizes.iter().copied(), keys, spare);
                for (id, &key) in self.ids.iter_mut().zip(&*keys) {
                    *id = key as u16;
                }
            }
        }
        if let Some(caught) = caught {
            let strength = |id: usize| (sizes[id], id);
            let rank =
                self.ids[..len].partition_point(|&id| strength(id.into()) < strength(caught));
            self.ids.copy_within(rank + 1..len, rank);
            len -= 1;
        }
        // Gathering whole words takes one store per shark, and splitting them afterwards is
        // vectorised.
        const BLOCK: usize = 512;
        let mut gathered = [0; BLOCK];
        let store = self.phases.chunks_mut(BLOCK).zip(self.reverse_steps.chunks_mut(BLOCK));
        for (ids, (phases, reverse_steps)) in self.ids[..len].chunks(BLOCK).zip(store) {
            for (packed, &id) in gathered.iter_mut().zip(ids) {
                *packed = self.by_id[usize::from(id) % CAPACITY];
            }
            for (phases, &packed) in phases.iter_mut().zip(&gathered[..ids.len()]) {
                *phases = packed as u16;
            }
            for (steps, &packed) in reverse_steps.iter_mut().zip(&gathered[..ids.len()]) {
                *steps = (packed >> 16) as u16;
            }
        }
        len
    }

    /// Moves every shark one second on, and sets its cell.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, len: usize, motion: Motion) {
        if is_portable(simd) {
            return self.advance_one_by_one(len, motion);
        }
        let periods: u8x64<S> = u16x32::splat(simd, motion.across << 8 | motion.down).bitcast();
        let groups = self.phases.as_chunks_mut::<GROUP>().0[..len.div_ceil(GROUP)].iter_mut();
        let groups = groups.zip(self.reverse_steps.as_chunks::<GROUP>().0);
        for ((phases, back), cells) in groups.zip(self.cells.as_chunks_mut::<GROUP>().0) {
            let before: u8x64<S> = u16x32::from_slice(simd, phases).bitcast();
            let back: u8x64<S> = u16x32::from_slice(simd, back).bitcast();
            let wrap = before.simd_ge(back).select(u8x64::splat(simd, 0), periods);
            let after = before - back + wrap;
            after.bitcast::<u16x32<S>>().store_slice(phases);
            // Read as a `u16`, the two positions are column × 256 + row. The cell is column × R +
            // row, so the excess per column is subtracted.
            let places: u16x32<S> = after.min(periods - after).bitcast();
            (places - (places >> 8) * (256 - motion.board.rows as u16)).store_slice(cells);
        }
    }

    #[inline(always)]
    fn advance_one_by_one(&mut self, len: usize, motion: Motion) {
        // `back` is the period minus the step.
        let after = |phase: u16, back: u16, period: u16| {
            if phase >= back { phase - back } else { phase + period - back }
        };
        let rows = motion.board.rows as u16;
        for index in 0..len.min(CAPACITY) {
            let phases = self.phases[index];
            let back = self.reverse_steps[index];
            let down = after(phases & 0xff, back & 0xff, motion.down);
            let across = after(phases >> 8, back >> 8, motion.across);
            self.phases[index] = across << 8 | down;
            self.cells[index] =
                across.min(motion.across - across) * rows + down.min(motion.down - down);
        }
    }

    /// Each shark stamps its cell, and survives if the stamp that was there is from an earlier
    /// second.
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

    /// Returns the strongest shark of the first occupied cell in the angler's column.
    #[inline(always)]
    fn catch<S: Simd>(&self, simd: S, len: usize, motion: Motion, moves: u32) -> Option<usize> {
        let column = motion.column(moves);
        let row = first_stamped(simd, &self.stamps[column.start as usize..], moves as u8)?;
        let cell = column.start + row;
        // After the last move the angler has left the board, and the stamps past it are stale.
        if cell >= column.end.min(motion.board.cells()) {
            return None;
        }
        let groups =
            self.cells.as_chunks::<GROUP>().0.iter().zip(&self.stays[..len.div_ceil(GROUP)]);
        for (group, (cells, stays)) in groups.enumerate().rev() {
            let here = masks::equal_to(simd, cells, cell as u16);
            if here & stays != 0 {
                return Some(group * GROUP + (here & stays).trailing_zeros() as usize);
            }
        }
        None
    }

    #[inline(always)]
    fn compact<S: Simd>(&mut self, simd: S, len: usize) -> usize {
        let arrays = [&mut self.phases[..], &mut self.reverse_steps[..], &mut self.ids[..]];
        masks::compact(simd, arrays, &self.stays[..len.div_ceil(GROUP)])
    }

    #[inline(always)]
    fn path(&self, index: usize, motion: Motion) -> SharkPath {
        let row = self.phases[index] & 0xff;
        let col = self.phases[index] >> 8;
        let down = motion.down - (self.reverse_steps[index] & 0xff);
        let across = motion.across - (self.reverse_steps[index] >> 8);
        if across == 0 {
            SharkPath { phase: row, step: down, line: col | VERTICAL }
        } else {
            SharkPath { phase: col, step: across, line: row }
        }
    }
}

/// Returns the first of the next 128 cells that has this stamp.
#[inline(always)]
fn first_stamped<S: Simd>(simd: S, stamps: &[u8], stamp: u8) -> Option<u32> {
    let stamps = &stamps[..LONGEST_SIDE as usize];
    if is_portable(simd) {
        return memchr::memchr(stamp, stamps).map(|row| row as u32);
    }
    let mut taken = 0;
    for half in stamps.as_chunks::<64>().0.iter().rev() {
        taken = taken << 64 | u128::from(u8x64::from_slice(simd, half).simd_eq(stamp).to_bitmask());
    }
    (taken != 0).then_some(taken.trailing_zeros())
}
