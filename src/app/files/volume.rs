//! Where files are: on disk, or in a zip. Walking and pairing see the two alike.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::archive::Archive;
use super::disk::{self, FileKind, openable};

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
    /// Visits the name and kind of everything in a folder, in no order.
    pub fn list(&self, folder: &Path, visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
        match self {
            Volume::Disk => disk::list(openable(folder), visit),
            Volume::Archive(archive) => archive.list(folder, visit),
        }
    }
}
