//! Who may read and change a file: its owner, group, mode and ACL.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, fchown};

    use rustix::process::{getegid, geteuid, getgroups};

    use super::*;
    use crate::files::disk::openable;

    const GROUP_READ: u32 = 0o040;
    const OTHERS_READ: u32 = 0o004;
    const SET_GROUP_ID: u32 = 0o2000;
    const STICKY: u32 = 0o1000;

    /// Gives `file` the owner, group, ACL and mode of the file at `original`, as far as the system
    /// allows. It fails rather than change who may read the file.
    pub fn copy(original: &Path, file: &File) -> io::Result<()> {
        let metadata = original.metadata()?;
        let acl = read_acl(original);
        if give(file, Some(metadata.uid()), metadata.gid()).is_err()
            && file.metadata()?.gid() != metadata.gid()
        {
            check_group_is_irrelevant(&metadata, acl.is_some())?;
        }
        write_acl(file, acl.as_deref())?;
        // A file system without modes, such as exFAT, refuses this and treats all files alike.
        let _ = file.set_permissions(metadata.permissions());
        Ok(())
    }

    /// Gives `file` the owner and group of `model`, as far as the system allows.
    pub fn copy_owner(model: &Metadata, file: &File) {
        let _ = give(file, Some(model.uid()), model.gid());
    }

    /// Like `copy_owner`, but only the group is copied.
    pub fn copy_group(model: &Metadata, file: &File) {
        let _ = give(file, None, model.gid());
    }

    /// Whether the owner of `folder` may read `file`, judging by the modes.
    pub fn is_readable_by_owner_of(folder: &Metadata, file: &Metadata) -> bool {
        let shares_group = file.gid() == folder.gid() && file.mode() & GROUP_READ != 0;
        file.uid() == folder.uid() || shares_group || file.mode() & OTHERS_READ != 0
    }

    /// Fails if the file lies in a sticky folder, and only another user may remove it.
    pub fn check_removable(path: &Path) -> io::Result<()> {
        let user = geteuid();
        if user.is_root() {
            return Ok(());
        }
        let folder = folder_metadata(path)?;
        let is_foreign = |metadata: &Metadata| metadata.uid() != user.as_raw();
        if folder.mode() & STICKY != 0
            && is_foreign(&folder)
            && path.symlink_metadata().is_ok_and(|file| is_foreign(&file))
        {
            return Err(rustix::io::Errno::PERM.into());
        }
        Ok(())
    }

    /// Fails where `copy` would fail, without creating a file.
    pub fn check_copyable(original: &Path) -> io::Result<()> {
        if geteuid().is_root() {
            return Ok(());
        }
        let metadata = original.metadata()?;
        let group = metadata.gid();
        if getegid().as_raw() == group || getgroups()?.iter().any(|own| own.as_raw() == group) {
            return Ok(());
        }
        let folder = folder_metadata(original)?;
        if folder.mode() & SET_GROUP_ID != 0 && folder.gid() == group {
            return Ok(());
        }
        check_group_is_irrelevant(&metadata, read_acl(original).is_some())
    }

    fn folder_metadata(path: &Path) -> io::Result<Metadata> {
        openable(path.parent().unwrap_or(path)).metadata()
    }

    /// Only root may give a file away, but any member of a group may give it to that group.
    fn give(file: &File, owner: Option<u32>, group: u32) -> io::Result<()> {
        fchown(file, owner, Some(group)).or_else(|_| fchown(file, None, Some(group)))
    }

    fn check_group_is_irrelevant(metadata: &Metadata, has_acl: bool) -> io::Result<()> {
        let group_may_read = metadata.mode() & GROUP_READ != 0;
        let others_may_read = metadata.mode() & OTHERS_READ != 0;
        if has_acl || group_may_read != others_may_read {
            return Err(io::Error::other("a replacement would lose the file's group"));
        }
        Ok(())
    }

    /// Linux keeps a file's ACL in this extended attribute.
    #[cfg(target_os = "linux")]
    const ACL: &str = "system.posix_acl_access";

    #[cfg(target_os = "linux")]
    fn read_acl(path: &Path) -> Option<Vec<u8>> {
        /// This is the longest attribute that Linux allows.
        const MAX_BYTES: usize = 1 << 16;
        let mut acl = Vec::with_capacity(MAX_BYTES);
        rustix::fs::getxattr(path, ACL, rustix::buffer::spare_capacity(&mut acl)).ok()?;
        Some(acl)
    }

    #[cfg(target_os = "linux")]
    fn write_acl(file: &File, acl: Option<&[u8]>) -> io::Result<()> {
        match acl {
            Some(acl) => rustix::fs::fsetxattr(file, ACL, acl, rustix::fs::XattrFlags::empty())?,
            // A new file inherits its folder's default ACL, which the original did not have.
            None => _ = rustix::fs::fremovexattr(file, ACL),
        }
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    fn read_acl(_: &Path) -> Option<Vec<u8>> {
        None
    }

    #[cfg(not(target_os = "linux"))]
    fn write_acl(_: &File, _: Option<&[u8]>) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(not(unix))]
pub use other::*;

/// On Windows a new file takes its access from its folder.
#[cfg(not(unix))]
mod other {
    use super::*;

    pub fn copy(_: &Path, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn copy_owner(_: &Metadata, _: &File) {}

    pub fn copy_group(_: &Metadata, _: &File) {}

    pub fn is_readable_by_owner_of(_: &Metadata, _: &Metadata) -> bool {
        true
    }

    pub fn check_removable(_: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn check_copyable(_: &Path) -> io::Result<()> {
        Ok(())
    }
}
