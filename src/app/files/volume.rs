//! Where files are: on disk, or in a zip. Walking and pairing see the two alike.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::disk::{FileKind, openable};
use super::listing;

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

    /// Everything in a folder that is not hidden, by name.
    pub fn children(&self, folder: &Path) -> io::Result<Vec<(PathBuf, FileKind)>> {
        let mut children = Vec::new();
        self.list(folder, |name, kind| {
            if !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX" {
                children.push((folder.join(name), kind));
            }
        })?;
        children.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(children)
    }

    /// Visits the name and kind of everything in a folder, in no order.
    pub fn list(&self, folder: &Path, visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
        match self {
            Volume::Disk => listing::list(openable(folder), visit),
            Volume::Archive(archive) => archive.list(folder, visit),
        }
    }
}
