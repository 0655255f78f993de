//! Loads an input's bytes. A large file is memory-mapped, and any other is read or decompressed.

mod foreign;
pub mod stream;
pub mod text;

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Deref;

use flate2::bufread::MultiGzDecoder;
use memmap2::{Mmap, MmapOptions};

use super::archive::Archive;
use super::volume::Volume;
use super::{Entry, disk};
use crate::console::report::{Advice, CommandError, Kind, Result};
use stream::Expect;
use text::{TextKind, check_length};

/// Below this size, reading is faster than mapping: see `docs/performance.md`.
const MAP_FROM_BYTES: u64 = 1 << 20;

/// This much of a file is enough to tell what it is.
pub const SNIFFED_BYTES: usize = 4096;

/// This much of a file is enough for a case's header.
const START: usize = 32;

pub const TRUNCATED: &str =
    "an input file was truncated, or its disk failed, while it was memory-mapped";

thread_local! {
    /// The buffer of this thread's last small file, which the next one reuses.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// An input that has been opened, but perhaps not read yet.
pub struct Opened<'a> {
    entry: &'a Entry,
    source: Source<'a>,
}

enum Source<'a> {
    /// A small file, which has been read already.
    Small(Bytes),
    /// A regular file, its length, and its first bytes.
    File(File, u64, [u8; START]),
    Pipe(File),
    Member(&'a Archive, u64),
    Stdin,
}

/// The contents of an input.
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
    let opened = Opened {
        entry,
        source: source.map_err(|cause| CommandError::reading(&entry.path, &cause))?,
    };
    let length = if entry.is_stdin() { bytes_left_in_stdin() } else { opened.length() };
    check_length(length.unwrap_or(0)).map_err(|error| error.in_file(&entry.path))?;
    Ok(opened)
}

fn open_on_disk(entry: &Entry) -> io::Result<Source<'static>> {
    if entry.is_regular {
        return read_small(disk::open_listed(&entry.path)?);
    }
    let file = disk::open(&entry.path)?;
    if file.metadata()?.is_file() { read_small(file) } else { Ok(Source::Pipe(file)) }
}

/// Reads a small file before asking for its length, since system calls are most of a tiny file's
/// cost. A compressed or larger file is left for later.
fn read_small(mut file: File) -> io::Result<Source<'static>> {
    const PAGE: usize = 4096;
    let mut buffer = SPARE.take();
    buffer.resize(buffer.len().max(PAGE), 0);
    let count = disk::read_at(&file, &mut buffer, 0)?;
    let bytes = Bytes::Read(buffer, count);
    // A read that stops within the first page has reached the end. A longer one may have hit a bad
    // sector.
    let length = if count < PAGE && bytes.ends_with(b"\n") {
        count as u64
    } else {
        file.seek(SeekFrom::End(0))?
    };
    if length == count as u64 && !stream::is_gzip(&bytes) {
        return Ok(Source::Small(bytes));
    }
    Ok(Source::File(file, length, bytes.first_chunk().copied().unwrap_or_default()))
}

/// Whether a regular file on disk contains exactly these bytes.
pub fn contains_exactly(entry: &Entry, expected: &[u8]) -> bool {
    let opened = (entry.is_regular && !entry.is_in_archive()).then(|| open_on_disk(entry));
    matches!(opened, Some(Ok(Source::Small(bytes))) if *bytes == *expected)
}

/// Reads a whole file that need not contain cases, such as a list of paths or a solution.
pub fn read_any(entry: &Entry) -> Result<Bytes> {
    open(entry)?.load(false, Expect::Anything)
}

/// Reads up to `count` bytes from the start of a file, and decompresses them if necessary.
pub fn read_start(entry: &Entry, count: usize) -> io::Result<Vec<u8>> {
    let take = |source: &mut dyn Read| {
        let mut start = Vec::new();
        source.take(count as u64).read_to_end(&mut start).map(|_| start)
    };
    let start = match &entry.volume {
        Volume::Archive(archive) => archive.read(&entry.path, take)??,
        Volume::Disk if entry.is_stream() => return Err(io::Error::other("not a regular file")),
        Volume::Disk => take(&mut disk::open(&entry.path)?)?,
    };
    if !stream::is_gzip(&start) {
        return Ok(start);
    }
    // The compressed bytes are incomplete, but the decoder returns what it can before it reports
    // that.
    let mut unpacked = Vec::new();
    let _ = MultiGzDecoder::new(start.as_slice()).take(count as u64).read_to_end(&mut unpacked);
    Ok(unpacked)
}

/// Classifies a file by its start.
pub fn sniff_file(entry: &Entry) -> io::Result<TextKind> {
    Ok(text::sniff(&read_start(entry, SNIFFED_BYTES)?).holds)
}

/// Returns the bytes left in standard input, or `None` unless it was redirected from a file.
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
    /// Returns the input's length, or `None` for a stream, which can be read only once.
    pub fn length(&self) -> Option<u64> {
        match &self.source {
            Source::Small(bytes) => Some(bytes.len() as u64),
            Source::File(_, length, _) | Source::Member(_, length) => Some(*length),
            Source::Pipe(_) | Source::Stdin => None,
        }
    }

    /// Returns the likely length of the input's text. A gzip file stores that in its last bytes.
    pub fn expected_length(&self) -> Option<u64> {
        let mut stated = [0; 4];
        if let Source::File(file, length @ 4.., start) = &self.source
            && stream::is_gzip(start)
        {
            let _ = disk::read_at(file, &mut stated, length - 4);
        }
        Some(self.length()?.max(u32::from_le_bytes(stated).into()))
    }

    pub fn is_open_file(&self) -> bool {
        matches!(self.source, Source::File(..))
    }

    /// Returns the bytes that have been seen so far, which may be none.
    pub fn start(&self) -> &[u8] {
        match &self.source {
            Source::Small(bytes) => bytes,
            Source::File(_, _, start) => start,
            _ => &[],
        }
    }

    pub fn load(self, may_map: bool, expect: Expect) -> Result<Bytes> {
        let path = &self.entry.path;
        let stream = match self.source {
            Source::Small(bytes) => return Ok(bytes),
            Source::File(file, length, _) => {
                let bytes = read_file(file, length as usize, may_map, expect);
                return bytes.map_err(|error| error.in_file(path));
            }
            Source::Pipe(mut pipe) => stream::read(&mut pipe, expect, stream::unreadable),
            Source::Stdin => stream::read(&mut io::stdin().lock(), expect, stream::unreadable),
            Source::Member(archive, _) => {
                let unpacked =
                    archive.read(path, |member| stream::read(member, expect, stream::damaged));
                unpacked.map_err(stream::unreadable).flatten()
            }
        };
        stream.and_then(Bytes::from_stream).map_err(|error| error.in_file(path))
    }
}

fn read_file(mut file: File, length: usize, may_map: bool, expect: Expect) -> Result<Bytes> {
    let is_large = length as u64 >= MAP_FROM_BYTES;
    if is_large
        && may_map
        && let Ok(map) = map(&file, length)
        && !stream::is_gzip(&map)
    {
        let bytes = Bytes::Mapped(map, file);
        if length > stream::MAX_HELD && expect == Expect::Cases {
            stream::check_whole(&bytes).map_err(|error| bytes.explain(error))?;
        }
        return Ok(bytes);
    }
    if length <= stream::MAX_HELD {
        let mut buffer = SPARE.take();
        if buffer.len() <= length {
            buffer = crate::solver::hardware::memory::zeroed_vec(length + 1);
        }
        // This usually takes one system call. Asking for one byte more than `length` shows that the
        // file ends there.
        let count = disk::read_at(&file, &mut buffer[..=length], 0).map_err(stream::unreadable)?;
        let bytes = Bytes::Read(buffer, count);
        if count == length && !stream::is_gzip(&bytes) {
            return Ok(bytes);
        }
    }
    // The file is compressed, is changing, or is too long to load without checking it as it is
    // read.
    file.rewind().map_err(stream::unreadable)?;
    Bytes::from_stream(stream::read(&mut file, expect, stream::unreadable)?)
}

fn map(file: &File, length: usize) -> io::Result<Mmap> {
    // SAFETY: this is unsound if another process changes the file while it is mapped, since Rust
    // assumes that a `&[u8]` does not change. We accept that risk for the speed, and `--no-mmap`
    // avoids it. To limit the harm, the fast reader checks each value after copying it out, the
    // other readers copy first, and a truncation ends in an error message.
    unsafe { MmapOptions::new().len(length).map(file) }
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
    /// Releases a mapped file's pages. They are loaded again if they are read again.
    pub fn release_pages(&self, threads: usize) {
        #[cfg(unix)]
        if let Bytes::Mapped(map, _) = self {
            use crate::solver::hardware::crew;
            use crate::solver::hardware::stages::Stage;

            const PIECE: usize = 8 << 20;
            crew::map(threads, Stage::Read, (0..map.len()).step_by(PIECE), |start| {
                let advice = memmap2::UncheckedAdvice::DontNeed;
                let length = PIECE.min(map.len() - start);
                // SAFETY: the mapping is read-only and backed by the file, so it has the same
                // contents afterwards.
                let _ = unsafe { map.unchecked_advise_range(advice, start, length) };
            });
        }
        let _ = threads;
    }

    pub fn is_mapped(&self) -> bool {
        matches!(self, Bytes::Mapped(..))
    }
    fn from_stream(stream: tempfile::SpooledData) -> Result<Bytes> {
        match stream {
            tempfile::SpooledData::InMemory(bytes) => Ok(bytes.into_inner().into()),
            // This file has no name, so nobody else can change it.
            tempfile::SpooledData::OnDisk(mut file) => {
                let length = file.stream_position().map_err(stream::unreadable)?;
                Ok(Bytes::Mapped(map(&file, length as usize).map_err(stream::unreadable)?, file))
            }
        }
    }
    /// Finds the real cause of an error in these bytes. They may be an archive. They may also be a
    /// mapped file that was truncated within its last page, which raises no signal but reads as
    /// zeros.
    pub fn explain(&self, error: CommandError) -> CommandError {
        if let Bytes::Mapped(map, file) = self
            && file.metadata().is_ok_and(|now| now.len() < map.len() as u64)
        {
            return CommandError::new(Kind::READ, TRUNCATED).with_advice(Advice::WAIT_FOR_FILES);
        }
        foreign::explain(error, self)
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
