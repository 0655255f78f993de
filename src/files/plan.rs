//! Where each input's answer goes, settled for all inputs before any is written.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::names::{self, AnswerName, Extension, Folder};
use super::{Entry, openable};
use crate::error::{Error, ErrorKind, Result};
use crate::escape::show_path;

#[derive(Clone, Default)]
pub struct Destination {
    pub out_dir: Option<PathBuf>,
    pub extension: Option<String>,
}

/// An input's answer files: one, or an `.ans` and an `.out` that both exist.
pub type Targets = Result<Box<[PathBuf]>>;

/// The same for every spelling of a path, short of a link in its last component.
pub type Identity = (usize, Box<OsStr>);

pub struct Planner<'a> {
    destination: &'a Destination,
    folders: HashMap<OsString, Rc<Listing>>,
    real_folders: HashMap<PathBuf, usize>,
}

/// What is worth knowing of a folder, read once.
struct Listing {
    id: usize,
    real: PathBuf,
    kind: Folder,
    /// From usual spellings to actual ones, for `.ans` files and for answers in unusual letter case.
    notable: HashMap<OsString, OsString>,
}

impl<'a> Planner<'a> {
    pub fn new(destination: &'a Destination) -> Self {
        Planner { destination, folders: HashMap::new(), real_folders: HashMap::new() }
    }

    /// The targets of each input. Those that would share a file, or overwrite an input, get errors.
    pub fn plan(&mut self, inputs: &[Entry]) -> Vec<Targets> {
        let mut plan: Vec<Targets> = inputs.iter().map(|input| self.targets(input)).collect();
        // Sorted by identity, the uses of each file lie together.
        let mut uses: Vec<(usize, &OsStr, Option<&Path>, usize)> = Vec::new();
        for (index, (input, targets)) in inputs.iter().zip(&plan).enumerate() {
            uses.push((self.listing(input.folder()).id, input.name(), None, index));
            for target in targets.iter().flatten() {
                let folder = self.listing(target.parent().unwrap_or(target)).id;
                uses.push((folder, target.file_name().unwrap_or_default(), Some(target), index));
            }
        }
        uses.sort_unstable_by_key(|&(folder, name, _, index)| (folder, name, index));
        let mut clashes = Vec::new();
        for sharers in
            uses.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|sharers| sharers.len() > 1)
        {
            for &(_, _, target, index) in sharers {
                let Some(target) = target.map(show_path) else { continue };
                let own = self.identity(&inputs[index].path);
                let cause = sharers.iter().find_map(|&(_, _, as_answer, other)| {
                    let other = &inputs[other].path;
                    if as_answer.is_none() {
                        Some(format!("its answer file {target} is itself an input"))
                    } else {
                        (self.identity(other) != own).then(|| {
                            format!(
                                "it would share the answer file {target} with {}",
                                show_path(other)
                            )
                        })
                    }
                });
                clashes.extend(cause.map(|cause| (index, cause)));
            }
        }
        for (index, cause) in clashes {
            plan[index] =
                Err(Error::new(ErrorKind::SharedAnswer, cause).in_file(&inputs[index].path));
        }
        plan
    }

    pub fn identity(&mut self, path: &Path) -> Identity {
        (
            self.listing(path.parent().unwrap_or(path)).id,
            path.file_name().unwrap_or_default().into(),
        )
    }

    pub fn targets(&mut self, input: &Entry) -> Targets {
        let AnswerName { sibling, name, extension } =
            names::answer_to(input.name(), self.listing(input.folder()).kind);
        let folder = self.answer_folder(input, sibling)?;
        let listing = self.listing(&folder);
        let place =
            |name: &OsStr| folder.join(listing.notable.get(name).map_or(name, OsString::as_os_str));
        let with = |extension: &str| Path::new(&name).with_extension(extension).into_os_string();
        let asked = self.destination.extension.as_deref().filter(|_| extension != Extension::Fixed);
        let has_ans =
            extension == Extension::OutOrAns && listing.notable.contains_key(&with("ans"));

        let mut targets: Vec<PathBuf> =
            asked.map(|asked| place(&with(asked))).into_iter().collect();
        if has_ans && asked != Some("ans") {
            targets.push(place(&with("ans")));
        }
        let usual = place(&name);
        if targets.is_empty()
            || extension == Extension::OutOrAns && !targets.contains(&usual) && usual.exists()
        {
            targets.push(usual);
        }
        Ok(targets.into())
    }

    fn answer_folder(&mut self, input: &Entry, sibling: Option<Folder>) -> Result<PathBuf> {
        let Some(out_dir) = &self.destination.out_dir else {
            return Ok(self.beside(input.folder(), sibling));
        };
        let below = input.folder().iter().count().saturating_sub(input.depth - 1);
        let mirrored: PathBuf = out_dir.iter().chain(input.folder().iter().skip(below)).collect();
        let folder = self.beside(&mirrored, sibling.filter(|_| input.depth > 1));
        if !self.listing(&folder).real.starts_with(&self.listing(out_dir).real) {
            let cause = format!(
                "cannot write its answer: {} is a link that leads outside --out-dir",
                show_path(&folder)
            );
            return Err(Error::new(ErrorKind::Write, cause).in_file(&input.path));
        }
        Ok(folder)
    }

    pub fn beside(&mut self, folder: &Path, sibling: Option<Folder>) -> PathBuf {
        let Some(sibling) = sibling else { return folder.to_owned() };
        let parent = match folder.file_name() {
            Some(_) => folder.with_file_name(""),
            None => folder.join(".."),
        };
        let name = OsStr::new(sibling.name());
        parent.join(self.listing(&parent).notable.get(name).map_or(name, OsString::as_os_str))
    }

    fn listing(&mut self, folder: &Path) -> Rc<Listing> {
        if let Some(listing) = self.folders.get(folder.as_os_str()) {
            return listing.clone();
        }
        let real = resolve(folder);
        let next_id = self.real_folders.len();
        let id = *self.real_folders.entry(real.clone()).or_insert(next_id);
        let listing =
            Rc::new(Listing { id, real, kind: Folder::at(folder), notable: notable_in(folder) });
        self.folders.insert(folder.into(), listing.clone());
        listing
    }
}

fn notable_in(folder: &Path) -> HashMap<OsString, OsString> {
    let mut notable = HashMap::new();
    for name in fs::read_dir(openable(folder))
        .into_iter()
        .flatten()
        .flatten()
        .map(|child| child.file_name())
    {
        let Some(usual) = names::usual_spelling(&name) else { continue };
        let wanted = if usual == name {
            Path::new(&name).extension() == Some("ans".as_ref())
        } else {
            !folder.join(&usual).exists()
        };
        if wanted {
            notable.insert(usual, name);
        }
    }
    notable
}

/// The real path of a folder, of which only the start need exist.
fn resolve(folder: &Path) -> PathBuf {
    let existing =
        folder.ancestors().find_map(|start| Some((start, openable(start).canonicalize().ok()?)));
    let Some((start, mut real)) = existing else { return folder.to_owned() };
    for part in folder.components().skip(start.components().count()) {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
    }
    real
}
