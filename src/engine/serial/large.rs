//! The serial engine for any board, with a bit for each cell to mark those that are taken.

use std::ops::Range;

use fearless_simd::Simd;

use crate::case::{Case, Sharks};
use crate::engine::Settings;
use crate::engine::cell_set::CellSet;
use crate::engine::lazy::{self, Switch};
use crate::engine::motion::{Motion, Paths, last_position_of_least};
use crate::engine::rank::ranked;
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, zeros};

#[inline(always)]
pub fn solve<S: Simd>(simd: S, case: &Case, settings: Settings) -> u64 {
    let motion = Motion::new(case.board());
    let mut len = case.sharks().len();
    let mut store = ranked_store(simd, case.store(), motion);
    let mut cells: Array<u32> = zeros(len);
    let mut stays: Array<Mask> = zeros(len.div_ceil(GROUP));
    let mut taken = CellSet::exact(case.board());
    let mut switch = Switch::new(settings.lazy, case.board(), lazy::RANKED_SETUP);
    let mut total = 0;
    for moves in 0..case.cols() {
        let cells = &mut cells[..len];
        let stays = &mut stays[..len.div_ceil(GROUP)];
        let [phase, step, line, high, low] = &store;
        let paths = Paths { phase: &phase[..len], step: &step[..len], line: &line[..len] };
        let size_of = |index: usize| u64::from(high[index]) << 16 | u64::from(low[index]);
        if let Some(attempt) = switch.attempt(moves, len)
            && let Some(caught) = attempt.run(settings, paths, 0)
        {
            return total + caught.into_iter().map(size_of).sum::<u64>();
        }

        motion.write_cells(paths, moves, cells);
        masks::fill(
            cells,
            stays,
            #[inline(always)]
            |cell| !taken.test_and_set(cell),
        );
        taken.clear(cells);
        if let Some(caught) = catch(motion.column(moves), cells) {
            total += size_of(caught);
            masks::clear_bit(stays, caught);
        }
        len = masks::compact(simd, store.each_mut().map(|array| &mut **array), stays);
        (settings.on_second)(moves + 1);
    }
    total
}

/// Each shark's phase, step and line, and the two halves of its size, padded to whole groups.
#[inline(always)]
fn ranked_store<S: Simd>(simd: S, sharks: Sharks, motion: Motion) -> [Array<u16>; 5] {
    let ids = ranked(sharks.len(), |id| sharks.size[id]);
    let mut given: [Array<u16>; 3] = std::array::from_fn(|_| zeros(sharks.len()));
    motion.write_paths(simd, sharks, 0, given.each_mut().map(|array| &mut **array));
    let mut store: [Array<u16>; 5] =
        std::array::from_fn(|_| zeros(sharks.len().next_multiple_of(GROUP)));
    for (rank, id) in ids.enumerate() {
        let size = sharks.size[id];
        let values = [given[0][id], given[1][id], given[2][id], (size >> 16) as u16, size as u16];
        for (array, value) in store.iter_mut().zip(values) {
            array[rank] = value;
        }
    }
    store
}

/// The strongest shark of the first cell in `column` that is taken.
#[inline(always)]
fn catch(column: Range<u32>, cells: &[u32]) -> Option<usize> {
    // A cell before the column wraps round to a great depth.
    let depths =
        |indices: Range<usize>| cells[indices].iter().map(|cell| cell.wrapping_sub(column.start));
    last_position_of_least(0..cells.len(), column.end - column.start, depths)
}
