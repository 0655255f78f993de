//! Walks a directory in natural order, and sorts its files into inputs, answers and the rest.

use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use rayon::prelude::*;

use super::names::{self, Folder};
use super::{Entry, openable, order};
use crate::error::{Error, ErrorKind};

#[derive(Default)]
pub struct Walked {
    pub inputs: Vec<Entry>,
    pub answers: Vec<Entry>,
    pub passed_over: Vec<Entry>,
    pub errors: Vec<Error>,
}

/// With `globs`, they pick the inputs in place of the layouts' names.
pub fn walk(root: &Path, globs: Option<&GlobSet>) -> Walked {
    let mut walker = Walker { globs, walked: Walked::default() };
    let folder = Folder::at(root);
    let beside_inputs = || list(&root.join("..")).is_ok_and(|siblings| has_input_folder(&siblings));
    walker.descend(root, 1, folder, folder.may_hold_answers() && beside_inputs());
    walker.walked
}

struct Walker<'a> {
    globs: Option<&'a GlobSet>,
    walked: Walked,
}

struct Child {
    key: u128,
    name: OsString,
    file_type: FileType,
}

impl Walker<'_> {
    fn descend(&mut self, path: &Path, depth: usize, folder: Folder, holds_answers: bool) {
        let children = match list(path) {
            Ok(children) => children,
            Err(cause) => return self.walked.errors.push(Error::reading(path, &cause)),
        };
        let beside_inputs = has_input_folder(&children);
        for Child { name, file_type, .. } in children {
            let entry = Entry { path: join(path, &name), depth, regular: file_type.is_file() };
            let linked = file_type.is_symlink();
            // A broken link stays a link, and fails when it is read.
            let target = linked.then(|| fs::metadata(&entry.path).ok()).flatten();
            let file_type = target.map_or(file_type, |target| target.file_type());
            if file_type.is_dir() {
                if !(linked && leads_back(&entry)) {
                    let folder = Folder::from_name(&name);
                    let holds_answers = holds_answers || beside_inputs && folder.may_hold_answers();
                    self.descend(&entry.path, depth + 1, folder, holds_answers);
                }
            } else if holds_answers || names::is_answer(&name) {
                self.walked.answers.push(entry);
            } else if !self.picks(&entry, &name, folder) {
                self.walked.passed_over.push(entry);
            } else if file_type.is_file() || file_type.is_symlink() {
                self.walked.inputs.push(entry);
            } else {
                let cause = "not a regular file: a pipe or device is read only if it is named";
                self.walked.errors.push(Error::new(ErrorKind::Read, cause).in_file(&entry.path));
            }
        }
    }

    fn picks(&self, entry: &Entry, name: &OsStr, folder: Folder) -> bool {
        match self.globs {
            Some(globs) => {
                globs.is_match(name) || globs.is_match(&*String::from_utf8_lossy(&entry.relative()))
            }
            None => names::is_input(name, folder),
        }
    }
}

fn list(path: &Path) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    for child in fs::read_dir(openable(path))? {
        let child = child?;
        let name = child.file_name();
        if !names::is_hidden(&name) {
            children.push(Child {
                key: order::key_prefix(&name),
                name,
                file_type: child.file_type()?,
            });
        }
    }
    children.par_sort_unstable_by(|a, b| {
        a.key.cmp(&b.key).then_with(|| order::compare_names(&a.name, &b.name))
    });
    Ok(children)
}

fn has_input_folder(children: &[Child]) -> bool {
    children
        .iter()
        .any(|child| !child.file_type.is_file() && Folder::from_name(&child.name).holds_inputs())
}

/// `Path::join`, in one allocation.
fn join(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.push(folder);
    path.push(name);
    path
}

/// Whether a linked directory holds one that the walk is already inside.
fn leads_back(link: &Entry) -> bool {
    let Ok(target) = link.path.canonicalize() else { return false };
    let mut inside = link.path.ancestors().skip(1).take(link.depth);
    inside.any(|folder| openable(folder).canonicalize().is_ok_and(|real| real.starts_with(&target)))
}
