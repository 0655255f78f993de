//! Opening and reading with the fewest system calls, which are most of a tiny file's cost.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};

use super::Entry;

/// The file, and its length unless it is a stream.
pub fn open(entry: &Entry) -> io::Result<(File, Option<u64>)> {
    if entry.regular {
        // A seek costs a third of a `stat`.
        let mut file = open_in_folder(entry)?;
        let length = file.seek(SeekFrom::End(0))?;
        return Ok((file, Some(length)));
    }
    let file = File::open(&entry.path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata.is_file().then_some(metadata.len())))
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

/// One read from the start of the file, wherever its cursor is.
pub fn read_start(file: &File, buffer: &mut [u8]) -> io::Result<usize> {
    #[cfg(unix)]
    return Ok(rustix::io::pread(file, buffer, 0)?);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, 0);
}
