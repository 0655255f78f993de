//! Lists a folder on disk.

#[cfg(target_os = "linux")]
mod parts;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::{FileKind, openable, retry_while_out_of_descriptors};
#[cfg(target_os = "linux")]
pub use parts::list_in_parts;

/// One entry of a folder.
pub struct Child {
    pub name: Box<OsStr>,
    pub kind: FileKind,
}

/// Returns the real paths of the targets of all links in these folders. For a folder that is marked
/// `true`, its subfolders are searched too.
pub fn link_targets(mut folders: Vec<(PathBuf, bool)>) -> HashSet<PathBuf> {
    let mut seen = HashSet::new();
    let mut targets = HashSet::new();
    while let Some((folder, descends)) = folders.pop() {
        if seen.insert((folder.clone(), descends)) {
            // A link in a folder that cannot be listed is unusable to this user, so the error is
            // ignored.
            let _ = list(openable(&folder), |name, kind| match kind {
                FileKind::Link => targets.extend(folder.join(name).canonicalize()),
                FileKind::Folder if descends => folders.push((folder.join(name), true)),
                _ => {}
            });
        }
    }
    targets
}

/// Lists a folder directly. The standard library allocates twice per name, and no other thread has
/// work while this runs.
#[cfg(target_os = "linux")]
pub fn list(folder: &Path, mut visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
    list_from(folder, 0, 1 << 15, |name, kind, _| {
        visit(name, kind);
        true
    })
}

/// Visits each child from `position` on, with the position that follows it, until `visit` returns
/// `false`.
#[cfg(target_os = "linux")]
fn list_from(
    folder: &Path,
    position: u64,
    bytes_per_read: usize,
    mut visit: impl FnMut(&OsStr, FileKind, u64) -> bool,
) -> io::Result<()> {
    use rustix::fs::{FileType, Mode, OFlags, RawDir, SeekFrom};
    use std::os::unix::ffi::OsStrExt;

    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let opened = retry_while_out_of_descriptors(|| rustix::fs::open(folder, flags, Mode::empty()))?;
    if position > 0 {
        rustix::fs::seek(&opened, SeekFrom::Start(position))?;
    }
    let mut buffer = Vec::with_capacity(bytes_per_read);
    let mut children = RawDir::new(opened, buffer.spare_capacity_mut());
    while let Some(child) = children.next() {
        let child = child?;
        let name = OsStr::from_bytes(child.file_name().to_bytes());
        let kind = match child.file_type() {
            _ if name == "." || name == ".." => continue,
            FileType::RegularFile => FileKind::File,
            FileType::Directory => FileKind::Folder,
            _ => FileKind::of(folder.join(name).symlink_metadata()?.file_type()),
        };
        if !visit(name, kind, child.next_entry_cookie()) {
            break;
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn list(folder: &Path, mut visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
    for child in retry_while_out_of_descriptors(|| std::fs::read_dir(folder))? {
        let child = child?;
        visit(&child.file_name(), FileKind::of(child.file_type()?));
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn list_in_parts(_: &Path) -> Option<Vec<Child>> {
    None
}
