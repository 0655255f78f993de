//! From the paths that a user gave to the inputs, in natural order.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use super::walk::{Walked, walk};
use super::{Entry, load, order};
use crate::error::{Error, Result};
use crate::escape::{counted, escape, show_path};

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Entry>,
    /// Files with an answer's name or place.
    pub answers: Vec<Entry>,
    pub passed_over: Vec<Entry>,
    /// What could not be walked, and directories with no input.
    pub errors: Vec<Error>,
    /// The given paths that were walked.
    pub directories: Vec<PathBuf>,
}

pub fn find(paths: &[PathBuf], patterns: &[String]) -> Result<Found> {
    let globs = compile(patterns)?;
    let mut found = Found::default();
    for path in paths {
        let named = Entry::named(path.clone());
        if named.is_stdin() || !path.is_dir() {
            found.inputs.push(named);
            continue;
        }
        let walked = walk(path, globs.as_ref());
        if walked.inputs.is_empty() && walked.errors.is_empty() {
            found.errors.push(no_input(&walked, patterns).in_file(path));
        }
        found.directories.push(path.clone());
        append(&mut found.inputs, walked.inputs);
        append(&mut found.answers, walked.answers);
        append(&mut found.passed_over, walked.passed_over);
        append(&mut found.errors, walked.errors);
    }
    if paths.len() > 1 {
        sort(&mut found.inputs);
    }
    Ok(found)
}

/// Puts entries in natural order, each path once.
pub fn sort(entries: &mut Vec<Entry>) {
    entries.sort_by(|a, b| order::compare_paths(&a.path, &b.path));
    entries.dedup_by(|a, b| a.path == b.path);
}

/// The usual single directory costs no copy.
fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.extend(more) }
}

/// The paths in a list, one a line, or parted by NULs as `find -print0` writes them.
pub fn listed_in(list: &Path) -> Result<Vec<PathBuf>> {
    let bytes = load::open(&Entry::named(list.to_owned()))?.bytes(false)?;
    let text = crate::parse::lenient::to_utf8(&bytes).map_err(|error| error.in_file(list))?;
    let separators: &[u8] = if text.contains(&0) { b"\0" } else { b"\r\n" };
    Ok(text
        .split(|byte| separators.contains(byte))
        .filter(|line| !line.is_empty())
        .map(path_from)
        .collect())
}

fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

fn compile(patterns: &[String]) -> Result<Option<GlobSet>> {
    if patterns.is_empty() {
        return Ok(None);
    }
    let refuse =
        |cause: globset::Error| Error::usage(format!("--glob: {}", escape(&cause.to_string())));
    let glob = |pattern: &String| {
        GlobBuilder::new(pattern).case_insensitive(true).literal_separator(true).build()
    };
    let globs =
        patterns.iter().map(glob).collect::<std::result::Result<Vec<_>, _>>().map_err(refuse)?;
    GlobSet::new(globs).map(Some).map_err(refuse)
}

fn no_input(walked: &Walked, patterns: &[String]) -> Error {
    const EXAMPLES: usize = 3;
    let others = || walked.passed_over.iter().chain(&walked.answers);
    let examples: Vec<_> =
        others().take(EXAMPLES).map(|entry| show_path(Path::new(entry.name()))).collect();
    let passed_over = match others().count() {
        0 => "it holds no visible file".to_owned(),
        count => {
            let more = if count > EXAMPLES { ", …" } else { "" };
            format!("passed over {} ({}{more})", counted(count, "file"), examples.join(", "))
        }
    };
    let advice = if patterns.is_empty() {
        let extension = walked.passed_over.iter().find_map(|entry| entry.path.extension());
        let extension = show_path(extension.map_or(Path::new("txt"), Path::new));
        format!(
            "Inputs are named X.in, inputN.txt or 01, or lie in in/; pick others with --glob '*.{extension}'"
        )
    } else {
        "--glob matched none of them, and never picks an answer file".to_owned()
    };
    Error::usage(format!("no input in this directory: {passed_over}. {advice}"))
}
