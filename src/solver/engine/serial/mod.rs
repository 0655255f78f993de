//! The serial engine applies the (size, id) rule on one thread, without atomics.
//!
//! The store is sorted by strength once. Then, in each second:
//!
//! 1. Every shark's new cell is computed, with vector instructions.
//! 2. From the strongest down, each shark marks its cell. A shark that finds it marked is eaten.
//! 3. The strongest shark of the first marked cell in the angler's column is caught.
//! 4. The store is compacted, which keeps its order.
//!
//! ```text
//! size      2   5   7   9
//! cell     14   3  14   8     9 marks 8, 7 marks 14, 5 marks 3, and 2 finds 14 marked
//! stays     0   1   1   1
//! ```
//!
//! `small` does this with byte-sized phases for boards up to 128×128, which covers the statement's
//! limits. `large` handles any board.

mod large;
mod marks;
mod ranking;
mod small;

use super::{Settings, Tally};
use crate::solver::case::{Board, Case};
use crate::solver::hardware::simd::with_simd;

pub fn is_small(board: Board) -> bool {
    board.rows.max(board.cols) <= small::LONGEST_SIDE
}

pub fn solve(case: &Case, settings: Settings) -> Tally {
    if is_small(case.board()) {
        with_simd!(settings.set, simd => small::solve(simd, case, settings))
    } else {
        with_simd!(settings.set, simd => large::solve(simd, case, settings))
    }
}
