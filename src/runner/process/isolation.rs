//! Gives each build or run of a source file its own folder and a clean environment.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

#[cfg(target_os = "linux")]
pub use super::confine::why_no_sandbox;
use super::read_access::ReadAccess;

/// The variables that say where a toolchain's parts are, or how a sanitizer should report.
const KEPT_VARIABLES: [&str; 22] = [
    "ASAN_OPTIONS",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "C_INCLUDE_PATH",
    "DEVELOPER_DIR",
    "INCLUDE",
    "LD_LIBRARY_PATH",
    "LIB",
    "LIBRARY_PATH",
    "LOCALAPPDATA",
    "LSAN_OPTIONS",
    "PATH",
    "PATHEXT",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "RUSTUP_HOME",
    "SDKROOT",
    "SystemDrive",
    "SystemRoot",
    "UBSAN_OPTIONS",
    "USERPROFILE",
];

/// An empty file or folder counts as this many bytes, so that their number is limited too.
const MIN_FILE_BYTES: u64 = 16 << 10;

/// The folder and the sandbox in which a program runs.
#[derive(Clone)]
pub struct Isolation {
    /// The program's working folder. `None` means a new folder for each run.
    pub folder: Option<PathBuf>,
    /// The most that the folder may contain.
    pub max_bytes: u64,
    /// If the program runs in the sandbox, what else it may read.
    pub readable: Option<ReadAccess>,
}

impl Isolation {
    pub fn apply(&self, command: &mut Command, folder: &Path) -> io::Result<()> {
        command.env_clear().current_dir(folder);
        for name in KEPT_VARIABLES {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.envs(["HOME", "TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)));
        // In the C locale, Java cannot open a class whose name is in Hangul.
        command.env("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" });
        match &self.readable {
            #[cfg(target_os = "linux")]
            Some(readable) => super::confine::confine(command, readable, folder),
            #[cfg(not(target_os = "linux"))]
            Some(_) => Err(io::ErrorKind::Unsupported.into()),
            None => Ok(()),
        }
    }

    /// Whether a folder has reached its limit. One that cannot be measured counts as full, since it
    /// could hide any amount.
    pub fn is_full(&self, folder: &Path) -> bool {
        let mut bytes = 0;
        let mut waiting = vec![folder.to_owned()];
        while let Some(folder) = waiting.pop() {
            let children = match fs::read_dir(folder) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                Err(_) => return true,
                Ok(children) => children,
            };
            for child in children.flatten() {
                let Ok(metadata) = child.metadata() else { continue };
                bytes += size_on_disk(&metadata).max(MIN_FILE_BYTES);
                if bytes >= self.max_bytes {
                    return true;
                }
                if metadata.is_dir() {
                    waiting.push(child.path());
                }
            }
        }
        false
    }
}

fn size_on_disk(metadata: &fs::Metadata) -> u64 {
    // A file can have blocks allocated beyond its end.
    #[cfg(unix)]
    return metadata.len().max(512 * std::os::unix::fs::MetadataExt::blocks(metadata));
    #[cfg(not(unix))]
    return metadata.len();
}

/// Returns the name of a non-empty file that a run left in its folder, if there is one.
pub fn written_file(folder: &Path) -> Option<String> {
    let is_written = |child: &fs::DirEntry| {
        child.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
    };
    let child = fs::read_dir(folder).ok()?.flatten().find(is_written)?;
    Some(child.file_name().to_string_lossy().into_owned())
}

#[cfg(not(target_os = "linux"))]
pub fn why_no_sandbox() -> Option<&'static str> {
    Some("only Linux has the sandbox")
}
