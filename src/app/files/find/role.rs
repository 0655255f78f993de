//! What a walk takes a file for.

use std::ffi::OsStr;
use std::path::Path;

use super::patterns::Patterns;
use super::scope::Scope;
use crate::app::files::disk::FileKind;
use crate::app::files::listing::Child;
use crate::app::files::naming::claims::Naming;
use crate::app::files::naming::folders::{Folder, Folders, Located};
use crate::app::files::naming::names;
use crate::app::files::naming::rules;
use crate::app::files::naming::words::Side;
use crate::app::files::read::text::{self, Holds};
use crate::app::files::volume::Volume;
use crate::app::files::{Entry, read};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    /// An input only because it has an answer file, by words or by its stem.
    PairedInput,
    Answer,
    Excluded,
    Hidden,
    Other,
}

/// What a folder's place says about its files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FolderRole {
    Ordinary,
    Answers,
    OutDir,
}

#[derive(Clone, Copy)]
pub struct Picker<'a> {
    pub folders: &'a Folders,
    pub patterns: &'a Patterns,
    pub naming: &'a Naming,
}

impl Picker<'_> {
    /// Whether the user left the picking to the usual names.
    pub fn is_usual(self) -> bool {
        self.naming.pairs.is_empty() && !self.patterns.do_the_picking()
    }

    /// What the user said of a file comes first, then whether it is hidden, and then its name.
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
        if folder_role == FolderRole::OutDir && matches!(role, Role::Input | Role::PairedInput) {
            return Role::Other;
        }
        // A list of changes may name a case that the usual names would miss.
        let is_listed = || scope.is_some_and(|scope| scope.has(entry.below_root()));
        if role == Role::Other && self.is_usual() && is_listed() && begins_like_a_case(entry) {
            return Role::Input;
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
        } else if self.patterns.do_the_picking() && !self.patterns.pick(entry) {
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
        } else if self.patterns.do_the_picking() {
            if self.patterns.pick(entry) { Role::Input } else { Role::Other }
        } else if rules::is_usual_input(self.folders, file) {
            Role::Input
        } else if self.is_paired_input(file, entry) || self.has_answer_by_stem(file, entry) {
            Role::PairedInput
        } else {
            Role::Other
        }
    }

    /// `outputs/01` is named like an input, but it is the answer to `inputs/01`.
    fn is_paired_answer(self, file: &Located, entry: &Entry) -> bool {
        !names::has_input_extension(&file.name)
            && !self.folders.partners(file, Side::Answer).is_empty()
            && !begins_like_a_case(entry)
    }

    /// Names alone would also pair `zoom_in.png` with `zoom_out.png`, so one of the two must look
    /// the part. A file that cannot be read is taken, so that it gets an error.
    fn is_paired_input(self, file: &Located, entry: &Entry) -> bool {
        let partners = self.folders.partners(file, Side::Input);
        let may_be_case = || matches!(read::sniff_file(entry), Ok(Holds::Case) | Err(_));
        !partners.is_empty()
            && (may_be_case() || partners.iter().any(|partner| holds_numbers(&partner.entry())))
    }

    /// `2.txt` is a test if it holds a case, and if `2.out` exists and is not that of a `2.in`.
    fn has_answer_by_stem(self, file: &Located, entry: &Entry) -> bool {
        let Picker { folders, naming, .. } = self;
        let has = |folder: &Folder, extension: &str| {
            let name = names::with_extension(names::without_gz(&file.name), extension);
            folders.spellings(folder, &name).any(|other| other.name != file.name)
        };
        let out_dir = naming.out_dir.as_ref();
        let mirror = out_dir.map(|top| folders.at(&Volume::Disk, top, entry.folder_below_root()));
        let mut extensions = ["out", "ans"].into_iter().chain(naming.extension.as_deref());
        extensions.any(|own| has(file.folder, own) || mirror.is_some_and(|folder| has(folder, own)))
            && !has(file.folder, "in")
            && read::sniff_file(entry).is_ok_and(|holds| is_a_case(holds, entry))
    }
}

/// A hidden `.in` file is worth a warning, but for `._1.in`, where macOS keeps attributes.
fn hidden_role(name: &OsStr) -> Role {
    let is_attributes = name.as_encoded_bytes().starts_with(b"._");
    if names::has_input_extension(name) && !is_attributes { Role::Other } else { Role::Hidden }
}

/// A source file or a README may quote a case without being a test.
pub fn is_a_case(holds: Holds, file: &Entry) -> bool {
    let extension = Path::new(names::without_gz(file.name())).extension().unwrap_or_default();
    holds == Holds::Case
        || holds == Holds::CaseAmongNotes && names::is_one_of(extension, &["", "txt"])
}

pub fn begins_like_a_case(entry: &Entry) -> bool {
    matches!(read::sniff_file(entry), Ok(Holds::Case))
}

/// Whether a file starts as an answer file does.
pub fn holds_numbers(entry: &Entry) -> bool {
    let start = read::read_start(entry, read::SNIFFED_BYTES).unwrap_or_default();
    text::numbers_only(&start).is_some_and(|lines| !lines.is_empty())
        && text::sniff(&start).holds != Holds::Case
}

/// An `out/` or `output/` holds answers if it lies beside an `in/` or `input/`.
pub fn holds_answers(folders: &Folders, folder: &Folder) -> bool {
    let holds_inputs = |child: &Child| {
        child.kind != FileKind::File && names::is_one_of(&child.name, &["in", "input"])
    };
    names::is_one_of(&folder.name, &["out", "output"])
        && folders.list(folders.above(folder)).iter().flatten().any(holds_inputs)
}

/// A Kattis package keeps what its validators must refuse in `data/invalid_input` and the like.
pub fn holds_invalid_tests(folders: &Folders, folder: &Folder) -> bool {
    folder.name.as_encoded_bytes().starts_with(b"invalid_") && folders.above(folder).name == "data"
}
