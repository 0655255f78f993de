//! From a class's files to its rows: each student's solutions, or why there is none.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::work::{self, FoundSource, StudentFiles};
use crate::app::files::Entry;
use crate::app::files::disk::FileKind;
use crate::app::files::find::order::compare_paths;
use crate::app::files::find::patterns::Patterns;
use crate::app::files::find::{Given, locate};
use crate::app::program::languages::{self, Language, Runtime};
use crate::app::program::source::Source;
use crate::app::program::syntax;
use crate::app::report::{Concern, Fault, Notice, Result, Sink, listed, show_path};
use crate::error::ErrorKind;
use crate::escape::counted;

/// How much source text one student's solutions may come to.
const MOST_STUDENT_BYTES: usize = 64 << 20;

pub struct Submission {
    pub student: String,
    /// The solution, or else the student's folder or archive.
    pub entry: Entry,
    /// The solution, or why there is none.
    pub source: std::result::Result<Source, String>,
}

struct ClassReader<'a> {
    patterns: &'a Patterns,
    sink: &'a dyn Sink,
    submissions: Vec<Submission>,
    /// Files that are in no student's folder.
    loose: Vec<Entry>,
    /// Files in students' folders that serve no solution.
    unused: Vec<PathBuf>,
    left_out: Vec<PathBuf>,
}

/// Whatever gets no row and serves no build is named in a warning.
pub fn read_class(
    paths: &[PathBuf],
    patterns: &Patterns,
    sink: &dyn Sink,
) -> Result<Vec<Submission>> {
    let mut reader = ClassReader {
        patterns,
        sink,
        submissions: Vec::new(),
        loose: Vec::new(),
        unused: Vec::new(),
        left_out: Vec::new(),
    };
    let mut archives = HashMap::new();
    for path in paths.iter().filter(|path| !patterns.exclude_named(path)) {
        let outcome = locate(path, &mut archives).and_then(|given| match given {
            Given::Folder(class) => reader.add_class(&Entry { depth: 0, ..class }),
            Given::File(file) => {
                file.volume.check_exists(path).map_err(|cause| Fault::reading(path, &cause))?;
                reader.loose.push(file);
                Ok(())
            }
        });
        if let Err(fault) = outcome {
            sink.error(&fault);
        }
    }
    reader.add_loose_files();
    let ClassReader { mut submissions, unused, left_out, .. } = reader;
    let notices = [
        Notice::passed_over(Concern::NotASource, "file", "that no solution uses", unused),
        Notice::passed_over(Concern::LeftOut, "path", "that a tool made", left_out),
    ];
    for notice in notices.iter().flatten() {
        sink.warning(notice);
    }
    if submissions.is_empty() {
        let cause = format!("no source file was given; one ends in {}", languages::extensions());
        return Err(Fault::usage(cause));
    }
    submissions.sort_by(|a, b| compare_paths(&a.entry.path, &b.entry.path));
    submissions.dedup_by(|a, b| a.entry.path == b.entry.path);
    Ok(submissions)
}

fn student_name(entry: &Entry) -> String {
    entry.name().to_string_lossy().nfc().collect()
}

fn is_folder((entry, kind): &(Entry, FileKind)) -> bool {
    *kind == FileKind::Folder || *kind == FileKind::Link && entry.path.is_dir()
}

fn may_be_work(child: &(Entry, FileKind)) -> bool {
    is_folder(child) || work::is_archive(&child.0.path) || languages::is_source(&child.0.path)
}

impl ClassReader<'_> {
    fn add_class(&mut self, class: &Entry) -> Result<()> {
        let children = work::children(class, self.patterns)?;
        let wrapper = self.wrapper_among(&children).map(|wrapper| wrapper.path.clone());
        for child in children {
            let is_folder = is_folder(&child);
            let (entry, _) = child;
            if wrapper.as_ref() == Some(&entry.path) {
                self.add_class(&entry)?;
            } else if is_folder && work::is_made_by_a_tool(&entry) {
                self.left_out.push(entry.path);
            } else if is_folder || work::is_archive(&entry.path) {
                self.add_student(entry, is_folder);
            } else {
                self.loose.push(entry);
            }
        }
        Ok(())
    }

    /// The only folder, if it holds the work of several.
    fn wrapper_among<'c>(&self, children: &'c [(Entry, FileKind)]) -> Option<&'c Entry> {
        let mut works = children.iter().filter(|child| may_be_work(child));
        let (Some((only, FileKind::Folder)), None) = (works.next(), works.next()) else {
            return None;
        };
        let inside = work::children(only, self.patterns).ok()?;
        let is_student =
            |child: &&(Entry, FileKind)| may_be_work(child) && !work::is_made_by_a_tool(&child.0);
        let holds_several = inside.iter().filter(is_student).count() > 1;
        (holds_several || self.wrapper_among(&inside).is_some()).then_some(only)
    }

    fn add_student(&mut self, work: Entry, is_folder: bool) {
        let student = student_name(&work);
        let mut files = StudentFiles::of(&work, is_folder, self.patterns);
        let mut sources = Vec::new();
        let mut bytes = 0;
        for FoundSource { entry, top } in std::mem::take(&mut files.sources) {
            match read_source(entry, &top) {
                Ok(source) => {
                    bytes += source.text.len();
                    bytes += source.companions.iter().map(|file| file.text.len()).sum::<usize>();
                    sources.push((source, top));
                }
                Err(fault) => files.troubles.push(fault),
            }
            if bytes > MOST_STUDENT_BYTES {
                let cause = format!("only {} MB of sources are read", MOST_STUDENT_BYTES >> 20);
                files.troubles.push(Fault::new(ErrorKind::TooLarge, cause).in_file(&work.path));
                break;
            }
        }
        self.left_out.extend_from_slice(&files.left_out);
        if sources.is_empty() {
            let source = Err(why_nothing(&work, &files));
            return self.submissions.push(Submission { student, entry: work, source });
        }
        for Fault { path, error, .. } in &files.troubles {
            let path = path.as_deref().unwrap_or(&work.path);
            self.sink.warning(&Notice::about(Concern::Unreadable, path, error));
        }
        let solutions = solutions_among(sources, &mut files.others);
        let used = companions_of(solutions.iter());
        self.unused.extend(files.others.into_iter().filter(|path| !used.contains(path)));
        for source in solutions {
            let entry = source.entry.clone();
            self.submissions.push(Submission {
                student: student.clone(),
                entry,
                source: Ok(source),
            });
        }
    }

    /// Each loose source is a student of its own, unless it only serves another.
    fn add_loose_files(&mut self) {
        let mut sources = Vec::new();
        let mut others = Vec::new();
        for entry in std::mem::take(&mut self.loose) {
            if !languages::is_source(&entry.path) {
                others.push(entry.path);
                continue;
            }
            match read_source(entry.clone(), entry.folder()) {
                Ok(mut source) => {
                    // Another solution, and all that is in a folder, is another student's work.
                    let is_beside = |place: &Path| place.iter().count() == 1;
                    source.companions.retain(|file| !file.is_program && is_beside(&file.place));
                    sources.push(source);
                }
                Err(fault) => {
                    let student = student_name(&entry);
                    let source = Err(fault.error.to_string());
                    self.submissions.push(Submission { student, entry, source });
                }
            }
        }
        let used = companions_of(sources.iter().filter(|source| is_program(source, false)));
        for source in sources.into_iter().filter(|source| !used.contains(&source.entry.path)) {
            let entry = source.entry.clone();
            let student = student_name(&entry);
            self.submissions.push(Submission { student, entry, source: Ok(source) });
        }
        others.retain(|path| !used.contains(path));
        if !others.is_empty() {
            // Each may be all that a student handed in, so none is left unnamed.
            let names = listed(others.iter().map(|path| show_path(path)), usize::MAX);
            let files = counted(others.len(), "file");
            let message = format!("passed over {files} in no known language: {names}");
            self.sink
                .warning(&Notice { paths: others, ..Notice::new(Concern::NotASource, message) });
        }
    }
}

fn read_source(entry: Entry, top: &Path) -> Result<Source> {
    let language = Language::of(&entry.path).ok_or(Fault::usage("it is in no known language"))?;
    Source::read(entry, language, top)
}

fn is_program(source: &Source, is_named: bool) -> bool {
    syntax::has_entry_point(&String::from_utf8_lossy(&source.text), source.language, is_named)
}

fn companions_of<'a>(sources: impl Iterator<Item = &'a Source>) -> HashSet<PathBuf> {
    sources.flat_map(|source| &source.companions).map(|file| file.entry.path.clone()).collect()
}

/// One student's sources that have an entry point. The rest are added to `others`. If none has one,
/// they all count, so that a compiler says what is wrong.
fn solutions_among(sources: Vec<(Source, PathBuf)>, others: &mut Vec<PathBuf>) -> Vec<Source> {
    let named = companions_of(sources.iter().map(|(source, _)| source));
    let (programs, parts): (Vec<_>, Vec<_>) = sources
        .into_iter()
        .partition(|(source, _)| is_program(source, named.contains(&source.entry.path)));
    if programs.is_empty() {
        return parts.into_iter().map(|(source, _)| source).collect();
    }
    let mut solutions = Vec::new();
    for (mut source, top) in programs {
        // C and Java can use a function or a class without naming the file that holds it.
        for (Source { entry, language, .. }, _) in &parts {
            let is_beside = entry.folder() == source.entry.folder();
            let is_known = source.companions.iter().any(|file| file.entry.path == entry.path);
            let is_unit =
                language.runtime != Runtime::Interpreter && entry.name() != "module-info.java";
            if is_beside && is_unit && language.name == source.language.name && !is_known {
                source.add(entry.path.clone(), &top);
            }
        }
        solutions.push(source);
    }
    others.extend(parts.into_iter().map(|(source, _)| source.entry.path));
    solutions
}

fn why_nothing(work: &Entry, files: &StudentFiles) -> String {
    let within =
        |path: &Path| show_path(path.strip_prefix(&work.path).unwrap_or(path)).into_owned();
    let found = [&files.others[..], &files.left_out].concat();
    match files.troubles.first() {
        Some(Fault { path: Some(path), error, .. }) if *path != work.path => {
            format!("{}: {error}", within(path))
        }
        Some(fault) => fault.error.to_string(),
        None if found.is_empty() => "nothing was handed in".into(),
        None => {
            let names = listed(found.iter().map(|path| within(path)), 3);
            format!("no source in a known language, only {names}")
        }
    }
}
