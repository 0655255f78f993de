//! Finds the sharks that matter in one future second, touching nothing that another thread writes.
//!
//! 1. Every shark adds its cell to a set. Those that find it there share a cell.
//! 2. Those cells, and the angler's column, are taken out of the set again.
//! 3. Every shark whose cell is now missing matters. That includes the first to reach a shared
//!    cell.
//!
//! With cells 4, 7, 4 and 9, step 1 notes the second 4, step 2 leaves {7, 9}, and step 3 lists both
//! 4s.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::claims::{Contender, Contenders};
use super::store::Store;
use crate::engine::cell_set::CellSet;
use crate::engine::motion::Motion;
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, reserve, zeros};
use crate::hardware::simd::{InstructionSet, with_simd};

pub struct Lookahead {
    /// One for each of the pool's threads, so that it stays in that core's cache.
    scratch: Vec<Mutex<Option<Scratch>>>,
    motion: Motion,
    set: InstructionSet,
}

struct Scratch {
    /// Empty between seconds.
    taken: CellSet,
    cells: Array<u32>,
    noted: Array<Mask>,
}

impl Lookahead {
    pub fn new(motion: Motion, set: InstructionSet) -> Self {
        let scratch = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Lookahead { scratch, motion, set }
    }

    /// The sharks that share a cell, or are in the angler's column, after this many moves.
    pub fn contenders(&self, store: &Store, moves: u32) -> Contenders {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.scratch.len();
        let mut scratch = self.scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
        // A smaller set serves once most of the sharks have died.
        scratch.take_if(|scratch| scratch.cells.len() > 4 * store.len());
        let scratch = scratch.get_or_insert_with(|| Scratch {
            taken: CellSet::for_sharks(self.motion.board, store.len()),
            cells: zeros(store.len()),
            noted: zeros(store.len().div_ceil(GROUP)),
        });
        let contenders = with_simd!(self.set, _ => scratch.list(store, self.motion, moves));
        let column = self.motion.column(moves);
        if scratch.taken.is_folded() {
            renumbered(contenders, column)
        } else {
            Contenders { list: contenders, column }
        }
    }
}

impl Scratch {
    #[inline(always)]
    fn list(&mut self, store: &Store, motion: Motion, moves: u32) -> Vec<Contender> {
        let taken = &mut self.taken;
        let cells = &mut self.cells[..store.len()];
        let noted = &mut self.noted[..store.len().div_ceil(GROUP)];
        motion.write_cells(store.paths(0..cells.len()), moves, cells);
        masks::fill(
            cells,
            noted,
            #[inline(always)]
            |cell| taken.test_and_set(cell),
        );
        masks::for_each_set(noted, |index| taken.remove(cells[index]));
        taken.remove_around(motion.column(moves));
        masks::fill(
            cells,
            noted,
            #[inline(always)]
            |cell| !taken.contains(cell),
        );
        taken.clear(cells);

        let mut contenders = Vec::new();
        reserve(&mut contenders, masks::count(noted));
        let size_of = store.sizes();
        masks::for_each_set(
            noted,
            #[inline(always)]
            |index| {
                contenders.push(Contender {
                    cell: cells[index],
                    index: index as u32,
                    size: size_of(index),
                })
            },
        );
        contenders
    }
}

/// Drops the false positives, and numbers the cells that are left from 0, the angler's column
/// first. On a vast board each claim would otherwise touch a page of its own.
fn renumbered(mut contenders: Vec<Contender>, column: Range<u32>) -> Contenders {
    contenders.sort_unstable_by_key(|contender| contender.cell);
    let mut list = Vec::new();
    let rows = column.end - column.start;
    let mut next_number = rows;
    for in_one_cell in contenders.chunk_by(|a, b| a.cell == b.cell) {
        let cell = if column.contains(&in_one_cell[0].cell) {
            in_one_cell[0].cell - column.start
        } else if in_one_cell.len() > 1 {
            next_number += 1;
            next_number - 1
        } else {
            continue;
        };
        list.extend(in_one_cell.iter().map(|&contender| Contender { cell, ..contender }));
    }
    Contenders { list, column: 0..rows }
}
