//! What a program in the sandbox may read, besides its own folder.

use std::path::PathBuf;

/// The paths that the sandbox allows a program to read.
#[derive(Clone, Default)]
pub struct ReadAccess {
    /// Files, and folders together with everything in them.
    pub trees: Vec<PathBuf>,
    /// Folders that may only be listed.
    pub names_in: Vec<PathBuf>,
}
