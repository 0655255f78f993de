//! Any board, with one bit a cell to mark those that are taken.

use super::rank;
use crate::case::Case;
use crate::engine::OnSecond;
use crate::engine::motion::{Courses, Motion};
use crate::memory::zeros;

/// The store is compacted once one shark in this many is gone.
const GONE_SHARE: usize = 16;

#[inline(always)]
pub fn solve(case: &Case, on_second: OnSecond) -> u64 {
    let (motion, sharks) = (Motion::new(case.board()), case.store());
    let mut ids: Vec<u32> = rank::by_sorting(&sharks.size).collect();
    let mut parts: [Vec<u16>; 3] = std::array::from_fn(|_| zeros(ids.len()));
    motion.launch(sharks, 0, parts.each_mut().map(Vec::as_mut_slice));
    for part in &mut parts {
        *part = ids.iter().map(|&id| part[id as usize]).collect();
    }

    let mut alive = vec![true; ids.len()];
    let mut cells: Vec<u32> = zeros(ids.len());
    let mut taken = vec![0_u32; (case.board().cells() as usize).div_ceil(32)];
    let mut total = 0;
    for moves in 0..case.cols() {
        let [phase, step, line] = &parts;
        motion.advance(Courses { phase, step, line }, moves, &mut cells);
        claim(&cells, &mut alive, &mut taken);
        if let Some(caught) = nearest_in(motion.column(moves), &cells, &alive) {
            total += u64::from(sharks.size[ids[caught] as usize]);
            alive[caught] = false;
        }
        let left = alive.iter().map(|&alive| u32::from(alive)).sum::<u32>() as usize;
        if (alive.len() - left) * GONE_SHARE >= alive.len() {
            parts.iter_mut().for_each(|part| keep(part, &alive));
            keep(&mut ids, &alive);
            cells.truncate(left);
            alive = vec![true; left];
        }
        on_second(moves + 1);
    }
    total
}

/// Only the first living shark in each cell stays alive. `taken` is left clear.
#[inline(always)]
fn claim(cells: &[u32], alive: &mut [bool], taken: &mut [u32]) {
    for (&cell, alive) in cells.iter().zip(alive) {
        let (word, bit) = (&mut taken[cell as usize / 32], u32::from(*alive) << (cell % 32));
        *alive = !*word & bit != 0;
        *word |= bit;
    }
    // A vector store clears eight words for the price of one scattered store.
    if taken.len() < 8 * cells.len() {
        taken.fill(0);
    } else {
        cells.iter().for_each(|&cell| taken[cell as usize / 32] = 0);
    }
}

#[inline(always)]
fn nearest_in(column: std::ops::Range<u32>, cells: &[u32], alive: &[bool]) -> Option<usize> {
    let depth = |(&cell, &alive): (&u32, &bool)| {
        cell.wrapping_sub(column.start) | u32::from(alive).wrapping_sub(1)
    };
    let nearest = cells.iter().zip(alive).map(depth).fold(u32::MAX, u32::min);
    (nearest < column.end - column.start).then_some(())?;
    cells.iter().zip(alive).position(|shark| depth(shark) == nearest)
}

#[inline(always)]
fn keep<T: Copy>(values: &mut Vec<T>, alive: &[bool]) {
    let mut kept = 0;
    for (index, &alive) in alive.iter().enumerate() {
        values[kept] = values[index];
        kept += usize::from(alive);
    }
    values.truncate(kept);
}
