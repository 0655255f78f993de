//! Finds the inputs in the paths that a user gave, in natural order.

pub mod answers;
mod given_answers;
mod list;
pub mod order;
pub mod patterns;
pub mod role;
pub mod scope;
pub mod shard;
pub mod skipped;
pub mod walk;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Entry;
use super::archive::Archive;
use super::folder_lock::SharedLocks;
use super::naming::candidates::Naming;
use super::naming::folders::Folders;
use super::naming::names;
use super::volume::Volume;
use crate::console::report::{CommandError, Kind, Result, Sink, show_path};
use crate::console::system;
use patterns::Patterns;
use role::Classifier;
use scope::Scope;
use walk::{Walk, Walked};

pub use list::listed_in;

/// What to look for, and where.
#[derive(Clone, Default)]
pub struct Selection {
    pub paths: Vec<PathBuf>,
    /// More paths, from `--files-from`.
    pub listed: Vec<PathBuf>,
    /// If this is set, the paths only say which parts of this directory to walk.
    pub root: Option<PathBuf>,
    /// In a directory, these patterns select the inputs instead of the usual names.
    pub globs: Vec<String>,
    pub excludes: Vec<String>,
    pub naming: Naming,
    pub answer_files: AnswerFiles,
}

/// What a run will do with the answer files of the inputs that it finds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum AnswerFiles {
    #[default]
    Unused,
    Read,
    /// They will be written, so the inputs must not change meanwhile.
    Written,
}

/// The result of a search for inputs.
#[derive(Default)]
pub struct Found {
    pub walked: Walked,
    /// The number of different files and folders that were given.
    pub given: usize,
    /// The identities of the inputs that were given by name. This is filled only if the run will
    /// write.
    named: HashSet<u64>,
    /// The directories and zips that were walked.
    pub roots: Vec<Entry>,
    /// For each root that is an `in/`, the `out/` beside it, whether or not that exists.
    pub answer_folders: Vec<Entry>,
    pub scope: Option<Scope>,
    /// Listed paths below the root that do not exist, as when a list of changes names deleted
    /// files.
    pub gone: Vec<Entry>,
    /// The given directories that were excluded. An out-dir may still contain their answers.
    pub excluded_roots: Vec<Entry>,
    /// The number of paths that could not be walked or read.
    pub failures: usize,
    pub folders: Folders,
    pub patterns: Patterns,
    pub locks: SharedLocks,
}

impl Found {
    /// Whether every folder could be listed. A path that does not exist counts as a failure,
    /// because it may be a mistyped directory.
    pub fn is_whole(&self) -> bool {
        let is_there =
            |input: &Entry| input.is_regular || input.is_in_archive() || input.path.exists();
        self.failures == 0 && !self.folders.has_failed() && self.walked.inputs.iter().all(is_there)
    }

    /// Whether the user named or listed this exact input.
    pub fn was_given(&self, input: &Entry) -> bool {
        match &self.scope {
            Some(scope) => scope.has(input.below_root()),
            None => self.named.contains(&self.folders.identity_of(input)),
        }
    }
}

impl Selection {
    pub fn of(paths: Vec<PathBuf>) -> Self {
        Selection { paths, ..Selection::default() }
    }

    /// Finds the inputs. A path that cannot be walked is reported to the sink, and the search
    /// continues. It is an error if no input is found at all.
    pub fn find(&self, sink: &dyn Sink) -> Result<Found> {
        if self.paths.iter().any(|path| path == "-") {
            sink.reading_stdin("a case");
        }
        if self.answer_files == AnswerFiles::Written {
            system::check_descriptors()?;
        }
        let folders = Folders::default();
        let patterns = Patterns::new(&self.globs, &self.excludes)?;
        let classifier =
            Classifier { folders: &folders, patterns: &patterns, naming: &self.naming };
        let locks = SharedLocks::default();
        let out_dir = self.naming.out_dir.as_deref();
        let walk = Walk {
            classifier,
            scope: None,
            out_dir,
            is_for_answers: self.answer_files != AnswerFiles::Unused,
            locks: (self.answer_files == AnswerFiles::Written).then_some(&locks),
            sink,
        };
        let mut found = match &self.root {
            Some(root) => self.find_below(root, walk)?,
            None => self.find_in_paths(walk),
        };
        let mut errors = std::mem::take(&mut found.walked.errors);
        let is_fatal = found.walked.inputs.is_empty() && self.root.is_none();
        let fatal = if is_fatal { errors.pop() } else { None };
        if fatal.is_none() {
            skipped::warn(&found.walked, classifier, sink);
        }
        // With a scope, an unmatched pattern may be meant for another part of the root.
        if found.scope.as_ref().is_none_or(|scope| scope.holds("".as_ref())) {
            patterns.report_unmatched(sink)?;
        }
        for error in &errors {
            sink.error(error);
        }
        if is_fatal {
            return Err(fatal.unwrap_or(CommandError::usage("every given path is excluded")));
        }
        let roots = found.roots.iter().filter(|_| self.naming.pairs.is_empty());
        found.answer_folders =
            roots.filter_map(|root| answers::folder_beside(root, &folders)).collect();
        Ok(Found { failures: errors.len(), folders, patterns, locks, ..found })
    }

    pub fn inputs(&self, sink: &dyn Sink) -> Result<Vec<Entry>> {
        Ok(self.find(sink)?.walked.inputs)
    }

    /// Finds out what each given path is, and keeps only the first spelling of each.
    fn resolve_paths(&self, folders: &Folders) -> Vec<Result<Given>> {
        // A long list is mostly plain files, whose metadata the threads can fetch in parallel.
        let paths = self.paths.par_iter().chain(&self.listed).with_min_len(64);
        let is_plain = |path: &PathBuf| path.is_file() && !Archive::is_at(path);
        let plain: Vec<bool> = paths.map(is_plain).collect();
        let mut archives = HashMap::new();
        let mut all = Vec::new();
        for (path, is_plain) in self.paths.iter().chain(&self.listed).zip(plain) {
            let given = match is_plain {
                true => Ok(Given::File(Entry::named(path.clone()))),
                false => locate(path, &mut archives),
            };
            all.push(given.inspect(|given| self.resolve_links(given, folders)));
        }
        let mut seen = HashSet::new();
        all.retain(|given| match given {
            Ok(Given::File(file)) => {
                seen.insert(folders.locate(file).folder.real.join(file.name()))
            }
            Ok(Given::Folder(root)) => {
                seen.insert(folders.get(&root.volume, &root.path).real.clone())
            }
            Err(_) => true,
        });
        all
    }

    /// A path through a link gives the same result as the real path does. The exception is a path
    /// whose own names count for the naming rules, such as a link that is called `in`.
    fn resolve_links(&self, given: &Given, folders: &Folders) {
        let (entry, folder) = match given {
            Given::File(file) => (file, file.folder()),
            Given::Folder(root) => (root, root.path.as_path()),
        };
        if !entry.is_in_archive() && !folder.iter().any(|name| self.naming.depends_on_folder(name))
        {
            folders.resolve_links(folder);
        }
    }

    fn find_in_paths(&self, walk: Walk) -> Found {
        let Classifier { folders, patterns, .. } = walk.classifier;
        let all = self.resolve_paths(folders);
        let mut found = Found { given: all.len(), ..Found::default() };
        let mut named = Vec::new();
        let mut without_inputs = Vec::new();
        for given in all {
            match given {
                Err(error) => found.walked.errors.push(error),
                Ok(Given::File(file)) if patterns.exclude_named(&file.path) => {
                    found.walked.excluded.push(file)
                }
                Ok(Given::File(file)) => {
                    if let Some(locks) = walk.locks {
                        let _lock = locks.share(folders.locate(&file).folder, walk.sink);
                        found.named.insert(folders.identity_of(&file));
                    }
                    if !names::has_input_extension(file.name()) {
                        named.push(file.clone());
                    }
                    found.walked.inputs.push(file);
                }
                Ok(Given::Folder(root)) if patterns.exclude_given(&root.path) => {
                    found.excluded_roots.push(Entry { depth: 0, ..root })
                }
                Ok(Given::Folder(root)) => {
                    let walked = walk.run(folders.get(&root.volume, &root.path));
                    if walked.inputs.is_empty() && walked.errors.is_empty() {
                        let error = skipped::no_input(&walked, walk.classifier).in_file(&root.path);
                        without_inputs.push((error, walked.answers.clone()));
                    }
                    found.roots.push(root);
                    found.walked.append(walked);
                }
            }
        }
        let walked = &mut found.walked;
        // `solve t/*` also names the answer files, and perhaps an `out` folder.
        if found.given > 1 && named.len() + without_inputs.len() > 0 {
            let answers = given_answers::answers_of(&walked.inputs, walk.classifier);
            let is_answer = |file: &Entry| given_answers::is_among(file, &answers, folders);
            let named_answers: HashSet<&Path> =
                named.par_iter().filter(|file| is_answer(file)).map(|file| &*file.path).collect();
            walked.inputs.retain(|input| !named_answers.contains(&*input.path));
            without_inputs.retain(|(_, files)| !files.iter().any(is_answer));
        }
        walked.errors.extend(without_inputs.into_iter().map(|(error, _)| error));
        if found.given > 1 {
            for files in [&mut walked.inputs, &mut walked.others, &mut walked.answers] {
                keep_each_once(files, folders, |file| file);
            }
            walked.inputs.par_sort_by(|a, b| order::compare_paths(&a.path, &b.path));
        }
        found
    }

    /// Walks the parts of `root` that the paths cover.
    fn find_below(&self, root: &Path, walk: Walk) -> Result<Found> {
        let given = locate(root, &mut HashMap::new())?;
        self.resolve_links(&given, walk.classifier.folders);
        let Given::Folder(root) = given else {
            return Err(CommandError::usage("the root must be a directory or a zip").in_file(root));
        };
        let folders = walk.classifier.folders;
        let folder = folders.get(&root.volume, &root.path);
        let mut found = Found::default();
        let mut scope = Scope::default();
        let mut errors = Vec::new();
        let mut unused = Vec::new();
        let paths: Vec<&PathBuf> = self.paths.iter().chain(&self.listed).collect();
        let inputs_of_answers = given_answers::inputs_for(&paths, &root, &self.naming);
        for (index, input) in inputs_of_answers.iter().enumerate() {
            let path = input.as_ref().unwrap_or(paths[index]);
            let is_named = index < self.paths.len() && input.is_none();
            let Some(below_root) = scope::below(folder, path, folders) else {
                if is_named {
                    let cause = format!("it is not below the root, {}", show_path(&root.path));
                    return Err(CommandError::usage(cause).in_file(path));
                }
                unused.push(path.clone());
                continue;
            };
            let depth = below_root.iter().count() as u32;
            let entry = Entry { depth, ..root.join(&below_root) };
            match entry.volume.check_exists(&entry.path) {
                Err(cause) if is_named => errors.push(CommandError::reading(path, &cause)),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => found.gone.push(entry),
                _ if below_root.iter().any(names::is_hidden) && !(is_named && depth == 1) => {
                    unused.push(entry.path)
                }
                _ => {}
            }
            scope.add(below_root, is_named);
        }
        found.walked = Walk { scope: Some(&scope), ..walk }.run(folder);
        found.walked.errors.append(&mut errors);
        let others = found.walked.others.iter().chain(&found.walked.answers);
        unused.extend(
            others.filter(|file| scope.has(file.below_root())).map(|file| file.path.clone()),
        );
        let why = "not among the root's inputs";
        walk.sink.warn_of_skipped(Kind::NOT_AN_INPUT, "listed path", why, unused);
        let gone = found.gone.iter().map(|entry| entry.path.clone()).collect();
        walk.sink.warn_of_skipped(Kind::GONE, "listed path", "no longer there", gone);
        Ok(Found { given: paths.len(), roots: vec![root], scope: Some(scope), ..found })
    }
}

/// What a path that the user gave turns out to be.
pub enum Given {
    File(Entry),
    /// A directory, a zip, or a folder in a zip.
    Folder(Entry),
}

/// Classifies a path. `archives` caches the zips that have been opened, for later paths.
pub fn locate(path: &Path, archives: &mut HashMap<PathBuf, Arc<Archive>>) -> Result<Given> {
    let given = |entry: Entry, is_folder: bool| {
        match is_folder {
            // Without its trailing slash, the path is a prefix of the paths of the folder's files.
            true => Given::Folder(Entry { path: entry.path.components().collect(), ..entry }),
            false => Given::File(entry),
        }
    };
    let named = Entry::named(path.to_owned());
    if named.is_stdin() {
        return Ok(Given::File(named));
    }
    let is_zip = |start: &&Path| archives.contains_key(*start) || Archive::is_at(start);
    let Some(zip) = path.ancestors().find(is_zip) else { return Ok(given(named, path.is_dir())) };
    if !archives.contains_key(zip) {
        archives.insert(zip.to_owned(), Arc::new(Archive::open(zip)?));
    }
    let archive = &archives[zip];
    let member = Entry::on(Volume::Archive(archive.clone()), path.to_owned());
    Ok(given(member, archive.has_folder(path)))
}

/// Removes duplicates. `t/1.in`, `./t/1.in` and `/home/t/1.in` may be one file, and its first
/// spelling is kept.
pub fn keep_each_once<T>(items: &mut Vec<T>, folders: &Folders, file_of: impl Fn(&T) -> &Entry) {
    let mut seen = HashSet::with_capacity(items.len());
    items.retain(|item| {
        let file = file_of(item);
        let folder = folders.get(&file.volume, file.folder());
        seen.insert((folder.real.as_os_str(), file.name().to_owned()))
    });
}
