//! Classifies each file of a walk as an input, an answer or something else.

use std::ffi::OsStr;
use std::path::Path;

use super::patterns::Patterns;
use super::scope::Scope;
use crate::files::disk::FileKind;
use crate::files::listing::Child;
use crate::files::naming::candidates::Naming;
use crate::files::naming::folders::{Folder, Folders, Located};
use crate::files::naming::words::Side;
use crate::files::naming::{names, rules};
use crate::files::read::text::{self, TextKind};
use crate::files::{Entry, read};

/// What a walk considers a file to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    /// The file's content makes it an input, unless its answer's name belongs to another input.
    Candidate,
    Answer,
    Excluded,
    Hidden,
    Other,
}

/// What a folder's name and position say about its files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FolderRole {
    Ordinary,
    Answers,
    OutDir,
}

/// Gives each file its `Role`.
#[derive(Clone, Copy)]
pub struct Classifier<'a> {
    pub folders: &'a Folders,
    pub patterns: &'a Patterns,
    pub naming: &'a Naming,
}

impl Classifier<'_> {
    /// Whether inputs are selected by the usual names, because the user gave no rule.
    pub fn is_usual(self) -> bool {
        self.naming.pairs.is_empty() && !self.patterns.select_inputs()
    }

    /// Classifies a file. The user's patterns come first, then whether it is hidden, and then its
    /// name.
    pub fn role(
        self,
        file: &Located,
        entry: &Entry,
        folder_role: FolderRole,
        scope: Option<&Scope>,
    ) -> Role {
        if self.patterns.exclude(entry) {
            return Role::Excluded;
        }
        if scope.is_some_and(|scope| scope.is_named(entry.below_root())) {
            return Role::Input;
        }
        if names::is_hidden(&file.name) {
            return hidden_role(&file.name);
        }
        if names::is_backup(&file.name) && self.is_usual() {
            return Role::Other;
        }
        let role = match self.naming.pairs[..] {
            [] => self.usual_role(file, entry, folder_role),
            _ => self.role_in_pairs(file, entry),
        };
        if folder_role == FolderRole::OutDir && matches!(role, Role::Input | Role::Candidate) {
            return Role::Other;
        }
        role
    }

    fn role_in_pairs(self, file: &Located, entry: &Entry) -> Role {
        let is_on = |side: Side| {
            self.naming.pairs.iter().any(|rule| rule.side_of(self.folders, file) == Some(side))
        };
        if is_on(Side::Answer) {
            Role::Answer
        } else if !is_on(Side::Input) {
            Role::Other
        } else if self.patterns.select_inputs() && !self.patterns.pick(entry) {
            Role::Excluded
        } else {
            Role::Input
        }
    }

    fn usual_role(self, file: &Located, entry: &Entry, folder_role: FolderRole) -> Role {
        if folder_role == FolderRole::Answers
            || names::is_answer(&file.name)
            || self.is_paired_answer(file, entry)
        {
            Role::Answer
        } else if self.patterns.select_inputs() {
            if self.patterns.pick(entry) { Role::Input } else { Role::Other }
        } else if rules::is_usual_input(self.folders, file) {
            Role::Input
        } else {
            self.role_by_content(file, entry)
        }
    }

    /// Classifies a file whose name is neither an input's nor an answer's.
    fn role_by_content(self, file: &Located, entry: &Entry) -> Role {
        let holds = read::sniff_file(entry);
        if matches!(holds, Ok(TextKind::Case)) {
            return Role::Candidate;
        }
        if names::is_source_code(&file.name) {
            return Role::Other;
        }
        // A damaged `in2.txt` beside an `out2.txt` counts as an input, so that it gets an error.
        // Names alone would also pair `zoom_in.png` with `zoom_out.png`, so the partner must
        // contain numbers.
        let partners = self.folders.partners(file, Side::Input);
        if partners.iter().any(|partner| holds.is_err() || contains_numbers(&partner.entry())) {
            return Role::Input;
        }
        let has_answer_in = |out_dir: Option<&Path>| {
            let mut files = self.naming.existing_answers(self.folders, entry, out_dir);
            files.any(|answer| answer.name != file.name && contains_numbers(&answer.entry()))
        };
        let has_answer = has_answer_in(None) || has_answer_in(self.naming.out_dir.as_deref());
        if has_answer && has_case_after_notes(entry) { Role::Candidate } else { Role::Other }
    }

    /// Whether a file is another file's answer. `outputs/01` is named like an input, but is the
    /// answer to `inputs/01`.
    fn is_paired_answer(self, file: &Located, entry: &Entry) -> bool {
        !names::has_input_extension(&file.name)
            && !self.folders.partners(file, Side::Answer).is_empty()
            && !begins_like_a_case(entry)
    }
}

/// Whether a case begins after a title or notes, in a file that is not a script.
fn has_case_after_notes(entry: &Entry) -> bool {
    let start = read::read_start(entry, text::START_BYTES).unwrap_or_default();
    !start.starts_with(b"#!") && text::sniff(&start).holds != TextKind::NoCase
}

/// Classifies a hidden file. A hidden `.in` file gets a warning, except for one like `._1.in`, in
/// which macOS keeps attributes.
fn hidden_role(name: &OsStr) -> Role {
    let is_attributes = name.as_encoded_bytes().starts_with(b"._");
    if names::has_input_extension(name) && !is_attributes { Role::Other } else { Role::Hidden }
}

pub fn begins_like_a_case(entry: &Entry) -> bool {
    matches!(read::sniff_file(entry), Ok(TextKind::Case))
}

/// Whether a file starts like an answer file.
pub fn contains_numbers(entry: &Entry) -> bool {
    let start = read::read_start(entry, read::SNIFFED_BYTES).unwrap_or_default();
    text::numbers_only(&start).is_some_and(|lines| !lines.is_empty())
        && text::sniff(&start).holds != TextKind::Case
}

/// Whether a folder is an `out/` or `output/` that lies beside an `in/` or `input/`.
pub fn contains_answers(folders: &Folders, folder: &Folder) -> bool {
    let contains_inputs = |child: &Child| {
        child.kind != FileKind::File && names::answer_folder_for(&child.name).is_some()
    };
    names::is_one_of(&folder.name, &["out", "output"])
        && folders.list(folders.above(folder)).iter().flatten().any(contains_inputs)
}

/// Whether a folder is one like `data/invalid_input`, in which a Kattis package keeps tests that
/// its validators must refuse.
pub fn contains_invalid_tests(folders: &Folders, folder: &Folder) -> bool {
    folder.name.as_encoded_bytes().starts_with(b"invalid_") && folders.above(folder).name == "data"
}
