//! One shark, and many of them as a struct of arrays.

use std::fmt;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Board;
use super::limits::{Field, SOLVER};
use crate::solver::error::Error;
use crate::solver::hardware::scratch::Scratch;

/// Where a shark is heading. The input writes these as 1 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward row 1 and the shore.
    Up = 1,
    /// Away from the shore.
    Down = 2,
    /// Away from column 1.
    Right = 3,
    /// Toward column 1.
    Left = 4,
}

impl Direction {
    pub(crate) const ALL: [Direction; 4] =
        [Direction::Up, Direction::Down, Direction::Right, Direction::Left];

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Direction::Up | Direction::Down)
    }

    pub(crate) fn reversed(self) -> Direction {
        match self {
            Direction::Up => Direction::Down,
            Direction::Down => Direction::Up,
            Direction::Right => Direction::Left,
            Direction::Left => Direction::Right,
        }
    }
}

/// Converts the number that the input uses.
///
/// ```
/// use fishking::{Direction, ErrorKind};
///
/// assert_eq!(Direction::try_from(3), Ok(Direction::Right));
/// assert_eq!(Direction::try_from(5).unwrap_err().kind(), ErrorKind::OutOfRange);
/// ```
impl TryFrom<u8> for Direction {
    type Error = Error;

    fn try_from(number: u8) -> Result<Direction, Error> {
        let number = SOLVER.check(Field::Direction, number.into(), Board::default())?;
        Ok(Direction::ALL[number as usize - 1])
    }
}

/// One line of the input: `r c s d z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shark {
    /// The row, from 1 at the shore.
    pub row: u32,
    /// The column, from 1.
    pub col: u32,
    /// The speed, in cells per second.
    pub speed: u32,
    /// The direction in which the shark is swimming.
    pub direction: Direction,
    /// The size, which is added to the answer if the shark is caught.
    pub size: u32,
}

impl Shark {
    pub(crate) fn numbers(self) -> [u32; 5] {
        [self.row, self.col, self.speed, self.direction as u32, self.size]
    }
}

/// The sharks of a case, with one array for each of `r c s d z`. The arrays share one allocation. A
/// shark's id is its index.
#[derive(Clone, Default)]
pub struct SharkArrays {
    /// The speeds, sizes, rows, columns and directions. The widest type comes first, so that every
    /// array is aligned.
    words: Scratch<u32>,
    len: usize,
}

/// A borrowed view of `SharkArrays`. The slices have equal lengths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sharks<'a> {
    pub row: &'a [u16],
    pub col: &'a [u16],
    pub speed: &'a [u32],
    pub direction: &'a [u8],
    pub size: &'a [u32],
}

impl SharkArrays {
    /// Every field of every shark must be set before it is read.
    pub fn unfilled(len: usize) -> Self {
        SharkArrays { words: Scratch::new(Self::words_for(len)), len }
    }

    fn words_for(len: usize) -> usize {
        3 * len + len.div_ceil(4)
    }

    /// Builds the arrays from sharks whose numbers are within the solver's limits.
    pub fn from_numbers(all: impl ExactSizeIterator<Item = [u32; 5]>) -> Self {
        let mut arrays = SharkArrays::unfilled(all.len());
        let sharks = arrays.as_mut();
        for (id, [row, col, speed, direction, size]) in all.enumerate() {
            sharks.row[id] = row as u16;
            sharks.col[id] = col as u16;
            sharks.speed[id] = speed;
            sharks.direction[id] = direction as u8;
            sharks.size[id] = size;
        }
        arrays
    }

    #[inline(always)]
    pub fn view(&self) -> Sharks<'_> {
        let (long, rest) = self.words.split_at(2 * self.len);
        let (short, bytes) = rest.split_at(self.len);
        let (speed, size) = long.split_at(self.len);
        let (row, col) = cast_slice(short).split_at(self.len);
        Sharks { row, col, speed, direction: &cast_slice(bytes)[..self.len], size }
    }

    pub fn as_mut(&mut self) -> SharksMut<'_> {
        let (long, rest) = self.words.split_at_mut(2 * self.len);
        let (short, bytes) = rest.split_at_mut(self.len);
        let (speed, size) = long.split_at_mut(self.len);
        let (row, col) = cast_slice_mut(short).split_at_mut(self.len);
        SharksMut { row, col, speed, direction: &mut cast_slice_mut(bytes)[..self.len], size }
    }
}

impl PartialEq for SharkArrays {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl Eq for SharkArrays {}

impl fmt::Debug for SharkArrays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.len).map(|id| self.view().get(id))).finish()
    }
}

impl Sharks<'_> {
    pub fn len(self) -> usize {
        self.size.len()
    }

    #[inline(always)]
    pub fn get(self, id: usize) -> Shark {
        Shark {
            row: self.row[id].into(),
            col: self.col[id].into(),
            speed: self.speed[id],
            direction: Direction::ALL[usize::from(self.direction[id]) - 1],
            size: self.size[id],
        }
    }
}

/// A range of sharks for one thread to fill.
pub struct SharksMut<'a> {
    pub row: &'a mut [u16],
    pub col: &'a mut [u16],
    pub speed: &'a mut [u32],
    pub direction: &'a mut [u8],
    pub size: &'a mut [u32],
}

impl<'a> SharksMut<'a> {
    pub fn len(&self) -> usize {
        self.size.len()
    }

    /// Splits off the first `count` sharks, if there are that many.
    pub fn split_off_front(&mut self, count: usize) -> Option<SharksMut<'a>> {
        if count > self.len() {
            return None;
        }
        Some(SharksMut {
            row: self.row.split_off_mut(..count)?,
            col: self.col.split_off_mut(..count)?,
            speed: self.speed.split_off_mut(..count)?,
            direction: self.direction.split_off_mut(..count)?,
            size: self.size.split_off_mut(..count)?,
        })
    }
}
