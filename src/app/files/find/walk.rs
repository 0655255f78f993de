//! Walks a directory or a zip in natural order, and sorts its files into inputs, answers and the
//! rest.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use rayon::prelude::*;

use super::order;
use crate::app::files::Entry;
use crate::app::files::disk::{FileKind, join, openable};
use crate::app::files::naming::folders::Folders;
use crate::app::files::naming::names::{self, FolderRole};
use crate::app::files::naming::words::{self, Side};
use crate::app::files::read;
use crate::app::files::read::text::{self, Holds};
use crate::app::files::volume::Volume;
use crate::app::report::Fault;
use crate::error::ErrorKind;

#[derive(Default)]
pub struct Walked {
    pub inputs: Vec<Entry>,
    pub answers: Vec<Entry>,
    pub passed_over: Vec<Entry>,
    /// Folders of tests that are meant to be invalid, which were not entered.
    pub invalid_folders: Vec<PathBuf>,
    pub errors: Vec<Fault>,
}

/// What makes a file an input.
#[derive(Clone, Copy)]
pub enum Picker<'a> {
    /// Its name, or the answer that pairs with it.
    Usual,
    Globs(&'a GlobSet),
    /// For files that are no tests, and so have no answers among them.
    Names(fn(&Path) -> bool),
}

/// Everything in `out_dir`, if that lies below `root`, is taken for an answer of this or an earlier
/// run.
pub fn walk(volume: &Volume, root: &Path, picker: Picker, out_dir: Option<&Path>) -> Walked {
    let mut folders = Folders::default();
    let real = folders.real_path(root).to_path_buf();
    let out_dir = out_dir.map(|path| folders.real_path(path).to_path_buf());
    let mut walker = Walker {
        volume,
        picker,
        out_dir,
        folders,
        inside: Vec::new(),
        entered_by_link: HashSet::new(),
        walked: Walked::default(),
    };
    let role = FolderRole::at(root);
    let beside_inputs =
        || list(volume, &root.join("..")).is_ok_and(|siblings| has_input_folder(&siblings));
    let holds_answers = role.may_hold_answers() && beside_inputs();
    walker.descend(
        root,
        real,
        Context { depth: 1, role, holds_answers, below_link: false, in_out_dir: false },
    );
    walker.walked
}

struct Walker<'a> {
    volume: &'a Volume,
    picker: Picker<'a>,
    out_dir: Option<PathBuf>,
    folders: Folders,
    /// The real paths of the folders that the walk is in.
    inside: Vec<PathBuf>,
    entered_by_link: HashSet<PathBuf>,
    walked: Walked,
}

/// What a folder's place says about its files.
#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    role: FolderRole,
    holds_answers: bool,
    below_link: bool,
    in_out_dir: bool,
}

struct Child {
    key: Vec<u8>,
    path: PathBuf,
    kind: FileKind,
}

impl Child {
    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

impl Walker<'_> {
    fn descend(&mut self, folder: &Path, real: PathBuf, context: Context) {
        let children = match list(self.volume, folder) {
            Ok(children) => children,
            Err(cause) => return self.walked.errors.push(Fault::reading(folder, &cause)),
        };
        self.inside.push(real);
        self.walked.inputs.reserve(children.len());
        let beside_inputs = has_input_folder(&children);
        for Child { path, kind, .. } in children {
            // A broken link stays a link, and fails when it is read.
            let target = if kind == FileKind::Link { path.metadata().ok() } else { None };
            match target.map_or(kind, |target| FileKind::of(target.file_type())) {
                FileKind::Folder => {
                    self.enter(&path, kind == FileKind::Link, beside_inputs, context)
                }
                target_kind => {
                    let volume = self.volume.clone();
                    let is_regular = kind == FileKind::File;
                    self.sort_file(
                        Entry { path, volume, depth: context.depth, is_regular, is_paired: false },
                        target_kind,
                        context,
                    );
                }
            }
        }
        self.inside.pop();
    }

    fn enter(&mut self, folder: &Path, is_link: bool, beside_inputs: bool, above: Context) {
        let name = folder.file_name().unwrap_or_default();
        let target = if is_link { openable(folder).canonicalize().ok() } else { None };
        let real = target.unwrap_or_else(|| self.inside[self.inside.len() - 1].join(name));
        let below_link = above.below_link || is_link;
        let leads_back = is_link && self.inside.iter().any(|folder| folder.starts_with(&real));
        if leads_back || below_link && !self.entered_by_link.insert(real.clone()) {
            return;
        }
        if names::holds_invalid_tests(folder) && matches!(self.picker, Picker::Usual) {
            return self.walked.invalid_folders.push(folder.to_owned());
        }
        let role = FolderRole::from_name(name);
        let holds_answers = above.holds_answers || beside_inputs && role.may_hold_answers();
        let in_out_dir = above.in_out_dir || self.out_dir.as_ref() == Some(&real);
        self.descend(
            folder,
            real,
            Context { depth: above.depth + 1, role, holds_answers, below_link, in_out_dir },
        );
    }

    fn sort_file(&mut self, mut entry: Entry, kind: FileKind, context: Context) {
        let name = entry.name();
        let is_picked = match self.picker {
            Picker::Names(picks) => picks(&entry.path),
            _ if context.holds_answers || names::is_answer(name) => {
                return self.walked.answers.push(entry);
            }
            _ if context.in_out_dir => false,
            Picker::Globs(globs) => {
                let matches = |text: &[u8]| {
                    globs.is_match(&*String::from_utf8_lossy(&words::nfc(
                        String::from_utf8_lossy(text).as_ref().as_ref(),
                    )))
                };
                matches(name.as_encoded_bytes()) || matches(&entry.relative())
            }
            Picker::Usual => names::is_input(name, context.role),
        };
        let is_certain =
            matches!(self.picker, Picker::Names(_)) || names::has_input_extension(name);
        if !is_certain && !context.in_out_dir && self.is_paired_answer(&entry) {
            return self.walked.answers.push(entry);
        }
        entry.is_paired = !is_picked
            && !context.in_out_dir
            && matches!(self.picker, Picker::Usual)
            && self.is_paired_input(&entry);
        if !is_picked && !entry.is_paired {
            self.walked.passed_over.push(entry);
        } else if kind == FileKind::Special {
            let cause = "not a regular file: a pipe or device is read only if it is named";
            self.walked.errors.push(Fault::new(ErrorKind::Read, cause).in_file(&entry.path));
        } else {
            self.walked.inputs.push(entry);
        }
    }

    /// `outputs/01` is named like an input, but it is the answer to `inputs/01`.
    fn is_paired_answer(&mut self, entry: &Entry) -> bool {
        !self.folders.partners(entry, Side::Answer, usize::MAX).is_empty()
            && !begins_like_a_case(entry)
    }

    /// Names alone would also pair `zoom_in.png` with `zoom_out.png`, so one of the two must look
    /// the part.
    fn is_paired_input(&mut self, entry: &Entry) -> bool {
        let partners = self.folders.partners(entry, Side::Input, usize::MAX);
        let holds_answers = |partner: &Entry| {
            let start = read::read_start(partner, 4096).unwrap_or_default();
            let has_numbers = text::numbers_only(&start).is_some_and(|lines| !lines.is_empty());
            has_numbers && text::sniff(&start).holds != Holds::Case
        };
        !partners.is_empty() && (begins_like_a_case(entry) || partners.iter().any(holds_answers))
    }
}

pub fn begins_like_a_case(entry: &Entry) -> bool {
    read::read_start(entry, 4096).is_ok_and(|start| text::sniff(&start).holds == Holds::Case)
}

fn list(volume: &Volume, folder: &Path) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    volume.list(folder, |name, kind| {
        if !names::is_hidden(name) {
            children.push(Child { key: order::key(name), path: join(folder, name), kind });
        }
    })?;
    children.par_sort_unstable_by(|a, b| a.key.cmp(&b.key));
    Ok(children)
}

fn has_input_folder(children: &[Child]) -> bool {
    children.iter().any(|child| {
        child.kind != FileKind::File && FolderRole::from_name(child.name()).holds_inputs()
    })
}
