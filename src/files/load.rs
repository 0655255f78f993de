//! An input's bytes: mapped if it is large enough to repay that, and otherwise read.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

use super::Entry;
use crate::error::{Error, Kind, Result};
use crate::parse::{MOST_BYTES, check_length};

/// Below this, reading is faster: see `docs/performance.md`.
const MAP_FROM_BYTES: u64 = 1 << 16;

pub const TRUNCATED: &str = "an input file was truncated, or its disk failed, while it was memory-mapped; \
    run again once the files are complete, or with --no-mmap";

pub struct Opened<'a> {
    path: &'a Path,
    /// `None` for stdin.
    file: Option<File>,
    /// `None` for a stream, which can be read only once.
    pub length: Option<u64>,
}

pub enum Bytes {
    Read(Vec<u8>),
    Mapped(Mmap, File),
}

pub fn open(entry: &Entry) -> Result<Opened<'_>> {
    let path = entry.path.as_path();
    if entry.is_stdin() {
        return Ok(Opened { path, file: None, length: None });
    }
    let failed = |cause: io::Error| Error::reading(path, &cause);
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let length = metadata.is_file().then_some(metadata.len());
    check_length(length.unwrap_or(0)).map_err(|error| error.in_file(path))?;
    Ok(Opened { path, file: Some(file), length })
}

impl Opened<'_> {
    pub fn bytes(self, may_map: bool) -> Result<Bytes> {
        let read = match (self.file, self.length) {
            (Some(file), Some(length)) if may_map && length >= MAP_FROM_BYTES => {
                // SAFETY: another process may change the file while it is mapped. The readers copy
                // and check each value and trust no second look, so they stay memory-safe; and the
                // command line turns the SIGBUS of a truncation into a message.
                match unsafe { MmapOptions::new().len(length as usize).populate().map(&file) } {
                    Ok(map) => return Ok(Bytes::Mapped(map, file)),
                    Err(_) => read_file(file, length),
                }
            }
            (Some(file), Some(length)) => read_file(file, length),
            (Some(stream), None) => read_on(stream, Vec::new()),
            (None, _) => read_on(io::stdin().lock(), Vec::new()),
        };
        let bytes = read.map_err(|cause| Error::reading(self.path, &cause))?;
        check_length(bytes.len() as u64).map_err(|error| error.in_file(self.path))?;
        Ok(Bytes::Read(bytes))
    }
}

/// One system call, usually: asking for a byte more than `length` shows that the file ends there.
fn read_file(mut file: File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = crate::memory::zeros(length as usize + 1);
    let count = match file.read(&mut bytes) {
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => 0,
        other => other?,
    };
    bytes.truncate(count);
    if count > 0 && count as u64 == length { Ok(bytes) } else { read_on(file, bytes) }
}

fn read_on(source: impl Read, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Bytes {
    /// Names the file in an error from reading these bytes. A mapped file cut within its last page
    /// raises no signal but reads as zeros, and the cut is then the real cause.
    pub fn blame(&self, error: Error, path: &Path) -> Error {
        let cut = matches!(self, Bytes::Mapped(map, file) if file.metadata().is_ok_and(|now| now.len() < map.len() as u64));
        if cut { Error::new(Kind::Read, TRUNCATED) } else { error }.in_file(path)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Read(bytes) => bytes,
            Bytes::Mapped(map, _) => map,
        }
    }
}
