//! A case: a board and its sharks, as the input gives them. It is always within the solver's
//! limits.

mod distinct;
pub mod limits;
mod ranking;
pub mod samples;
mod sharks;
mod text;

pub use sharks::{Direction, Shark, SharkArrays, Sharks, SharksMut};

use super::error::{Error, ErrorKind, Result};
use super::hardware::memory::reserve;
use super::hardware::simd::{InstructionSet, with_simd};
use limits::{Field, Limits, SOLVER};

/// One instance of the problem: a board and the sharks on it.
///
/// It displays as the canonical input text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    board: Board,
    sharks: SharkArrays,
    /// The sharks' ids in order of rising size. This is known only if the board and the sizes are
    /// small, and no two sizes are equal.
    ranking: Option<Vec<u16>>,
}

/// The size of a board, R × C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub rows: u32,
    pub cols: u32,
}

impl Board {
    pub fn cells(self) -> u32 {
        self.rows * self.cols
    }

    /// The distance after which a shark has the same place and direction again. It is 1 on a side
    /// of one cell, where a shark cannot move.
    pub fn round_trip(self, direction: Direction) -> u32 {
        let side = if direction.is_vertical() { self.rows } else { self.cols };
        (2 * (side - 1)).max(1)
    }
}

impl Case {
    /// Builds a case. Of two sharks of equal size, the later one eats the earlier.
    ///
    /// # Errors
    ///
    /// If a side is not 1 to 5,000, a shark is off the board, a speed or size is over
    /// 1,000,000,000, or two sharks start in one cell.
    pub fn new(rows: u32, cols: u32, sharks: impl IntoIterator<Item = Shark>) -> Result<Case> {
        let board = Board { rows, cols };
        SOLVER.check(Field::Rows, rows.into(), board)?;
        SOLVER.check(Field::Cols, cols.into(), board)?;
        let sharks = sharks.into_iter();
        let mut numbers = Vec::new();
        reserve(&mut numbers, sharks.size_hint().0.min(board.cells() as usize));
        for shark in sharks {
            SOLVER.check(Field::Count, numbers.len() as u64 + 1, board)?;
            for (field, value) in Field::SHARK.into_iter().zip(shark.numbers()) {
                check_field(&SOLVER, field, value, board, numbers.len())?;
            }
            numbers.push(shark.numbers());
        }
        let arrays = SharkArrays::from_numbers(numbers.into_iter());
        Case::from_checked(board, arrays, InstructionSet::chosen(), 1).map_err(|shared| {
            let SharedCell { first, second, row, col } = shared;
            let first = first + 1;
            let second = second + 1;
            let cause =
                format!("sharks {first} and {second} both start at row {row}, column {col}");
            Error::new(ErrorKind::SharedCell, cause)
        })
    }

    /// The number of rows, R.
    pub fn rows(&self) -> u32 {
        self.board.rows
    }

    /// The number of columns, C.
    pub fn cols(&self) -> u32 {
        self.board.cols
    }

    /// The sharks, in the order given.
    pub fn sharks(&self) -> impl ExactSizeIterator<Item = Shark> + '_ {
        let sharks = self.arrays();
        (0..sharks.len()).map(move |id| sharks.get(id))
    }

    /// Builds a case from values that are already known to be in range, and checks that no two
    /// sharks share a cell.
    pub(crate) fn from_checked(
        board: Board,
        arrays: SharkArrays,
        set: InstructionSet,
        threads: usize,
    ) -> std::result::Result<Case, SharedCell> {
        let sharks = arrays.view();
        let ranking = with_simd!(set, simd => ranking::rank(simd, board, sharks));
        if ranking.is_some() {
            return Ok(Case { board, sharks: arrays, ranking });
        }
        let cell = move |(&row, &col): (&u16, &u16)| {
            (u32::from(col) - 1) * board.rows + u32::from(row) - 1
        };
        let cells = |ids: std::ops::Range<usize>| {
            sharks.row[ids.clone()].iter().zip(&sharks.col[ids]).map(cell)
        };
        match distinct::first_repeat(sharks.len(), board.cells(), cells, set, threads) {
            None => Ok(Case { board, sharks: arrays, ranking }),
            Some((first, second)) => {
                Err(SharedCell { first, second, row: sharks.row[first], col: sharks.col[first] })
            }
        }
    }

    pub(crate) fn ranking(&self) -> Option<&[u16]> {
        self.ranking.as_deref()
    }

    /// Roughly how much heap memory the sharks and their ranking take.
    pub(crate) fn heap_bytes(&self) -> usize {
        16 * self.arrays().len()
    }

    pub(crate) fn top_speed(&self) -> u32 {
        self.arrays().speed.iter().copied().max().unwrap_or(0)
    }

    pub(crate) fn board(&self) -> Board {
        self.board
    }

    #[inline(always)]
    pub(crate) fn arrays(&self) -> Sharks<'_> {
        self.sharks.view()
    }

    /// Returns an error for the first of these limits that the case breaks. Equal sizes always
    /// count as breaking them.
    pub(crate) fn beyond(&self, limits: &Limits) -> Option<Error> {
        let set = InstructionSet::chosen();
        if let Err(error) = self.check_ranges(limits, set) {
            return Some(error);
        }
        if self.ranking.is_some() {
            return None;
        }
        let sizes = |ids: std::ops::Range<usize>| self.arrays().size[ids].iter().copied();
        let bound = with_simd!(set, _ => sizes(0..self.arrays().len()).fold(0, u32::max)) + 1;
        let (first, second) = distinct::first_repeat(self.arrays().len(), bound, sizes, set, 1)?;
        let size = self.arrays().size[first];
        let first = first + 1;
        let second = second + 1;
        let cause =
            format!("sharks {first} and {second} both have size {size}, but sizes must differ");
        Some(Error::new(ErrorKind::EqualSizes, cause))
    }

    fn check_ranges(&self, limits: &Limits, set: InstructionSet) -> Result<()> {
        let sharks = self.arrays();
        limits.check(Field::Rows, self.board.rows.into(), self.board)?;
        limits.check(Field::Cols, self.board.cols.into(), self.board)?;
        limits.check(Field::Count, sharks.len() as u64, self.board)?;
        let is_allowed = |&id: &u16| limits.size.holds(sharks.size[usize::from(id)]);
        // If the sharks are ranked, it is enough to check the smallest and the largest.
        let sizes = match self.ranking() {
            Some(ids) if ids.first().into_iter().chain(ids.last()).all(is_allowed) => &[],
            _ => sharks.size,
        };
        for (field, values) in [(Field::Speed, sharks.speed), (Field::Size, sizes)] {
            if !with_simd!(set, _ => limits.span(field, self.board).contains_all(values)) {
                for (id, &value) in values.iter().enumerate() {
                    check_field(limits, field, value, self.board, id)?;
                }
            }
        }
        Ok(())
    }
}

/// Checks one field of the shark with this id, and names the shark in any error.
fn check_field(limits: &Limits, field: Field, value: u32, board: Board, id: usize) -> Result<u32> {
    let named = |error: Error| Error::new(error.kind(), format!("shark {}: {error}", id + 1));
    limits.check(field, value.into(), board).map_err(named)
}

/// Two sharks that start in the same cell. Their ids are counted from 0.
#[derive(Debug)]
pub struct SharedCell {
    pub first: usize,
    pub second: usize,
    pub row: u16,
    pub col: u16,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_names_what_is_wrong() {
        use ErrorKind::*;
        let shark = Shark { row: 1, col: 2, speed: 0, direction: Direction::Up, size: 0 };
        for (rows, cols, sharks, kind, cause) in [
            (0, 2, vec![], OutOfRange, "rows R is 0"),
            (2, 5001, vec![], OutOfRange, "columns C is 5001"),
            (1, 2, vec![shark; 3], OutOfRange, "sharks M is 3"),
            (2, 2, vec![shark, Shark { row: 3, ..shark }], OutOfRange, "shark 2: the row r is 3"),
            (2, 2, vec![Shark { col: 0, ..shark }], OutOfRange, "shark 1: the column c is 0"),
            (
                2,
                2,
                vec![Shark { speed: 1_000_000_001, ..shark }],
                OutOfRange,
                "speed s is 1000000001",
            ),
            (2, 2, vec![Shark { size: u32::MAX, ..shark }], OutOfRange, "size z is 4294967295"),
            (2, 2, vec![shark, shark], SharedCell, "sharks 1 and 2 both start at row 1, column 2"),
        ] {
            let error = Case::new(rows, cols, sharks).unwrap_err();
            assert_eq!((error.kind(), error.line()), (kind, None));
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
