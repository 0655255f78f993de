//! Works out what a build or run in the sandbox may read. That is the system's installations and
//! its toolchain's, except for fishking itself, which would give a solution every answer.
//!
//! Landlock can only allow, so a folder that contains a copy of fishking is allowed child by child:
//!
//! ```text
//! bin/gcc  bin/ld  bin/fishking      becomes      bin/gcc  bin/ld      and the names in bin
//! ```

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use procfs_core::FromRead;
use procfs_core::process::{MMapPath, MemoryMaps};

use super::process::read_access::ReadAccess;

/// The folders of an installation that contain its parts. The rest of a prefix, which may be a home
/// folder, stays unreadable.
const INSTALLED: [&str; 13] = [
    "bin",
    "conf",
    "include",
    "lib",
    "lib-python",
    "lib32",
    "lib64",
    "lib_pypy",
    "libexec",
    "pyvenv.cfg",
    "release",
    "aarch64-conda-linux-gnu",
    "x86_64-conda-linux-gnu",
];
/// The prefixes of the folder names on the path to Python's packages.
const TO_PACKAGES: [&str; 6] =
    ["python", "pypy", "site-packages", "dist-packages", "pipx", "venvs"];

/// Returns the access for a toolchain whose programs are `tools`.
pub fn for_tools(tools: &[PathBuf]) -> ReadAccess {
    let installed = installations(tools);
    let mut copies = Vec::from_iter(own_file());
    let own_length = copies.first().and_then(|own| own.metadata().ok()).map(|own| own.len());
    copies.extend(which::which_all("fishking").into_iter().flatten());
    for folder in &installed {
        find_copies(folder, own_length, &mut copies);
    }
    // A link gives no access by itself, so only the file that it points to matters.
    let copies: Vec<PathBuf> = copies.iter().filter_map(|copy| copy.canonicalize().ok()).collect();
    let mut readable = ReadAccess::default();
    for path in installed {
        allow(path, &copies, &mut readable);
    }
    readable
}

/// Returns the real paths of the installation folders that exist.
fn installations(tools: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = tools.to_vec();
    // A link, such as a virtual environment's, leads to the rest of the installation.
    files.extend(tools.iter().filter_map(|tool| tool.canonicalize().ok()));
    let mut prefixes = ["/", "/usr", "/usr/local"].map(PathBuf::from).to_vec();
    let folders = files.iter().filter_map(|tool| tool.parent());
    let bins = folders.filter(|folder| folder.ends_with("bin"));
    prefixes.extend(bins.filter_map(Path::parent).map(Path::to_owned));
    files.extend(["/usr/share", "/nix/store"].map(PathBuf::from));
    for prefix in prefixes {
        files.extend(INSTALLED.map(|name| prefix.join(name)));
    }
    // Debian keeps a part of each Java and Python in `/etc`.
    let is_a_runtimes = |child: &DirEntry| starts_with_any(child, &["java-", "python3", "pypy"]);
    files.extend(children("/etc".as_ref()).filter(is_a_runtimes).map(|child| child.path()));
    let mut files: Vec<PathBuf> =
        files.iter().filter_map(|path| path.canonicalize().ok()).collect();
    files.sort();
    files.dedup();
    files
}

/// Returns the file that this code was loaded from: the command, or the Python module.
fn own_file() -> Option<PathBuf> {
    let here = own_file as fn() -> Option<PathBuf> as usize as u64;
    for map in MemoryMaps::from_file("/proc/self/maps").ok()? {
        if let MMapPath::Path(path) = map.pathname
            && (map.address.0..map.address.1).contains(&here)
        {
            return Some(path);
        }
    }
    None
}

/// Finds copies of fishking, which have either its name or exactly the length of the running file.
fn find_copies(folder: &Path, own_length: Option<u64>, copies: &mut Vec<PathBuf>) {
    for child in children(folder) {
        let Ok(metadata) = child.metadata() else { continue };
        let name = child.file_name().to_string_lossy().to_lowercase();
        if name.contains("fishking") || metadata.is_file() && Some(metadata.len()) == own_length {
            copies.push(child.path());
        } else if metadata.is_dir() && starts_with_any(&child, &TO_PACKAGES) {
            find_copies(&child.path(), own_length, copies);
        }
    }
}

fn allow(path: PathBuf, copies: &[PathBuf], readable: &mut ReadAccess) {
    if !copies.iter().any(|copy| copy.starts_with(&path)) {
        return readable.trees.push(path);
    }
    if copies.contains(&path) {
        return;
    }
    // A rule for a link would apply to its target.
    for child in children(&path).filter(|child| !child.path().is_symlink()) {
        allow(child.path(), copies, readable);
    }
    readable.names_in.push(path);
}

fn children(folder: &Path) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn starts_with_any(child: &DirEntry, starts: &[&str]) -> bool {
    starts.iter().any(|start| child.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
}
