//! The flags that choose a command's input files.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::app::files::Entry;
use crate::app::files::find::{self, Found, Selection};
use crate::app::output::console::Console;
use crate::app::report::{Fault, Result};

#[derive(Args, Clone, Default)]
pub struct Inputs {
    /// Input files, directories or zips of them, or `-` for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// In a directory, take the files that match this in place of the usual names; may be repeated
    #[arg(long, value_name = "PATTERN")]
    glob: Vec<String>,
    /// Also take the paths listed in FILE, one a line; `-` for standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
}

impl Inputs {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.files_from.is_none()
    }

    /// Whether the user asked about one file or stream, rather than a set that may hold only one.
    pub fn is_single(&self, found: &Found) -> bool {
        let is_one_path =
            matches!(self.paths.as_slice(), [only] if !is_wildcard(only)) || self.paths.is_empty();
        is_one_path && self.files_from.is_none() && found.roots.is_empty()
    }

    /// Standard input if nothing is given.
    pub fn selection(&self, out_dir: Option<PathBuf>) -> Result<Selection> {
        let mut paths = if self.is_empty() { vec!["-".into()] } else { expanded(&self.paths) };
        if let Some(list) = &self.files_from {
            paths.extend(find::listed_in(list)?);
            if paths.is_empty() {
                return Err(Fault::usage("the list given to --files-from is empty").in_file(list));
            }
        }
        Ok(Selection { paths, globs: self.glob.clone(), out_dir })
    }

    pub fn find(&self, console: &Console) -> Result<Vec<Entry>> {
        Ok(self.selection(None)?.find(console)?.inputs)
    }
}

/// Windows' shells leave wildcards to the program, and no name there can hold these characters.
fn is_wildcard(path: &Path) -> bool {
    cfg!(windows)
        && path.to_str().is_some_and(|text| text.trim_start_matches(r"\\?\").contains(['*', '?']))
}

/// The paths with their wildcards expanded. One that matches nothing stays, and fails when it is
/// read.
pub fn expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for path in paths {
        let matches = if is_wildcard(path) { matches_of(path) } else { Vec::new() };
        all.extend(if matches.is_empty() { vec![path.clone()] } else { matches });
    }
    all
}

#[cfg(windows)]
fn matches_of(wildcard: &Path) -> Vec<PathBuf> {
    // Brackets are ordinary characters to Windows.
    let pattern = wildcard.to_string_lossy().replace('[', "[[]");
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    glob::glob_with(&pattern, options).into_iter().flatten().flatten().collect()
}

#[cfg(not(windows))]
fn matches_of(_: &Path) -> Vec<PathBuf> {
    Vec::new()
}
