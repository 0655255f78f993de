//! Reads plain lines one byte at a time.

use crate::solver::case::limits::{Field, SOLVER};
use crate::solver::case::{Board, SharksMut};

/// The largest allowed value, 1,000,000,000, has ten digits.
const MAX_DIGITS: usize = 10;

/// A kind of line end. All lines of a case must end in the same way as its header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineEnd {
    Lf,
    CrLf,
}

impl LineEnd {
    #[inline(always)]
    pub fn bytes(self) -> &'static [u8] {
        match self {
            LineEnd::Lf => b"\n",
            LineEnd::CrLf => b"\r\n",
        }
    }

    /// Removes a line end from the front of `text`. The very last line does not need one.
    #[inline(always)]
    pub fn take(text: &mut &[u8]) -> Option<LineEnd> {
        let (line_end, rest) = match *text {
            [b'\n', rest @ ..] | rest @ [] => (LineEnd::Lf, rest),
            [b'\r', b'\n', rest @ ..] => (LineEnd::CrLf, rest),
            _ => return None,
        };
        *text = rest;
        Some(line_end)
    }
}

/// Reads one line for each of `sharks` from the front of `text`.
pub fn fill(
    text: &mut &[u8],
    sharks: &mut SharksMut,
    board: Board,
    line_end: LineEnd,
) -> Option<()> {
    let mut rest = *text;
    for id in 0..sharks.len() {
        let [row, col, speed, direction, size] = numbers(&mut rest)?;
        if !rest.is_empty() && LineEnd::take(&mut rest)? != line_end {
            return None;
        }
        sharks.row[id] = SOLVER.admit(Field::Row, row, board)? as u16;
        sharks.col[id] = SOLVER.admit(Field::Col, col, board)? as u16;
        sharks.speed[id] = SOLVER.admit(Field::Speed, speed, board)?;
        sharks.direction[id] = SOLVER.admit(Field::Direction, direction, board)? as u8;
        sharks.size[id] = SOLVER.admit(Field::Size, size, board)?;
    }
    *text = rest;
    Some(())
}

/// Reads `N` numbers that are separated by single spaces.
#[inline(always)]
pub fn numbers<const N: usize>(text: &mut &[u8]) -> Option<[u64; N]> {
    let mut numbers = [0; N];
    for (index, slot) in numbers.iter_mut().enumerate() {
        if index > 0 {
            *text = text.strip_prefix(b" ")?;
        }
        *slot = number(text)?;
    }
    Some(numbers)
}

#[inline(always)]
fn number(text: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    let mut digits = 0;
    while digits < MAX_DIGITS && text.get(digits).is_some_and(u8::is_ascii_digit) {
        value = value * 10 + u64::from(text[digits] - b'0');
        digits += 1;
    }
    if digits == 0 || digits > 1 && text[0] == b'0' {
        return None;
    }
    *text = &text[digits..];
    Some(value)
}
