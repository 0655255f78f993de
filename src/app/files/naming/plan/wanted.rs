//! Chooses the answer files of one input.
//!
//! An input has every file that exists and belongs to it, or else the one with its usual name. An
//! extension that the user asked for adds a file of its own. With an out-dir, answers are looked
//! for in the mirror of the tree, but who owns them is still decided by the inputs in the tree.

use std::ffi::OsStr;
use std::path::{Component, Path};

use super::{Planner, Targets};
use crate::app::files::naming::folders::{Folder, Folders, Located};
use crate::app::files::naming::names;
use crate::app::files::naming::owners::{self, Claim, NewAnswer, Strength};
use crate::app::files::naming::words::Side;
use crate::app::files::read::text::Holds;
use crate::app::files::volume::Volume;
use crate::app::files::{Entry, read};
use crate::app::report::{Fault, Remedy, show_path};
use crate::error::ErrorKind;

/// The choosing of one input's answer files.
pub(super) struct Wanted<'a> {
    entry: &'a Entry,
    input: Located<'a>,
    claim: Claim,
    /// The folder in which its answers lie in the tree, where it is decided who owns them.
    home: &'a Folder,
    /// That in which this run keeps them.
    folder: &'a Folder,
    pub(super) files: Vec<Located<'a>>,
    /// Why it cannot have them.
    refusal: Option<Fault>,
}

#[derive(PartialEq)]
enum Need {
    Always,
    IfThere,
}

impl<'a> Planner<'a> {
    pub(super) fn wanted<'b>(&'b self, entry: &'b Entry, input: Located<'b>) -> Wanted<'b> {
        let NewAnswer { claim, route, has_free_extension } = self.owners.new_answer(&input);
        let home = route.end(self.folders, input.folder);
        let mirror = self.out_dir.map(|out_dir| self.mirror(out_dir, entry));
        let folder = match mirror {
            // An answer that would lie above the given directory goes straight into the out-dir.
            Some(mirror) if route.ups >= entry.depth as usize => mirror,
            Some(mirror) => route.end(self.folders, mirror),
            None => home,
        };
        let mut wanted =
            Wanted { entry, input, claim, home, folder, files: Vec::new(), refusal: None };
        let is_among_ans_files = has_free_extension && self.folders.has_ans_files(folder);

        // First come the name that the user asked for, and every file that exists.
        if let Some(asked) = self.owners.extension.filter(|_| has_free_extension) {
            self.take(&mut wanted, &names::with_extension(&route.name, asked), Need::Always);
        }
        if claim == Claim::Usual && is_among_ans_files {
            self.take(&mut wanted, &names::with_extension(&route.name, "ans"), Need::IfThere);
        }
        self.take(&mut wanted, &route.name, Need::IfThere);
        if claim != Claim::Pair {
            self.add_partners(&mut wanted, mirror);
        }
        // Only an input that has none of those gets a new file.
        if wanted.files.is_empty() && entry.is_paired {
            wanted.files.extend(self.mirrored_partner(entry, &wanted.input));
        }
        if wanted.files.is_empty() {
            self.take(&mut wanted, &route.name, Need::Always);
            if is_among_ans_files {
                self.among_ans_files.lock().extend(wanted.files.iter().map(Located::path));
            }
        }
        if wanted.refusal.is_none() {
            wanted.refusal = self.refusal_in_out_dir(&wanted);
        }
        wanted
    }

    /// Adds the file of this name, as it is spelled there unless that spelling is another input's.
    fn take<'b>(&'b self, wanted: &mut Wanted<'b>, name: &OsStr, need: Need) {
        let rival_for = |file: &Located<'b>| {
            let at_home = Located { folder: wanted.home, ..file.clone() };
            let own = Strength { claim: wanted.claim, is_respelled: *file.name != *name };
            self.owners.rival(&at_home, own, &wanted.input)
        };
        let mut file = self.folders.find(wanted.folder, name);
        if *file.name != *name && rival_for(&file).is_some() {
            file = Located { folder: wanted.folder, name: name.to_owned().into(), kind: None };
        }
        if file.kind.is_none() && need == Need::IfThere || wanted.has(self.folders, &file) {
            return;
        }
        if let Some(rival) = rival_for(&file) {
            wanted.refusal.get_or_insert(shared(wanted.entry, &file, &rival));
        }
        wanted.files.push(file);
    }

    /// The folder of the out-dir that stands for the input's own.
    fn mirror(&self, out_dir: &Path, input: &Entry) -> &'a Folder {
        let path = out_dir.join(input.below_root());
        self.folders.get(&Volume::Disk, path.parent().unwrap_or(out_dir))
    }

    /// Adds the files that pair with the input by words, and with no other.
    fn add_partners<'b>(&'b self, wanted: &mut Wanted<'b>, mirror: Option<&'b Folder>) {
        let start =
            Located { folder: mirror.unwrap_or(wanted.input.folder), ..wanted.input.clone() };
        for partner in self.folders.partners(&start, Side::Input) {
            if !wanted.has(self.folders, &partner)
                && let Some(at_home) = self.at_home(&partner, wanted.entry)
                && self.owns_by_words(&wanted.input, &partner, &at_home)
            {
                wanted.files.push(partner);
            }
        }
    }

    /// Where a file would lie in the input's tree. `None` if it is outside the out-dir.
    fn at_home<'b>(&'b self, file: &Located<'b>, input: &Entry) -> Option<Located<'b>> {
        let Some(out_dir) = self.out_dir else { return Some(file.clone()) };
        let mut path = input.root().to_owned();
        for part in file.folder.path.strip_prefix(out_dir).ok()?.components() {
            let Component::Normal(name) = part else { return None };
            path.push(name);
        }
        Some(Located { folder: self.folders.get(&input.volume, &path), ..file.clone() })
    }

    fn owns_by_words(&self, input: &Located, partner: &Located, at_home: &Located) -> bool {
        if self.owners.rival(at_home, Strength::any(Claim::Stem), input).is_some() {
            return false;
        }
        if matches!(read::sniff_file(&partner.entry()), Ok(Holds::Case)) {
            return false;
        }
        let is_ambiguous = self.owners.rival(at_home, Strength::any(Claim::Words), input).is_some();
        if is_ambiguous {
            self.ambiguous.lock().insert(partner.path());
        }
        !is_ambiguous
    }

    /// A file that is an input only because it has a partner gives its answer that partner's name.
    fn mirrored_partner(&self, entry: &Entry, input: &Located) -> Option<Located<'a>> {
        let out_dir = self.out_dir?;
        let partners = self.folders.partners(input, Side::Input);
        let partner =
            partners.iter().find(|partner| self.owns_by_words(input, partner, partner))?;
        let folder = self.mirror(out_dir, &Entry { depth: entry.depth, ..partner.entry() });
        Some(self.folders.find(folder, names::without_gz(&partner.name)))
    }

    /// A file must lie within the out-dir, and be the answer to no other case that lies there.
    fn refusal_in_out_dir(&self, wanted: &Wanted) -> Option<Fault> {
        let root = &self.folders.get(&Volume::Disk, self.out_dir?).real;
        for file in &wanted.files {
            if !file.folder.real.starts_with(root) {
                let folder = show_path(&file.folder.path);
                let cause = format!(
                    "cannot write its answer: {folder} is a link that leads outside the answers' \
                     directory"
                );
                return Some(Fault::new(ErrorKind::Write, cause).in_file(&wanted.entry.path));
            }
            let own = Strength::any(wanted.claim.max(Claim::Stem));
            if let Some(other) = self.owners.rival(file, own, &wanted.input)
                && !owners::has_same_text(&other, &wanted.input)
            {
                return Some(Fault { remedy: None, ..shared(wanted.entry, file, &other) });
            }
        }
        None
    }
}

impl<'a> Wanted<'a> {
    fn has(&self, folders: &Folders, file: &Located) -> bool {
        self.files.iter().any(|other| folders.is_same(other, file))
    }

    pub(super) fn into_targets(self) -> Targets {
        match self.refusal {
            Some(fault) => Err(fault),
            None => Ok(self.files.iter().map(Located::entry).collect()),
        }
    }
}

pub(super) fn shared(input: &Entry, file: &Located, other: &Located) -> Fault {
    let cause = format!(
        "it would share the answer file {} with {}",
        show_path(&file.path()),
        show_path(&other.path())
    );
    let fault = Fault::new(ErrorKind::SharedAnswer, cause).in_file(&input.path);
    // No rule can part two inputs of one name, which meet only in an out-dir.
    if *other.name == *input.name() {
        return fault.with_remedy(Remedy::Root);
    }
    fault.with_remedy(Remedy::Pair)
}
