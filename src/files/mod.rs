//! Finding inputs, naming their answer files, mapping or reading them, and writing files whole.

pub mod answer;
pub mod find;
pub mod load;
mod names;
mod open;
mod order;
pub mod orphans;
pub mod plan;
pub mod scratch;
pub mod shard;
mod walk;
pub mod whole;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// A file that was named, or found in a walk.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    /// How many of the path's last components lie below the given directory; 1 for a named file.
    depth: usize,
    /// Whether a walk saw it to be a regular file.
    regular: bool,
}

impl Entry {
    pub fn named(path: PathBuf) -> Self {
        Entry { path, depth: 1, regular: false }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Whether it can be read only once.
    pub fn is_stream(&self) -> bool {
        self.is_stdin()
            || !self.regular && self.path.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The path below the given directory, with `/` between its components on every system.
    fn relative(&self) -> Vec<u8> {
        let mut parts: Vec<&[u8]> =
            self.path.iter().rev().take(self.depth).map(OsStr::as_encoded_bytes).collect();
        parts.reverse();
        parts.join(&b'/')
    }
}

/// The empty path, which is the folder of a bare name, cannot be opened as it stands.
fn openable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
