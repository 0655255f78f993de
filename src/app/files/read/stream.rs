//! Reads what has no length that can be trusted: a pipe, or something that is being unpacked. What
//! cannot be a case is refused before it has filled the memory.

use std::io::{self, Read};

use super::text::{self, Holds, START_BYTES, check_length};
use crate::app::report::{Fault, Result};
use crate::error::ErrorKind;

/// Past this, unpacked text is first read to its end without being kept.
const TRUSTED_BYTES: usize = 16 << 20;
const BLOCK: usize = 1 << 20;

/// What the bytes are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Cases,
    Anything,
}

pub fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

/// Reads up to `count` more bytes, and says whether the source may hold more.
fn read_more(source: &mut dyn Read, count: usize, bytes: &mut Vec<u8>) -> io::Result<bool> {
    Ok(source.take(count as u64).read_to_end(bytes)? == count)
}

pub fn read_pipe(source: &mut dyn Read, expect: Expect) -> Result<Vec<u8>> {
    let failed = |cause: io::Error| Fault::reading("".as_ref(), &cause);
    let mut bytes = Vec::new();
    let mut goes_on = read_more(source, START_BYTES, &mut bytes).map_err(failed)?;
    if goes_on && expect == Expect::Cases && !is_gzip(&bytes) {
        if let Some(error) = text::sniff(&bytes).refusal {
            return Err(explain(error.into(), &bytes));
        }
    }
    while goes_on {
        goes_on = read_more(source, BLOCK, &mut bytes).map_err(failed)?;
        check_length(bytes.len() as u64)?;
    }
    Ok(bytes)
}

/// `with_source` hands its argument the unpacked bytes from their start, each time that it is
/// called.
pub fn unpack(
    with_source: impl Fn(&mut dyn FnMut(&mut dyn Read) -> Result<()>) -> Result<()>,
    expect: Expect,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(START_BYTES);
    let mut length = 0;
    with_source(&mut |source| {
        let mut goes_on = read_more(source, START_BYTES, &mut bytes).map_err(damaged)?;
        let is_checked = expect == Expect::Cases && !is_gzip(&bytes);
        if goes_on && is_checked {
            let sniffed = text::sniff(&bytes);
            if let Some(error) = sniffed.refusal {
                return Err(explain(error.into(), &bytes));
            }
            if sniffed.holds == Holds::NoCase {
                return Err(explain(junk("no case begins in its first 256 KiB"), &bytes));
            }
        }
        length = bytes.len();
        while goes_on {
            if length > TRUSTED_BYTES {
                bytes.clear();
            }
            let before = bytes.len();
            goes_on = read_more(source, BLOCK, &mut bytes).map_err(damaged)?;
            length += bytes.len() - before;
            check_length(length as u64)?;
            if goes_on && is_checked && !may_be_cases(&bytes[before..]) {
                return Err(junk("a whole MiB of it is not numbers"));
            }
        }
        Ok(())
    })?;
    if length > bytes.len() {
        bytes = Vec::new();
        bytes.try_reserve_exact(length + 1).map_err(|_| Fault::out_of_memory())?;
        with_source(&mut |source| {
            read_more(source, length, &mut bytes).map(drop).map_err(damaged)
        })?;
    }
    Ok(bytes)
}

/// Any long stretch of cases, in any encoding that is read, has digits and line breaks or
/// separators.
fn may_be_cases(block: &[u8]) -> bool {
    block.iter().any(u8::is_ascii_digit) && block.iter().any(|byte| b" \t\r\n,;".contains(byte))
}

fn junk(reason: &str) -> Fault {
    Fault::new(ErrorKind::NoCase, format!("it unpacks to something other than cases: {reason}"))
}

fn damaged(cause: io::Error) -> Fault {
    if cause.kind() == io::ErrorKind::OutOfMemory {
        return Fault::out_of_memory();
    }
    Fault::new(ErrorKind::Read, format!("the compressed data is cut short or damaged: {cause}"))
}

/// If bytes that could not be read as cases are an archive, says so in place of `error`.
pub fn explain(error: Fault, start: &[u8]) -> Fault {
    const KINDS: [(usize, &[u8], &str); 8] = [
        (257, b"ustar", "a tar archive"),
        (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
        (0, b"Rar!\x1a\x07", "a RAR archive"),
        (0, b"ALZ\x01", "an ALZ archive"),
        (0, b"EGGA", "an EGG archive"),
        (0, b"\xfd7zXZ\0", "an xz file"),
        (0, b"BZh", "a bzip2 file"),
        (0, b"\x28\xb5\x2f\xfd", "a zstd file"),
    ];
    let has = |offset: usize, magic: &[u8]| {
        start.get(offset..).is_some_and(|rest| rest.starts_with(magic))
    };
    let cause = match KINDS.iter().find(|(offset, magic, _)| has(*offset, magic)) {
        Some((_, _, kind)) => {
            format!("it is {kind}, which is not read; unpack it, or pack it as a zip")
        }
        None if has(0, b"PK\x03\x04") => {
            "it is a zip archive, which is read only as a named file that ends in .zip".into()
        }
        None => return error,
    };
    Fault::new(ErrorKind::Read, cause)
}
