//! One file, on disk or in a zip.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::volume::Volume;

/// A file that was given by name, or found in a walk. It may be a member of a zip, and its path
/// then continues through the zip's own path, as in `tests.zip/data/1.in`.
#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub volume: Volume,
    /// The number of the path's last components that lie below the given directory. It is 1 for a
    /// file that was given by name, and 0 for the directory itself.
    pub depth: u32,
    /// Whether a walk found it to be a regular file.
    pub is_regular: bool,
}

impl Entry {
    pub fn named(path: PathBuf) -> Self {
        Entry::on(Volume::Disk, path)
    }

    pub fn on(volume: Volume, path: PathBuf) -> Self {
        Entry { path, volume, depth: 1, is_regular: false }
    }

    /// Returns the entry at this path below a folder.
    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        Entry::on(self.volume.clone(), self.path.join(path))
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn is_in_archive(&self) -> bool {
        matches!(self.volume, Volume::Archive(_))
    }

    /// Whether another program could read the file directly.
    pub fn is_plain_file(&self) -> bool {
        !self.is_in_archive() && !is_gz(self.name())
    }

    /// Whether the file can be read only once.
    pub fn is_stream(&self) -> bool {
        self.is_stdin()
            || !self.is_regular && self.path.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    /// The file on disk that is opened to read this entry.
    pub fn file(&self) -> &Path {
        match &self.volume {
            Volume::Disk => &self.path,
            Volume::Archive(archive) => &archive.path,
        }
    }

    /// The given directory, or the folder of a file that was given by name.
    pub fn root(&self) -> &Path {
        self.path.ancestors().nth(self.depth as usize).unwrap_or(Path::new(""))
    }

    /// Returns the same file with its depth counted from `top` if it lies below that, and otherwise
    /// from its own folder.
    pub fn below(&self, top: &Path) -> Entry {
        let rest = self.path.strip_prefix(top).ok().filter(|rest| !rest.starts_with(".."));
        Entry { depth: rest.map_or(1, |rest| rest.iter().count() as u32), ..self.clone() }
    }

    /// The path below the given directory.
    pub fn below_root(&self) -> &Path {
        self.path.strip_prefix(self.root()).unwrap_or(&self.path)
    }

    pub fn folder_below_root(&self) -> &Path {
        self.below_root().parent().unwrap_or(Path::new(""))
    }

    pub fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Returns `below_root` with `/` between its components on every system.
    pub fn relative(&self) -> Vec<u8> {
        let parts: Vec<&[u8]> = self.below_root().iter().map(OsStr::as_encoded_bytes).collect();
        parts.join(&b'/')
    }
}

pub fn is_gz(name: &OsStr) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
