//! Turns a class's files into rows: each student's solutions, or the reason why there is none.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::solutions::{self, companions_of, is_program, read_source};
use super::work::{self, StudentFiles};
use crate::console::report::{CommandError, Kind, Result, Sink, Warning, listed, show_path};
use crate::files::Entry;
use crate::files::disk::{FileKind, openable};
use crate::files::find::order::compare_paths;
use crate::files::find::patterns::Patterns;
use crate::files::find::{Given, keep_each_once, locate};
use crate::files::naming::folders::Folders;
use crate::files::volume::is_hidden;
use crate::runner::languages;
use crate::runner::source::Source;
use crate::solver::escape::counted;

/// One row of the class: a student and one of their solutions.
pub struct Submission {
    pub student: String,
    /// The solution's file, or else the student's folder or archive.
    pub entry: Entry,
    /// The solution, or the reason why there is none.
    pub source: std::result::Result<Source, String>,
    /// A remark to show beside the verdict.
    pub remark: Option<String>,
}

impl Submission {
    fn new(entry: Entry, source: std::result::Result<Source, String>) -> Self {
        Submission { student: student_name(&entry), entry, source, remark: None }
    }
}

struct ClassReader<'a> {
    patterns: &'a Patterns,
    sink: &'a dyn Sink,
    submissions: Vec<Submission>,
    /// The files that are not in any student's folder.
    loose: Vec<Entry>,
    /// The files in students' folders that no solution uses.
    unused: Vec<PathBuf>,
    left_out: Vec<PathBuf>,
}

/// Reads a class. Any file that gets no row, and that no build uses, is named in a warning.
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
    let mut paths: Vec<&PathBuf> =
        paths.iter().filter(|path| !patterns.exclude_named(path)).collect();
    if let Some((class, students)) = reader.as_students(&paths) {
        reader.add_class(class, students);
        paths.clear();
    }
    for path in paths {
        let outcome = locate(path, &mut archives).and_then(|given| match given {
            Given::Folder(class) => {
                let children = work::children(&Entry { depth: 0, ..class }, patterns)?;
                reader.add_class(path, children);
                Ok(())
            }
            Given::File(file) => {
                file.volume
                    .check_exists(path)
                    .map_err(|cause| CommandError::reading(path, &cause))?;
                reader.loose.push(file);
                Ok(())
            }
        });
        if let Err(error) = outcome {
            sink.error(&error);
        }
    }
    reader.add_loose_files();
    let ClassReader { mut submissions, unused, left_out, .. } = reader;
    sink.warn_of_skipped(Kind::NOT_A_SOURCE, "file", "that no solution uses", unused);
    sink.warn_of_skipped(Kind::LEFT_OUT, "path", "that a tool made", left_out);
    if submissions.is_empty() {
        let cause = format!("no source file was given; one ends in {}", languages::extensions());
        return Err(CommandError::usage(cause));
    }
    keep_each_once(&mut submissions, &Folders::default(), |submission| &submission.entry);
    submissions.sort_by(|a, b| compare_paths(&a.entry.path, &b.entry.path));
    Ok(submissions)
}

fn student_name(entry: &Entry) -> String {
    entry.name().to_string_lossy().nfc().collect()
}

type Child = (Entry, FileKind);

fn is_folder((entry, kind): &Child) -> bool {
    *kind == FileKind::Folder || *kind == FileKind::Link && entry.path.is_dir()
}

fn may_be_work(child: &Child) -> bool {
    is_folder(child) || work::is_archive(&child.0.path) || languages::is_source(&child.0.path)
}

/// Whether a link leads out of the class. A teacher may assemble a class from links to folders
/// elsewhere. Any other link could lead to a classmate's work, or to the teacher's.
fn is_gathered(link: &Path, class: &Path) -> bool {
    let (Ok(target), Ok(class)) = (link.canonicalize(), class.canonicalize()) else { return false };
    target.is_dir() && !target.starts_with(&class) && !class.starts_with(&target)
}

impl ClassReader<'_> {
    /// Recognises `grade class/*`, which gives the students of one class. Paths in one folder are
    /// treated as students, unless each folder or zip among them has several solutions, and so is a
    /// class itself.
    fn as_students<'p>(&self, paths: &[&'p PathBuf]) -> Option<(&'p Path, Vec<Child>)> {
        let class = paths.first().filter(|_| paths.len() > 1)?.parent()?;
        let mut children = Vec::new();
        for path in paths {
            let name = path.file_name().filter(|_| path.parent() == Some(class))?;
            let path = class.join(name);
            let kind = FileKind::of(path.symlink_metadata().ok()?.file_type());
            if !is_hidden(name) {
                children.push((Entry::named(path), kind));
            }
        }
        let is_one_student = |child: &Child| {
            (is_folder(child) || work::is_archive(&child.0.path)) && {
                let mut files = StudentFiles::of(&child.0, is_folder(child), self.patterns);
                solutions::take_solutions(&child.0, &mut files).len() <= 1
            }
        };
        children.iter().any(is_one_student).then_some((openable(class), children))
    }
    fn add_class(&mut self, class: &Path, mut children: Vec<Child>) {
        if let Some(wrapped) = self.wrapped_class(&children) {
            children.retain(|child| !may_be_work(child));
            self.add_class(class, wrapped);
        }
        for child in children {
            let is_folder = is_folder(&child);
            let is_work = may_be_work(&child);
            let (entry, kind) = child;
            let is_regular = matches!(kind, FileKind::File | FileKind::Folder);
            if is_work && !is_regular && !is_gathered(&entry.path, class) {
                self.submissions.push(Submission::new(entry, Err(solutions::NOT_REGULAR.into())));
            } else if is_folder && work::is_made_by_a_tool(&entry) {
                self.left_out.push(entry.path);
            } else if is_folder || work::is_archive(&entry.path) {
                self.add_student(entry, is_folder);
            } else {
                self.loose.push(entry);
            }
        }
    }

    /// If a class has only one folder, and that contains several students' work, returns its
    /// contents. A zip may have that folder twice, with its Hangul name in macOS's spelling and in
    /// the usual one.
    fn wrapped_class(&self, children: &[Child]) -> Option<Vec<Child>> {
        let works: Vec<&Child> = children.iter().filter(|child| may_be_work(child)).collect();
        let name = student_name(&works.first()?.0);
        let mut inside = Vec::new();
        for (wrapper, kind) in works {
            if *kind != FileKind::Folder || student_name(wrapper) != name {
                return None;
            }
            inside.extend(work::children(wrapper, self.patterns).ok()?);
        }
        let is_student = |child: &&Child| may_be_work(child) && !work::is_made_by_a_tool(&child.0);
        let contains_several = inside.iter().filter(is_student).count() > 1;
        (contains_several || self.wrapped_class(&inside).is_some()).then_some(inside)
    }

    fn add_student(&mut self, work: Entry, is_folder: bool) {
        let mut files = StudentFiles::of(&work, is_folder, self.patterns);
        let solutions = solutions::take_solutions(&work, &mut files);
        let remark = solutions::remark_on_links(&work, &files);
        self.left_out.extend_from_slice(&files.left_out);
        if solutions.is_empty() {
            let source = Err(solutions::why_nothing(&work, &files));
            return self.submissions.push(Submission { remark, ..Submission::new(work, source) });
        }
        for CommandError { path, cause: error, .. } in &files.errors {
            let path = path.as_deref().unwrap_or(&work.path);
            self.sink.warn_about(Kind::UNREADABLE, path, &error);
        }
        let used = companions_of(solutions.iter());
        self.unused.extend(files.others.into_iter().filter(|path| !used.contains(path)));
        for source in solutions {
            self.submissions.push(Submission {
                student: student_name(&work),
                entry: source.entry.clone(),
                source: Ok(source),
                remark: remark.clone(),
            });
        }
    }

    /// Treats each loose source file as a student, unless it is only a helper of another file.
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
                    // Other solutions, and anything inside a folder, are other students' work.
                    let is_beside = |place: &Path| place.iter().count() == 1;
                    source.companions.retain(|file| !file.is_program && is_beside(&file.place));
                    sources.push(source);
                }
                Err(error) => {
                    self.submissions.push(Submission::new(entry, Err(error.cause.to_string())))
                }
            }
        }
        let used = companions_of(sources.iter().filter(|source| is_program(source, false)));
        for source in sources.into_iter().filter(|source| !used.contains(&source.entry.path)) {
            self.submissions.push(Submission::new(source.entry.clone(), Ok(source)));
        }
        others.retain(|path| !used.contains(path));
        if !others.is_empty() {
            // Each of these may be a student's whole submission, so all of them are named.
            let names = listed(others.iter().map(|path| show_path(path)), usize::MAX);
            let files = counted(others.len(), "file");
            let message = format!("skipped {files} in no known language: {names}");
            self.sink
                .warning(&Warning { paths: others, ..Warning::new(Kind::NOT_A_SOURCE, message) });
        }
    }
}
