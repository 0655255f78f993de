//! Writes a file whole or not at all: it gets its name only once every byte is in it.
//!
//! A new file on a local disk is not synced, which would cost five times the write. `check` finds
//! what a power cut lost.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::{openable, scratch};
use crate::error::{Error, ErrorKind, Result};

/// What happened to a file, the most noteworthy last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Unchanged,
    Written,
    Replaced,
    Kept,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Unchanged => "unchanged",
            Status::Written => "written",
            Status::Replaced => "replaced",
            Status::Kept => "kept",
        }
    }
}

/// What stands at a path, against the bytes that belong there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Absent,
    Same,
    Different,
    /// A symbolic link to something else. Replacing it would cut the link, so it is never done.
    Link,
}

fn compare(path: &Path, bytes: &[u8]) -> Result<Standing> {
    let linked = match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_symlink() => true,
        Ok(metadata) if metadata.is_file() => false,
        Ok(_) => {
            return Err(Error::writing(
                path,
                &io::Error::other("a directory or special file has this name"),
            ));
        }
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Standing::Absent),
        Err(cause) => return Err(Error::writing(path, &cause)),
    };
    let same_length = fs::metadata(path)
        .is_ok_and(|target| target.is_file() && target.len() == bytes.len() as u64);
    Ok(if same_length && holds(path, bytes).map_err(|cause| Error::reading(path, &cause))? {
        Standing::Same
    } else if linked {
        Standing::Link
    } else {
        Standing::Different
    })
}

fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    const BLOCK: usize = 1 << 18;
    let (mut file, mut buffer) = (File::open(path)?, vec![0; bytes.len().min(BLOCK)]);
    for expected in bytes.chunks(BLOCK) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Makes `path` hold `bytes`. A different file is kept unless `force` is given, and
/// `before_change` has the last word on any change.
pub fn put(
    path: &Path,
    bytes: &[u8],
    force: bool,
    mut before_change: impl FnMut(Standing) -> Result<()>,
) -> Result<Status> {
    let mut standing = compare(path, bytes)?;
    if standing == Standing::Absent {
        before_change(standing)?;
        if create(path, bytes)? {
            return Ok(Status::Written);
        }
        standing = compare(path, bytes)?;
    }
    match standing {
        Standing::Same => Ok(Status::Unchanged),
        Standing::Link => Err(kept(
            path,
            "it is a symbolic link to something else, and even --force replaces only regular files",
        )),
        _ if !force => {
            Err(kept(path, "it differs from what would be written; --force replaces it"))
        }
        _ => before_change(Standing::Different)
            .and_then(|()| replace(path, bytes))
            .map(|()| Status::Replaced),
    }
}

/// The error for a file that was left as it was.
pub fn kept(path: &Path, reason: &str) -> Error {
    Error::new(ErrorKind::Differs, format!("kept: {reason}")).in_file(path)
}

/// Makes a new file, and its folders. `false` if another process got there first.
fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let attempt = || match link_unnamed(path, bytes) {
        Some(outcome) => outcome,
        None => through_temporary(path, bytes, false),
    };
    match in_new_folders(path, attempt) {
        Ok(()) => Ok(true),
        Err(cause)
            if cause.kind() == io::ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() =>
        {
            Ok(false)
        }
        Err(cause) => Err(Error::writing(path, &cause)),
    }
}

/// For a picture or a saved case. A link is followed, and a device such as `/dev/stdout` is
/// written to rather than replaced.
pub fn overwrite(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes).map_err(|cause| Error::writing(path, &cause));
    }
    replace(&path.canonicalize().unwrap_or(path.to_owned()), bytes)
        .map_err(|error| error.in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    in_new_folders(path, || through_temporary(path, bytes, true))
        .map_err(|cause| Error::writing(path, &cause))
}

fn folder_of(path: &Path) -> &Path {
    openable(path.parent().unwrap_or(path))
}

fn in_new_folders(path: &Path, attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match attempt() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder_of(path)).and_then(|()| attempt())
        }
        outcome => outcome,
    }
}

fn through_temporary(path: &Path, bytes: &[u8], may_replace: bool) -> io::Result<()> {
    // Opened here, since `tempfile`'s own files are private to their owner.
    let open = |temporary: &Path| File::create_new(temporary);
    let create = || {
        tempfile::Builder::new().prefix(".fishking-").suffix(".tmp").make_in(folder_of(path), open)
    };
    let (_tracked, mut temporary) = scratch::track(create)?;
    temporary.as_file_mut().write_all(bytes)?;
    // Linux's network file systems come this way, and report a full disk only now.
    // Elsewhere every file comes this way, and a sync can take tens of milliseconds.
    if cfg!(target_os = "linux") {
        temporary.as_file().sync_data()?;
    }
    let placed =
        if may_replace { temporary.persist(path) } else { temporary.persist_noclobber(path) };
    placed.map(drop).map_err(|failure| failure.error)
}

/// Linux can write a file that has no name yet, so that even `kill -9` leaves no temporary.
/// `None` where the file system cannot.
#[cfg(target_os = "linux")]
fn link_unnamed(path: &Path, bytes: &[u8]) -> Option<io::Result<()>> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file =
        File::from(rustix::fs::open(folder_of(path), flags, Mode::from_raw_mode(0o666)).ok()?);
    if let Err(cause) = file.write_all(bytes) {
        return Some(Err(cause));
    }
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    rustix::fs::linkat(CWD, unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW).ok().map(Ok)
}

#[cfg(not(target_os = "linux"))]
fn link_unnamed(_: &Path, _: &[u8]) -> Option<io::Result<()>> {
    None
}
