//! Finds the sharks that matter in one future second, touching nothing that another thread writes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::claims::Contender;
use super::store::Store;
use crate::cpu::Vectors;
use crate::engine::bits::{all_outcomes, count_passed, for_each_passed};
use crate::engine::cell_set::CellSet;
use crate::engine::motion::Motion;

/// Scratch for as many threads as are scouting at once.
pub struct Scouts {
    idle: Mutex<Vec<Scout>>,
    motion: Motion,
    vectors: Vectors,
}

struct Scout {
    /// Empty between seconds. It is never merged, and clearing it costs no more than the sharks
    /// that touched it.
    taken: CellSet,
    cells: Vec<u32>,
    noted: Vec<u32>,
}

impl Scouts {
    pub fn new(motion: Motion, vectors: Vectors) -> Self {
        Scouts { idle: Mutex::default(), motion, vectors }
    }

    /// The sharks that share a cell, or are in the angler's column, after this many moves.
    pub fn contenders(&self, store: &Store, moves: u32) -> Vec<Contender> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut scout = spare.unwrap_or_else(|| Scout {
            taken: CellSet::for_few(self.motion.board, store.len()),
            cells: crate::memory::zeros(store.len()),
            noted: vec![0; store.len().div_ceil(32)],
        });
        let contenders = self.vectors.run(
            #[inline(always)]
            || scout.look(store, self.motion, moves),
        );
        idle().push(scout);
        contenders
    }
}

impl Scout {
    #[inline(always)]
    fn look(&mut self, store: &Store, motion: Motion, moves: u32) -> Vec<Contender> {
        // As a local, the set keeps its address in a register through the loops.
        let mut taken = std::mem::take(&mut self.taken);
        let Scout { cells, noted, .. } = self;
        let (cells, noted) = (&mut cells[..store.len()], &mut noted[..store.len().div_ceil(32)]);
        motion.advance(store.courses(0..cells.len()), moves, cells);
        all_outcomes(
            cells,
            noted,
            #[inline(always)]
            |&cell| taken.test_and_set(cell),
        );

        // Taking out the cells that matter lets a second look find the first shark in each too.
        for_each_passed(noted, |index| taken.remove(cells[index]));
        taken.remove_around(motion.column(moves));
        all_outcomes(
            cells,
            noted,
            #[inline(always)]
            |&cell| !taken.contains(cell),
        );
        taken.clear(cells);
        self.taken = taken;

        let key_of = store.keys();
        let mut contenders = Vec::with_capacity(count_passed(noted));
        for_each_passed(noted, |index| {
            contenders.push(Contender { cell: cells[index], key: key_of(index) });
        });
        if self.taken.is_exact() {
            contenders
        } else {
            without_mistakes(contenders, motion.column(moves))
        }
    }
}

/// A lone shark's claim would change nothing, but would touch a page of a vast table.
fn without_mistakes(mut contenders: Vec<Contender>, column: Range<u32>) -> Vec<Contender> {
    contenders.sort_unstable_by_key(|contender| contender.cell);
    let in_one_cell = contenders.chunk_by(|a, b| a.cell == b.cell);
    in_one_cell
        .filter(|sharks| sharks.len() > 1 || column.contains(&sharks[0].cell))
        .flatten()
        .copied()
        .collect()
}
