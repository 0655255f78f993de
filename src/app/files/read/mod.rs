//! An input's bytes: mapped if it is large enough to repay that, and otherwise read or unpacked.

pub mod stream;
pub mod text;

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Deref;

use flate2::bufread::MultiGzDecoder;
use memmap2::{Mmap, MmapOptions};

use super::archive::Archive;
use super::volume::Volume;
use super::{Entry, disk};
use crate::app::report::{Fault, Remedy, Result};
use crate::error::ErrorKind;
use stream::Expect;
use text::check_length;

/// Below this, reading is faster: see `docs/performance.md`.
const MAP_FROM_BYTES: u64 = 1 << 20;

pub const TRUNCATED: &str =
    "an input file was truncated, or its disk failed, while it was memory-mapped";

thread_local! {
    /// The buffer of the last small file, for the next.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct Opened<'a> {
    entry: &'a Entry,
    source: Source<'a>,
}

enum Source<'a> {
    /// A regular file, and its length.
    File(File, u64),
    Pipe(File),
    Member(&'a Archive, u64),
    Stdin,
}

pub enum Bytes {
    /// A buffer, and how much of it the input fills.
    Read(Vec<u8>, usize),
    Mapped(Mmap, File),
}

pub fn open(entry: &Entry) -> Result<Opened<'_>> {
    let source = match &entry.volume {
        Volume::Archive(archive) => {
            archive.length(&entry.path).map(|length| Source::Member(archive, length))
        }
        Volume::Disk if entry.is_stdin() => Ok(Source::Stdin),
        Volume::Disk => open_on_disk(entry),
    };
    let opened =
        Opened { entry, source: source.map_err(|cause| Fault::reading(&entry.path, &cause))? };
    let length = if entry.is_stdin() { bytes_left_in_stdin() } else { opened.length() };
    check_length(length.unwrap_or(0)).map_err(|error| error.in_file(&entry.path))?;
    Ok(opened)
}

fn open_on_disk(entry: &Entry) -> io::Result<Source<'static>> {
    let file = File::open(&entry.path)?;
    let metadata = file.metadata()?;
    Ok(if metadata.is_file() { Source::File(file, metadata.len()) } else { Source::Pipe(file) })
}

/// All of a file that need not hold cases, such as a list of paths or a solution.
pub fn read_any(entry: &Entry) -> Result<Bytes> {
    open(entry)?.load(false, Expect::Anything)
}

/// Up to `count` bytes from the start of a file, unpacked if it is packed.
pub fn read_start(entry: &Entry, count: usize) -> io::Result<Vec<u8>> {
    let take = |source: &mut dyn Read| {
        let mut start = Vec::new();
        source.take(count as u64).read_to_end(&mut start).map(|_| start)
    };
    let start = match &entry.volume {
        Volume::Archive(archive) => archive.read(&entry.path, take)??,
        Volume::Disk if entry.is_stream() => return Err(io::Error::other("not a regular file")),
        Volume::Disk => take(&mut File::open(&entry.path)?)?,
    };
    if !stream::is_gzip(&start) {
        return Ok(start);
    }
    // The packed bytes end too soon, which is an error only after some have been unpacked.
    let mut unpacked = Vec::new();
    let _ = MultiGzDecoder::new(start.as_slice()).take(count as u64).read_to_end(&mut unpacked);
    Ok(unpacked)
}

/// `None` unless it was redirected from a file.
fn bytes_left_in_stdin() -> Option<u64> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    let mut file = File::from(handle.ok()?);
    let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
    metadata.len().checked_sub(file.stream_position().ok()?)
}

impl Opened<'_> {
    /// `None` for a stream, which can be read only once.
    pub fn length(&self) -> Option<u64> {
        match &self.source {
            Source::File(_, length) | Source::Member(_, length) => Some(*length),
            Source::Pipe(_) | Source::Stdin => None,
        }
    }

    /// The text of an input.
    pub fn bytes(self, may_map: bool) -> Result<Bytes> {
        self.load(may_map, Expect::Cases)
    }

    fn load(self, may_map: bool, expect: Expect) -> Result<Bytes> {
        let path = &self.entry.path;
        let bytes = self.stored_bytes(may_map, expect).map_err(|error| error.in_file(path))?;
        if !stream::is_gzip(&bytes) {
            return Ok(bytes);
        }
        // The decoder may look at a byte twice, so it gets a copy of a mapped file.
        let packed = bytes.to_vec();
        let unpacked =
            stream::unpack(|read| read(&mut MultiGzDecoder::new(packed.as_slice())), expect);
        unpacked.map(Bytes::from).map_err(|error| error.in_file(path))
    }

    fn stored_bytes(self, may_map: bool, expect: Expect) -> Result<Bytes> {
        let failed = |cause: io::Error| Fault::reading(&self.entry.path, &cause);
        let (mut file, length) = match self.source {
            Source::File(file, length) => (file, length as usize),
            Source::Pipe(mut pipe) => {
                return stream::read_pipe(&mut pipe, expect).map(Bytes::from);
            }
            Source::Stdin => {
                return stream::read_pipe(&mut io::stdin().lock(), expect).map(Bytes::from);
            }
            Source::Member(archive, _) => {
                let unpacked = stream::unpack(
                    |read| archive.read(&self.entry.path, read).map_err(failed)?,
                    expect,
                );
                return unpacked.map(Bytes::from);
            }
        };
        if may_map && length as u64 >= MAP_FROM_BYTES {
            // SAFETY: this is unsound if another process changes the file while it is mapped, since
            // Rust assumes that a `&[u8]` stays put. We accept that risk for the speed, and
            // `--no-mmap` avoids it. To limit the harm, the fast reader checks each value after
            // copying it out, the other readers copy first, and a truncation ends in a message.
            if let Ok(map) = unsafe { MmapOptions::new().len(length).map(&file) } {
                debug_assert_eq!(map.len(), length);
                return Ok(Bytes::Mapped(map, file));
            }
        }
        let mut buffer = SPARE.take();
        if buffer.len() <= length {
            buffer = crate::hardware::memory::zeroed_vec(length + 1);
        }
        // One system call, usually: asking for a byte more than `length` shows that the file ends
        // there.
        if disk::read_at(&file, &mut buffer[..=length], 0).is_ok_and(|count| count == length) {
            return Ok(Bytes::Read(buffer, length));
        }
        drop(buffer);
        file.rewind().map_err(failed)?;
        stream::read_pipe(&mut file, expect).map(Bytes::from)
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Bytes {
        let length = bytes.len();
        Bytes::Read(bytes, length)
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        if let Bytes::Read(buffer, _) = self
            && buffer.capacity() as u64 <= MAP_FROM_BYTES
        {
            SPARE.set(std::mem::take(buffer));
        }
    }
}

impl Bytes {
    /// The real cause of an error from reading these bytes. They may be an archive. Or they may be
    /// a mapped file that was cut within its last page, which raises no signal but reads as zeros.
    pub fn explain(&self, error: Fault) -> Fault {
        if let Bytes::Mapped(map, file) = self
            && file.metadata().is_ok_and(|now| now.len() < map.len() as u64)
        {
            return Fault::new(ErrorKind::Read, TRUNCATED).with_remedy(Remedy::ReadWithoutMapping);
        }
        stream::explain(error, self)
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
