//! Writes a file atomically: it gets its name only once all of its bytes are written.
//!
//! On a local disk, new files and replaced answers are not synced, because that would cost many
//! times as much as the write. `check` finds anything that a power cut lost.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use strum::IntoStaticStr;

use super::{access, scratch};
use crate::console::report::{Advice, CommandError, Kind, Result, Warning};
use crate::files::disk::{self, openable};

/// What happened to a file, with the most notable outcome last. The names are promised to users.
#[derive(Clone, Debug, PartialEq, Eq, strum::EnumDiscriminants)]
#[strum_discriminants(
    name(FileStatus),
    derive(PartialOrd, Ord, IntoStaticStr),
    strum(serialize_all = "lowercase")
)]
pub enum Written {
    Unchanged,
    #[strum_discriminants(strum(serialize = "written"))]
    New,
    Replaced,
    /// The existing file had to be kept, for this reason.
    Kept(Warning),
}

impl Written {
    pub fn status(&self) -> FileStatus {
        self.into()
    }

    pub fn name(&self) -> &'static str {
        self.status().into()
    }
}

/// How the existing file at a path compares with the bytes that should be there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Absent,
    Same,
    Different,
    /// A symbolic link to different contents. Replacing it would break the link, so that is never
    /// done.
    Link,
}

/// What to do with a file that contains different bytes.
pub enum Decision {
    Replace,
    /// Replace it as quickly as a local disk allows, although a power cut may then leave it empty.
    ReplaceUnsynced,
    /// Replace it. Remove these other files just before that, once the new bytes are safely
    /// written.
    ReplaceAndRemove(Vec<PathBuf>),
    /// Leave it, because it has the same meaning in a different form.
    Leave,
    Keep(Warning),
}

impl Decision {
    /// The decision for a file of the same kind as the new one: replace it only with `force`.
    pub fn if_forced(path: &Path, force: bool) -> Decision {
        if force {
            return Decision::Replace;
        }
        Decision::Keep(
            kept(path, "it differs from what would be written").with_advice(Advice::FORCE),
        )
    }
}

pub fn kept(path: &Path, reason: &str) -> Warning {
    Warning::about(Kind::KEPT, path, format!("kept: {reason}"))
}

/// Decides what to do with the file at `path`. Returns `None` if there is no such file.
fn decision_for(
    path: &Path,
    bytes: &[u8],
    decide: impl Fn() -> Result<Decision>,
) -> Result<Option<Decision>> {
    let link = "it is a symbolic link to something else, and only regular files are ever replaced";
    Ok(match inspect(path, bytes)? {
        Existing::Absent => None,
        Existing::Same => Some(Decision::Leave),
        Existing::Link => Some(Decision::Keep(kept(path, link))),
        Existing::Different => Some(decide()?),
    })
}

/// Makes `path` contain `bytes`. If it contains different bytes, `decide` says whether they may be
/// replaced.
pub fn write(path: &Path, bytes: &[u8], decide: impl Fn() -> Result<Decision>) -> Result<Written> {
    let replaced = match decision_for(path, bytes, &decide)? {
        None if create(path, bytes)? => return Ok(Written::New),
        // Another process created the file first, so decide again about its file.
        None => return write(path, bytes, decide),
        Some(Decision::Leave) => return Ok(Written::Unchanged),
        Some(Decision::Keep(reason)) => return Ok(Written::Kept(reason)),
        Some(Decision::ReplaceUnsynced) => unnamed::replace(path, bytes)
            .unwrap_or_else(|| through_temporary(path, bytes, Renaming::Swapping)),
        Some(Decision::Replace) => through_temporary(path, bytes, Renaming::Replacing(&[])),
        Some(Decision::ReplaceAndRemove(others)) => {
            through_temporary(path, bytes, Renaming::Replacing(&others))
        }
    };
    replaced.map(|()| Written::Replaced).map_err(|cause| CommandError::writing(path, &cause))
}

/// Returns what `write` would return, without changing anything.
pub fn foresee(
    path: &Path,
    bytes: &[u8],
    decide: impl Fn() -> Result<Decision>,
) -> Result<Written> {
    match decision_for(path, bytes, decide)? {
        Some(Decision::Leave) => Ok(Written::Unchanged),
        Some(Decision::Keep(reason)) => Ok(Written::Kept(reason)),
        None => check_writable(path).map(|()| Written::New),
        Some(_) => check_replaceable(path).map(|()| Written::Replaced),
    }
}

/// Fails if the folder of `path` is not writable. If that folder is missing, its nearest existing
/// ancestor is checked.
pub fn check_writable(path: &Path) -> Result<()> {
    let mut folders = path.ancestors().skip(1).map(openable);
    let Some(folder) = folders.find(|folder| folder.symlink_metadata().is_ok()) else {
        return Ok(());
    };
    disk::check_writable(folder).map_err(|cause| CommandError::writing(path, &cause))
}

/// Fails if this process could not remove the file.
pub fn check_removable(path: &Path) -> Result<()> {
    check_writable(path)?;
    access::check_removable(path).map_err(|cause| CommandError::writing(path, &cause))
}

/// Fails if this process could not replace the file with one that has the same access.
pub fn check_replaceable(path: &Path) -> Result<()> {
    check_removable(path)?;
    access::check_copyable(path).map_err(|cause| CommandError::writing(path, &cause))
}

pub fn inspect(path: &Path, bytes: &[u8]) -> Result<Existing> {
    let is_link = match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_symlink() => true,
        Ok(metadata) if metadata.is_file() => false,
        Ok(_) => {
            let cause = io::Error::other("a directory or special file has this name");
            return Err(CommandError::writing(path, &cause));
        }
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Existing::Absent),
        Err(cause) => return Err(CommandError::writing(path, &cause)),
    };
    let same_length = fs::metadata(path)
        .is_ok_and(|target| target.is_file() && target.len() == bytes.len() as u64);
    Ok(if same_length && holds(path, bytes).map_err(|cause| CommandError::reading(path, &cause))? {
        Existing::Same
    } else if is_link {
        Existing::Link
    } else {
        Existing::Different
    })
}

fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    const BLOCK: usize = 1 << 18;
    let mut file = disk::open(path)?;
    let mut buffer = vec![0; bytes.len().min(BLOCK)];
    for expected in bytes.chunks(BLOCK) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Creates a new file and its folders. Returns `false` if another process created it first.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let attempt = || match unnamed::create(path, bytes) {
        Some(outcome) => outcome,
        None => through_temporary(path, bytes, Renaming::New),
    };
    match in_new_folders(path, attempt) {
        Ok(()) => Ok(true),
        Err(cause)
            if cause.kind() == io::ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() =>
        {
            Ok(false)
        }
        Err(cause) => Err(CommandError::writing(path, &cause)),
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    in_new_folders(path, || through_temporary(path, bytes, Renaming::Replacing(&[])))
        .map_err(|cause| CommandError::writing(path, &cause))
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

/// How a temporary file gets its final name.
enum Renaming<'a> {
    New,
    /// It replaces an old file, as quickly as the disk allows.
    Swapping,
    /// It is synced, and replaces an old file. These other files are removed first.
    Replacing(&'a [PathBuf]),
}

fn through_temporary(path: &Path, bytes: &[u8], renaming: Renaming) -> io::Result<()> {
    let is_replacing = path.exists();
    let open = |temporary: &Path| {
        disk::retry_while_out_of_descriptors(|| create_new(temporary, is_replacing))
    };
    let create = || scratch::builder().make_in(folder_of(path), open);
    let (_tracked, mut temporary) = scratch::track(create)?;
    if is_replacing {
        access::copy(path, temporary.as_file())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    // A network file system reports a full disk only at a sync. Outside Linux, a sync can take tens
    // of milliseconds.
    let must_last = matches!(renaming, Renaming::Replacing(_));
    if cfg!(target_os = "linux") && (must_last || disk::is_remote(temporary.as_file())) {
        temporary.as_file().sync_data()?;
    }
    match renaming {
        Renaming::Swapping if disk::swap(temporary.path(), path).is_ok() => return Ok(()),
        Renaming::Swapping => {}
        Renaming::Replacing(others) => others.iter().try_for_each(fs::remove_file)?,
        Renaming::New => match temporary.persist_noclobber(path) {
            Ok(_) => return Ok(()),
            // exFAT has neither links nor a rename that refuses to replace. So we check
            // that the name is free and then rename, which is not atomic.
            Err(failure) if path.symlink_metadata().is_err() => temporary = failure.file,
            Err(_) => return Err(io::ErrorKind::AlreadyExists.into()),
        },
    }
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A new file follows the umask. A replacement starts out private, so that nobody can open it
/// before it has the old file's access.
fn create_new(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_private { 0o600 } else { 0o666 });
    let _ = is_private;
    options.write(true).create_new(true).open(path)
}

/// Linux can write a file that has no name yet, so that even `kill -9` leaves no partial file. Each
/// function returns `None` if the file system does not support that.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io::{self, Write};
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{access, disk, folder_of, scratch};

    pub fn create(path: &Path, bytes: &[u8]) -> Option<io::Result<()>> {
        let mut file = open_beside(path)?;
        if let Err(cause) = file.write_all(bytes) {
            return Some(Err(cause));
        }
        link(&file, path).ok().map(Ok)
    }

    pub fn replace(path: &Path, bytes: &[u8]) -> Option<io::Result<()>> {
        let mut file = open_beside(path)?;
        access::copy(path, &file).ok()?;
        if let Err(cause) = file.write_all(bytes) {
            return Some(Err(cause));
        }
        let create =
            || scratch::builder().make_in(folder_of(path), |temporary| link(&file, temporary));
        let (_tracked, temporary) = scratch::track(create).ok()?;
        // The old file gets the temporary name, and is deleted when that is dropped.
        disk::swap(temporary.path(), path).ok().map(Ok)
    }

    fn open_beside(path: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        rustix::fs::open(folder_of(path), flags, Mode::from_raw_mode(0o666)).ok().map(File::from)
    }

    /// Before Linux 6.10, only root may link a descriptor without going through `/proc`.
    fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(file, "", CWD, path, AtFlags::EMPTY_PATH).or_else(|_| {
            let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
            rustix::fs::linkat(CWD, unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW)
        })?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    pub use self::create as replace;

    pub fn create(_: &std::path::Path, _: &[u8]) -> Option<std::io::Result<()>> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tests of the binary mostly use unnamed files, so the named temporaries need their own
    /// test.
    #[test]
    fn a_temporary_is_gone_whether_or_not_it_gets_its_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        through_temporary(&path, b"1", Renaming::New).unwrap();
        let refusal = through_temporary(&path, b"2", Renaming::New).unwrap_err();
        assert_eq!(
            (refusal.kind(), fs::read(&path).unwrap()),
            (io::ErrorKind::AlreadyExists, b"1".into())
        );
        through_temporary(&path, b"3", Renaming::Replacing(&[])).unwrap();
        through_temporary(&path, b"4", Renaming::Swapping).unwrap();
        assert_eq!(
            (fs::read_dir(&folder).unwrap().count(), fs::read(&path).unwrap()),
            (1, b"4".into())
        );
    }
}
