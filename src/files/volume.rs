//! Abstracts over the disk and zips, so that walking and pairing treat both alike.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::disk::{FileKind, openable};
use super::listing;

/// The names that operating systems and file servers add to a folder, such as their recycle bins.
const SYSTEM_NAMES: [&str; 14] = [
    "__MACOSX",
    "Icon\r",
    "desktop.ini",
    "Thumbs.db",
    "ehthumbs.db",
    "$RECYCLE.BIN",
    "RECYCLER",
    "System Volume Information",
    "#recycle",
    "#snapshot",
    "@eaDir",
    "@Recycle",
    "@Recently-Snapshot",
    "lost+found",
];

/// Whether a name starts with a dot, or is one that the system added.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || SYSTEM_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || name.as_encoded_bytes().ends_with(b"Zone.Identifier")
}

/// The storage that contains a file.
#[derive(Clone)]
pub enum Volume {
    Disk,
    Archive(Arc<Archive>),
}

impl Volume {
    pub fn check_exists(&self, path: &Path) -> io::Result<()> {
        match self {
            Volume::Disk => path.symlink_metadata().map(drop),
            Volume::Archive(archive) if archive.has_folder(path) => Ok(()),
            Volume::Archive(archive) => archive.length(path).map(drop),
        }
    }

    pub fn length(&self, path: &Path) -> io::Result<u64> {
        match self {
            Volume::Disk => Ok(path.metadata()?.len()),
            Volume::Archive(archive) => archive.length(path),
        }
    }

    /// Returns everything in a folder that is not hidden, sorted by name.
    pub fn children(&self, folder: &Path) -> io::Result<Vec<(PathBuf, FileKind)>> {
        let mut children = Vec::new();
        self.list(folder, |name, kind| {
            if !is_hidden(name) {
                children.push((folder.join(name), kind));
            }
        })?;
        children.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(children)
    }

    /// Visits the name and kind of everything in a folder, in no particular order.
    pub fn list(&self, folder: &Path, visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
        match self {
            Volume::Disk => listing::list(openable(folder), visit),
            Volume::Archive(archive) => archive.list(folder, visit),
        }
    }
}
