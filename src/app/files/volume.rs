//! Where files are: on disk, or in a zip. Walking and pairing see the two alike.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::openable;

#[derive(Clone)]
pub enum Volume {
    Disk,
    Archive(Arc<Archive>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe, a device or a socket.
    Special,
}

impl FileKind {
    pub fn of(file_type: std::fs::FileType) -> FileKind {
        match file_type {
            _ if file_type.is_file() => FileKind::File,
            _ if file_type.is_dir() => FileKind::Folder,
            _ if file_type.is_symlink() => FileKind::Link,
            _ => FileKind::Special,
        }
    }
}

impl Volume {
    /// Visits the name and kind of everything in a folder, in no order.
    pub fn list(&self, folder: &Path, visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
        match self {
            Volume::Disk => list_on_disk(openable(folder), visit),
            Volume::Archive(archive) => archive.list(folder, visit),
        }
    }
}

/// `Path::join`, in one allocation.
pub fn join(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.push(folder);
    path.push(name);
    path
}

/// The standard library allocates twice for each name, and no other thread can work meanwhile.
#[cfg(target_os = "linux")]
fn list_on_disk(folder: &Path, mut visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
    use rustix::fs::{FileType, Mode, OFlags, RawDir};
    use std::os::unix::ffi::OsStrExt;

    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let mut buffer = Vec::with_capacity(1 << 15);
    let mut children =
        RawDir::new(rustix::fs::open(folder, flags, Mode::empty())?, buffer.spare_capacity_mut());
    while let Some(child) = children.next() {
        let child = child?;
        let name = OsStr::from_bytes(child.file_name().to_bytes());
        let kind = match child.file_type() {
            _ if name == "." || name == ".." => continue,
            FileType::RegularFile => FileKind::File,
            FileType::Directory => FileKind::Folder,
            _ => FileKind::of(folder.join(name).symlink_metadata()?.file_type()),
        };
        visit(name, kind);
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn list_on_disk(folder: &Path, mut visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
    for child in std::fs::read_dir(folder)? {
        let child = child?;
        visit(&child.file_name(), FileKind::of(child.file_type()?));
    }
    Ok(())
}
