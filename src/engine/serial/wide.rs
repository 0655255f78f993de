//! Any board, with one bit a cell to mark those that are taken.

use std::ops::Range;

use super::rank;
use crate::case::{Case, Sharks};
use crate::engine::OnSecond;
use crate::engine::bits::{mark_survivors, position_of_least};
use crate::engine::cell_set::CellSet;
use crate::engine::lanes::{Kernels, LANES, Survivors};
use crate::engine::motion::{Courses, Motion};
use crate::memory::zeros;

#[inline(always)]
pub fn solve(case: &Case, kernels: impl Kernels, on_second: OnSecond) -> u64 {
    let (motion, mut len) = (Motion::new(case.board()), case.sharks().len());
    let mut store = ranked(case.store(), motion);
    let mut cells: Vec<u32> = zeros(len);
    let mut survivors: Vec<Survivors> = vec![0; len.div_ceil(LANES)];
    let mut taken = CellSet::new(case.board());
    let mut total = 0;
    for moves in 0..case.cols() {
        let (cells, survivors) = (&mut cells[..len], &mut survivors[..len.div_ceil(LANES)]);
        let [phase, step, line, high, low] = &store;
        motion.advance(Courses { phase, step, line }, moves, cells);
        mark_survivors(
            cells,
            survivors,
            #[inline(always)]
            |&cell| !taken.test_and_set(cell),
        );
        taken.clear(cells);
        if let Some(caught) = nearest(motion.column(moves), cells) {
            total += u64::from(high[caught]) << 16 | u64::from(low[caught]);
            survivors[caught / LANES] &= !(1 << (caught % LANES));
        }
        len = kernels.compact(store.each_mut().map(Vec::as_mut_slice), survivors);
        on_second(moves + 1);
    }
    total
}

/// Each shark's course and the two halves of its size, largest first, padded to whole groups.
#[inline(always)]
fn ranked(sharks: &Sharks, motion: Motion) -> [Vec<u16>; 5] {
    let mut given: [Vec<u16>; 3] = std::array::from_fn(|_| zeros(sharks.len()));
    motion.launch(sharks, 0, given.each_mut().map(Vec::as_mut_slice));
    let mut store: [Vec<u16>; 5] =
        std::array::from_fn(|_| zeros(sharks.len().next_multiple_of(LANES)));
    for (rank, id) in rank::by_sorting(&sharks.size).enumerate() {
        let ([phase, step, line], size) =
            (given.each_ref().map(|part| part[id as usize]), sharks.size[id as usize]);
        for (part, value) in
            store.iter_mut().zip([phase, step, line, (size >> 16) as u16, size as u16])
        {
            part[rank] = value;
        }
    }
    store
}

/// The largest shark of the first cell in `column` that is taken.
#[inline(always)]
fn nearest(column: Range<u32>, cells: &[u32]) -> Option<usize> {
    let depths =
        |indices: Range<usize>| cells[indices].iter().map(|cell| cell.wrapping_sub(column.start));
    position_of_least(0..cells.len(), column.end - column.start, depths)
}
