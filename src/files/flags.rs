//! The flags that choose a command's input files.

use std::path::{Path, PathBuf};

use clap::Args;

use super::find::patterns::Patterns;
use super::find::{self, Found, Selection};
use super::naming::candidates::Naming;
use super::naming::rules::Rule;
use crate::console::report::{CommandError, Result, Sink};

/// A heading of the help.
const CHOOSING: &str = "Choosing inputs";

/// The flags that say which files to read.
#[derive(Args, Clone, Default)]
pub struct InputFlags {
    /// Input files, directories or zips of them, or `-` for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub filters: FilterFlags,
    /// Also read the paths listed in FILE, one per line; `-` for standard input
    #[arg(long, value_name = "FILE", help_heading = CHOOSING)]
    files_from: Option<PathBuf>,
}

/// The flags that say which of a directory's files are tests.
#[derive(Args, Clone, Default)]
pub struct FilterFlags {
    /// Select the files that match this instead of the usual names; with `!`, exclude them
    #[arg(long, value_name = "PATTERN", help_heading = CHOOSING)]
    glob: Vec<String>,
    /// Exclude the files and folders that match this
    #[arg(long, value_name = "PATTERN", help_heading = CHOOSING)]
    exclude: Vec<String>,
    /// Select inputs and name their answers by this rule, such as '*.inp=*.out'
    #[arg(long, value_name = "INPUT=ANSWER", help_heading = CHOOSING)]
    pair: Vec<Rule>,
}

impl FilterFlags {
    /// Returns the patterns alone. This is for files that are not tests, which the flags can only
    /// exclude.
    pub fn patterns(&self) -> Result<Patterns> {
        Patterns::new(&self.glob, &self.exclude)
    }

    pub fn selection(&self, paths: &[PathBuf]) -> Selection {
        Selection {
            globs: self.glob.clone(),
            excludes: self.exclude.clone(),
            naming: Naming { pairs: self.pair.clone(), ..Naming::default() },
            ..Selection::of(expanded(paths))
        }
    }
}

impl InputFlags {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.files_from.is_none()
    }

    /// Whether the user gave one file or stream, as opposed to a set that happens to contain only
    /// one.
    pub fn is_single(&self, found: &Found) -> bool {
        let is_one_path =
            matches!(self.paths.as_slice(), [only] if !is_wildcard(only)) || self.paths.is_empty();
        is_one_path && self.files_from.is_none() && found.roots.is_empty()
    }

    /// Returns what to search. If no path is given, that is standard input.
    pub fn selection(&self, sink: &dyn Sink) -> Result<Selection> {
        self.selection_below(None, sink)
    }

    /// Like `selection`. With a root, giving no path means all of it, and an empty list means none
    /// of it.
    pub fn selection_below(&self, root: Option<&Path>, sink: &dyn Sink) -> Result<Selection> {
        let mut selection = self.filters.selection(&self.paths);
        selection.root = root.map(Path::to_owned);
        if self.is_empty() {
            selection.paths.push(root.unwrap_or("-".as_ref()).to_owned());
        }
        if let Some(list) = &self.files_from {
            if list == "-" {
                sink.reading_stdin("a list of paths");
            }
            selection.listed = find::listed_in(list)?;
            if selection.paths.is_empty() && selection.listed.is_empty() && root.is_none() {
                let error = CommandError::usage("the list given to --files-from is empty");
                return Err(error.in_file(list));
            }
        }
        Ok(selection)
    }
}

/// Whether a path has wildcards to expand. Windows' shells leave that to the program, and no name
/// on Windows can contain these characters.
fn is_wildcard(path: &Path) -> bool {
    cfg!(windows)
        && path.to_str().is_some_and(|text| text.trim_start_matches(r"\\?\").contains(['*', '?']))
}

/// Expands the wildcards in paths. A pattern that matches nothing is kept, and fails when it is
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
