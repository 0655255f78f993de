//! From one input to every file that could be its answer, whether or not that exists.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use super::folders::{Folder, Folders, Located};
use super::names;
use super::rules::{Route, Rule, USUAL};
use super::words::{self, Side};
use crate::files::read::text::Holds;
use crate::files::volume::Volume;
use crate::files::{Entry, read};

/// How the user wants answers named.
#[derive(Clone, Default)]
pub struct Naming {
    pub pairs: Vec<Rule>,
    pub out_dir: Option<PathBuf>,
    /// What stands in place of `out`.
    pub extension: Option<String>,
}

/// Why an input claims a file, the strongest ground first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    /// The file is the input.
    Itself,
    /// The input's answer needs a new folder of that name.
    Folder,
    /// A row of the table of usual names.
    Usual,
    /// A rule that the user gave.
    Pair,
    /// The input's stem, plus `.out`.
    Stem,
    /// The two paths differ only by words such as `input` and `output`.
    Words,
}

/// On equal grounds, the weaker claim needs another spelling, as that of `1.in` on `1.OUT` does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength {
    pub ground: Ground,
    pub is_respelled: bool,
}

pub struct Claim<'a> {
    pub file: Located<'a>,
    pub identity: u64,
    pub strength: Strength,
    /// If not, the claim only keeps others away, as that of `1.in` on `1.out` under a `--pair`.
    pub is_wanted: bool,
}

/// The claims of one input: those on files that exist, and the names for a new one, best first.
struct Claims<'a> {
    folders: &'a Folders,
    list: Vec<Claim<'a>>,
}

impl Naming {
    /// With `out_dir`, the files lie in its mirror of the input's tree.
    pub fn claims<'a>(
        &self,
        folders: &'a Folders,
        entry: &Entry,
        input: &Located<'a>,
        out_dir: Option<&Path>,
    ) -> Vec<Claim<'a>> {
        let mirror =
            |top: &Path, file: &Entry| folders.at(&Volume::Disk, top, file.folder_below_root());
        let start = out_dir.map_or(input.folder, |top| mirror(top, entry));
        // An answer that would lie above the given directory goes straight into the out-dir.
        let end_of = |route: &Route| match out_dir {
            Some(_) if route.ups >= entry.depth as usize => start,
            _ => route.end(folders, start),
        };
        let mut claims = Claims { folders, list: Vec::with_capacity(1) };
        let pair = self.pair_for(folders, input);
        if let Some(route) = &pair {
            claims.on_existing(end_of(route), &route.name, Ground::Pair, true);
            claims.on_new(end_of(route), &route.name, Ground::Pair, true);
        }
        let is_wanted = pair.is_none();
        let (ground, route, has_free_extension) = usual_route(folders, input);
        let folder = end_of(&route);
        if let Some(asked) = self.extension.as_ref().filter(|_| has_free_extension) {
            let name = names::with_extension(&route.name, asked);
            claims.on_existing(folder, &name, ground, is_wanted);
            claims.on_new(folder, &name, ground, is_wanted);
        }
        if has_free_extension && folders.index(folder).has_ans_files {
            let name = names::with_extension(&route.name, "ans");
            claims.on_existing(folder, &name, ground, is_wanted);
        }
        claims.on_existing(folder, &route.name, ground, is_wanted);
        let mut add_partners = |name: &OsStr, is_respelled: bool| {
            let file = Located { folder: start, name: name.to_owned().into(), kind: None };
            for partner in folders.partners(&file, Side::Input) {
                if out_dir.is_none_or(|top| way_down(top, &partner.folder.path).is_some()) {
                    claims.add(partner, Ground::Words, is_respelled, is_wanted);
                }
            }
        };
        add_partners(&input.name, false);
        // `input/2.txt` also pairs with `output/2.out`, unless a real `input/2.in` does.
        if ground == Ground::Stem {
            add_partners(&names::with_extension(&route.name, "in"), true);
        }
        // In an out-dir, an input with no usual name gives its answer the name of its partner.
        if let Some(out_dir) = out_dir.filter(|_| ground == Ground::Stem) {
            for partner in folders.partners(input, Side::Input) {
                let folder = mirror(out_dir, &Entry { depth: entry.depth, ..partner.entry() });
                let is_wanted = is_wanted && !is_case(&partner);
                claims.on_new(folder, names::without_gz(&partner.name), Ground::Words, is_wanted);
            }
        }
        claims.on_new(folder, &route.name, ground, is_wanted);
        claims.list
    }

    /// Whether a folder's name matters to the names of the answers below it.
    pub fn depends_on_folder(&self, name: &OsStr) -> bool {
        words::has_word(name, Side::Input)
            || words::has_word(name, Side::Answer)
            || self.pairs.iter().any(|rule| rule.names_folder(name))
    }

    /// The files that exist, and that an input would take for its answers if it had no rival.
    pub fn existing_answers<'a>(
        &self,
        folders: &'a Folders,
        entry: &'a Entry,
        out_dir: Option<&Path>,
    ) -> impl Iterator<Item = Located<'a>> + use<'a> {
        let claims = self.claims(folders, entry, &folders.locate(entry), out_dir).into_iter();
        claims.filter(|claim| claim.is_wanted && claim.file.kind.is_some()).map(|claim| claim.file)
    }

    /// The same answer file, with its depth counted from the top of the tree that keeps it.
    pub fn in_its_tree(&self, answer: &Entry, input: &Entry) -> Entry {
        answer.below(self.out_dir.as_deref().unwrap_or(input.root()))
    }

    pub fn pair_for(&self, folders: &Folders, input: &Located) -> Option<Route> {
        let has_input = |rule: &&Rule| rule.side_of(folders, input) == Some(Side::Input);
        self.pairs.iter().find(has_input)?.to_answer(folders, input)
    }
}

impl<'a> Claims<'a> {
    fn on_existing(&mut self, folder: &'a Folder, name: &OsStr, ground: Ground, is_wanted: bool) {
        for file in self.folders.spellings(folder, name) {
            let is_respelled = *file.name != *name;
            self.add(file, ground, is_respelled, is_wanted);
        }
    }

    fn on_new(&mut self, folder: &'a Folder, name: &OsStr, ground: Ground, is_wanted: bool) {
        let file = Located { folder, name: name.to_owned().into(), kind: None };
        self.add(file, ground, false, is_wanted);
        if let Some(name) = folder.path.file_name().filter(|_| self.folders.list(folder).is_err()) {
            self.on_new(self.folders.above(folder), name, Ground::Folder, false);
        }
    }

    /// Only the first claim on a file counts.
    fn add(&mut self, file: Located<'a>, ground: Ground, is_respelled: bool, is_wanted: bool) {
        let identity = self.folders.identity(&file);
        if self.list.iter().all(|claim| claim.identity != identity) {
            let strength = Strength { ground, is_respelled };
            self.list.push(Claim { file, identity, strength, is_wanted });
        }
    }
}

/// The answer's name without a `--pair`, and whether another extension may stand for its `.out`.
fn usual_route(folders: &Folders, input: &Located) -> (Ground, Route, bool) {
    for rule in USUAL.iter() {
        if let Some(route) = rule.to_answer(folders, input) {
            return (Ground::Usual, route, rule.has_free_extension());
        }
    }
    let name = names::with_extension(names::without_gz(&input.name), "out");
    (Ground::Stem, Route { ups: 0, folders: Vec::new(), name }, true)
}

/// `None` unless `path` lies below `top`, or is it.
pub fn way_down<'p>(top: &Path, path: &'p Path) -> Option<&'p Path> {
    let rest = path.strip_prefix(top).ok()?;
    rest.components().all(|part| matches!(part, Component::Normal(_))).then_some(rest)
}

pub fn is_case(file: &Located) -> bool {
    matches!(read::sniff_file(&file.entry()), Ok(Holds::Case))
}
