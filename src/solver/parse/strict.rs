//! The validator. It accepts only canonical text within a problem's limits, and names any rule that
//! is broken.

use std::collections::HashMap;

use super::{fast, saturating_value};
use crate::solver::case::limits::{Field, Limits};
use crate::solver::case::{Board, Case};
use crate::solver::error::{Error, ErrorKind, Place, Result};
use crate::solver::escape::excerpt;

pub fn read(text: &[u8], limits: &Limits, threads: usize) -> Result<Case> {
    // No valid case is this long, so the first error must lie within this many bytes.
    let longest = 40 * (limits.sharks.high as usize + 2);
    let text = &text[..text.len().min(longest.max(1 << 20))];
    if let Some(case) = fast::Reader::new(threads).canonical_case(text)
        && case.beyond(limits).is_none()
    {
        return Ok(case);
    }
    // `text` may be a mapped file that is being rewritten. Only then can this second pass disagree
    // with the first.
    let copy = text.to_vec();
    check(&copy, limits)?;
    Err(Error::new(ErrorKind::Read, "the input changed while it was read"))
}

pub fn check(text: &[u8], limits: &Limits) -> Result<()> {
    let mut cursor = Cursor { limits, rest: text, place: Place { line: 1, column: 1 } };
    if text.is_empty() {
        return Err(Error::new(ErrorKind::NoCase, "no case: the input is empty").at(cursor.place));
    }
    let rows = cursor.number(Field::Rows, Board::default())?;
    let cols = cursor.number(Field::Cols, Board::default())?;
    let board = Board { rows, cols };
    let count = cursor.number(Field::Count, board)?;
    let mut cell_lines = HashMap::new();
    let mut size_lines = HashMap::new();
    for found in 0..count {
        let start = cursor.place;
        if cursor.rest.is_empty() {
            let cause = format!("too few sharks: M is {count}, but the case ends after {found}");
            return Err(Error::new(ErrorKind::TooFewSharks, cause).at(start));
        }
        let row = cursor.number(Field::Row, board)?;
        let col = cursor.number(Field::Col, board)?;
        if let Some(earlier) = cell_lines.insert((row, col), start.line) {
            let cause = format!("two sharks start in one cell (row {row}, column {col})");
            let error = Error::new(ErrorKind::SharedCell, cause);
            return Err(error.at(start).conflicting_with_line(earlier));
        }
        cursor.number(Field::Speed, board)?;
        cursor.number(Field::Direction, board)?;
        let size_at = cursor.place;
        let size = cursor.number(Field::Size, board)?;
        if let Some(earlier) = size_lines.insert(size, start.line) {
            let cause = format!("sizes must all differ, but two sharks have size {size}");
            let error = Error::new(ErrorKind::EqualSizes, cause);
            return Err(error.at(size_at).conflicting_with_line(earlier));
        }
    }
    match cursor.rest {
        [] => Ok(()),
        _ => Err(cursor.expected(&format!("the end of the file, as M is {count}"))),
    }
}

struct Cursor<'a> {
    limits: &'a Limits,
    rest: &'a [u8],
    place: Place,
}

impl Cursor<'_> {
    /// Reads a number, and the single space or line feed after it.
    fn number(&mut self, field: Field, board: Board) -> Result<u32> {
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (digits, after) = self.rest.split_at(length);
        match digits {
            [] => return Err(self.expected(field.name())),
            [b'0', _, ..] => {
                let cause = format!("{} has a leading zero: `{}`", field.name(), excerpt(digits));
                return Err(Error::new(ErrorKind::NotCanonical, cause).at(self.place));
            }
            _ => {}
        }
        let value = self
            .limits
            .admit(field, saturating_value(digits), board)
            .ok_or_else(|| self.limits.refusal(field, excerpt(digits), board).at(self.place))?;
        self.rest = after;
        self.place.column += length;

        let Place { line, column } = self.place;
        (self.rest, self.place) = match (after, matches!(field, Field::Count | Field::Size)) {
            ([b'\n', rest @ ..], true) => (rest, Place { line: line + 1, column: 1 }),
            ([b' ', rest @ ..], false) => (rest, Place { line, column: column + 1 }),
            (_, true) => {
                return Err(self.expected(&format!("a newline (LF) after {}", field.name())));
            }
            (_, false) => return Err(self.expected(&format!("one space after {}", field.name()))),
        };
        Ok(value)
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match self.rest {
            [] => "the end of the file".into(),
            [b'\r', b'\n', ..] => "a Windows line end (CRLF)".into(),
            [b'\r', ..] => "a carriage return (CR)".into(),
            [b'\n', ..] if self.place.column == 1 => "a blank line".into(),
            [b'\n', ..] => "the end of the line".into(),
            [b' ', ..] => "an extra space".into(),
            [b'\t', ..] => "a tab".into(),
            [0xef, 0xbb, 0xbf, ..] => "a byte-order mark (BOM)".into(),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a UTF-16 byte-order mark (BOM)".into(),
            rest => {
                format!("`{}`", excerpt(rest.split(|&byte| byte == b'\n').next().unwrap_or(rest)))
            }
        };
        Error::new(ErrorKind::NotCanonical, format!("expected {wanted}, found {found}"))
            .at(self.place)
    }
}
