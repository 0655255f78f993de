//! Estimates the memory and the work that solving a text needs, from its length and its first line.

use crate::solver::case::Case;
use crate::solver::case::limits::{Limits, SOLVER};
use crate::solver::engine::{expected_moves, is_small, table_bytes};
use crate::solver::parse::fast::{LONGEST_LINE, SHORTEST_LINE, first_header};

/// A file's text, its sharks and an engine's store take about this many times its length.
const MEMORY_PER_BYTE: u64 = 3;
/// Moving one shark on a large board takes as long as reading and parsing this many bytes.
const BYTES_PER_MOVE: f64 = 3.0;

/// The most memory that a text of this length should need. Its `start` may show the first board.
/// Any text that cannot belong to that case is assumed to be sharks on the largest board of all.
pub fn memory_for(start: &[u8], length: u64) -> u64 {
    let max_cells = u64::from(SOLVER.sharks.high);
    let (board, sharks) = first_header(start).unwrap_or_default();
    let sharks = sharks as u64;
    let beyond = length.saturating_sub((sharks + 1) * LONGEST_LINE as u64);
    let first = table_bytes(board.cells().into(), sharks.min(length / SHORTEST_LINE as u64));
    MEMORY_PER_BYTE * length + first.max(table_bytes(max_cells, beyond / SHORTEST_LINE as u64))
}

/// The most memory that generating, solving or modelling a case of this size needs.
pub fn memory_for_case(cells: u32, sharks: u32) -> u64 {
    const BYTES_PER_SHARK: u64 = 64;
    const BYTES_PER_CELL: u64 = 4;
    BYTES_PER_SHARK * u64::from(sharks.min(cells)) + BYTES_PER_CELL * u64::from(cells)
}

/// The same as `memory_for_case`, for the largest case within the limits.
pub fn memory_within(limits: &Limits) -> u64 {
    memory_for_case(limits.rows.high * limits.cols.high, limits.sharks.high)
}

/// The same as `memory_for_case`, for the largest of these cases.
pub fn memory_for_largest<'a>(cases: impl Iterator<Item = &'a Case>) -> u64 {
    let memory = |case: &Case| memory_for_case(case.board().cells(), case.sharks().len() as u32);
    cases.map(memory).max().unwrap_or(0)
}

/// The work of solving a text, counted in bytes parsed. A small board's work follows its length,
/// but the few sharks of a sparse, large board live through thousands of moves.
pub fn work_for(start: &[u8], length: u64) -> u64 {
    match first_header(start) {
        Some((board, sharks)) if !is_small(board) => {
            length + (BYTES_PER_MOVE * expected_moves(board, sharks)) as u64
        }
        _ => length,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sparse_large_board_is_more_work_than_many_longer_files_of_small_boards() {
        let sparse = work_for(b"5000 5000 5000\n", 100_000);
        let full = work_for(b"100 100 10000\n", 180_000);
        assert_eq!(full, 180_000);
        assert!(sparse > 100 * full, "{sparse}");
    }
}
