//! Locks a folder, so that a run that replaces its inputs cannot overlap one that writes their
//! answers.
//!
//! The lock is on the folder itself, so it leaves no file behind. It cannot use `flock`, because
//! users take that on the same folder to keep their cron jobs apart. Linux's other locks can only
//! be shared on a folder. So a run locks one byte to announce what it does, and then checks for
//! other runs' bytes:
//!
//! ```text
//! byte 0   it writes answers    and must wait for anyone who has marked byte 1
//! byte 1   it replaces inputs   and must wait for anyone who has marked either
//! ```
//!
//! Each run announces before it checks, so if two start at once, at least one sees the other and
//! backs off. macOS has only `flock`, and Windows cannot lock a folder at all.
//!
//! Every run takes its locks in the same order, so runs cannot deadlock:
//!
//! 1. `init` locks the problem's settings file, which no other command locks.
//! 2. A run then holds either shared locks, or the exclusive lock of one folder.
//!
//! So a run that holds an exclusive folder lock never waits for another lock, and a run that wants
//! a shared lock waits only for such a run.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use super::disk::{self, openable};
use super::naming::folders::Folder;
use crate::console::report::{Kind, Sink};
use crate::console::system::max_kept_open;

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Answers = 0,
    Inputs = 1,
}

/// Waits until no other run holds the folder. The lock lasts as long as the file is open.
pub fn take_folder(folder: &Path, sink: &dyn Sink) -> io::Result<Option<File>> {
    wait_for(folder, Work::Inputs, sink)
}

/// Waits until no other run of `init` holds the problem that has this settings file.
pub fn take_problem(settings_file: &Path, sink: &dyn Sink) -> io::Result<Option<File>> {
    wait_for(settings_file, Work::Inputs, sink)
}

/// The folders whose inputs no other run may replace while this one lasts.
#[derive(Default)]
pub struct SharedLocks {
    /// The open locks, by their folders' real paths.
    held: Mutex<HashMap<PathBuf, File>>,
    has_failed: AtomicBool,
}

impl SharedLocks {
    /// Waits until no run is replacing the folder's inputs. Each lock uses a descriptor, so only
    /// the first few are stored here. A later one is returned, and lasts as long as the caller
    /// keeps it.
    pub fn share(&self, folder: &Folder, sink: &dyn Sink) -> Option<File> {
        if self.held.lock().contains_key(&folder.real) {
            return None;
        }
        let file = wait_for(&folder.path, Work::Answers, sink).unwrap_or_else(|cause| {
            // A folder that is absent, or lies in a zip, needs no lock.
            let absent = [io::ErrorKind::NotFound, io::ErrorKind::NotADirectory];
            self.has_failed.fetch_or(!absent.contains(&cause.kind()), Relaxed);
            None
        })?;
        let mut held = self.held.lock();
        if held.len() >= max_kept_open() {
            return Some(file);
        }
        held.insert(folder.real.clone(), file);
        None
    }

    /// Whether some folder could not be locked, so that its inputs may be changing.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }
}

fn wait_for(folder: &Path, work: Work, sink: &dyn Sink) -> io::Result<Option<File>> {
    if cfg!(windows) {
        return Ok(None);
    }
    // The pause differs between processes, so that two runs that back off together do not retry
    // together.
    let pause = Duration::from_millis(20 + u64::from(std::process::id() % 23));
    let mut tries = 0;
    loop {
        let file = disk::open(openable(folder))?;
        if try_lock(&file, work)? {
            return Ok(Some(file));
        }
        drop(file);
        tries += 1;
        if tries == 4 {
            let message = "waiting for another run of fishking that is writing here";
            sink.warn_about(Kind::WAITING, openable(folder), &message);
        }
        std::thread::sleep(pause);
    }
}

#[cfg(target_os = "linux")]
fn try_lock(folder: &File, work: Work) -> io::Result<bool> {
    use nix::fcntl::{FcntlArg, fcntl};

    let bytes = |kind: i32, first: Work, last: Work| libc::flock {
        l_type: kind as _,
        l_whence: libc::SEEK_SET as _,
        l_start: first as _,
        l_len: (1 + last as i32 - first as i32).into(),
        l_pid: 0,
    };
    fcntl(folder, FcntlArg::F_OFD_SETLK(&bytes(libc::F_RDLCK, work, work)))?;
    let first = if work == Work::Inputs { Work::Answers } else { Work::Inputs };
    let mut others = bytes(libc::F_WRLCK, first, Work::Inputs);
    fcntl(folder, FcntlArg::F_OFD_GETLK(&mut others))?;
    Ok(i32::from(others.l_type) == libc::F_UNLCK)
}

#[cfg(not(target_os = "linux"))]
fn try_lock(folder: &File, work: Work) -> io::Result<bool> {
    match if work == Work::Inputs { folder.try_lock() } else { folder.try_lock_shared() } {
        Ok(()) => Ok(true),
        Err(std::fs::TryLockError::WouldBlock) => Ok(false),
        Err(std::fs::TryLockError::Error(cause)) => Err(cause),
    }
}
