//! Decides which answer files may be removed. A file is removed only if that is proven to be safe.
//!
//! An *orphan* is a file that no input claims, and whose name is that of the answer to an input
//! which is known to be absent. This is the only module that follows a naming rule backward. The
//! answer of an *invalid* input, which is a case that has been damaged, may be removed too. In both
//! cases the file must contain only answers, and must be neither a link nor a link's target.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::absence::FileInventory;
use crate::batch::answer_file;
use crate::batch::solving::Solver;
use crate::console::report::{Kind, Sink};
use crate::files::Entry;
use crate::files::find::answers::KeptAnswers;
use crate::files::find::shard::Shard;
use crate::files::find::{self, Found};
use crate::files::naming::folders::{Folder, Located};
use crate::files::naming::owners::Owners;
use crate::files::naming::{names, rules};

/// An answer file that may be removed.
pub struct StaleAnswer {
    pub file: Entry,
    /// The answers in the file, one per line.
    pub held: String,
    /// The file is an orphan only as long as these inputs are absent.
    pub absent_inputs: Vec<PathBuf>,
    /// The invalid input that the file belongs to. It is `None` for an orphan.
    pub bad_input: Option<PathBuf>,
}

/// The reason why a file is kept, worded as the end of "skipped 2 answer files …".
type KeepReason = &'static str;
const OTHER_NAME: KeepReason = "with a name that this run gives to no answer";
const UNSEEN: KeepReason = "whose input may lie where this run could not look";
const SAME_STEM: KeepReason = "whose input may be a file of the same stem";
const NO_GOOD_INPUT: KeepReason = "of a directory with no good input";
const LINKED: KeepReason = "that a link leads to";
const NOT_ANSWERS: KeepReason = "containing something other than answers, one per line";
const UNREADABLE: KeepReason = "that cannot be read";

/// Whether a file may be removed. It is `Ok(None)` if the file is empty, or if the user excluded
/// its input.
type Proof = Result<Option<StaleAnswer>, KeepReason>;

/// Finds the answer files that `--prune` may remove.
pub struct Pruner<'a> {
    pub found: &'a Found,
    pub owners: &'a Owners<'a>,
    pub solver: Solver,
    pub sink: &'a dyn Sink,
}

/// The facts that are gathered once, and then used for every unclaimed file.
struct Evidence<'a> {
    inventory: FileInventory<'a>,
    is_walk_whole: bool,
    input_extensions: HashSet<&'a OsStr>,
    answer_extensions: HashSet<&'a OsStr>,
}

impl Pruner<'_> {
    /// Returns the orphans of this shard, in natural order.
    pub fn orphans(&self, kept: &KeptAnswers, shard: Option<Shard>) -> Vec<StaleAnswer> {
        let Found { folders, patterns, walked, .. } = self.found;
        let naming = self.owners.naming;
        let out_dir = naming.out_dir.as_deref();
        // These are the answers of the listed inputs that no longer exist, each with its input.
        let mut of_gone = Vec::new();
        for input in &self.found.gone {
            let existing = naming.existing_answers(folders, input, out_dir);
            let files = existing.map(|file| naming.in_its_tree(&file.entry(), input));
            of_gone.extend(files.filter(|file| !patterns.exclude(file)).map(|file| (file, input)));
        }
        let of_gone = of_gone.par_iter().map(|(file, input)| (file, Some(*input)));
        let all = of_gone.chain(kept.files.par_iter().map(|file| (&**file, None)));
        let unowned = all.clone().map_with(None, |last_folder, (file, input)| {
            let is_claimed = self.owners.owner(&folders.locate_next(file, last_folder)).is_some();
            (!is_claimed && shard.is_none_or(|shard| shard.holds(file))).then_some((file, input))
        });
        let mut unowned: Vec<(&Entry, Option<&Entry>)> = unowned.flatten_iter().collect();
        if unowned.is_empty() {
            return Vec::new();
        }
        unowned.sort_by(|a, b| find::order::compare_paths(&a.0.path, &b.0.path));
        let answers: HashSet<u64> = all.map(|(file, _)| folders.identity_of(file)).collect();
        let targets = self.owners.targets.iter().flatten().flatten();
        let good = self.good_folders();
        let evidence = Evidence {
            inventory: FileInventory::take(self.found, out_dir, &answers, &kept.listed, &good),
            is_walk_whole: self.found.is_whole(),
            input_extensions: walked.inputs.iter().map(extension).collect(),
            answer_extensions: targets.map(extension).collect(),
        };
        self.keep_proven(unowned, |file, gone_input| self.prove_orphan(file, gone_input, &evidence))
    }

    /// Given each invalid input with its answer files, returns the files that may be removed.
    pub fn of_invalid(&self, invalid: &[(&Entry, Vec<Entry>)]) -> Vec<StaleAnswer> {
        let good = if invalid.is_empty() { HashMap::new() } else { self.good_folders() };
        let mut files = Vec::new();
        for &(input, ref old) in invalid {
            files.extend(
                old.iter().map(|file| (self.owners.naming.in_its_tree(file, input), input)),
            );
        }
        self.keep_proven(files.iter().map(|(file, input)| (file, *input)), |file, input| {
            if !good.contains_key(self.real_folder(input)) && !self.found.was_given(input) {
                return Err(NO_GOOD_INPUT);
            }
            let bad_input = Some(input.path.clone());
            Ok(self.examine(file, Vec::new())?.map(|stale| StaleAnswer { bad_input, ..stale }))
        })
    }

    /// Applies `prove` to each file once, and warns about those that must be kept.
    fn keep_proven<'f, T>(
        &self,
        files: impl IntoIterator<Item = (&'f Entry, T)>,
        prove: impl Fn(&Entry, T) -> Proof,
    ) -> Vec<StaleAnswer> {
        let folders = &self.found.folders;
        let mut seen = HashSet::new();
        let mut kept_by_reason: BTreeMap<KeepReason, Vec<PathBuf>> = BTreeMap::new();
        let mut proven = Vec::new();
        for (file, input) in files {
            if seen.insert(folders.identity_of(file)) {
                match prove(file, input) {
                    Ok(stale) => proven.extend(stale),
                    // Another run may have removed the file since its folder was listed.
                    Err(_) if file.volume.check_exists(&file.path).is_err() => {}
                    Err(reason) => {
                        kept_by_reason.entry(reason).or_default().push(file.path.clone())
                    }
                }
            }
        }
        for (reason, paths) in kept_by_reason {
            let kind = if reason == UNREADABLE { Kind::UNREADABLE } else { Kind::NOT_PRUNED };
            self.sink.warn_of_skipped(kind, "answer file", reason, paths);
        }
        proven
    }

    fn real_folder<'e>(&'e self, file: &Entry) -> &'e Path {
        &self.found.folders.get(&file.volume, file.folder()).real
    }

    /// Returns one valid input for each folder that has any, keyed by the folder's real path.
    fn good_folders(&self) -> HashMap<&Path, &Entry> {
        let mut good = HashMap::new();
        for input in &self.found.walked.inputs {
            let folder = self.real_folder(input);
            if !good.contains_key(folder) && self.solver.is_good(input) {
                good.insert(folder, input);
            }
        }
        good
    }

    fn prove_orphan(&self, file: &Entry, gone_input: Option<&Entry>, evidence: &Evidence) -> Proof {
        let Evidence { inventory, is_walk_whole, .. } = evidence;
        let patterns = &self.found.patterns;
        let inputs = gone_input
            .map_or_else(|| self.possible_inputs(file, evidence), |input| vec![input.clone()]);
        let is_left_out = inputs.iter().any(|input| patterns.exclude_with_folders(input))
            || patterns.select_inputs() && !inputs.iter().any(|input| patterns.pick(input));
        if is_behind_link(file) {
            Err(LINKED)
        } else if inputs.is_empty() {
            Err(OTHER_NAME)
        } else if is_left_out {
            Ok(None)
        } else if !is_walk_whole || !inputs.iter().all(|input| inventory.has_looked_for(input)) {
            Err(UNSEEN)
        } else if inputs.iter().any(|input| inventory.has_same_stem(input)) {
            Err(SAME_STEM)
        } else if gone_input.is_none() && inputs.iter().any(|input| inventory.may_be_foreign(input))
        {
            Err(NO_GOOD_INPUT)
        } else {
            self.examine(file, inputs.into_iter().map(|input| input.path).collect())
        }
    }

    /// Returns the inputs in the given directories whose answer file would have this file's name.
    fn possible_inputs(&self, file: &Entry, evidence: &Evidence) -> Vec<Entry> {
        let Owners { folders, naming, .. } = self.owners;
        let answer = folders.locate(file);
        let folder = &answer.folder.real;
        // `1.ans`, or a name with the extension of `--ext`, is treated as `1.out`.
        let asked = naming.extension.as_deref().unwrap_or("out");
        let stands_for_out = names::is_one_of(extension(file), &["out", "ans", asked]);
        let usual_name = names::with_extension(names::without_gz(&answer.name), "out");

        // Follow each naming rule backward, from the answer to an input.
        let mut places = Vec::new();
        let uses_usual_rules = naming.pairs.is_empty();
        for rule in if uses_usual_rules { &rules::USUAL[..] } else { &naming.pairs } {
            if rule.takes_any_name() && !evidence.answer_extensions.contains(extension(file)) {
                continue;
            }
            let mut answer = answer.clone();
            if uses_usual_rules && rule.has_free_extension() && stands_for_out {
                answer.name = usual_name.as_os_str().into();
            }
            if let Some(route) = rule.to_input(folders, &answer) {
                places.push(route.follow(folder));
            }
            if let Some(replaced) = self.folder_replaced_by_out_dir(file)
                && let Some(route) = rule.to_input(folders, &Located { folder: replaced, ..answer })
            {
                places.push(folder.join(route.name));
            }
        }
        // An input that a `--glob` selects can have any extension, but shares its answer's stem.
        if self.found.patterns.select_inputs() && stands_for_out {
            for extension in &evidence.input_extensions {
                places.push(folder.join(&usual_name).with_extension(extension));
            }
        }
        places.iter().flat_map(|place| evidence.inventory.files_at(place)).collect()
    }

    /// The answers to a given `in/` lie directly in the out-dir, as if that were the `out/` beside
    /// it. For such a file, this returns that `out/`.
    fn folder_replaced_by_out_dir(&self, file: &Entry) -> Option<&Folder> {
        let is_at_top = self.owners.naming.out_dir.is_some() && file.depth == 1;
        let replaced = self.found.answer_folders.first().filter(|_| is_at_top)?;
        Some(self.found.folders.get(&replaced.volume, &replaced.path))
    }

    /// Applies the checks that every file must pass before it is removed.
    fn examine(&self, file: &Entry, absent_inputs: Vec<PathBuf>) -> Proof {
        if is_behind_link(file) || self.owners.is_linked_to(&file.path) {
            return Err(LINKED);
        }
        let held = answer_file::answers_alone(file).map_err(|_| UNREADABLE)?.ok_or(NOT_ANSWERS)?;
        let stale = StaleAnswer { file: file.clone(), held, absent_inputs, bad_input: None };
        Ok(Some(stale).filter(|stale| !stale.held.is_empty()))
    }
}

/// Whether the file is a link, or is reached through one below its given directory.
fn is_behind_link(file: &Entry) -> bool {
    file.path.ancestors().take(file.depth as usize).any(Path::is_symlink)
}

fn extension(file: &Entry) -> &OsStr {
    Path::new(names::without_gz(file.name())).extension().unwrap_or_default()
}
