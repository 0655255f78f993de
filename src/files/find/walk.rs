//! Walks a directory or a zip in natural order, and groups its files by their `Role`.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::order;
use super::role::{self, Classifier, FolderRole, Role};
use super::scope::Scope;
use crate::console::report::{CommandError, Kind, Sink, show_path};
use crate::console::system::max_open_jobs;
use crate::files::Entry;
use crate::files::disk::FileKind;
use crate::files::folder_lock::SharedLocks;
use crate::files::listing::Child;
use crate::files::naming::candidates::Naming;
use crate::files::naming::folders::{Folder, Folders};
use crate::files::naming::names;
use crate::files::naming::owners::Owners;
use crate::files::volume::Volume;

/// A smaller folder is indexed in less time than it takes to wake another thread.
const INDEX_EARLY_FROM: usize = 1024;

/// The files and folders that a walk found.
#[derive(Default)]
pub struct Walked {
    pub inputs: Vec<Entry>,
    /// The indices of the inputs that are only `Role::Candidate`. They are settled when the walk
    /// ends.
    candidates: Vec<usize>,
    /// The files that have an answer's name, or lie in a folder of answers.
    pub answers: Vec<Entry>,
    pub excluded: Vec<Entry>,
    pub others: Vec<Entry>,
    /// The folders that were listed, the given one first.
    pub listed: Vec<Entry>,
    /// The folders of deliberately invalid tests, which were not entered.
    pub invalid_folders: Vec<PathBuf>,
    /// The links to folders that the walk also reaches by another path.
    pub second_links: Vec<PathBuf>,
    pub errors: Vec<CommandError>,
}

impl Walked {
    /// Moves each candidate whose answer name belongs to another input to the `others`.
    fn drop_displaced(&mut self, classifier: Classifier) {
        let indices = std::mem::take(&mut self.candidates);
        if indices.is_empty() {
            return;
        }
        let candidates: Vec<Entry> = indices.iter().map(|&at| self.inputs[at].clone()).collect();
        let in_place = Naming { out_dir: None, ..classifier.naming.clone() };
        let owners = Owners::new(&in_place, classifier.folders, &candidates, &[]);
        let all = candidates.par_iter().with_min_len(256);
        let displaced: HashSet<&Path> =
            all.filter(|file| owners.is_displaced(file)).map(|file| &*file.path).collect();
        self.others.extend(self.inputs.extract_if(.., |input| displaced.contains(&*input.path)));
    }

    pub fn append(&mut self, more: Walked) {
        /// Appends `more` to `all`. In the usual case of one directory, nothing is copied.
        fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
            if all.is_empty() { *all = more } else { all.extend(more) }
        }
        append(&mut self.inputs, more.inputs);
        append(&mut self.answers, more.answers);
        append(&mut self.excluded, more.excluded);
        append(&mut self.others, more.others);
        append(&mut self.listed, more.listed);
        append(&mut self.invalid_folders, more.invalid_folders);
        append(&mut self.second_links, more.second_links);
        append(&mut self.errors, more.errors);
    }
}

/// The options of a walk.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub classifier: Classifier<'a>,
    /// The part of the tree to walk. `None` means all of it.
    pub scope: Option<&'a Scope>,
    /// Files in the out-dir were written by this run or an earlier one, so they are not inputs.
    pub out_dir: Option<&'a Path>,
    /// Whether the inputs' answer files will be looked up next.
    pub is_for_answers: bool,
    /// Where to store a lock for each folder, if the run will write.
    pub locks: Option<&'a SharedLocks>,
    pub sink: &'a dyn Sink,
}

struct Walker<'a> {
    walk: Walk<'a>,
    folders: &'a Folders,
    /// The real paths of the folders that the walk is currently inside.
    inside: Vec<&'a Path>,
    entered_by_link: HashSet<&'a Path>,
    walked: Walked,
}

enum Seen {
    Folder { is_link: bool },
    File(Role),
}

/// What the path to a folder implies for its files.
#[derive(Clone, Copy)]
struct Context {
    /// The depth of the folder's files.
    depth: u32,
    is_below_link: bool,
    folder_role: FolderRole,
}

impl Walk<'_> {
    pub fn run(self, root: &Folder) -> Walked {
        let folders = self.classifier.folders;
        let mut walker = Walker {
            walk: self,
            folders,
            inside: Vec::new(),
            entered_by_link: HashSet::new(),
            walked: Walked::default(),
        };
        let folder_role = if role::contains_answers(folders, root) {
            FolderRole::Answers
        } else {
            FolderRole::Ordinary
        };
        walker.descend(root, Context { depth: 1, is_below_link: false, folder_role });
        walker.walked.drop_displaced(self.classifier);
        walker.walked
    }
}

impl<'a> Walker<'a> {
    fn descend(&mut self, folder: &'a Folder, context: Context) {
        let lock = self.lock(folder);
        let listing = self.folders.list_with_pool(folder);
        drop(lock);
        let children = match listing {
            Ok(children) => children,
            Err(cause) => {
                return self.walked.errors.push(CommandError::reading(&folder.path, cause));
            }
        };
        let listed = Entry::on(folder.volume.clone(), folder.path.clone());
        self.walked.listed.push(Entry { depth: context.depth - 1, ..listed });
        self.inside.push(&folder.real);
        let walk = self.walk;
        let look_at = |child: &Child| {
            let file = folder.child(child);
            let entry = Entry { depth: context.depth, ..file.entry() };
            let seen = if file.is_folder() {
                Seen::Folder { is_link: child.kind == FileKind::Link }
            } else if walk.scope.is_some_and(|scope| !scope.holds(entry.below_root())) {
                Seen::File(Role::Hidden)
            } else {
                Seen::File(walk.classifier.role(&file, &entry, context.folder_role, walk.scope))
            };
            (entry, seen)
        };
        let look_at_all = || -> Vec<(Entry, Seen)> {
            order::sorted(children).into_par_iter().with_min_len(256).map(look_at).collect()
        };
        // Index a large folder now. Otherwise planning would begin with every thread waiting for
        // one to do it.
        let all = match walk.is_for_answers && children.len() >= INDEX_EARLY_FROM {
            true => rayon::join(look_at_all, || self.folders.index(folder)).0,
            false => look_at_all(),
        };
        self.list_ahead(&all);
        self.walked.inputs.reserve(all.len());
        for (entry, seen) in all {
            match seen {
                Seen::Folder { is_link } => self.enter(&entry, is_link, context),
                Seen::File(role) => self.keep(entry, role),
            }
        }
        self.inside.pop();
    }

    /// Takes the lock under which a folder is listed.
    fn lock(&self, folder: &Folder) -> Option<File> {
        self.walk.locks.and_then(|locks| locks.share(folder, self.walk.sink))
    }

    /// Lists the folders that the walk is about to enter, in parallel. Each gets one thread,
    /// because checking whether it is large would slow down a tree of small folders.
    fn list_ahead(&self, children: &[(Entry, Seen)]) {
        let mut ahead = Vec::new();
        for (entry, seen) in children {
            if matches!(seen, Seen::Folder { is_link: false }) && self.may_enter(entry) {
                ahead.push(entry);
            }
        }
        // A thread needs two descriptors at once, so with too many threads all could be waiting for
        // their second.
        let min_each = ahead.len().div_ceil(max_open_jobs());
        ahead.par_iter().with_min_len(min_each).for_each(|entry| {
            let folder = self.folders.get(&entry.volume, &entry.path);
            let _lock = self.lock(folder);
            self.folders.list(folder);
        });
    }

    fn may_enter(&self, folder: &Entry) -> bool {
        self.walk.scope.is_none_or(|scope| scope.leads_into(folder.below_root()))
            && !names::is_hidden(folder.name())
            && !self.walk.classifier.patterns.exclude(folder)
    }

    fn keep(&mut self, entry: Entry, role: Role) {
        match role {
            Role::Hidden => log_skipped(&entry, "it is hidden, a backup, or outside the selection"),
            Role::Excluded => log_skipped(&entry, "a pattern excludes it"),
            Role::Answer => log_skipped(&entry, "it has an answer file's name or place"),
            Role::Other => log_skipped(&entry, "it has no input's name, place or content"),
            Role::Input | Role::Candidate => {}
        }
        match role {
            Role::Hidden => {}
            Role::Excluded => self.walked.excluded.push(entry),
            Role::Answer => self.walked.answers.push(entry),
            Role::Other => self.walked.others.push(entry),
            Role::Input | Role::Candidate if entry.is_stream() => {
                let cause = "not a regular file: a pipe or device is read only if it is named";
                self.walked.errors.push(CommandError::new(Kind::READ, cause).in_file(&entry.path));
            }
            Role::Input => self.walked.inputs.push(entry),
            Role::Candidate => {
                self.walked.candidates.push(self.walked.inputs.len());
                self.walked.inputs.push(entry);
            }
        }
    }

    fn enter(&mut self, entry: &Entry, is_link: bool, above: Context) {
        if !self.may_enter(entry) {
            return log_skipped(entry, "the folder is hidden, excluded, or outside the selection");
        }
        let folder = self.folders.get(&entry.volume, &entry.path);
        let is_below_link = above.is_below_link || is_link;
        let leads_back = is_link && self.inside.iter().any(|path| path.starts_with(&folder.real));
        if leads_back || is_below_link && !self.entered_by_link.insert(&folder.real) {
            return self.walked.second_links.push(entry.path.clone());
        }
        if self.walk.classifier.is_usual() && role::contains_invalid_tests(self.folders, folder) {
            return self.walked.invalid_folders.push(entry.path.clone());
        }
        let is_out_dir =
            |out_dir: &Path| self.folders.get(&Volume::Disk, out_dir).real == folder.real;
        let folder_role = if self.walk.out_dir.is_some_and(is_out_dir) {
            FolderRole::OutDir
        } else if above.folder_role == FolderRole::Ordinary
            && role::contains_answers(self.folders, folder)
        {
            FolderRole::Answers
        } else {
            above.folder_role
        };
        self.descend(folder, Context { depth: above.depth + 1, is_below_link, folder_role });
    }
}

fn log_skipped(entry: &Entry, reason: &str) {
    log::debug!("{}: skipped, since {reason}", show_path(&entry.path));
}
