//! Checks a case's numbers as they arrive, and remembers each shark's line for the errors.

use super::line::{Line, Word};
use crate::solver::case::limits::Field;
use crate::solver::case::{Board, Case, SharedCell, SharkArrays};
use crate::solver::error::{Error, ErrorKind, Place, Result};
use crate::solver::hardware::memory::reserve;
use crate::solver::hardware::simd::InstructionSet;

/// A number and the line that it is on.
pub type Number<'a> = (Line<'a>, Word<'a>);

/// A case whose sharks are still being read.
pub struct Builder<'a> {
    board: Board,
    pub promised: usize,
    count: Number<'a>,
    sharks: Vec<[u32; 5]>,
    lines: Vec<u32>,
}

impl<'a> Builder<'a> {
    pub fn new([rows, cols, count]: [Number<'a>; 3]) -> Result<Self> {
        let side = |(line, word): Number, field: Field| line.value(word, field, Board::default());
        let board = Board { rows: side(rows, Field::Rows)?, cols: side(cols, Field::Cols)? };
        let (line, word) = count;
        let promised = line.value(word, Field::Count, board)? as usize;
        Ok(Builder { board, promised, count, sharks: Vec::new(), lines: Vec::new() })
    }

    /// The position of M in the text.
    pub fn promised_at(&self) -> Place {
        self.count.0.place(self.count.1)
    }

    pub fn len(&self) -> usize {
        self.sharks.len()
    }

    pub fn push(&mut self, numbers: [Number; 5]) -> Result<()> {
        let mut values = [0; 5];
        for ((value, (line, word)), field) in values.iter_mut().zip(numbers).zip(Field::SHARK) {
            *value = line.value(word, field, self.board)?;
        }
        reserve(&mut self.sharks, 1);
        self.sharks.push(values);
        reserve(&mut self.lines, 1);
        self.lines.push(numbers[0].0.number as u32);
        Ok(())
    }

    pub fn too_few(&self) -> Error {
        let promised = self.promised;
        let found = self.len();
        let cause = format!("too few sharks: M is {promised}, but the case ends after {found}");
        Error::new(ErrorKind::TooFewSharks, cause).at(self.promised_at())
    }

    pub fn finish(self) -> Result<Case> {
        let Builder { board, sharks, lines, .. } = self;
        let sharks = SharkArrays::from_numbers(sharks.into_iter());
        Case::from_checked(board, sharks, InstructionSet::chosen(), 1).map_err(|shared| {
            let SharedCell { first, second, row, col } = shared;
            let cause = format!("two sharks start in one cell (row {row}, column {col})");
            Error::new(ErrorKind::SharedCell, cause)
                .at(Place { line: lines[second] as usize, column: 1 })
                .conflicting_with_line(lines[first] as usize)
        })
    }
}
