//! Reads a source whose length is unknown or cannot be trusted, such as a pipe or a compressed
//! file.
//!
//! Anything that cannot be cases is refused at once. A long stream is spooled to a temporary file,
//! so that even an endless stream of valid cases reaches the size limit with little memory.

use std::io::{self, Cursor, Read, Write};

use flate2::read::MultiGzDecoder;
use tempfile::{SpooledData, SpooledTempFile};

use super::foreign::explain;
use super::text::{self, START_BYTES, TextKind};
use crate::console::report::{CommandError, Kind, Result, show_path};
use crate::solver::error::ErrorKind;

/// A stream is kept in memory up to this length.
pub const MAX_HELD: usize = 32 << 20;
const BLOCK: usize = 1 << 20;
const LONGEST_LIST: usize = 128 << 20;

/// What the caller expects the bytes to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Cases,
    /// One case within the statement's limits. A single block is enough to confirm or refute that.
    ValidCase,
    List,
    Anything,
}

pub fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

/// Reads all of `source`, and decompresses it if it is gzip. `failed` converts an error of the
/// source itself.
pub fn read(
    source: &mut dyn Read,
    expect: Expect,
    failed: fn(io::Error) -> CommandError,
) -> Result<SpooledData> {
    let start = next_block(source, START_BYTES).map_err(failed)?;
    if !is_gzip(&start) {
        return read_rest(start, source, expect, failed);
    }
    let packed = start.as_slice().chain(source.take(text::MAX_BYTES));
    let mut unpacked = MultiGzDecoder::new(packed);
    let start = next_block(&mut unpacked, START_BYTES).map_err(damaged)?;
    read_rest(start, &mut unpacked, expect, damaged)
}

fn read_rest(
    start: Vec<u8>,
    source: &mut dyn Read,
    expect: Expect,
    failed: fn(io::Error) -> CommandError,
) -> Result<SpooledData> {
    if start.len() < START_BYTES {
        return Ok(SpooledData::InMemory(Cursor::new(start)));
    }
    if expect == Expect::Cases {
        check_start(&start).map_err(|error| explain(error, &start))?;
    }
    let mut kept = SpooledTempFile::new(MAX_HELD);
    let mut length = 0;
    let mut block = start;
    while !block.is_empty() {
        length += block.len();
        text::check_length(length as u64)?;
        match expect {
            Expect::Cases => check_block(&block)?,
            Expect::ValidCase if length > 2 * BLOCK => break,
            Expect::List if length > LONGEST_LIST => {
                return Err(CommandError::new(
                    ErrorKind::TooLarge,
                    "the list is longer than 128 MiB",
                ));
            }
            _ => {}
        }
        kept.write_all(&block).map_err(cannot_spool)?;
        block = next_block(source, BLOCK).map_err(failed)?;
    }
    Ok(kept.into_inner())
}

/// Reads one block. It is shorter than `length` only at the end of the source.
fn next_block(source: &mut dyn Read, length: usize) -> io::Result<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(length)?;
    source.take(length as u64).read_to_end(&mut block)?;
    Ok(block)
}

/// Applies a stream's checks to a long file, before a reader copies it.
pub fn check_whole(bytes: &[u8]) -> Result<()> {
    // Checking only the start is enough for nearly every file, and no other thread has work while
    // this runs.
    if text::sniff(&bytes[..bytes.len().min(super::SNIFFED_BYTES)]).holds != TextKind::Case {
        check_start(&bytes[..bytes.len().min(START_BYTES)])?;
    }
    bytes.chunks(BLOCK).try_for_each(check_block)
}

fn check_start(start: &[u8]) -> Result<()> {
    let sniffed = text::sniff(start);
    if let Some(error) = sniffed.refusal {
        return Err(error.into());
    }
    if sniffed.holds == TextKind::NoCase {
        return Err(CommandError::new(ErrorKind::NoCase, "no case begins in its first 256 KiB"));
    }
    Ok(())
}

/// Fails unless a block has digits, which may be full-width, and line breaks or separators. Any
/// long run of cases has both.
fn check_block(block: &[u8]) -> Result<()> {
    let has_digits = || block.iter().any(|byte| byte.is_ascii_digit() || !byte.is_ascii());
    let has_gaps = || block.iter().any(|byte| b" \t\r\n,;".contains(byte) || !byte.is_ascii());
    if block.len() < BLOCK || has_digits() && has_gaps() {
        return Ok(());
    }
    Err(CommandError::new(
        ErrorKind::NoCase,
        "it is something other than cases: a whole MiB of it is not numbers",
    ))
}

pub fn unreadable(cause: io::Error) -> CommandError {
    CommandError::reading("".as_ref(), &cause)
}

pub fn damaged(cause: io::Error) -> CommandError {
    if cause.kind() == io::ErrorKind::OutOfMemory {
        return CommandError::out_of_memory();
    }
    CommandError::new(Kind::READ, format!("the compressed data is cut short or damaged: {cause}"))
}

fn cannot_spool(cause: io::Error) -> CommandError {
    let folder = std::env::temp_dir();
    CommandError::new(
        Kind::WRITE,
        format!("cannot store this long stream in {}: {cause}", show_path(&folder)),
    )
}
