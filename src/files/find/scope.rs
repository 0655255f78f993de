//! The part of a tree that a run looks at, when paths are given together with its root.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::disk::openable;
use crate::files::naming::candidates::path_below;
use crate::files::naming::folders::{Folder, Folders};
use crate::files::volume::Volume;

/// The given parts of a root. Every path here is relative to the root.
#[derive(Default)]
pub struct Scope {
    /// Each given path, and whether it was named on the command line rather than listed.
    given: HashMap<PathBuf, bool>,
    /// The folders above the given paths.
    above: HashSet<PathBuf>,
}

impl Scope {
    pub fn add(&mut self, below_root: PathBuf, is_named: bool) {
        self.above.extend(below_root.ancestors().skip(1).map(Path::to_owned));
        *self.given.entry(below_root).or_default() |= is_named;
    }

    pub fn holds(&self, below_root: &Path) -> bool {
        below_root.ancestors().any(|path| self.given.contains_key(path))
    }

    pub fn leads_into(&self, folder: &Path) -> bool {
        self.above.contains(folder) || self.holds(folder)
    }

    /// Whether this exact path was named or listed.
    pub fn has(&self, below_root: &Path) -> bool {
        self.given.contains_key(below_root)
    }

    pub fn is_named(&self, below_root: &Path) -> bool {
        self.given.get(below_root) == Some(&true)
    }
}

/// Returns `path` relative to `root`, or `None` if it is not below the root. The path need not
/// exist.
pub fn below(root: &Folder, path: &Path, folders: &Folders) -> Option<PathBuf> {
    let absolute = |path: &Path| std::path::absolute(openable(path)).ok();
    if let Some(rest) = path_below(&absolute(&root.path)?, &absolute(path)?) {
        return Some(rest.to_owned());
    }
    let real = match path.parent().zip(path.file_name()) {
        Some((folder, name)) => folders.get(&Volume::Disk, folder).real.join(name),
        None => folders.get(&Volume::Disk, path).real.clone(),
    };
    real.strip_prefix(&root.real).ok().map(Path::to_owned)
}
