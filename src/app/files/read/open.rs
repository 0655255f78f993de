//! Opening and reading with the fewest system calls, which are most of a tiny file's cost.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};

use crate::app::files::Entry;
use crate::app::files::disk::read_at;

pub enum Opening {
    /// This much of the buffer holds all of the file.
    Read(usize),
    File(File, u64),
    Stream(File),
}

/// A read within a file's first page is never cut short by a failing disk: it fails whole.
pub const PAGE: usize = 4096;

pub fn open(entry: &Entry, buffer: &mut [u8]) -> io::Result<Opening> {
    if !entry.is_regular {
        let file = File::open(&entry.path)?;
        let metadata = file.metadata()?;
        return Ok(if metadata.is_file() {
            Opening::File(file, metadata.len())
        } else {
            Opening::Stream(file)
        });
    }
    let mut file = open_in_folder(entry)?;
    let count = read_at(&file, buffer, 0).unwrap_or(0);
    // A regular file's read comes up short only at its end. Unless that is also a line's end, and in
    // the first page, the length is asked for all the same.
    if (1..PAGE).contains(&count) && buffer[count - 1] == b'\n' {
        return Ok(Opening::Read(count));
    }
    // A seek costs a third of a `stat`.
    let length = file.seek(SeekFrom::End(0))?;
    let is_whole = (1..buffer.len()).contains(&count) && length == count as u64;
    Ok(if is_whole { Opening::Read(count) } else { Opening::File(file, length) })
}

/// Each thread keeps its last folder open, so that the kernel looks up one name, not a whole path.
#[cfg(unix)]
fn open_in_folder(entry: &Entry) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};
    use std::cell::RefCell;
    use std::os::fd::OwnedFd;

    thread_local! {
        static FOLDER: RefCell<Option<(Vec<u8>, OwnedFd)>> = const { RefCell::new(None) };
    }
    let flags = OFlags::RDONLY | OFlags::CLOEXEC;
    let path = entry.path.as_os_str().as_encoded_bytes();
    let Some(slash) = path.iter().rposition(|&byte| byte == b'/') else {
        return File::open(&entry.path);
    };
    if rayon::current_thread_index().unwrap_or(0) >= crate::app::system::most_open_jobs() {
        return File::open(&entry.path);
    }
    let (folder, name) = path.split_at(slash + 1);
    FOLDER.with_borrow_mut(|last| {
        let (_, opened) = match last {
            Some(last) if last.0 == folder => last,
            _ => last.insert((folder.to_vec(), rustix::fs::open(folder, flags, Mode::empty())?)),
        };
        Ok(rustix::fs::openat(opened, name, flags, Mode::empty())?.into())
    })
}

#[cfg(not(unix))]
fn open_in_folder(entry: &Entry) -> io::Result<File> {
    File::open(&entry.path)
}
