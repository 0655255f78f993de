//! File-system calls that the standard library lacks, or that differ between platforms.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::console::system::is_out_of_descriptors;

/// The type of an entry in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe, a device or a socket.
    Special,
}

impl FileKind {
    pub fn of(file_type: std::fs::FileType) -> FileKind {
        match file_type {
            _ if file_type.is_file() => FileKind::File,
            _ if file_type.is_dir() => FileKind::Folder,
            _ if file_type.is_symlink() => FileKind::Link,
            _ => FileKind::Special,
        }
    }
}

/// Like `Path::join` for a plain name, but with a single allocation.
pub fn join(folder: &Path, name: &OsStr) -> PathBuf {
    // Only Windows has folders such as `C:`, which are not followed by a separator.
    if cfg!(windows) {
        return folder.join(name);
    }
    let mut path = OsString::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.push(folder);
    if !matches!(path.as_encoded_bytes(), [] | [.., b'/']) {
        path.push("/");
    }
    path.push(name);
    path.into()
}

/// Calls `open`, and retries briefly if `ulimit -n` is used up. Other threads keep their files open
/// only briefly, so a low limit usually just slows a run down. After one wait has failed, no other
/// is tried, or the run would stall at every file.
pub fn retry_while_out_of_descriptors<T, E: Into<io::Error>>(
    open: impl Fn() -> Result<T, E>,
) -> io::Result<T> {
    const PAUSE: Duration = Duration::from_millis(1);
    const MAX_PAUSES: usize = 3000;
    static IS_HOPELESS: AtomicBool = AtomicBool::new(false);
    let mut pauses = 0;
    loop {
        match open().map_err(Into::into) {
            Err(cause) if is_out_of_descriptors(&cause) && !IS_HOPELESS.load(Relaxed) => {}
            opened => return opened,
        }
        std::thread::sleep(PAUSE);
        pauses += 1;
        if pauses == MAX_PAUSES || rayon::current_num_threads() == 1 {
            IS_HOPELESS.store(true, Relaxed);
        }
    }
}

pub fn open(path: &Path) -> io::Result<File> {
    retry_while_out_of_descriptors(|| File::open(path))
}

/// Opens a file from a listing. Each thread keeps its last folder open, so the kernel looks up only
/// one name, and the threads do not contend on the reference counts of the parent folders.
#[cfg(unix)]
pub fn open_listed(path: &Path) -> io::Result<File> {
    use std::cell::Cell;

    use rustix::fs::{Mode, OFlags};

    use crate::console::system::max_kept_open;

    struct OpenFolder {
        path: Vec<u8>,
        descriptor: std::os::fd::OwnedFd,
    }
    thread_local! {
        static LAST: Cell<Option<OpenFolder>> = const { Cell::new(None) };
    }
    let bytes = path.as_os_str().as_encoded_bytes();
    let has_descriptor_to_spare = rayon::current_thread_index().unwrap_or(0) < max_kept_open();
    let Some(slash) = memchr::memrchr(b'/', bytes).filter(|_| has_descriptor_to_spare) else {
        return open(path);
    };
    let (folder, name) = bytes.split_at(slash + 1);
    let flags = OFlags::RDONLY | OFlags::CLOEXEC;
    let folder = match LAST.take() {
        Some(last) if last.path == folder => last,
        _ => OpenFolder {
            path: folder.to_vec(),
            descriptor: retry_while_out_of_descriptors(|| {
                rustix::fs::open(folder, flags, Mode::empty())
            })?,
        },
    };
    let file = retry_while_out_of_descriptors(|| {
        rustix::fs::openat(&folder.descriptor, name, flags, Mode::empty())
    });
    LAST.set(Some(folder));
    Ok(file?.into())
}

#[cfg(not(unix))]
pub fn open_listed(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Reads once from `offset`, regardless of the file's cursor.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return Ok(rustix::io::pread(file, buffer, offset)?);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// Replaces the empty path, which is the parent of a bare name, with `.` so that it can be opened.
pub fn openable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Converts bytes into a name or a path.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}

/// Asks the kernel to start reading the first `bytes` of a file, without waiting for it.
#[cfg(target_os = "linux")]
pub fn fadvise_will_need(path: &Path, bytes: u64) {
    if let Ok(file) = open_listed(path) {
        let _ = rustix::fs::fadvise(file, 0, bytes.try_into().ok(), rustix::fs::Advice::WillNeed);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn fadvise_will_need(_: &Path, _: u64) {}

/// Fails if this process may not create and remove files in a folder.
pub fn check_writable(folder: &Path) -> io::Result<()> {
    if !folder.metadata()?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    #[cfg(unix)]
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK | rustix::fs::Access::EXEC_OK)?;
    Ok(())
}

/// The magic number that `statfs` reports for ext4.
#[cfg(target_os = "linux")]
pub const EXT4: u32 = 0xef53;

/// Whether a file is on a file system that can report a write error late, such as NFS. Only Linux
/// can tell.
#[cfg(target_os = "linux")]
pub fn is_remote(file: &File) -> bool {
    /// The magic numbers of ext4, XFS, Btrfs, F2FS, ZFS, overlayfs, tmpfs, FAT and exFAT.
    const LOCAL: [u32; 9] = [
        EXT4,
        0x5846_5342,
        0x9123_683e,
        0xf2f5_2010,
        0x2fc1_2fc1,
        0x794c_7630,
        0x0102_1994,
        0x4d44,
        0x2011_bab0,
    ];
    !rustix::fs::fstatfs(file).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn is_remote(_: &File) -> bool {
    false
}

/// Exchanges the names of two files. ext4 flushes a file that is renamed over another, but not one
/// that is exchanged.
#[cfg(target_os = "linux")]
pub fn swap(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags};
    Ok(rustix::fs::renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(target_os = "linux"))]
pub fn swap(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Enlarges a pipe on standard input, so that its writer and its reader block less often.
pub fn widen_stdin() {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
}

/// Returns how much more this process may write on the folder's file system. This is known only on
/// Unix.
#[cfg(unix)]
pub fn free_bytes(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    // A file system that does not track its space reports that it has no blocks.
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
pub fn free_bytes(_: &Path) -> Option<u64> {
    None
}
