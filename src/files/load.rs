//! An input's bytes: mapped if it is large enough to repay that, and otherwise read.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Deref;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

use super::Entry;
use super::open::{self, Opening};
use crate::error::{Error, ErrorKind, Result};
use crate::parse::{MOST_BYTES, check_length};

/// Below this, reading is faster: see `docs/performance.md`.
const MAP_FROM_BYTES: u64 = 1 << 20;

pub const TRUNCATED: &str = "an input file was truncated, or its disk failed, while it was memory-mapped; \
    run again once the files are complete, or with --no-mmap";

thread_local! {
    /// The buffer of the last small file, for the next.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct Opened<'a> {
    path: &'a Path,
    /// `None` for stdin.
    opening: Option<Opening>,
    buffer: Vec<u8>,
}

pub enum Bytes {
    /// A buffer, and how much of it the input fills.
    Read(Vec<u8>, usize),
    Mapped(Mmap, File),
}

pub fn open(entry: &Entry) -> Result<Opened<'_>> {
    let (path, mut buffer) = (entry.path.as_path(), SPARE.take());
    buffer.resize(buffer.len().max(open::PAGE), 0);
    let opening = (!entry.is_stdin()).then(|| open::open(entry, &mut buffer)).transpose();
    let opened =
        Opened { path, opening: opening.map_err(|cause| Error::reading(path, &cause))?, buffer };
    check_length(opened.length().unwrap_or(0)).map_err(|error| error.in_file(path))?;
    Ok(opened)
}

impl Opened<'_> {
    /// `None` for a stream, which can be read only once.
    pub fn length(&self) -> Option<u64> {
        match self.opening.as_ref()? {
            Opening::Read(length) => Some(*length as u64),
            Opening::File(_, length) => Some(*length),
            Opening::Stream(_) => None,
        }
    }

    pub fn bytes(self, may_map: bool) -> Result<Bytes> {
        let read = match self.opening {
            Some(Opening::Read(length)) => Ok(Bytes::Read(self.buffer, length)),
            Some(Opening::File(file, length)) if may_map && length >= MAP_FROM_BYTES => {
                // SAFETY: another process may change the file while it is mapped. The readers copy
                // and check each value and trust no second look, so they stay memory-safe; and the
                // command line turns the SIGBUS of a truncation into a message.
                match unsafe { MmapOptions::new().len(length as usize).populate().map(&file) } {
                    Ok(map) => return Ok(Bytes::Mapped(map, file)),
                    Err(_) => read_file(file, length as usize, self.buffer),
                }
            }
            Some(Opening::File(file, length)) => read_file(file, length as usize, self.buffer),
            Some(Opening::Stream(stream)) => read_stream(stream),
            None => read_stream(io::stdin().lock()),
        };
        let bytes = read.map_err(|cause| Error::reading(self.path, &cause))?;
        check_length(bytes.len() as u64).map_err(|error| error.in_file(self.path))?;
        Ok(bytes)
    }
}

/// One system call, usually: asking for a byte more than `length` shows that the file ends there.
fn read_file(mut file: File, length: usize, mut buffer: Vec<u8>) -> io::Result<Bytes> {
    if buffer.len() <= length {
        buffer = crate::memory::zeroed_vec(length + 1);
    }
    if open::read_start(&file, &mut buffer[..=length]).is_ok_and(|count| count == length) {
        return Ok(Bytes::Read(buffer, length));
    }
    file.rewind()?;
    read_stream(file)
}

fn read_stream(source: impl Read) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    let length = source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(Bytes::Read(bytes, length))
}

impl Drop for Bytes {
    fn drop(&mut self) {
        if let Bytes::Read(buffer, _) = self
            && buffer.len() as u64 <= MAP_FROM_BYTES
        {
            SPARE.set(std::mem::take(buffer));
        }
    }
}

impl Bytes {
    /// Names the file in an error from reading these bytes. A mapped file cut within its last page
    /// raises no signal but reads as zeros, and the cut is then the real cause.
    pub fn blame(&self, error: Error, path: &Path) -> Error {
        let cut = matches!(self, Bytes::Mapped(map, file) if file.metadata().is_ok_and(|now| now.len() < map.len() as u64));
        if cut { Error::new(ErrorKind::Read, TRUNCATED) } else { error }.in_file(path)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Read(buffer, length) => &buffer[..*length],
            Bytes::Mapped(map, _) => map,
        }
    }
}
