//! Lists every file that could be an input's answer, whether or not it exists.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use super::folders::{Folder, Folders, Located};
use super::names;
use super::rules::{Route, Rule, USUAL};
use super::words::{self, Side};
use crate::files::read::text::TextKind;
use crate::files::volume::Volume;
use crate::files::{Entry, read};

/// How the user wants answers named.
#[derive(Clone, Default)]
pub struct Naming {
    pub pairs: Vec<Rule>,
    pub out_dir: Option<PathBuf>,
    /// The extension to use instead of `out`.
    pub extension: Option<String>,
}

/// The rule by which an input claims a file. An earlier variant takes precedence over a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// The file is the input.
    Itself,
    /// The input's answer needs a new folder of that name.
    Folder,
    /// The name comes from the table of usual names.
    Usual,
    /// The name comes from a `--pair` rule.
    Pair,
    /// The name is the input's stem, plus `.out`.
    Stem,
    /// The two paths differ only by words such as `input` and `output`.
    Words,
}

/// The strength of a claim. With equal precedence, a claim that needs a different spelling, as that
/// of `1.in` on `1.OUT` does, is the weaker.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength {
    pub precedence: Precedence,
    pub is_respelled: bool,
}

/// An input's claim that a file is its answer.
pub struct AnswerClaim<'a> {
    pub file: Located<'a>,
    pub identity: u64,
    pub strength: Strength,
    /// If this is false, the claim only keeps other inputs away. An example is the claim of `1.in`
    /// on `1.out` when a `--pair` names its answer differently.
    pub is_wanted: bool,
}

/// Collects the claims of one input: those on files that exist, and the names for a new file. The
/// best claim comes first.
struct ClaimList<'a, 'input> {
    folders: &'a Folders,
    entry: &'input Entry,
    out_dir: Option<&'input Path>,
    /// The folder that routes start from: the input's own, or its mirror in the out-dir.
    start: &'a Folder,
    /// The `is_wanted` of the claims that are added next.
    is_wanted: bool,
    list: Vec<AnswerClaim<'a>>,
}

impl Naming {
    /// Returns an input's claims. With `out_dir`, the files lie in its mirror of the input's tree.
    pub fn claims<'a>(
        &self,
        folders: &'a Folders,
        entry: &Entry,
        input: &Located<'a>,
        out_dir: Option<&Path>,
    ) -> Vec<AnswerClaim<'a>> {
        let start = out_dir.map_or(input.folder, |top| mirror(folders, top, entry));
        let list = Vec::with_capacity(1);
        let mut claims = ClaimList { folders, entry, out_dir, start, is_wanted: true, list };

        // A `--pair` rule comes first. The usual names then only keep other inputs away.
        if let Some(route) = self.pair_for(folders, input) {
            let folder = claims.end_of(&route);
            claims.on_existing(folder, &route.name, Precedence::Pair);
            claims.on_new(folder, &route.name, Precedence::Pair);
            claims.is_wanted = false;
        }

        // Next come the files under the usual name: with `--ext`, with `.ans`, and as it is.
        let (precedence, route, has_free_extension) = usual_route(folders, input);
        let folder = claims.end_of(&route);
        if let Some(asked) = self.extension.as_ref().filter(|_| has_free_extension) {
            let name = names::with_extension(&route.name, asked);
            claims.on_existing(folder, &name, precedence);
            claims.on_new(folder, &name, precedence);
        }
        if has_free_extension && folders.index(folder).has_ans_files {
            claims.on_existing(folder, &names::with_extension(&route.name, "ans"), precedence);
        }
        claims.on_existing(folder, &route.name, precedence);

        // Then come the files whose paths differ by a word, such as `output` for `input`.
        claims.on_partners(&input.name, false);
        if precedence == Precedence::Stem {
            // `input/2.txt` also pairs with `output/2.out`, unless a real `input/2.in` does.
            claims.on_partners(&names::with_extension(&route.name, "in"), true);
            claims.on_mirrored_partners(input);
        }

        // If none of those exists, a new file gets the usual name.
        claims.on_new(folder, &route.name, precedence);
        claims.list
    }

    /// Whether a folder's name matters to the names of the answers below it.
    pub fn depends_on_folder(&self, name: &OsStr) -> bool {
        words::has_word(name, Side::Input)
            || words::has_word(name, Side::Answer)
            || self.pairs.iter().any(|rule| rule.names_folder(name))
    }

    /// Returns the existing files that an input would use as its answers if no other input claimed
    /// them.
    pub fn existing_answers<'a>(
        &self,
        folders: &'a Folders,
        entry: &'a Entry,
        out_dir: Option<&Path>,
    ) -> impl Iterator<Item = Located<'a>> + use<'a> {
        let claims = self.claims(folders, entry, &folders.locate(entry), out_dir).into_iter();
        claims.filter(|claim| claim.is_wanted && claim.file.kind.is_some()).map(|claim| claim.file)
    }

    /// Returns the same answer file, with its depth counted from the top of the tree that contains
    /// it.
    pub fn in_its_tree(&self, answer: &Entry, input: &Entry) -> Entry {
        answer.below(self.out_dir.as_deref().unwrap_or(input.root()))
    }

    pub fn pair_for(&self, folders: &Folders, input: &Located) -> Option<Route> {
        let has_input = |rule: &&Rule| rule.side_of(folders, input) == Some(Side::Input);
        self.pairs.iter().find(has_input)?.to_answer(folders, input)
    }
}

impl<'a> ClaimList<'a, '_> {
    /// The folder that a route leads to. An answer that would lie above the given directory goes
    /// straight into the out-dir.
    fn end_of(&self, route: &Route) -> &'a Folder {
        if self.out_dir.is_some() && route.ups >= self.entry.depth as usize {
            return self.start;
        }
        route.end(self.folders, self.start)
    }

    fn on_existing(&mut self, folder: &'a Folder, name: &OsStr, precedence: Precedence) {
        for file in self.folders.spellings(folder, name) {
            let is_respelled = *file.name != *name;
            self.add(file, precedence, is_respelled);
        }
    }

    /// Claims a name whether or not the file exists, and the names of any folders that it needs.
    fn on_new(&mut self, folder: &'a Folder, name: &OsStr, precedence: Precedence) {
        self.add(Located { folder, name: name.to_owned().into(), kind: None }, precedence, false);
        if let Some(name) = folder.path.file_name().filter(|_| self.folders.list(folder).is_err()) {
            self.on_new(self.folders.above(folder), name, Precedence::Folder);
        }
    }

    /// Claims the existing files that pair by words with an input of this name.
    fn on_partners(&mut self, name: &OsStr, is_respelled: bool) {
        let file = Located { folder: self.start, name: name.to_owned().into(), kind: None };
        for partner in self.folders.partners(&file, Side::Input) {
            if self.out_dir.is_none_or(|top| path_below(top, &partner.folder.path).is_some()) {
                self.add(partner, Precedence::Words, is_respelled);
            }
        }
    }

    /// In an out-dir, an input with no usual name gives its answer the name of its partner.
    fn on_mirrored_partners(&mut self, input: &Located<'a>) {
        let Some(out_dir) = self.out_dir else { return };
        let was_wanted = self.is_wanted;
        for partner in self.folders.partners(input, Side::Input) {
            let partner_entry = Entry { depth: self.entry.depth, ..partner.entry() };
            let folder = mirror(self.folders, out_dir, &partner_entry);
            self.is_wanted = was_wanted && !is_case(&partner);
            self.on_new(folder, names::without_gz(&partner.name), Precedence::Words);
        }
        self.is_wanted = was_wanted;
    }

    /// Only the first claim on a file counts.
    fn add(&mut self, file: Located<'a>, precedence: Precedence, is_respelled: bool) {
        let identity = self.folders.identity(&file);
        if self.list.iter().all(|claim| claim.identity != identity) {
            let strength = Strength { precedence, is_respelled };
            let is_wanted = self.is_wanted && precedence != Precedence::Folder;
            self.list.push(AnswerClaim { file, identity, strength, is_wanted });
        }
    }
}

/// The folder of the out-dir that mirrors the file's own.
fn mirror<'a>(folders: &'a Folders, out_dir: &Path, file: &Entry) -> &'a Folder {
    folders.at(&Volume::Disk, out_dir, file.folder_below_root())
}

/// Returns the answer's name when no `--pair` applies, and whether another extension may replace
/// its `.out`.
fn usual_route(folders: &Folders, input: &Located) -> (Precedence, Route, bool) {
    for rule in USUAL.iter() {
        if let Some(route) = rule.to_answer(folders, input) {
            return (Precedence::Usual, route, rule.has_free_extension());
        }
    }
    let name = names::with_extension(names::without_gz(&input.name), "out");
    (Precedence::Stem, Route { ups: 0, folders: Vec::new(), name }, true)
}

/// Returns `path` relative to `top`, or `None` unless it is `top` or lies below it.
pub fn path_below<'p>(top: &Path, path: &'p Path) -> Option<&'p Path> {
    let rest = path.strip_prefix(top).ok()?;
    rest.components().all(|part| matches!(part, Component::Normal(_))).then_some(rest)
}

pub fn is_case(file: &Located) -> bool {
    matches!(read::sniff_file(&file.entry()), Ok(TextKind::Case))
}
