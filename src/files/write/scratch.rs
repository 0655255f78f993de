//! Temporary files and directories that an interrupt must not leave behind.

use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::{Mutex, RwLock};

use crate::console::report::{CommandError, Result};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// A thread holds this for reading while it creates a temporary that is not yet in `LIVE`.
static MAKING: RwLock<()> = RwLock::new(());

/// Gives temporaries hidden names, so that a walk skips them.
pub fn builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".fishking-").suffix(".tmp");
    builder
}

/// While this value exists, `remove_all` removes its path.
pub struct Tracked(PathBuf);

impl Drop for Tracked {
    fn drop(&mut self) {
        LIVE.lock().retain(|path| *path != self.0);
    }
}

/// Creates and tracks a temporary. The guard comes first in the result, so that a `let` drops it
/// only after the file has removed itself.
pub fn track<T: AsRef<Path>>(create: impl FnOnce() -> io::Result<T>) -> io::Result<(Tracked, T)> {
    let _making = MAKING.read();
    let created = create()?;
    let path = created.as_ref().to_owned();
    LIVE.lock().push(path.clone());
    Ok((Tracked(path), created))
}

/// Removes all temporaries. The process must be about to exit, because nothing can be tracked
/// afterwards.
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

/// A temporary directory, which is removed when this value is dropped, or on an interrupt.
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

/// A judged program can leave folders without permissions, which must be restored before they can
/// be removed.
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
