//! The map from each answer file to its input. `solve`, `check`, `gen`, dry runs and pruning all
//! use it.
//!
//! It is built in three steps:
//!
//! 1. Each input of the run claims the files that could be its answers.
//! 2. So does each *unselected input*: any other file that is near enough to claim the same files.
//!    It may be excluded, in another part of the root, or just beside an input that was given by
//!    name.
//! 3. A file belongs to its strongest claim, and to nobody if two claims are equally strong.
//!
//! ```text
//! 1.in   1.txt   1.out      both claim 1.out, but `Usual` beats `Stem`
//! 1.txt  1.dat   1.out      both claim it by `Stem`, so each gets an error
//! ```
//!
//! The key is a file's identity, so `t/1.out` and `./link-to-t/1.out` are one file. A link also
//! protects its target, which is never changed or removed.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::candidates::{self, AnswerClaim, Naming, Precedence, Strength, path_below};
use super::folders::{Folder, Folders, Located};
use super::words::Side;
use super::{names, rules};
use crate::console::report::{Advice, CommandError, Kind, Result, show_path};
use crate::files::read::text::TextKind;
use crate::files::volume::Volume;
use crate::files::{Entry, is_gz, listing, read};

/// An input's answer files, of which there is at least one.
pub type Targets = Result<Box<[Entry]>>;

/// All the claims of a run, and the answer files that result from them.
pub struct Owners<'a> {
    pub naming: &'a Naming,
    pub folders: &'a Folders,
    inputs: &'a [Entry],
    /// The answer files of each input, in input order.
    pub targets: Vec<Targets>,
    /// The files that pair with several inputs by words, and so belong to none.
    pub ambiguous: Mutex<BTreeSet<PathBuf>>,
    unselected_inputs: Vec<Entry>,
    /// The claims, sorted so that those on one file are adjacent, with the strongest first.
    map: Vec<Record>,
    /// The folders to search for links. For one that is marked `true`, its subfolders are searched
    /// too.
    link_folders: Vec<(PathBuf, bool)>,
    link_targets: OnceLock<HashSet<PathBuf>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Record {
    identity: u64,
    strength: Strength,
    claimant: Claimant,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claimant {
    Input(u32),
    /// An unselected input that claims files in the out-dir's mirror of its tree.
    Mirrored(u32),
    /// An unselected input that claims files beside itself.
    InPlace(u32),
}

impl<'a> Owners<'a> {
    /// Builds the map. `listed` are the folders that were walked, whose other files may be looked
    /// up later.
    pub fn new(
        naming: &'a Naming,
        folders: &'a Folders,
        inputs: &'a [Entry],
        listed: &[&Entry],
    ) -> Self {
        let out_dir = naming.out_dir.as_deref();
        let claims = inputs.par_iter().with_min_len(256).map_with(None, |last_folder, entry| {
            let input = folders.locate_next(entry, last_folder);
            (folders.identity(&input), naming.claims(folders, entry, &input, out_dir))
        });
        let claims: Vec<(u64, Vec<AnswerClaim>)> = claims.collect();
        let mut owners = Owners {
            naming,
            folders,
            inputs,
            targets: Vec::new(),
            ambiguous: Mutex::default(),
            unselected_inputs: Vec::new(),
            map: Vec::with_capacity(2 * inputs.len()),
            link_folders: listed.iter().map(|folder| (folder.path.clone(), true)).collect(),
            link_targets: OnceLock::new(),
        };
        let mut claimed_in = Vec::new();
        for (index, (identity, own_claims)) in claims.iter().enumerate() {
            owners.add_input(index, *identity, own_claims, &mut claimed_in);
        }
        // Neighbouring inputs mostly claim in one folder, which needs to be searched only once.
        claimed_in.dedup_by(|(folder, entry), (previous_folder, previous_entry)| {
            ptr::eq(*folder, *previous_folder)
                && (out_dir.is_none() || entry.root() == previous_entry.root())
        });
        for &entry in listed {
            let mirror = out_dir.map(|top| folders.at(&Volume::Disk, top, entry.below_root()));
            claimed_in.push((mirror.unwrap_or(folders.get(&entry.volume, &entry.path)), entry));
        }
        owners.map.par_sort_unstable();
        owners.add_unselected_inputs(&claimed_in);
        let choices = inputs.par_iter().zip(claims).with_min_len(256);
        owners.targets = choices.map(|(entry, (_, own))| owners.choose(entry, &own)).collect();
        owners
    }

    /// Records that an input occupies its own file, and records its claims. Each folder from which
    /// a rival claim could come is added to `claimed_in`, together with the input.
    fn add_input<'e>(
        &mut self,
        index: usize,
        identity: u64,
        claims: &[AnswerClaim<'a>],
        claimed_in: &mut Vec<(&'a Folder, &'e Entry)>,
    ) where
        'a: 'e,
    {
        let claimant = Claimant::Input(index as u32);
        let strength = Strength { precedence: Precedence::Itself, is_respelled: false };
        self.map.push(Record { identity, strength, claimant });
        for claim in claims {
            self.map.push(record(claim, claimant));
            if is_on_an_answer(claim) {
                for folder in self.folders_that_claim(&claim.file) {
                    claimed_in.push((folder, &self.inputs[index]));
                }
            }
        }
    }

    /// Builds a map without inputs, to find the owners of the given files. Each file comes with an
    /// entry of the tree that it belongs to.
    pub fn around(
        naming: &'a Naming,
        folders: &'a Folders,
        files: &[(Located<'a>, Entry)],
    ) -> Self {
        let mut owners = Owners::new(naming, folders, &[], &[]);
        let mut claimed_in = Vec::new();
        for (file, tree) in files {
            claimed_in.extend(owners.folders_that_claim(file).map(|folder| (folder, tree)));
        }
        owners.add_unselected_inputs(&claimed_in);
        owners
    }

    /// Returns the file's own folder, and the folders from which a `--pair` rule leads to the file.
    fn folders_that_claim<'f>(
        &self,
        file: &'f Located<'a>,
    ) -> impl Iterator<Item = &'a Folder> + use<'a, 'f> {
        let folders = self.folders;
        let routes = self.naming.pairs.iter().filter_map(move |rule| rule.to_input(folders, file));
        routes.map(move |route| route.end(folders, file.folder)).chain([file.folder])
    }

    /// Adds the claims of unselected inputs. A claim can come from the file's own folder, or from a
    /// counterpart of it, as `in` is of `out`. For a folder of the out-dir, it can also come from
    /// the folders that it mirrors.
    fn add_unselected_inputs(&mut self, claimed_in: &[(&'a Folder, &Entry)]) {
        let Owners { folders, naming, .. } = *self;
        let mut seen = HashSet::new();
        let mut records = Vec::new();
        for &(folder, entry) in claimed_in {
            let rest = naming.out_dir.as_ref().and_then(|top| path_below(top, &folder.path));
            let home = rest.map(|rest| folders.at(&entry.volume, entry.root(), rest));
            for (start, root) in [(home, Some(entry.root())), (Some(folder), None)] {
                let Some(start) = start else { continue };
                let counterparts = folders.counterpart_folders(start, Side::Answer);
                for path in counterparts.iter().chain([&start.path]) {
                    let is_in_tree = root.is_none_or(|root| path_below(root, path).is_some());
                    if is_in_tree && seen.insert((path, root)) {
                        records.extend(self.claims_from(folders.get(&start.volume, path), root));
                    }
                }
            }
        }
        self.map.extend(records);
        self.map.par_sort_unstable();
    }

    /// Whether a file could be an input, but is not one of this run's.
    fn is_unselected_input(&self, file: &Located) -> bool {
        let Owners { folders, naming, .. } = *self;
        let is_ruled_out = names::is_answer(&file.name) || names::is_backup(&file.name);
        if is_ruled_out && naming.pair_for(folders, file).is_none() || file.is_folder() {
            return false;
        }
        let is_input = |record: &Record| record.strength.precedence == Precedence::Itself;
        !self.records_of(folders.identity(file)).any(is_input)
    }

    /// Adds the unselected inputs of a folder, and returns their claims. If `root` is given, they
    /// claim files in the out-dir's mirror of that tree. Otherwise they claim files beside
    /// themselves.
    fn claims_from(&mut self, folder: &Folder, root: Option<&Path>) -> Vec<Record> {
        let Owners { folders, naming, .. } = *self;
        let out_dir = naming.out_dir.as_deref().filter(|_| root.is_some());
        let children = folders.children(folder).par_iter().with_min_len(1024);
        let files = children.map(|child| folder.child(child));
        let files: Vec<Located> = files.filter(|file| self.is_unselected_input(file)).collect();
        let first_index = self.unselected_inputs.len();
        let with_records = files.par_iter().enumerate().with_min_len(256).map(|(offset, file)| {
            let entry = file.entry().below(root.unwrap_or(&folder.path));
            let index = (first_index + offset) as u32;
            let claimant =
                if root.is_some() { Claimant::Mirrored(index) } else { Claimant::InPlace(index) };
            let claims = naming.claims(folders, &entry, file, out_dir).into_iter();
            let records = claims.filter(is_on_an_answer).map(|claim| record(&claim, claimant));
            (entry, records.collect())
        });
        let (entries, records): (Vec<Entry>, Vec<Vec<Record>>) = with_records.unzip();
        self.unselected_inputs.extend(entries);
        self.link_folders.push((folder.path.clone(), false));
        records.into_iter().flatten().collect()
    }

    /// Chooses an input's answer files. It gets every existing file for which its claim wins. It
    /// gets a new file only if it has no other so far.
    fn choose(&self, entry: &Entry, claims: &[AnswerClaim]) -> Targets {
        let out_dir = self.naming.out_dir.as_ref().map(|top| self.folders.get(&Volume::Disk, top));
        let mut files = Vec::with_capacity(1);
        for claim @ AnswerClaim { file, strength, .. } in
            claims.iter().filter(|claim| claim.is_wanted)
        {
            let is_by_words = strength.precedence == Precedence::Words;
            if file.kind.is_none() && !files.is_empty() || is_by_words && candidates::is_case(file)
            {
                continue;
            }
            match self.rival(entry, claim).or_else(|| self.usual_rival(entry, claim)) {
                Some((Precedence::Words, _)) => _ = self.ambiguous.lock().insert(file.path()),
                Some(_) if is_by_words || strength.is_respelled => {}
                Some((precedence, rival)) => {
                    return Err(self.refusal(entry, file, precedence, rival));
                }
                None if out_dir.is_some_and(|top| !file.folder.real.starts_with(&top.real)) => {
                    let folder = show_path(&file.folder.path);
                    let cause = format!("{folder} is a link that leads outside the out-dir");
                    return Err(CommandError::new(Kind::WRITE, cause).in_file(&entry.path));
                }
                None => files.push(file.entry()),
            }
        }
        Ok(files.into())
    }

    /// Returns another input whose claim on the file is at least as strong as that of `entry`.
    fn rival(&self, entry: &Entry, own: &AnswerClaim) -> Option<(Precedence, &Entry)> {
        for record in self.records_of(own.identity) {
            let precedence = record.strength.precedence;
            let Some(other) = self.claimant(record) else { continue };
            let mut may_be_copy = is_gz(entry.name()) || is_gz(other.name());
            let is_as_strong = match record.claimant {
                // A case that lies in the out-dir keeps the answer beside it, unless it is a copy.
                Claimant::InPlace(_) if self.naming.out_dir.is_some() => {
                    may_be_copy = true;
                    precedence <= own.strength.precedence.max(Precedence::Stem)
                }
                // A file that is excluded from one given directory does not affect the answers of
                // another.
                Claimant::Mirrored(_) if other.root() != entry.root() => false,
                _ => record.strength <= own.strength,
            };
            let is_same = || ptr::eq(entry, other) || may_be_copy && has_same_text(entry, other);
            if precedence <= Precedence::Folder || is_as_strong && !is_same() {
                return Some((precedence, other));
            }
        }
        None
    }

    /// Finds a future conflict. A `--pair` may name a new `1.ans` or `1.OUT`. As soon as that file
    /// existed, `1.in` would claim it instead of `1.out`.
    fn usual_rival(&self, entry: &Entry, own: &AnswerClaim) -> Option<(Precedence, &Entry)> {
        if own.strength.precedence != Precedence::Pair {
            return None;
        }
        let extension = Path::new(&own.file.name).extension()?.to_str()?.to_ascii_lowercase();
        let extension = if extension == "ans" { "out" } else { &extension };
        let name = names::with_extension(&own.file.name, extension);
        let identity = self.folders.identity(&Located { name: name.into(), ..own.file.clone() });
        let alias = AnswerClaim { identity, file: own.file.clone(), ..*own };
        self.rival(entry, &alias).filter(|(precedence, _)| *precedence == Precedence::Usual)
    }

    /// Whether an input has no answer file of its own, and another input has a stronger claim on
    /// the name for a new one. That is true of `1.txt` beside `1.in`.
    pub fn is_displaced(&self, entry: &Entry) -> bool {
        let claims = self.naming.claims(self.folders, entry, &self.folders.locate(entry), None);
        let is_lost = |claim: &AnswerClaim| {
            self.records_of(claim.identity).any(|record| {
                record.strength.precedence > Precedence::Folder
                    && record.strength < claim.strength
                    && self.claimant(record).is_some()
            })
        };
        let is_own_file =
            |claim: &AnswerClaim| claim.is_wanted && claim.file.kind.is_some() && !is_lost(claim);
        claims.iter().any(|claim| claim.strength.precedence == Precedence::Stem && is_lost(claim))
            && !claims.iter().any(is_own_file)
    }

    fn refusal(
        &self,
        input: &Entry,
        file: &Located,
        precedence: Precedence,
        rival: &Entry,
    ) -> CommandError {
        let file = show_path(&file.path()).into_owned();
        let other = show_path(&rival.path);
        let cause = match precedence {
            Precedence::Itself => format!("its answer file {file} is itself an input"),
            Precedence::Folder => format!("its answer file {file} must be a folder for {other}"),
            _ => format!("it would share the answer file {file} with {other}"),
        };
        let extension = |entry: &Entry| {
            let extension = Path::new(names::without_gz(entry.name())).extension()?.to_str()?;
            extension.chars().all(char::is_alphanumeric).then(|| extension.to_owned())
        };
        let advice = match extension(input).zip(extension(rival)) {
            // Two inputs with the same name conflict only in an out-dir, and no `--pair` can
            // separate them.
            _ if rival.name() == input.name() && precedence != Precedence::Itself => Advice::ROOT,
            Some((own, other))
                if precedence == Precedence::Stem
                    && self.naming.pairs.is_empty()
                    && !own.eq_ignore_ascii_case(&other) =>
            {
                Advice::pair_extensions([own, other])
            }
            _ => Advice::RENAME,
        };
        CommandError::new(Kind::SHARED_ANSWER, cause).in_file(&input.path).with_advice(advice)
    }

    /// Returns the claims on a file, the strongest first.
    fn records_of(&self, identity: u64) -> impl Iterator<Item = &Record> {
        let first = self.map.partition_point(|record| record.identity < identity);
        self.map[first..].iter().take_while(move |record| record.identity == identity)
    }

    /// Returns the input behind a claim. An unselected file without an input's name counts only if
    /// it may contain a case.
    fn claimant(&self, record: &Record) -> Option<&Entry> {
        let (Claimant::Input(index) | Claimant::Mirrored(index) | Claimant::InPlace(index)) =
            record.claimant;
        if record.claimant == Claimant::Input(index) {
            return Some(&self.inputs[index as usize]);
        }
        let entry = &self.unselected_inputs[index as usize];
        let counts = record.strength.precedence <= Precedence::Pair
            || rules::is_usual_input(self.folders, &self.folders.locate(entry))
            || !matches!(read::sniff_file(entry), Ok(TextKind::NoCase));
        counts.then_some(entry)
    }

    /// Returns the input with the strongest claim on a file. It may be an unselected one.
    pub fn owner(&self, file: &Located) -> Option<&Entry> {
        self.records_of(self.folders.identity(file)).find_map(|record| self.claimant(record))
    }

    /// Whether a link points to the file, so that changing it would also change another. The link
    /// may be in an excluded or hidden folder, so this slow search runs only when some file is
    /// about to change.
    pub fn is_linked_to(&self, file: &Path) -> bool {
        let targets =
            self.link_targets.get_or_init(|| listing::link_targets(self.link_folders.clone()));
        !targets.is_empty() && file.canonicalize().is_ok_and(|real| targets.contains(&real))
    }
}

/// Returns the answer files that the inputs have under the usual names.
pub fn usual_targets(inputs: &[Entry]) -> Vec<Targets> {
    Owners::new(&Naming::default(), &Folders::default(), inputs, &[]).targets
}

fn record(claim: &AnswerClaim, claimant: Claimant) -> Record {
    Record { identity: claim.identity, strength: claim.strength, claimant }
}

fn is_on_an_answer(claim: &AnswerClaim) -> bool {
    claim.strength.precedence > Precedence::Folder
}

fn has_same_text(a: &Entry, b: &Entry) -> bool {
    let text = |entry: &Entry| if entry.is_stream() { None } else { read::read_any(entry).ok() };
    text(a).zip(text(b)).is_some_and(|(a, b)| *a == *b)
}
