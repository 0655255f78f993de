//! Bytes to cases.
//!
//! `fast` takes canonical text and gives up on anything else. `lenient` takes every form that
//! people save, and words the errors. `strict` says why a text is not what the statement promises.

pub mod fast;
pub mod lenient;
pub mod strict;
#[cfg(test)]
mod tests;

use crate::case::Case;
use crate::cpu::Vectors;
use crate::error::{Error, Kind, Result};

/// The solver's limit on a file: 2 GiB.
pub const MOST_BYTES: u64 = 2 << 30;

pub struct Parsed {
    pub cases: Vec<Case>,
    pub canonical: bool,
}

/// Reads every case in `text`, in order.
///
/// It takes the canonical form and what editors, shells and spreadsheets make of it: other line
/// ends and separators, UTF-16 with a BOM, comments, notes, and several cases.
///
/// # Errors
///
/// If the text holds no case, or anything that is damaged or past the solver's limits.
pub fn parse(text: impl AsRef<[u8]>) -> Result<Vec<Case>> {
    read(text.as_ref()).map(|parsed| parsed.cases)
}

pub fn read(text: &[u8]) -> Result<Parsed> {
    check_length(text.len() as u64)?;
    Ok(match fast::read(text, Vectors::chosen()) {
        Some(case) => Parsed { cases: vec![case], canonical: true },
        None => Parsed { cases: lenient::read(text)?, canonical: false },
    })
}

pub fn check_length(bytes: u64) -> Result<()> {
    if bytes > MOST_BYTES {
        return Err(Error::new(
            Kind::TooLarge,
            "the input is larger than 2 GiB, the solver's limit",
        ));
    }
    Ok(())
}

/// The value of a run of digits, or `u64::MAX` if it is larger.
fn saturating_value(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |value: u64, digit| {
        value.saturating_mul(10).saturating_add(u64::from(digit.wrapping_sub(b'0')))
    })
}
