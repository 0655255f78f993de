//! One shark, and many of them as a struct of arrays.

use super::Board;
use super::limits::{Field, SOLVER};
use crate::error::Error;
use crate::memory::{Array, zeros};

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

/// From the input's number.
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
    /// Cells a second.
    pub speed: u32,
    /// Where it is heading.
    pub direction: Direction,
    /// What catching it adds to the answer.
    pub size: u32,
}

impl Shark {
    pub(crate) fn numbers(self) -> [u32; 5] {
        [self.row, self.col, self.speed, self.direction as u32, self.size]
    }
}

/// The sharks of a case, an array for each of `r c s d z`. A shark's id is its index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sharks {
    pub row: Array<u16>,
    pub col: Array<u16>,
    pub speed: Array<u32>,
    pub direction: Array<u8>,
    pub size: Array<u32>,
}

impl Sharks {
    pub fn zeroed(len: usize) -> Self {
        Sharks {
            row: zeros(len),
            col: zeros(len),
            speed: zeros(len),
            direction: zeros(len),
            size: zeros(len),
        }
    }

    pub fn len(&self) -> usize {
        self.size.len()
    }

    /// Adds a shark whose numbers are within the solver's limits.
    pub fn push(&mut self, [row, col, speed, direction, size]: [u32; 5]) {
        self.row.push(row as u16);
        self.col.push(col as u16);
        self.speed.push(speed);
        self.direction.push(direction as u8);
        self.size.push(size);
    }

    pub fn get(&self, id: usize) -> Shark {
        Shark {
            row: self.row[id].into(),
            col: self.col[id].into(),
            speed: self.speed[id],
            direction: Direction::ALL[usize::from(self.direction[id]) - 1],
            size: self.size[id],
        }
    }

    pub fn as_mut(&mut self) -> SharksMut<'_> {
        let Sharks { row, col, speed, direction, size } = self;
        SharksMut { row, col, speed, direction, size }
    }
}

/// A run of sharks for one thread to fill.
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
