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
    let fast = |text: &[u8]| fast::read(text, Vectors::chosen()).map(|case| vec![case]);
    if let Some(cases) = fast(text) {
        return Ok(Parsed { cases, canonical: true });
    }
    let cases = as_saved_on_unix(text).and_then(|text| fast(&text));
    Ok(Parsed { cases: cases.map_or_else(|| lenient::read(text), Ok)?, canonical: false })
}

/// The text without a BOM, with LF for CRLF, and with a final newline, if that changes its first
/// line or its end. Whole directories are saved this way, and need not wait for the lenient reader.
fn as_saved_on_unix(text: &[u8]) -> Option<Vec<u8>> {
    let body = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let first_line = &body[..memchr::memchr(b'\n', body)?];
    (body.len() < text.len() || first_line.ends_with(b"\r") || !body.ends_with(b"\n"))
        .then_some(())?;
    let body = body.strip_suffix(b"\n").unwrap_or(body);
    let (mut unix, mut start) = (Vec::with_capacity(body.len() + 1), 0);
    for end in memchr::memchr_iter(b'\n', body).chain([body.len()]) {
        let line = body.get(start..end)?;
        unix.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        unix.push(b'\n');
        start = end + 1;
    }
    Some(unix)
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
