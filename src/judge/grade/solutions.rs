//! Decides which of a student's files are solutions and which are only helpers, or why there is no
//! solution.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::work::{FoundSource, StudentFiles};
use crate::console::report::{CommandError, Result, listed, show_path};
use crate::files::Entry;
use crate::runner::languages::{Language, Runtime};
use crate::runner::source::Source;
use crate::runner::syntax;
use crate::solver::error::ErrorKind;

/// The most source text that one student's solutions may have in total.
const MAX_STUDENT_BYTES: usize = 64 << 20;
pub const NOT_REGULAR: &str = "it is a link or a special file, and only regular files are read";

/// A source that was read, and the folder or zip within which it may use other files.
struct Candidate {
    source: Source,
    top: PathBuf,
}

/// Takes the student's sources that have an entry point, and moves the rest to `files.others`. If
/// none has one, all are taken, so that a compiler reports what is wrong.
pub fn take_solutions(work: &Entry, files: &mut StudentFiles) -> Vec<Source> {
    let candidates = read_candidates(work, files);
    let imported = companions_of(candidates.iter().map(|candidate| &candidate.source));
    let has_entry_point = |Candidate { source, .. }: &Candidate| {
        is_program(source, imported.contains(&source.entry.path))
    };
    let (mut programs, parts): (Vec<_>, Vec<_>) = candidates.into_iter().partition(has_entry_point);
    if programs.is_empty() {
        return parts.into_iter().map(|part| part.source).collect();
    }
    for part in parts {
        for Candidate { source, top } in &mut programs {
            if may_use_unnamed(source, &part.source) {
                source.add(part.source.entry.path.clone(), top);
            }
        }
        files.others.push(part.source.entry.path);
    }
    programs.into_iter().map(|program| program.source).collect()
}

fn read_candidates(work: &Entry, files: &mut StudentFiles) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut bytes = 0;
    for FoundSource { entry, top } in std::mem::take(&mut files.sources) {
        match read_source(entry, &top) {
            Ok(source) => {
                bytes += source.text.len();
                bytes += source.companions.iter().map(|file| file.text.len()).sum::<usize>();
                candidates.push(Candidate { source, top });
            }
            Err(error) => files.errors.push(error),
        }
        if bytes > MAX_STUDENT_BYTES {
            let cause = format!("only {} MB of sources are read", MAX_STUDENT_BYTES >> 20);
            files.errors.push(CommandError::new(ErrorKind::TooLarge, cause).in_file(&work.path));
            break;
        }
    }
    candidates
}

/// Whether a program may depend on another file without naming it, as C and Java can for a function
/// or a class.
fn may_use_unnamed(program: &Source, part: &Source) -> bool {
    program.language.name == part.language.name
        && program.language.runtime != Runtime::Interpreter
        && program.entry.folder() == part.entry.folder()
        && part.entry.name() != "module-info.java"
        && program.companions.iter().all(|known| known.entry.path != part.entry.path)
}

pub fn read_source(entry: Entry, top: &Path) -> Result<Source> {
    let language =
        Language::of(&entry.path).ok_or(CommandError::usage("it is in no known language"))?;
    Source::read(entry, language, top)
}

pub fn is_program(source: &Source, is_imported: bool) -> bool {
    syntax::has_entry_point(&String::from_utf8_lossy(&source.text), source.language, is_imported)
}

pub fn companions_of<'a>(sources: impl Iterator<Item = &'a Source>) -> HashSet<PathBuf> {
    sources.flat_map(|source| &source.companions).map(|file| file.entry.path.clone()).collect()
}

fn within(work: &Entry, path: &Path) -> String {
    show_path(path.strip_prefix(&work.path).unwrap_or(path)).into_owned()
}

/// Returns the remark about a student's links, if there are any.
pub fn remark_on_links(work: &Entry, files: &StudentFiles) -> Option<String> {
    let names = listed(files.irregular.iter().map(|path| within(work, path)), 3);
    (!names.is_empty()).then(|| format!("a link or a special file is never read: {names}"))
}

pub fn why_nothing(work: &Entry, files: &StudentFiles) -> String {
    let found = [&files.others[..], &files.left_out].concat();
    match files.errors.first() {
        Some(CommandError { path: Some(path), cause: error, .. }) if *path != work.path => {
            format!("{}: {error}", within(work, path))
        }
        Some(error) => error.cause.to_string(),
        None if !found.is_empty() => {
            let names = listed(found.iter().map(|path| within(work, path)), 3);
            format!("no source in a known language, only {names}")
        }
        None if files.irregular.is_empty() => "nothing was handed in".into(),
        None => "no regular file was handed in".into(),
    }
}
