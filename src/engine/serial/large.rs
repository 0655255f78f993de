//! The serial engine for any board.
//!
//! Ranking a shark costs as much as several of its moves. On a crowded board most sharks are eaten
//! within a few seconds, so those seconds are played first, with a table of each cell's largest
//! size. Only the survivors are ranked, and from then on a bit for each cell is enough.

use std::ops::Range;

use fearless_simd::Simd;

use crate::case::{Board, Case, Sharks};
use crate::engine::cell_set::CellSet;
use crate::engine::lazy::{self, Switch};
use crate::engine::motion::{Motion, VERTICAL, first_catch, last_position_of};
use crate::engine::store::{self, Fields, SharkStore, Sizes};
use crate::engine::{Settings, Tally, loss_at_random, sampled_loss};
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, zeros};

/// The store stays unranked while at least this share of the sharks is eaten in a second.
const CROWDED_LOSS: f64 = 0.22;
/// A ranked store is compacted once one in so many of its sharks is gone.
const GONE_PER_COMPACTION: usize = 16;
/// The sharks whose cells stay in the nearest cache between being worked out and being marked.
const BLOCK: usize = 1024;

struct Game<'a> {
    motion: Motion,
    settings: Settings<'a>,
    store: SharkStore,
    stays: Array<Mask>,
    moves: u32,
    tally: Tally,
}

#[inline(always)]
pub fn solve<S: Simd>(simd: S, case: &Case, settings: Settings) -> Tally {
    let motion = Motion::new(case.board());
    let sharks = case.arrays();
    let first = first_catch(sharks, 0..sharks.len());
    let mut game = Game {
        motion,
        settings,
        store: store_without(first, simd, sharks, motion),
        stays: zeros(sharks.len().div_ceil(GROUP)),
        moves: 1,
        tally: Tally::default(),
    };
    game.tally.add_catch(first.map(|id| sharks.size[id]));
    if loss_at_random(case) >= CROWDED_LOSS {
        game.play_crowded(simd, sampled_loss(case, settings.set));
    }
    game.store.rank();
    game.play_ranked(simd);
    game.tally
}

impl Game<'_> {
    #[inline(always)]
    fn play_crowded<S: Simd>(&mut self, simd: S, mut loss: f64) {
        if loss < CROWDED_LOSS {
            return;
        }
        // One more than the largest size in each cell, and 0 between seconds.
        let mut largest: Array<u32> = zeros(self.motion.board.cells() as usize);
        let mut cells = [0; BLOCK];
        while loss >= CROWDED_LOSS && self.moves < self.motion.board.cols {
            let len = self.store.len;
            let stays = &mut self.stays[..len.div_ceil(GROUP)];
            self.tally.moves += len as u64;
            let largest = &mut *largest;
            let mut sizes = [0; BLOCK];
            for block in blocks(len) {
                let cells = &mut cells[..block.len()];
                self.motion.write_cells(self.store.paths().slice(block.clone()), self.moves, cells);
                write_sizes_plus_one(self.store.sizes(), block, &mut sizes);
                for (&cell, &size) in cells.iter().zip(&sizes) {
                    let slot = &mut largest[cell as usize];
                    *slot = size.max(*slot);
                }
            }
            let mut column = self.motion.column(self.moves);
            if let Some(cell) = column.find(|&cell| largest[cell as usize] > 0) {
                self.tally.add_catch(Some(std::mem::take(&mut largest[cell as usize]) - 1));
            }
            // The winner empties its cell. Of equal sizes the later shark is asked first, and so
            // wins.
            for block in blocks(len).rev() {
                let cells = &mut cells[..block.len()];
                self.motion.write_cells(self.store.paths().slice(block.clone()), self.moves, cells);
                write_sizes_plus_one(self.store.sizes(), block.clone(), &mut sizes);
                let mut index = block.len();
                masks::fill(
                    cells,
                    &mut stays[block.start / GROUP..],
                    #[inline(always)]
                    |cell| {
                        index -= 1;
                        let slot = &mut largest[cell as usize];
                        let wins = *slot == sizes[index % BLOCK];
                        *slot = std::hint::select_unpredictable(wins, 0, *slot);
                        wins
                    },
                );
            }
            self.store.compact(simd, stays);
            loss = (len - self.store.len) as f64 / len as f64;
            self.moves += 1;
        }
    }

    /// Compacting after every second would cost more than it saves. So a dead shark stays in the
    /// store for a while, *parked* in a column past the board, where it can meet no living one.
    #[inline(always)]
    fn play_ranked<S: Simd>(&mut self, simd: S) {
        let board = self.motion.board;
        let mut taken = CellSet::exact(Board { cols: board.cols + 1, ..board });
        let mut switch = Switch::new(self.settings.lazy, board, lazy::RANKED_SETUP);
        let mut is_alive: Vec<Mask> = masks::all_of(self.store.len);
        let mut alive = self.store.len;
        let mut cells: Array<u32> = zeros(alive);

        for moves in self.moves..self.settings.end(board.cols) {
            let paths = self.store.paths();
            if let Some(attempt) = switch.attempt(moves, alive, |index| paths.get(index)) {
                self.store.compact(simd, &is_alive);
                is_alive = masks::all_of(alive);
                if let Some(caught) = attempt.run(self.settings, self.store.paths(), 0) {
                    self.tally.total += self.store.sizes().total(&caught);
                    return;
                }
            }
            self.tally.moves += alive as u64;
            let len = self.store.len;
            self.play_second(moves, &mut taken, &mut cells[..len]);

            // Those who lost their cell have died, unless they were dead already.
            let died = &mut self.stays[..len.div_ceil(GROUP)];
            for (mask, is_alive) in died.iter_mut().zip(&mut is_alive) {
                *mask = *is_alive & !*mask;
                *is_alive &= !*mask;
            }
            alive -= masks::count(died);
            if (len - alive) * GONE_PER_COMPACTION > len {
                self.store.compact(simd, &is_alive);
                is_alive = masks::all_of(alive);
            } else {
                let mut fields = self.store.fields();
                masks::for_each_set(died, |index| park(&mut fields, index, board));
            }
            (self.settings.on_second)(board.cols.min(moves + 1));
        }
        self.tally.survivors = alive as u32;
    }

    /// Moves a ranked store, and sets `stays` for each shark that wins its cell and is not caught.
    #[inline(always)]
    fn play_second(&mut self, moves: u32, taken: &mut CellSet, cells: &mut [u32]) {
        let len = cells.len();
        let stays = &mut self.stays[..len.div_ceil(GROUP)];
        for block in blocks(len).rev() {
            let stays = &mut stays[block.start / GROUP..];
            let paths = self.store.paths().slice(block.clone());
            let cells = &mut cells[block];
            self.motion.write_cells(paths, moves, cells);
            masks::fill(
                cells,
                stays,
                #[inline(always)]
                |cell| !taken.test_and_set(cell),
            );
        }
        if moves < self.motion.board.cols
            && let Some(cell) = taken.first_in(self.motion.column(moves))
            && let Some(caught) =
                last_position_of(cell, 0..len, |block| cells[block].iter().copied())
        {
            self.tally.add_catch(Some(self.store.sizes().get(caught)));
            masks::clear_bit(stays, caught);
        }
        taken.clear(cells);
    }
}

#[inline(always)]
fn blocks(len: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (0..len).step_by(BLOCK).map(move |first| first..len.min(first + BLOCK))
}

/// All the sharks in their order, but for the one that is `caught`.
#[inline(always)]
fn store_without<S: Simd>(
    caught: Option<usize>,
    simd: S,
    sharks: Sharks,
    motion: Motion,
) -> SharkStore {
    let len = sharks.len() - usize::from(caught.is_some());
    let mut store = SharkStore::zeroed(len);
    let gap = caught.unwrap_or(len);
    for (slots, first_id) in [(0..gap, 0), (gap..len, sharks.len().min(gap + 1))] {
        let fields = store.fields().map(|field| &mut field[slots.clone()]);
        store::fill(simd, fields, motion, sharks, first_id);
    }
    store
}

#[inline(always)]
fn write_sizes_plus_one(all: Sizes, block: Range<usize>, sizes: &mut [u32]) {
    let halves = all.high[block.clone()].iter().zip(&all.low[block]);
    for (size, (&high, &low)) in sizes.iter_mut().zip(halves) {
        *size = (u32::from(high) << 16 | u32::from(low)) + 1;
    }
}

#[inline(always)]
fn park([phase, step, line, ..]: &mut Fields, index: usize, board: Board) {
    // Sharing one word of the set would make each wait for the last.
    phase[index] = (index as u32 % board.rows) as u16;
    step[index] = 0;
    line[index] = board.cols as u16 | VERTICAL;
}
