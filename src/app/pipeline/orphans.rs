//! The one rule for removing an answer file: it goes only on proof, and in any doubt it stays.
//!
//! An *orphan* has the name of the answer to an input that is known to be absent. The answer of an
//! input that has gone bad may go too. Either must hold only answers, and have no part in a link.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::answer_file;
use super::batch::{Allowance, Halt};
use super::census::Census;
use super::solver::Solver;
use crate::app::files::Entry;
use crate::app::files::find::answers::Candidate;
use crate::app::files::find::{self, Found, role};
use crate::app::files::naming::folders::Located;
use crate::app::files::naming::names;
use crate::app::files::naming::owners::Claim;
use crate::app::files::naming::plan::{Plan, Planner};
use crate::app::report::{Concern, Notice, Sink};

/// An answer file that may be removed.
pub struct Stale {
    pub file: Entry,
    /// The answers in it, a line each.
    pub held: String,
    /// An orphan is one only as long as these inputs are absent.
    pub absent_inputs: Vec<PathBuf>,
    /// `None` for an orphan.
    pub bad_input: Option<PathBuf>,
}

/// Why a file stays, as the end of "passed over 2 answer files …".
type Doubt = &'static str;
const OTHER_NAME: Doubt = "with a name that this run gives to no answer";
const UNSEEN: Doubt = "whose input may lie where this run could not look";
const NAMESAKE: Doubt = "whose input may be a file of the same stem";
const NO_GOOD_INPUT: Doubt = "of a directory with no good input";
const LINKED: Doubt = "that a link leads to";
const NOT_ANSWERS: Doubt = "holding something other than answers, one to a line";
const UNREADABLE: Doubt = "that cannot be read";

/// `Ok(None)` for a file that is empty, or whose input the user left out.
type Verdict = Result<Option<Stale>, Doubt>;

pub struct Pruner<'a> {
    pub found: &'a Found,
    pub planner: &'a Planner<'a>,
    pub plan: &'a Plan,
    pub solver: Solver,
    pub sink: &'a dyn Sink,
}

/// What is gathered once for all the files that no input owns.
struct Evidence<'a> {
    census: Census<'a>,
    is_walk_whole: bool,
    barren_roots: HashSet<&'a Path>,
    input_extensions: HashSet<&'a OsStr>,
    answer_extensions: HashSet<&'a OsStr>,
}

impl Pruner<'_> {
    /// Those of the files that `is_wanted`, in natural order.
    pub fn orphans(&self, is_wanted: impl Fn(&Entry) -> bool + Sync) -> Vec<Stale> {
        let folders = &self.found.folders;
        let candidates = find::answers::kept_for(self.found, self.planner);
        let is_unowned = |entry: &Entry, file: &Located| {
            !self.plan.uses(folders.identity(file))
                && is_wanted(entry)
                && self.planner.owners.owner(file).is_none()
        };
        let unowned = candidates.par_iter().map_with(None, |last_folder, candidate| {
            let file = folders.locate_next(&candidate.file, last_folder);
            is_unowned(&candidate.file, &file).then_some(candidate)
        });
        let mut unowned: Vec<_> = unowned.flatten_iter().collect();
        if unowned.is_empty() {
            return Vec::new();
        }
        unowned.sort_by(|a, b| find::order::compare_paths(&a.file.path, &b.file.path));
        let mut seen = HashSet::new();
        unowned.retain(|candidate| seen.insert(folders.identity(&folders.locate(&candidate.file))));

        let answers: Vec<&Entry> = candidates.iter().map(|candidate| &*candidate.file).collect();
        let evidence = self.gather(&answers);
        let mut doubts = Doubts::default();
        let mut proven = Vec::new();
        for Candidate { file, gone_input } in unowned {
            proven.extend(doubts.note(file, self.prove_orphan(file, *gone_input, &evidence)));
        }
        doubts.warn(self.sink);
        proven
    }

    /// Whether an input that failed is a case gone bad, and not just some other file.
    pub fn is_spoilt(solver: Solver, input: &Entry) -> bool {
        let lenient = Solver { strict: false, ..solver };
        let is_bad = |halt: Halt| matches!(halt, Halt::Failed(fault) if fault.blames_data());
        !input.is_stream()
            && role::begins_like_a_case(input)
            && lenient.read(input, Allowance::ANY).is_err_and(is_bad)
    }

    /// Which answer files may go, of those that each spoilt input has.
    pub fn of_spoilt(&self, spoilt: &[(&Entry, Vec<Entry>)]) -> Vec<Stale> {
        // An input and its compressed twin have one answer file.
        let mut seen = HashSet::new();
        let barren_roots = if spoilt.is_empty() { HashSet::new() } else { self.barren_roots() };
        let mut doubts = Doubts::default();
        let mut proven = Vec::new();
        for (input, old) in spoilt {
            let may_be_foreign =
                barren_roots.contains(input.root()) && !self.found.was_given(input);
            for file in old.iter().filter(|file| seen.insert(&file.path)) {
                let file = file.below(self.planner.out_dir.unwrap_or(input.root()));
                let verdict = if may_be_foreign {
                    Err(NO_GOOD_INPUT)
                } else {
                    self.examine(&file, Vec::new())
                };
                let bad_input = Some(input.path.clone());
                proven
                    .extend(doubts.note(&file, verdict).map(|stale| Stale { bad_input, ..stale }));
            }
        }
        doubts.warn(self.sink);
        proven
    }

    /// The given directories with no good input, which may hold some other problem's tests.
    fn barren_roots(&self) -> HashSet<&Path> {
        let roots = self.found.roots.iter();
        let mut barren: HashSet<&Path> = roots.map(|root| root.path.as_path()).collect();
        let lenient = Solver { strict: false, ..self.solver };
        for input in &self.found.walked.inputs {
            if input.path.ancestors().any(|above| barren.contains(above))
                && !input.is_stream()
                && lenient.read(input, Allowance::ANY).is_ok()
            {
                for above in input.path.ancestors() {
                    barren.remove(above);
                }
            }
        }
        barren
    }

    fn gather(&self, answers: &[&Entry]) -> Evidence<'_> {
        let inputs = &self.found.walked.inputs;
        // A mistyped directory looks like a file that is absent.
        let is_there =
            |input: &Entry| input.is_regular || input.is_in_archive() || input.path.exists();
        Evidence {
            census: Census::take(self.found, self.planner.out_dir, answers),
            is_walk_whole: self.found.failures == 0
                && !self.found.folders.has_failed()
                && inputs.iter().all(is_there),
            barren_roots: self.barren_roots(),
            input_extensions: inputs.iter().map(extension).collect(),
            answer_extensions: self
                .plan
                .targets
                .iter()
                .flatten()
                .flatten()
                .map(extension)
                .collect(),
        }
    }

    fn prove_orphan(
        &self,
        file: &Entry,
        gone_input: Option<&Entry>,
        evidence: &Evidence,
    ) -> Verdict {
        let Evidence { census, barren_roots, .. } = evidence;
        let patterns = &self.found.patterns;
        if is_behind_link(file) {
            return Err(LINKED);
        }
        let inputs = match gone_input {
            Some(input) => vec![input.clone()],
            None => self.possible_inputs(file, evidence),
        };
        if inputs.is_empty() {
            return Err(OTHER_NAME);
        }
        if inputs.iter().any(|input| patterns.exclude_with_folders(input))
            || patterns.do_the_picking() && !inputs.iter().any(|input| patterns.pick(input))
        {
            return Ok(None);
        }
        if !evidence.is_walk_whole || !inputs.iter().all(|input| census.has_looked_for(input)) {
            return Err(UNSEEN);
        }
        if inputs.iter().any(|input| census.has_namesake(input)) {
            return Err(NAMESAKE);
        }
        // An out-dir mixes the answers of all the given directories.
        let may_be_foreign = match self.planner.out_dir {
            Some(_) => !barren_roots.is_empty(),
            None => inputs.iter().any(|input| barren_roots.contains(input.root())),
        };
        if may_be_foreign && gone_input.is_none() {
            return Err(NO_GOOD_INPUT);
        }
        self.examine(file, inputs.into_iter().map(|input| input.path).collect())
    }

    /// The inputs in the given directories whose answer this run would call by the file's name.
    fn possible_inputs(&self, file: &Entry, evidence: &Evidence) -> Vec<Entry> {
        let owners = self.planner.owners;
        let answer = self.found.folders.locate(file);
        let folder = &answer.folder.real;
        // The answers to a given `in/` lie straight in the out-dir, as if that were its `out/`.
        let is_at_top = self.planner.out_dir.is_some() && file.depth == 1;
        let homes = self.found.answer_folders.iter().filter(|_| is_at_top).take(1);
        let homes = homes.map(|home| self.found.folders.get(&home.volume, &home.path));
        let mut places = Vec::new();
        for home in homes.map(Some).chain([None]) {
            let seen = Located { folder: home.unwrap_or(answer.folder), ..answer.clone() };
            for (claim, rule, route) in owners.ways_back(&seen) {
                let is_this_runs = (claim == Claim::Pair) != owners.pairs.is_empty();
                let is_like_the_rest = evidence.answer_extensions.contains(extension(file));
                if is_this_runs && (is_like_the_rest || !rule.takes_any_name()) {
                    places.push(home.map_or(route.follow(folder), |_| folder.join(&route.name)));
                }
            }
        }
        // Whatever a pattern picks has its stem in its answer's name.
        if self.found.patterns.do_the_picking() && owners.usual_name(&answer).is_some() {
            let place = folder.join(names::without_gz(&answer.name));
            places.extend(evidence.input_extensions.iter().map(|own| place.with_extension(own)));
        }
        places.iter().flat_map(|place| evidence.census.files_at(place)).collect()
    }

    /// What any file must pass before it goes.
    fn examine(&self, file: &Entry, absent_inputs: Vec<PathBuf>) -> Verdict {
        if is_behind_link(file) || self.plan.is_linked_to(file) {
            return Err(LINKED);
        }
        let held = answer_file::answers_alone(file).map_err(|_| UNREADABLE)?.ok_or(NOT_ANSWERS)?;
        Ok((!held.is_empty()).then(|| Stale {
            file: file.clone(),
            held,
            absent_inputs,
            bad_input: None,
        }))
    }
}

/// The files that stay, by their reason.
#[derive(Default)]
struct Doubts(BTreeMap<Doubt, Vec<PathBuf>>);

impl Doubts {
    fn note(&mut self, file: &Entry, verdict: Verdict) -> Option<Stale> {
        verdict.map_err(|doubt| self.0.entry(doubt).or_default().push(file.path.clone())).ok()?
    }

    fn warn(self, sink: &dyn Sink) {
        for (doubt, paths) in self.0 {
            let concern =
                if doubt == UNREADABLE { Concern::Unreadable } else { Concern::NotPruned };
            if let Some(notice) = Notice::passed_over(concern, "answer file", doubt, paths) {
                sink.warning(&notice);
            }
        }
    }
}

/// Whether the file is a link, or is reached through one below its given directory.
fn is_behind_link(file: &Entry) -> bool {
    file.path.ancestors().take(file.depth as usize).any(Path::is_symlink)
}

fn extension(file: &Entry) -> &OsStr {
    Path::new(names::without_gz(file.name())).extension().unwrap_or_default()
}
