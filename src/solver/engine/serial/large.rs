//! The serial engine for any board.
//!
//! The sharks are ranked once, the strongest first. Each second is then one pass over the store, in
//! blocks that stay in the nearest cache:
//!
//! 1. Move the block's sharks, and work out their cells.
//! 2. Mark each cell in turn. A shark that finds its cell marked is eaten.
//! 3. Look for a shark in the angler's column that is nearer the shore than any so far.
//! 4. Remove the sharks that were eaten.
//!
//! Only step 2 handles one shark at a time.
//!
//! Compacting the store costs as much for one dead shark as for many. So while few are dead they
//! are *parked* instead: they stay in the store, and every move sends them to a cell past the board
//! that is always marked. The catch is known only after the pass, so it is always parked first.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::marks::Marks;
use super::ranking;
use crate::solver::case::Case;
use crate::solver::engine::lazy::{self, Switch};
use crate::solver::engine::motion::{LANES, Motion, Mover, Paths, SharkPath, first_catch};
use crate::solver::engine::store::{Fields, SharkStore};
use crate::solver::engine::{Settings, Tally};

const BLOCK: usize = 512;
/// The steps of a parked shark. No real step is so large.
const PARKED: u32 = u32::MAX;
/// A pass compacts the store if more than one shark in this many would otherwise be parked.
const SHARKS_PER_PARKED: usize = 16;

/// A board in the middle of its simulation.
struct Game {
    motion: Motion,
    store: SharkStore,
    marks: Marks,
    /// The number of sharks in the store that are not parked.
    alive: usize,
    /// The number of sharks that died in the last second.
    recent_deaths: usize,
}

#[inline(always)]
pub fn solve<S: Simd>(simd: S, case: &Case, settings: Settings) -> Tally {
    let board = case.board();
    let motion = Motion::new(board);
    let sharks = case.arrays();
    let first = first_catch(sharks, 0..sharks.len());
    let mut tally = Tally::default();
    tally.add_catch(first.map(|id| sharks.size[id]));
    let store = ranking::ranked_store(simd, motion, sharks, first);
    let alive = store.len;
    let mut game = Game { motion, store, marks: Marks::new(board), alive, recent_deaths: alive };

    let mut switch = Switch::new(settings.lazy, board, lazy::RANKED_SETUP);
    for moves in 1..settings.end(board.cols) {
        if let Some(attempt) = switch.attempt(moves, game.alive, |index| game.path_near(index)) {
            let indices = game.living_from_weakest();
            let paths = Paths::from_fn(game.alive, |rank| game.store.path(indices[rank] as usize));
            if let Some(ranks) = attempt.run(settings, &paths, moves - 1) {
                for rank in ranks {
                    tally.add_catch(Some(game.store.sizes()[indices[rank] as usize]));
                }
                return tally;
            }
        }
        tally.moves += game.alive as u64;
        tally.add_catch(game.play_second(simd, moves));
        (settings.on_second)(board.cols.min(moves + 1));
    }
    Tally { survivors: game.alive as u32, ..tally }
}

impl Game {
    /// The path of the first living shark from this index on, which is below `alive`.
    #[inline(always)]
    fn path_near(&self, mut index: usize) -> SharkPath {
        while self.store.steps()[index] == PARKED {
            index += 1;
        }
        self.store.path(index)
    }

    /// The indices of the living sharks, the weakest first.
    fn living_from_weakest(&self) -> Vec<u32> {
        let mut indices = Vec::with_capacity(self.alive);
        for (index, &steps) in self.store.steps().iter().enumerate().rev() {
            if steps != PARKED {
                indices.push(index as u32);
            }
        }
        indices
    }

    /// Makes the move of this number, and returns the size of the shark that is then caught.
    #[inline(always)]
    fn play_second<S: Simd>(&mut self, simd: S, moves: u32) -> Option<u32> {
        let board = self.motion.board;
        let mover = self.motion.mover(simd);
        let len = self.store.len;
        let compacts = (len - self.alive + self.recent_deaths) * SHARKS_PER_PARKED > len;
        let mut fields = self.store.fields();
        let mut cells = [0; BLOCK];
        let mut is_free = [0; BLOCK];
        let parking_cell = board.cells();
        self.marks.begin_second(len);
        self.marks.mark(simd, &[parking_cell; LANES], &mut is_free[..LANES]);

        let column_start = moves * board.rows;
        // After the last move the angler has left the board, and no shark is near enough.
        let mut nearest_row = if moves < board.cols { board.rows } else { 0 };
        let mut caught = None;
        let mut survivors = 0;
        for first in (0..len).step_by(BLOCK) {
            let count = BLOCK.min(len - first);
            let padded = count.next_multiple_of(LANES);
            let cells = &mut cells[..padded];
            let is_free = &mut is_free[..padded];
            fields.steps[first + count..first + padded].fill(PARKED);
            let row = move_block(mover, &mut fields, first, cells, parking_cell, column_start);
            self.marks.mark(simd, cells, is_free);

            if row < nearest_row {
                nearest_row = row;
                let before = cells.iter().take_while(|&&cell| cell != column_start + row).count();
                let kept = is_free[..before].iter().filter(|&&is_free| is_free != 0).count();
                caught = Some(if compacts { survivors + kept } else { first + before });
            }
            if compacts {
                survivors = fields.compact_block(simd, first, is_free, survivors);
            } else {
                survivors += park_eaten(simd, &mut fields.steps[first..], is_free);
            }
        }

        if let Some(index) = caught {
            fields.steps[index] = PARKED;
        }
        if compacts {
            self.store.len = survivors;
        }
        let alive = survivors - usize::from(caught.is_some());
        self.recent_deaths = self.alive - alive;
        self.alive = alive;
        caught.map(|index| self.store.sizes()[index])
    }
}

/// Moves the sharks from the index `first` on, and writes their cells. Returns the lowest row that
/// is taken in the column that begins at `column_start`, or else a row past the board.
#[inline(always)]
fn move_block<S: Simd>(
    mover: Mover<S>,
    fields: &mut Fields,
    first: usize,
    cells: &mut [u32],
    parking_cell: u32,
    column_start: u32,
) -> u32 {
    let simd = mover.simd();
    let phases = fields.phases[first..].as_chunks_mut::<LANES>().0;
    let steps = fields.steps[first..].as_chunks::<LANES>().0;
    let mut nearest_row = u32x8::splat(simd, u32::MAX);
    for ((phases, steps), cells) in
        phases.iter_mut().zip(steps).zip(cells.as_chunks_mut::<LANES>().0)
    {
        let steps = u32x8::from_slice(simd, steps);
        let (new_phases, new_cells) = mover.advance(u32x8::from_slice(simd, phases), steps);
        let new_cells = steps.simd_eq(PARKED).select(u32x8::splat(simd, parking_cell), new_cells);
        new_phases.store_slice(phases);
        new_cells.store_slice(cells);
        // For a cell in an earlier column the subtraction wraps round, and gives a huge row.
        nearest_row = nearest_row.min(new_cells - column_start);
    }
    nearest_row.reduce_min()
}

/// Parks each shark whose cell was not free, and counts the others.
#[inline(always)]
fn park_eaten<S: Simd>(simd: S, steps: &mut [u32], is_free: &[u32]) -> usize {
    let mut parked = u32x8::splat(simd, 0);
    let vectors = steps.as_chunks_mut::<LANES>().0.iter_mut().zip(is_free.as_chunks::<LANES>().0);
    for (steps, is_free) in vectors {
        // A true lane has all its bits set, so it is both `PARKED` and −1.
        let is_eaten: u32x8<S> = u32x8::from_slice(simd, is_free).simd_eq(0).to_vector().bitcast();
        (u32x8::from_slice(simd, steps) | is_eaten).store_slice(steps);
        parked -= is_eaten;
    }
    is_free.len() - parked.reduce_sum() as usize
}
