//! The one rule that names answer files, applied to all inputs before any answer is written.
//!
//! An input's answer files are all those that exist and pair with it. If there is none, it has the
//! one with the usual name. An extension that the user asked for adds a file of its own.

use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::folders::{Folders, Identity};
use super::names::{self, AnswerName, FolderRole};
use super::words::Side;
use crate::app::files::disk::join;
use crate::app::files::volume::Volume;
use crate::app::files::{Entry, is_gz, last_components, read};
use crate::app::report::{Fault, Notice, Remedy, Result, show_path};
use crate::error::ErrorKind;

#[derive(Clone, Default)]
pub struct Destination {
    pub out_dir: Option<PathBuf>,
    pub extension: Option<String>,
}

/// An input's answer files, of which there is at least one.
pub type Targets = Result<Box<[Entry]>>;

pub struct Planner<'a> {
    destination: &'a Destination,
    folders: Folders,
    /// The first new `.out` file that would lie among `.ans` files.
    odd_one_out: Option<PathBuf>,
}

impl<'a> Planner<'a> {
    pub fn new(destination: &'a Destination) -> Self {
        Planner { destination, folders: Folders::default(), odd_one_out: None }
    }

    /// The targets of each input. Those that would share a file, or overwrite an input, get errors.
    pub fn plan(&mut self, inputs: &[Entry]) -> Vec<Targets> {
        /// A file that is an input, or else is that input's answer file with this index.
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        struct Use {
            identity_hash: u64,
            input: u32,
            target: Option<u32>,
        }
        let mut plan: Vec<Targets> = inputs.iter().map(|input| self.targets(input)).collect();
        let mut uses = Vec::with_capacity(2 * inputs.len());
        let hasher = RandomState::new();
        for ((entry, targets), input) in inputs.iter().zip(&plan).zip(0..) {
            uses.push(Use {
                identity_hash: hasher.hash_one(self.identity(entry)),
                input,
                target: None,
            });
            for (entry, target) in targets.iter().flatten().zip(0..) {
                uses.push(Use {
                    identity_hash: hasher.hash_one(self.identity(entry)),
                    input,
                    target: Some(target),
                });
            }
        }
        // Sorted, the uses of each file lie together.
        uses.sort_unstable();
        let mut clashes = Vec::new();
        for sharers in uses
            .chunk_by(|a, b| a.identity_hash == b.identity_hash)
            .filter(|sharers| sharers.len() > 1)
        {
            let first = &inputs[sharers[0].input as usize];
            let is_an_input = sharers.iter().any(|sharer| sharer.target.is_none());
            // One case under two names, such as `1.in` and `1.in.gz`, has one answer.
            let stranger = sharers[1..]
                .iter()
                .map(|sharer| &inputs[sharer.input as usize])
                .find(|other| !is_an_input && !self.is_same_input(first, other));
            for sharer in sharers {
                let index = sharer.input as usize;
                let (Some(target), Ok(targets)) = (sharer.target, &plan[index]) else { continue };
                let target = show_path(&targets[target as usize].path);
                if is_an_input {
                    clashes.push((index, format!("its answer file {target} is itself an input")));
                } else if let Some(stranger) = stranger {
                    let other = if stranger.path == inputs[index].path { first } else { stranger };
                    clashes.push((
                        index,
                        format!(
                            "it would share the answer file {target} with {}",
                            show_path(&other.path)
                        ),
                    ));
                }
            }
        }
        for (index, cause) in clashes {
            plan[index] =
                Err(Fault::new(ErrorKind::SharedAnswer, cause).in_file(&inputs[index].path));
        }
        plan
    }

    fn is_same_input(&mut self, a: &Entry, b: &Entry) -> bool {
        let text =
            |entry: &Entry| if entry.is_stream() { None } else { read::read_any(entry).ok() };
        let are_twins = is_gz(a.name()) || is_gz(b.name());
        self.identity(a) == self.identity(b)
            || are_twins && text(a).zip(text(b)).is_some_and(|(a, b)| *a == *b)
    }

    pub fn identity(&mut self, entry: &Entry) -> Identity {
        self.folders.identity(entry)
    }

    /// A warning, if new answer files get another extension than their neighbours have.
    pub fn mixed_extensions(&self) -> Option<Notice> {
        let notice = Notice::about(
            self.odd_one_out.as_ref()?,
            "this new answer file ends in .out, among others that end in .ans",
        );
        Some(notice.with_remedy(Remedy::Extension("ans")))
    }

    pub fn targets(&mut self, input: &Entry) -> Targets {
        let role = self.folders.listing(&input.volume, input.folder()).role;
        let AnswerName { mut sibling, name, has_free_extension } =
            names::answer_to(input.name(), role);
        // With an out-dir, the answers go as if the input lay in the mirror of its folder.
        let mut stand_in = input.clone();
        let mut depth = usize::MAX;
        if let Some(out_dir) = &self.destination.out_dir {
            stand_in = Entry::named(out_dir.join(input.below_root()));
            depth = input.depth as usize;
            sibling = sibling.filter(|_| depth > 1);
        }
        let volume = stand_in.volume.clone();
        let folder = self.beside(&volume, stand_in.folder(), sibling);
        let listing = self.folders.listing(&volume, &folder);
        let in_folder = |name: &OsStr| {
            Entry::on(volume.clone(), join(&folder, listing.spelling(name).unwrap_or(name)))
        };

        let mut targets = Vec::new();
        if let Some(asked) = self.destination.extension.as_ref().filter(|_| has_free_extension) {
            targets.push(in_folder(Path::new(&name).with_extension(asked).as_os_str()));
        }
        let mut existing = self.folders.partners(&stand_in, Side::Input, depth);
        if listing.spelling(&name).is_some() && targets.is_empty() {
            existing.push(in_folder(&name));
        }
        for entry in existing {
            if targets.iter().all(|target: &Entry| {
                self.folders.identity(target) != self.folders.identity(&entry)
            }) {
                targets.push(entry);
            }
        }
        if targets.is_empty() {
            targets.push(self.mirrored_partner(input).unwrap_or_else(|| in_folder(&name)));
            if listing.has_ans_files && has_free_extension {
                self.odd_one_out.get_or_insert_with(|| targets[0].path.clone());
            }
        }
        self.check_within_out_dir(input, &targets)?;
        Ok(targets.into())
    }

    /// An input that is one only by its pair has no usual name for an answer, so it keeps the
    /// pair's.
    fn mirrored_partner(&mut self, input: &Entry) -> Option<Entry> {
        let out_dir = self.destination.out_dir.as_ref().filter(|_| input.is_paired)?;
        let partner = self.folders.partners(input, Side::Input, usize::MAX).into_iter().next()?;
        let path = out_dir.join(last_components(&partner.path, input.depth));
        Some(Entry::named(path.with_file_name(names::without_gz(partner.name()))))
    }

    fn check_within_out_dir(&mut self, input: &Entry, targets: &[Entry]) -> Result<()> {
        let Some(out_dir) = &self.destination.out_dir else { return Ok(()) };
        let root = self.folders.real_path(out_dir);
        for target in targets {
            if !self.folders.real_path(target.folder()).starts_with(&root) {
                let folder = show_path(target.folder());
                let cause = format!(
                    "cannot write its answer: {folder} is a link that leads outside the \
                     answers' directory"
                );
                return Err(Fault::new(ErrorKind::Write, cause).in_file(&input.path));
            }
        }
        Ok(())
    }

    /// The folder with this role beside `folder`, or `folder` itself if there is no role.
    pub fn beside(
        &mut self,
        volume: &Volume,
        folder: &Path,
        sibling: Option<FolderRole>,
    ) -> PathBuf {
        let Some(sibling) = sibling else { return folder.to_owned() };
        let parent = match folder.file_name() {
            Some(_) => folder.parent().unwrap_or(folder).to_owned(),
            None => folder.join(".."),
        };
        let name = OsStr::new(sibling.name());
        parent.join(self.folders.listing(volume, &parent).spelling(name).unwrap_or(name))
    }
}
