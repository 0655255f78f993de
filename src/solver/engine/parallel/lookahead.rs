//! Lists the sharks that collide or can be caught in one future second. It touches no memory that
//! another thread writes.
//!
//! 1. Every shark adds its cell to a set. A shark that finds its cell there already shares it.
//! 2. The shared cells, and the angler's column, are removed from the set again.
//! 3. Every shark whose cell is now missing is listed. That includes the first shark to reach a
//!    shared cell.
//! 4. The list is sorted by cell, strongest shark first, so that the leader only has to read it.
//!
//! With cells 4, 7, 4 and 9, step 1 notes the second 4, step 2 leaves {7, 9}, and step 3 lists both
//! 4s.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::CachePadded;
use fearless_simd::Simd;

use super::Tuning;
use crate::solver::engine::cell_set::CellSet;

use crate::solver::engine::motion::{LANES, Motion};
use crate::solver::engine::store::SharkStore;
use crate::solver::hardware::masks::{self, GROUP, Mask};
use crate::solver::hardware::memory::{reserve, zeroed_vec};
use crate::solver::hardware::simd::{InstructionSet, with_simd};
use crate::solver::hardware::sort;
use crate::solver::hardware::sync::{Mutex, lock};

/// This bit is set in the index of each cell's strongest shark.
const STARTS_CELL: u32 = 1 << 31;

/// The sharks that share a cell, or are in the angler's column, in one second. Some of them may
/// have died earlier.
pub struct Collisions {
    /// The sharks' indices, grouped by cell.
    sharks: Vec<u32>,
    /// The part of `sharks` that is in the angler's column.
    in_column: Range<usize>,
}

impl Collisions {
    /// Clears the bits of the sharks that are eaten, and counts them.
    ///
    /// Each cell's sharks are listed from the strongest down. The first one that is still alive
    /// wins the cell, and all later ones are eaten. The loop avoids branches, which would be
    /// unpredictable.
    pub fn eat(&self, stays: &mut [Mask]) -> usize {
        let mut eaten = 0;
        let mut cell_has_winner = false;
        for &entry in &self.sharks {
            let starts_cell = entry & STARTS_CELL != 0;
            let index = (entry & !STARTS_CELL) as usize;
            let mask = &mut stays[index / GROUP];
            let bit = index % GROUP;
            let is_alive = *mask >> bit & 1 == 1;

            cell_has_winner &= !starts_cell;
            let is_eaten = cell_has_winner & is_alive;
            *mask &= !(Mask::from(is_eaten) << bit);
            eaten += usize::from(is_eaten);
            cell_has_winner |= is_alive;
        }
        eaten
    }

    /// Clears the bit of the shark that is caught, and returns its index. Call this after `eat`.
    pub fn catch(&self, stays: &mut [Mask]) -> Option<usize> {
        let column = self.sharks[self.in_column.clone()].iter();
        let mut column = column.map(|shark| (shark & !STARTS_CELL) as usize);
        let caught = column.find(|index| stays[index / GROUP] >> (index % GROUP) & 1 == 1)?;
        masks::clear_bit(stays, caught);
        Some(caught)
    }
}

/// The lists of future seconds, and the working memory of the threads that make them.
pub struct Lookahead {
    /// Each member of the crew has its own working memory, which stays in that core's cache.
    scratch: Vec<CachePadded<Mutex<Option<Scratch>>>>,
    /// The list of each second, indexed by the number of moves.
    lists: Vec<Mutex<Option<Collisions>>>,
    listed_this_round: CachePadded<AtomicUsize>,
    motion: Motion,
    /// The number of moves that the store's phases already include.
    origin: u32,
    cells_held: usize,
    set: InstructionSet,
}

struct Scratch {
    /// The number of sharks that this memory was allocated for.
    sharks: usize,
    /// This set is empty between seconds.
    taken: CellSet,
    cells: Vec<u32>,
    noted: Vec<Mask>,
    shared_cells: Vec<u32>,
    /// `size << 32 | index` for each listed shark.
    strengths: Vec<u64>,
    /// `cell << 32 | position in strengths` for each listed shark.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
}

impl Lookahead {
    pub fn new(
        motion: Motion,
        origin: u32,
        members: usize,
        tuning: Tuning,
        set: InstructionSet,
    ) -> Self {
        Lookahead {
            scratch: (0..members).map(|_| CachePadded::default()).collect(),
            lists: (0..=motion.board.cols).map(|_| Mutex::default()).collect(),
            listed_this_round: CachePadded::default(),
            motion,
            origin,
            cells_held: tuning.cells_held,
            set,
        }
    }

    /// Lists the collisions after this many moves. `take` returns the list later.
    pub fn list(&self, member: usize, store: &SharkStore, moves: u32) {
        let mut scratch = lock(&self.scratch[member]);
        // Once most sharks have died, a smaller set is enough.
        scratch.take_if(|scratch| scratch.sharks > 4 * store.len);
        let held = store.len.min(self.cells_held).next_multiple_of(LANES);
        let scratch = scratch.get_or_insert_with(|| Scratch {
            sharks: store.len,
            taken: CellSet::for_sharks(self.motion.board, store.len),
            cells: zeroed_vec(held),
            noted: zeroed_vec(held.div_ceil(GROUP)),
            shared_cells: Vec::new(),
            strengths: Vec::new(),
            keys: Vec::new(),
            spare_keys: Vec::new(),
        });
        with_simd!(self.set, simd => scratch.find(simd, store, self.motion, moves, self.origin));
        let collisions = scratch.sort(self.motion, moves);
        self.listed_this_round.fetch_add(collisions.sharks.len(), Relaxed);
        *lock(&self.lists[moves as usize]) = Some(collisions);
    }

    /// Whether a quiet period has ended in a mass collision. The round's later lists would then be
    /// long, and full of dead sharks.
    pub fn has_listed_enough(&self, alive: usize) -> bool {
        self.listed_this_round.load(Relaxed) > 4 * alive + (1 << 16)
    }

    pub fn take(&self, moves: u32) -> Option<Collisions> {
        lock(self.lists.get(moves as usize)?).take()
    }

    /// Discards the unread lists of these seconds, because compaction is about to change the
    /// indices.
    pub fn end_round(&self, unread: Range<u32>) {
        unread.for_each(|moves| drop(self.take(moves)));
        self.listed_this_round.store(0, Relaxed);
    }
}

impl Scratch {
    /// Runs steps 1 to 3, on as many sharks at a time as `cells` has room for.
    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        simd: S,
        store: &SharkStore,
        motion: Motion,
        moves: u32,
        origin: u32,
    ) {
        let Scratch { taken, cells, noted, shared_cells, strengths, keys, .. } = self;
        let held = cells.len();
        let later = moves - origin;
        let windows = (0..store.len).step_by(held).map(|first| first..store.len.min(first + held));
        for window in windows.clone() {
            motion.write_cells_after(simd, later, store.motion_of(window.clone()), cells);
            let cells = &cells[..window.len()];
            let noted = &mut noted[..window.len().div_ceil(GROUP)];
            masks::fill(
                cells,
                noted,
                #[inline(always)]
                |cell| taken.test_and_set(cell),
            );
            reserve(shared_cells, masks::count(noted));
            masks::for_each_set(noted, |offset| shared_cells.push(cells[offset]));
        }
        shared_cells.drain(..).for_each(|cell| taken.remove(cell));
        taken.remove_around(motion.column(moves));

        let sizes = store.sizes();
        strengths.clear();
        keys.clear();
        for window in windows.rev() {
            // The cells of the last window are still in the buffer, so they need not be computed
            // again.
            if window.end < store.len {
                motion.write_cells_after(simd, later, store.motion_of(window.clone()), cells);
            }
            let cells = &cells[..window.len()];
            let noted = &mut noted[..window.len().div_ceil(GROUP)];
            masks::fill(
                cells,
                noted,
                #[inline(always)]
                |cell| !taken.contains(cell),
            );
            reserve(keys, masks::count(noted));
            reserve(strengths, masks::count(noted));
            masks::for_each_set(
                noted,
                #[inline(always)]
                |offset| {
                    let index = window.start + offset;
                    keys.push(u64::from(cells[offset]) << 32 | strengths.len() as u64);
                    strengths.push(u64::from(sizes[index]) << 32 | index as u64);
                },
            );
        }
        if store.len <= held {
            taken.clear(&cells[..store.len]);
        } else {
            taken.clear_all();
        }
    }

    /// Runs step 4. It also drops the sharks that were listed only as false positives of a folded
    /// set.
    fn sort(&mut self, motion: Motion, moves: u32) -> Collisions {
        let Scratch { strengths, keys, spare_keys, .. } = self;
        spare_keys.clear();
        reserve(spare_keys, keys.len());
        spare_keys.resize(keys.len(), 0);
        sort::sort_by_high_half(keys, spare_keys, motion.board.cells());

        let column = motion.column(moves);
        let strength = |key: &u64| strengths[*key as u32 as usize];
        let mut collisions = Collisions { sharks: Vec::new(), in_column: 0..0 };
        let Collisions { sharks, in_column } = &mut collisions;
        reserve(sharks, keys.len());
        for in_one_cell in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            let cell = (in_one_cell[0] >> 32) as u32;
            match in_one_cell {
                [_] if !column.contains(&cell) => continue,
                // Nearly all collisions are pairs. Their order is random, so they are sorted
                // without a branch.
                [a, b] => {
                    let stronger = strength(a).max(strength(b));
                    let weaker = strength(a).min(strength(b));
                    sharks.extend([stronger as u32 | STARTS_CELL, weaker as u32]);
                }
                _ => {
                    in_one_cell.sort_unstable_by_key(|key| !strength(key));
                    sharks.push(strength(&in_one_cell[0]) as u32 | STARTS_CELL);
                    sharks.extend(in_one_cell[1..].iter().map(|key| strength(key) as u32));
                }
            }
            if cell < column.start {
                in_column.start = sharks.len();
            }
            if cell < column.end {
                in_column.end = sharks.len();
            }
        }
        collisions
    }
}
