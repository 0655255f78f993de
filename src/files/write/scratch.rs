//! Temporary files and directories that an interrupt must not leave behind.

use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::{Mutex, RwLock};

use crate::console::report::{CommandError, Result};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Shared by the threads that are making a temporary which is not yet in `LIVE`.
static MAKING: RwLock<()> = RwLock::new(());

/// Names temporaries so that a walk passes over them.
pub fn builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".fishking-").suffix(".tmp");
    builder
}

/// While this lives, `remove_all` removes its path.
pub struct Tracked(PathBuf);

impl Drop for Tracked {
    fn drop(&mut self) {
        LIVE.lock().retain(|path| *path != self.0);
    }
}

/// The guard comes first, so that a `let` drops it only after the file has removed itself.
pub fn track<T: AsRef<Path>>(create: impl FnOnce() -> io::Result<T>) -> io::Result<(Tracked, T)> {
    let _making = MAKING.read();
    let created = create()?;
    let path = created.as_ref().to_owned();
    LIVE.lock().push(path.clone());
    Ok((Tracked(path), created))
}

/// For a process about to exit: nothing can be tracked afterwards.
pub fn remove_all() {
    // Other threads may still be adding files to a directory, so emptying it can take a few tries.
    const TRIES: usize = 100;
    std::mem::forget(MAKING.write());
    let live = LIVE.lock();
    for path in live.iter() {
        if path.is_dir() {
            for _ in 0..TRIES {
                if fs::remove_dir_all(path).is_ok() {
                    break;
                }
            }
        } else {
            let _ = fs::remove_file(path);
        }
    }
    std::mem::forget(live);
}

/// A temporary directory, which goes when this does or on an interrupt.
pub struct Directory {
    directory: tempfile::TempDir,
    _tracked: Tracked,
}

impl Directory {
    pub fn new() -> Result<Self> {
        let create = || builder().tempdir();
        let (_tracked, directory) =
            track(create).map_err(|cause| CommandError::writing(&std::env::temp_dir(), &cause))?;
        Ok(Directory { directory, _tracked })
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }
}

/// A judged program can leave folders that their owner may not enter, and so could not remove.
#[cfg(unix)]
impl Drop for Directory {
    fn drop(&mut self) {
        use std::os::unix::fs::PermissionsExt;
        let mut waiting = vec![self.path().to_owned()];
        while let Some(folder) = waiting.pop() {
            let _ = fs::set_permissions(&folder, fs::Permissions::from_mode(0o700));
            for child in fs::read_dir(&folder).into_iter().flatten().flatten() {
                if child.file_type().is_ok_and(|kind| kind.is_dir()) {
                    waiting.push(child.path());
                }
            }
        }
    }
}
