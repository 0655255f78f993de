//! The statement's limits and the solver's wider ones.

use std::fmt;

use super::Board;
use crate::solver::error::{Error, ErrorKind, Result};

/// A range of whole numbers that includes both `low` and `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: u32,
    pub high: u32,
}

impl Span {
    pub const fn new(low: u32, high: u32) -> Self {
        Span { low, high }
    }

    pub const fn only(value: u32) -> Self {
        Span::new(value, value)
    }

    fn non_empty(low: u32, high: u32) -> Option<Span> {
        (low <= high).then_some(Span { low, high })
    }

    pub fn values(self) -> std::ops::RangeInclusive<u32> {
        self.low..=self.high
    }

    pub fn len(self) -> u32 {
        self.high - self.low + 1
    }

    pub fn overlap(self, other: Span) -> Option<Span> {
        Span::non_empty(self.low.max(other.low), self.high.min(other.high))
    }

    /// Returns the range of k for which k × `unit` lies in this range.
    pub fn multiples_of(self, unit: u32) -> Option<Span> {
        Span::non_empty(self.low.div_ceil(unit), self.high / unit)
    }

    #[inline(always)]
    pub fn holds(self, value: u32) -> bool {
        (self.low <= value) & (value <= self.high)
    }

    /// Whether every value is in range. The loop has no early exit, so that the compiler vectorises
    /// it.
    #[inline(always)]
    pub fn contains_all<T: Copy + Ord + Into<u32>>(self, values: &[T]) -> bool {
        let Some(&first) = values.first() else { return true };
        let (min, max) = values
            .iter()
            .fold((first, first), |(min, max), &value| (min.min(value), max.max(value)));
        self.holds(min.into()) && self.holds(max.into())
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Span { low, high } = self;
        if low == high { write!(f, "{low}") } else { write!(f, "{low} to {high}") }
    }
}

/// The meaning of a number in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Rows,
    Cols,
    Count,
    Row,
    Col,
    Speed,
    Direction,
    Size,
}

impl Field {
    pub const SHARK: [Field; 5] =
        [Field::Row, Field::Col, Field::Speed, Field::Direction, Field::Size];

    pub fn name(self) -> &'static str {
        match self {
            Field::Rows => "the number of rows R",
            Field::Cols => "the number of columns C",
            Field::Count => "the number of sharks M",
            Field::Row => "the row r",
            Field::Col => "the column c",
            Field::Speed => "the speed s",
            Field::Direction => "the direction d",
            Field::Size => "the size z",
        }
    }
}

/// The allowed range of each number in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Whose limits these are, such as "the statement's", for use in a message. It may be empty.
    pub owner: &'static str,
    pub rows: Span,
    pub cols: Span,
    /// There are never more sharks than cells, whatever this allows.
    pub sharks: Span,
    pub speed: Span,
    pub size: Span,
}

/// What the original problem promises contestants. It also promises that all sizes differ.
pub const STATEMENT: Limits = Limits {
    owner: "the statement's limit",
    rows: Span::new(2, 100),
    cols: Span::new(2, 100),
    sharks: Span::new(0, 100 * 100),
    speed: Span::new(0, 1_000),
    size: Span::new(1, 10_000),
};

/// The time limit of the original problem.
pub const TIME_LIMIT: std::time::Duration = std::time::Duration::from_secs(1);

/// The memory limit of the original problem.
pub const MEMORY_LIMIT_MB: u64 = 512;

/// The widest limits that fishking can solve.
pub const SOLVER: Limits = Limits {
    owner: "the solver's limit",
    rows: Span::new(1, 5_000),
    cols: Span::new(1, 5_000),
    sharks: Span::new(0, 5_000 * 5_000),
    speed: Span::new(0, 1_000_000_000),
    size: Span::new(0, 1_000_000_000),
};

impl Limits {
    pub fn spans(&self) -> [Span; 5] {
        [self.rows, self.cols, self.sharks, self.speed, self.size]
    }

    /// Returns a copy with new ranges, which are in the same order as those of `spans()`.
    pub fn with_spans(self, [rows, cols, sharks, speed, size]: [Span; 5]) -> Limits {
        Limits { rows, cols, sharks, speed, size, ..self }
    }

    /// Whether `outer` allows every case that these limits allow.
    pub fn is_within(&self, outer: &Limits) -> bool {
        let mut pairs = self.spans().into_iter().zip(outer.spans());
        pairs.all(|(own, outer)| own.overlap(outer) == Some(own))
    }

    /// Returns the values that a field may have. The ranges of M, r and c also depend on `board`.
    #[inline(always)]
    pub fn span(&self, field: Field, board: Board) -> Span {
        match field {
            Field::Rows => self.rows,
            Field::Cols => self.cols,
            Field::Count => Span::new(self.sharks.low, self.sharks.high.min(board.cells())),
            Field::Row => Span::new(1, board.rows),
            Field::Col => Span::new(1, board.cols),
            Field::Speed => self.speed,
            Field::Direction => Span::new(1, 4),
            Field::Size => self.size,
        }
    }

    #[inline(always)]
    pub fn admit(&self, field: Field, value: u64, board: Board) -> Option<u32> {
        u32::try_from(value).ok().filter(|&value| self.span(field, board).holds(value))
    }

    pub fn check(&self, field: Field, value: u64, board: Board) -> Result<u32> {
        self.admit(field, value, board).ok_or_else(|| self.refusal(field, value, board))
    }

    #[cold]
    pub fn refusal(&self, field: Field, found: impl fmt::Display, board: Board) -> Error {
        let reason = match field {
            Field::Count if self.sharks.low == 0 && self.sharks.high >= board.cells() => {
                "one shark a cell"
            }
            Field::Row | Field::Col => "on the board",
            Field::Direction => "up, down, right, left",
            _ => self.owner,
        };
        let name = field.name();
        // If the board is too small for the minimum number of sharks, the range is empty.
        let span = Some(self.span(field, board)).filter(|span| span.low <= span.high);
        let span = span.unwrap_or(self.sharks);
        let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
        Error::new(ErrorKind::OutOfRange, format!("{name} is {found}, but must be {span}{reason}"))
    }
}
