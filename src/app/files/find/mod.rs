//! From the paths that a user gave to the inputs, in natural order.

pub mod order;
pub mod shard;
pub mod walk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::Entry;
use super::archive::Archive;
use super::read::{self, text};
use super::volume::Volume;
use crate::app::report::{Fault, Notice, Remedy, Result, Sink, listed, show_path};
use crate::escape::{counted, escape};
use walk::{Picker, Walked, begins_like_a_case, walk};

/// What to look for, and where.
#[derive(Clone, Default)]
pub struct Selection {
    pub paths: Vec<PathBuf>,
    /// In a directory, these pick the inputs in place of the usual names.
    pub globs: Vec<String>,
    /// Where this run keeps its answers, which a walk leaves out.
    pub out_dir: Option<PathBuf>,
}

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Entry>,
    /// Files with an answer's name or place.
    pub answers: Vec<Entry>,
    pub passed_over: Vec<Entry>,
    /// The given directories and zips.
    pub roots: Vec<Entry>,
}

const NAMES_SHOWN: usize = 8;

impl Selection {
    /// What cannot be walked goes to the sink, and the rest goes on. It is an error if nothing is
    /// left.
    pub fn find(&self, sink: &dyn Sink) -> Result<Found> {
        let globs = compile(&self.globs)?;
        let found = self.find_with(globs.as_ref().map_or(Picker::Usual, Picker::Globs), sink)?;
        if globs.is_none() {
            let missed: Vec<&Entry> =
                found.passed_over.par_iter().filter(|entry| begins_like_a_case(entry)).collect();
            if let Some(first) = missed.first() {
                let names = listed(missed.iter().map(|entry| show_path(&entry.path)), NAMES_SHOWN);
                let verb = if missed.len() == 1 { "begins" } else { "begin" };
                let notice = Notice::new(format!(
                    "passed over {} that {verb} like a case: {names}",
                    counted(missed.len(), "file")
                ));
                sink.warning(&notice.with_remedy(glob_for(Some(first))));
            }
        }
        Ok(found)
    }

    /// As `find`, for files other than tests.
    pub fn find_named(&self, picks: fn(&Path) -> bool, sink: &dyn Sink) -> Result<Found> {
        self.find_with(Picker::Names(picks), sink)
    }

    fn find_with(&self, picker: Picker, sink: &dyn Sink) -> Result<Found> {
        let mut found = Found::default();
        let mut errors = Vec::new();
        let mut archives = HashMap::new();
        for path in &self.paths {
            let (root, is_folder) = match locate(path, &mut archives) {
                Ok(located) => located,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            if !is_folder {
                found.inputs.push(root);
                continue;
            }
            let walked = walk(&root.volume, path, picker, self.out_dir.as_deref());
            if walked.inputs.is_empty() && walked.errors.is_empty() {
                errors.push(no_input(&walked, picker).in_file(path));
            }
            for folder in &walked.invalid_folders {
                sink.warning(&Notice::about(
                    folder,
                    "passed over, since a Kattis package keeps its invalid tests here",
                ));
            }
            found.roots.push(root);
            append(&mut found.inputs, walked.inputs);
            append(&mut found.answers, walked.answers);
            append(&mut found.passed_over, walked.passed_over);
            errors.extend(walked.errors);
        }
        if self.paths.len() > 1 {
            sort(&mut found.inputs);
        }
        let fatal = if found.inputs.is_empty() { errors.pop() } else { None };
        for error in &errors {
            sink.error(error);
        }
        fatal.map_or(Ok(found), Err)
    }
}

/// A given path, and whether it is to be walked. It may be a zip, or go on into one.
fn locate(path: &Path, archives: &mut HashMap<PathBuf, Arc<Archive>>) -> Result<(Entry, bool)> {
    let named = Entry::named(path.to_owned());
    if named.is_stdin() {
        return Ok((named, false));
    }
    let Some(zip) =
        path.ancestors().find(|start| archives.contains_key(*start) || Archive::is_at(start))
    else {
        return Ok((named, path.is_dir()));
    };
    if !archives.contains_key(zip) {
        archives.insert(zip.to_owned(), Arc::new(Archive::open(zip)?));
    }
    let archive = &archives[zip];
    Ok((Entry::on(Volume::Archive(archive.clone()), path.to_owned()), archive.has_folder(path)))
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
    let bytes = read::read_any(&Entry::named(list.to_owned()))?;
    let text = text::to_utf8(&bytes).map_err(|error| error.in_file(list))?;
    let separators: &[u8] = if text.contains(&0) { b"\0" } else { b"\r\n" };
    let lines = text.split(|byte| separators.contains(byte));
    Ok(lines.filter(|line| !matches!(line, [] | [0x1a])).map(path_from).collect())
}

fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    // `dir /b` writes in the console's code page.
    #[cfg(not(unix))]
    return str::from_utf8(bytes)
        .map_or_else(|_| encoding_rs::EUC_KR.decode(bytes).0, Into::into)
        .into_owned()
        .into();
}

fn compile(patterns: &[String]) -> Result<Option<GlobSet>> {
    if patterns.is_empty() {
        return Ok(None);
    }
    let refuse = |cause: globset::Error| Fault::usage(escape(&cause.to_string()));
    let mut globs = GlobSet::builder();
    for pattern in patterns {
        let pattern: String = pattern.nfc().collect();
        globs.add(
            GlobBuilder::new(&pattern)
                .case_insensitive(true)
                .literal_separator(true)
                .build()
                .map_err(refuse)?,
        );
    }
    globs.build().map(Some).map_err(refuse)
}

fn glob_for(example: Option<&Entry>) -> Remedy {
    let extension = example.map_or(Some("txt".as_ref()), |entry| entry.path.extension());
    Remedy::Glob(
        extension.map_or("*".into(), |extension| format!("*.{}", show_path(extension.as_ref()))),
    )
}

fn no_input(walked: &Walked, picker: Picker) -> Fault {
    let others: Vec<&Entry> = walked.passed_over.iter().chain(&walked.answers).collect();
    let examples = listed(others.iter().map(|entry| show_path(entry.name().as_ref())), 3);
    let passed_over = match others.len() {
        0 => "it holds no visible file".to_owned(),
        count => format!("passed over {} ({examples})", counted(count, "file")),
    };
    match picker {
        Picker::Usual => {
            let example = walked.passed_over.iter().find(|entry| entry.path.extension().is_some());
            let cause = format!(
                "no input here: {passed_over}. Inputs are named X.in, inputN.txt or 01, lie in \
                 in/, or pair with an answer"
            );
            Fault::usage(cause).with_remedy(glob_for(example))
        }
        Picker::Globs(_) => Fault::usage(format!(
            "no input here: {passed_over}. No pattern matched, and none ever picks an answer file"
        )),
        Picker::Names(_) => Fault::usage(format!("no source file here: {passed_over}")),
    }
}
