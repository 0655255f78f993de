//! The (size, id) rule on one thread, without atomics.
//!
//! The store is ranked largest first, so the first shark to reach a cell wins it and a collision
//! is a test-and-set. `narrow` does this in byte lanes for boards up to 128×128, which covers the
//! statement; `wide` takes any board.

mod narrow;
mod rank;
mod wide;

use super::OnSecond;
use super::lanes::{Kernels, Portable};
use crate::case::{Board, Case};
use crate::cpu::Vectors;

/// The longest side whose period, 254, fits a byte.
const LONGEST_NARROW_SIDE: u32 = 128;

pub fn fits_byte_lanes(board: Board) -> bool {
    board.rows.max(board.cols) <= LONGEST_NARROW_SIDE
}

pub fn solve(case: &Case, vectors: Vectors, on_second: OnSecond) -> u64 {
    match vectors {
        Vectors::Portable => solve_with(case, Portable, on_second),
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2(proof) => proof.run(
            #[inline(always)]
            || solve_with(case, proof, on_second),
        ),
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512(proof) => proof.run(
            #[inline(always)]
            || solve_with(case, proof, on_second),
        ),
    }
}

#[inline(always)]
fn solve_with(case: &Case, kernels: impl Kernels, on_second: OnSecond) -> u64 {
    if fits_byte_lanes(case.board()) {
        narrow::solve(case, kernels)
    } else {
        wide::solve(case, kernels, on_second)
    }
}
