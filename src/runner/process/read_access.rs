//! What a confined program may read, beside its own folder.

use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct ReadAccess {
    /// Files, and folders with all that is in them.
    pub trees: Vec<PathBuf>,
    /// Folders that may only be listed.
    pub names_in: Vec<PathBuf>,
}
