//! Gives each input its answer files, before any is read or written.
//!
//! `wanted` chooses those of one input. Here all the choices are held against each other.

mod wanted;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::folders::Folders;
use super::names;
use super::owners::Owners;
use super::rules::Rule;
use crate::app::files::Entry;
use crate::app::report::{Concern, Fault, Notice, Remedy, Result, show_path};
use crate::error::ErrorKind;
use wanted::shared;

/// How the user wants answers named.
#[derive(Clone, Default)]
pub struct Naming {
    pub pairs: Vec<Rule>,
    pub out_dir: Option<PathBuf>,
    pub extension: Option<String>,
}

/// An input's answer files, of which there is at least one.
pub type Targets = Result<Box<[Entry]>>;

pub struct Planner<'a> {
    pub owners: Owners<'a>,
    folders: &'a Folders,
    pub out_dir: Option<&'a Path>,
    /// New `.out` files that would lie among `.ans` files.
    among_ans_files: Mutex<BTreeSet<PathBuf>>,
    /// Files that pair with several inputs, and so belong to none.
    ambiguous: Mutex<BTreeSet<PathBuf>>,
}

/// A file that an input is, or wants as an answer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    identity: u64,
    is_answer: bool,
    input: u32,
}

pub struct Plan {
    /// Those of each input.
    pub targets: Vec<Targets>,
    /// Sorted.
    uses: Vec<Use>,
    /// The real paths of the files that answer files are links to.
    linked: HashSet<PathBuf>,
}

impl Plan {
    /// Whether a file with this identity is an input, or is wanted by one.
    pub fn uses(&self, identity: u64) -> bool {
        self.uses.binary_search_by_key(&identity, |used| used.identity).is_ok()
    }

    /// Whether changing this file would change another answer too.
    pub fn is_linked_to(&self, file: &Entry) -> bool {
        !self.linked.is_empty()
            && file.path.canonicalize().is_ok_and(|real| self.linked.contains(&real))
    }
}

impl<'a> Planner<'a> {
    pub fn new(naming: &'a Naming, folders: &'a Folders) -> Self {
        Planner {
            owners: Owners {
                folders,
                pairs: &naming.pairs,
                extension: naming.extension.as_deref(),
            },
            folders,
            out_dir: naming.out_dir.as_deref(),
            among_ans_files: Mutex::default(),
            ambiguous: Mutex::default(),
        }
    }

    pub fn targets(&self, input: &Entry) -> Targets {
        self.wanted(input, self.folders.locate(input)).into_targets()
    }

    /// The targets of each input. Those that would share a file, or overwrite an input, get errors.
    pub fn plan(&self, inputs: &[Entry]) -> Plan {
        const CHUNK: usize = 256;
        let uses = Mutex::new(Vec::with_capacity(2 * inputs.len()));
        let mut plan: Vec<Targets> = inputs.iter().map(|_| Ok(Box::default())).collect();
        plan.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, slots)| {
            let mut own_uses = Vec::new();
            let mut last_folder = None;
            for (slot, index) in slots.iter_mut().zip(chunk * CHUNK..) {
                let input = index as u32;
                let located = self.folders.locate_next(&inputs[index], &mut last_folder);
                let identity = self.folders.identity(&located);
                own_uses.push(Use { identity, is_answer: false, input });
                let wanted = self.wanted(&inputs[index], located);
                for file in &wanted.files {
                    own_uses.push(Use {
                        identity: self.folders.identity(file),
                        is_answer: true,
                        input,
                    });
                }
                *slot = wanted.into_targets();
            }
            uses.lock().append(&mut own_uses);
        });
        // Sorted, the uses of each file lie together.
        let mut uses = uses.into_inner();
        uses.par_sort_unstable();
        for sharers in uses.chunk_by(|a, b| a.identity == b.identity).filter(|all| all.len() > 1) {
            for sharer in sharers.iter().filter(|sharer| sharer.is_answer) {
                if let Some(fault) = self.clash(inputs, sharer, sharers) {
                    plan[sharer.input as usize] = Err(fault);
                }
            }
        }
        let mut plan = Plan { targets: plan, uses, linked: HashSet::new() };
        for link in self.folders.links() {
            let is_wanted = || plan.uses(self.folders.identity(&self.folders.locate(&link)));
            if !names::has_input_extension(link.name())
                && (names::is_answer(link.name()) || is_wanted())
            {
                plan.linked.extend(link.path.canonicalize());
            }
        }
        plan
    }

    /// Why `own` cannot have the answer file that all the `sharers` use. It can if they are one
    /// case under several names.
    fn clash(&self, inputs: &[Entry], own: &Use, sharers: &[Use]) -> Option<Fault> {
        let input = &inputs[own.input as usize];
        let located = self.folders.locate(input);
        let files = self.wanted(input, located.clone()).files;
        let file = files.iter().find(|file| self.folders.identity(file) == own.identity)?;
        // A file's use as an input sorts first.
        if !sharers[0].is_answer {
            let cause = format!("its answer file {} is itself an input", show_path(&file.path()));
            return Some(Fault::new(ErrorKind::SharedAnswer, cause).in_file(&input.path));
        }
        let mut others =
            sharers.iter().map(|other| self.folders.locate(&inputs[other.input as usize]));
        let other = others.find(|other| !self.owners.is_same_input(&located, other))?;
        Some(shared(input, file, &other))
    }

    /// A warning, if new answer files get another extension than their neighbours have.
    pub fn mixed_extensions(&self) -> Option<Notice> {
        let first = self.among_ans_files.lock().pop_first()?;
        let message = "this new answer file ends in .out, among others that end in .ans";
        Some(
            Notice::about(Concern::MixedExtensions, &first, message)
                .with_remedy(Remedy::Extension("ans")),
        )
    }

    /// A warning, if some files were left to nobody.
    pub fn ambiguities(&self) -> Option<Notice> {
        let files = std::mem::take(&mut *self.ambiguous.lock());
        let notice = Notice::passed_over(
            Concern::AmbiguousAnswer,
            "file",
            "that could be the answer of several inputs",
            files,
        )?;
        Some(notice.with_remedy(Remedy::Pair))
    }
}
