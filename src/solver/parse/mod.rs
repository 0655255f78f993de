//! Parses bytes into cases.
//!
//! `fast` reads plain text, and gives up on anything else. `lenient` reads every form that people
//! save, and produces the error messages. `strict` explains why a text is not what the statement
//! promises. `plain` reads the same text as `fast` in a different way, for `--verify`.
//!
//! The text may be a mapped file, which another process can change. `fast` checks each value after
//! copying it out, and the readers that look at a byte twice work on a copy.

#[cfg(any(test, fuzzing))]
pub mod agreement;
pub mod fast;
pub mod lenient;
pub mod plain;
pub mod strict;
#[cfg(all(test, not(loom)))]
mod tests;

use std::str::FromStr;

use super::case::Case;
use super::case::limits::STATEMENT;
use super::error::{Error, ErrorKind, Result};
use super::hardware::memory::reserve;

pub use lenient::Skipped;

/// The maximum size of a file, which is 2 GiB.
pub const MAX_BYTES: u64 = 2 << 30;

/// Processes each case as it is read, so that a file's cases need not all be in memory at once.
///
/// Threads visit different sections of the text, and their outputs are appended in order. If a
/// reader gives up, its output is dropped, and the next reader starts again from the first case.
pub trait Visitor: Sync {
    type Output: Default + Send;

    /// The number of threads that reading and visiting may use together.
    fn threads(&self) -> usize;
    /// Processes one case, on at most `threads` threads.
    fn visit(&self, output: &mut Self::Output, case: Case, threads: usize);
    fn append(output: &mut Self::Output, later: Self::Output);
}

/// The visitor that keeps every case.
pub struct Collect {
    pub threads: usize,
}

impl Visitor for Collect {
    type Output = Vec<Case>;

    fn threads(&self) -> usize {
        self.threads
    }

    fn visit(&self, cases: &mut Vec<Case>, case: Case, _: usize) {
        reserve(cases, 1);
        cases.push(case);
    }

    fn append(cases: &mut Vec<Case>, later: Vec<Case>) {
        reserve(cases, later.len());
        cases.extend(later);
    }
}

/// A visitor that discards every case, for callers that want only the errors.
pub struct Ignore;

impl Visitor for Ignore {
    type Output = ();

    fn threads(&self) -> usize {
        1
    }

    fn visit(&self, (): &mut (), _: Case, _: usize) {}
    fn append((): &mut (), (): ()) {}
}

/// A visitor's output for a text, and what the reader noticed about the text.
pub struct Parsed<Output> {
    pub output: Output,
    /// Whether the fast reader accepted the text.
    pub is_plain: bool,
    /// Whether the text was one case in the canonical form.
    pub canonical: bool,
    pub skipped: Skipped,
}

/// Reads every case in `text`, in order.
///
/// It accepts the canonical form and what editors, shells and spreadsheets make of it: other line
/// ends and separators, UTF-16 with a BOM, comments, notes, and several cases. Lines that are not
/// part of a case are skipped. Use [`validate`] to forbid such lines.
///
/// # Errors
///
/// If the text contains no case, or anything that is damaged or past the solver's limits.
pub fn parse(text: impl AsRef<[u8]>) -> Result<Vec<Case>> {
    let text = text.as_ref();
    // Asking for the number of threads starts rayon's global pool, which a short text does not
    // need.
    let threads = if text.len() > fast::PIECE_BYTES { rayon::current_num_threads() } else { 1 };
    read(text, &Collect { threads }).map(|parsed| parsed.output)
}

/// Reads `text` as a judge's validator does, and returns its case.
///
/// ```
/// use fishking::ErrorKind;
///
/// assert_eq!(fishking::validate("2 2 1\n1 1 0 1 5\n")?.sharks().len(), 1);
/// assert_eq!(fishking::validate("2 2 0\r\n").unwrap_err().kind(), ErrorKind::NotCanonical);
/// # Ok::<(), fishking::Error>(())
/// ```
///
/// # Errors
///
/// Unless the text is exactly one case in the canonical form, within the statement's limits.
pub fn validate(text: impl AsRef<[u8]>) -> Result<Case> {
    strict::read(text.as_ref(), &STATEMENT, 1)
}

/// Reads a text that contains exactly one case, in any form that [`parse`] accepts.
///
/// ```
/// use fishking::{Case, ErrorKind};
///
/// let case: Case = "2, 3, 0".parse()?;
/// assert_eq!(case.cols(), 3);
/// assert_eq!("2 2 0\n2 2 0\n".parse::<Case>().unwrap_err().kind(), ErrorKind::CaseCount);
/// # Ok::<(), fishking::Error>(())
/// ```
impl FromStr for Case {
    type Err = Error;

    fn from_str(text: &str) -> Result<Case> {
        only_case(text.as_bytes())
    }
}

pub fn only_case(text: &[u8]) -> Result<Case> {
    let mut cases = parse(text)?;
    if cases.len() > 1 {
        let cause = format!("expected one case, but the input contains {}", cases.len());
        return Err(Error::new(ErrorKind::CaseCount, cause));
    }
    Ok(cases.remove(0))
}

pub fn read<V: Visitor>(text: &[u8], visitor: &V) -> Result<Parsed<V::Output>> {
    check_length(text.len() as u64)?;
    match fast::Reader::new(visitor.threads()).read(text, visitor) {
        Some(fast::Visited { output, canonical, .. }) => {
            Ok(Parsed { output, is_plain: true, canonical, skipped: Skipped::default() })
        }
        None => lenient::read(text, visitor),
    }
}

pub fn check_length(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES {
        let cause = "the input is larger than 2 GiB, the solver's limit";
        return Err(Error::new(ErrorKind::TooLarge, cause));
    }
    Ok(())
}

/// Returns the value of some digits, or `u64::MAX` if it is larger than that.
fn saturating_value(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |value: u64, digit| {
        value.saturating_mul(10).saturating_add(u64::from(digit.wrapping_sub(b'0')))
    })
}
