//! Keeps a run that replaces a folder's inputs apart from any other that writes their answers.
//!
//! Where a directory cannot be locked, as on Windows, such runs must not overlap.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use crate::app::files::Entry;
use crate::app::files::disk::openable;
use crate::app::system::most_open_jobs;

/// Waits until no other run holds the folder. The lock lasts as long as the file is open.
pub fn take_folder(folder: &Path) -> Option<File> {
    let file = File::open(openable(folder)).ok()?;
    file.lock().ok().map(|()| file)
}

/// Waits until no run is replacing these inputs. Each lock takes a descriptor, so in a tree of very
/// many folders only the first are held.
pub fn share_folders_of(inputs: &[Entry]) -> Vec<File> {
    let mut folders: Vec<&Path> = inputs.iter().map(Entry::folder).collect();
    folders.dedup_by_key(|folder| folder.as_os_str());
    let mut seen = HashSet::new();
    folders.retain(|folder| seen.insert(*folder));
    let share = |folder: &Path| {
        let file = File::open(openable(folder)).ok()?;
        file.lock_shared().ok().map(|()| file)
    };
    folders.into_iter().take(most_open_jobs()).filter_map(share).collect()
}
