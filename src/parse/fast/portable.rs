//! Canonical lines, a byte at a time.

use crate::case::limits::{Field, SOLVER};
use crate::case::{Board, SharksMut};

/// 1,000,000,000 is the largest value allowed.
const MOST_DIGITS: usize = 10;

/// Takes a line for each of `sharks` off the front of `text`.
pub fn fill(text: &mut &[u8], sharks: &mut SharksMut, board: Board) -> Option<()> {
    let mut rest = *text;
    for id in 0..sharks.len() {
        let [row, col, speed, direction, size] = line(&mut rest)?;
        sharks.row[id] = SOLVER.admit(Field::Row, row, board)? as u16;
        sharks.col[id] = SOLVER.admit(Field::Col, col, board)? as u16;
        sharks.speed[id] = SOLVER.admit(Field::Speed, speed, board)?;
        sharks.direction[id] = SOLVER.admit(Field::Direction, direction, board)? as u8;
        sharks.size[id] = SOLVER.admit(Field::Size, size, board)?;
    }
    *text = rest;
    Some(())
}

#[inline(always)]
pub fn line<const N: usize>(text: &mut &[u8]) -> Option<[u64; N]> {
    let mut numbers = [0; N];
    for (index, slot) in numbers.iter_mut().enumerate() {
        *slot = number(text, if index + 1 == N { b'\n' } else { b' ' })?;
    }
    Some(numbers)
}

#[inline(always)]
fn number(text: &mut &[u8], terminator: u8) -> Option<u64> {
    let mut value = 0;
    for (digits, &byte) in text.iter().enumerate().take(MOST_DIGITS + 1) {
        if !byte.is_ascii_digit() {
            let well_formed = byte == terminator && (digits == 1 || digits > 1 && text[0] != b'0');
            *text = &text[digits + 1..];
            return well_formed.then_some(value);
        }
        value = value * 10 + u64::from(byte - b'0');
    }
    None
}
