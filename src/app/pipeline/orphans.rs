//! Answer files that no input has.

use std::collections::HashSet;

use rayon::prelude::*;

use super::answer_file::{self, Contents};
use crate::app::files::Entry;
use crate::app::files::disk::FileKind;
use crate::app::files::find::role::Picker;
use crate::app::files::find::walk::{Walk, Walked};
use crate::app::files::find::{self, Found};
use crate::app::files::naming::folders::{Folder, Folders, Located};
use crate::app::files::naming::plan::{Naming, Plan, Planner, Targets};
use crate::app::files::volume::Volume;
use crate::app::report::{Concern, Notice, Sink};

pub struct Orphan {
    pub file: Entry,
    pub first_number: String,
}

/// Those of a run, in natural order. Only a file of nothing but numbers counts. `plan` is that of
/// all the inputs that were found.
pub fn find(
    found: &Found,
    plan: &Plan,
    naming: &Naming,
    planner: &Planner,
    sink: &dyn Sink,
) -> Vec<Orphan> {
    let folders = &found.folders;
    let identity = |entry: &Entry| folders.identity(&folders.locate(entry));
    let excluded: Vec<Targets> =
        found.walked.excluded.par_iter().map(|input| planner.targets(input)).collect();
    let of_excluded: HashSet<u64> = excluded.iter().flatten().flatten().map(identity).collect();

    let elsewhere = candidates_elsewhere(found, naming, planner);
    let in_tree =
        if naming.out_dir.is_none() { answers_in(&found.walked, naming) } else { Vec::new() };
    let candidates = in_tree.into_par_iter().chain(&elsewhere);
    let unowned = candidates.map_with(None, |last_folder, entry| {
        let identity = folders.identity(&folders.locate_next(entry, last_folder));
        let is_owned = plan.uses(identity)
            || of_excluded.contains(&identity)
            || has_owner(entry, found, naming, planner);
        (!is_owned).then(|| entry.clone())
    });
    let mut unowned: Vec<Entry> = unowned.flatten_iter().collect();
    find::sort(&mut unowned);
    let mut seen = HashSet::new();
    unowned.retain(|file| seen.insert(identity(file)));

    let mut orphans = Vec::new();
    let mut unreadable = Vec::new();
    for file in unowned {
        match answer_file::read(&file, 1) {
            Ok(Contents::Numbers { lines, .. }) => {
                let first_number = lines.lines().next().unwrap_or_default().into();
                orphans.push(Orphan { file, first_number });
            }
            Ok(_) => {}
            Err(_) => unreadable.push(file.path),
        }
    }
    let why = "with no input, that cannot be read";
    if let Some(notice) = Notice::passed_over(Concern::Unreadable, "answer file", why, unreadable) {
        sink.warning(&notice);
    }
    orphans
}

fn answers_in<'a>(walked: &'a Walked, naming: &Naming) -> Vec<&'a Entry> {
    let has_asked_extension = |entry: &&Entry| {
        let extensions = entry.path.extension().zip(naming.extension.as_ref());
        extensions.is_some_and(|(found, asked)| found.eq_ignore_ascii_case(asked))
    };
    walked.answers.iter().chain(walked.others.iter().filter(has_asked_extension)).collect()
}

/// The files that lie where this run keeps answers, but that its walk did not come by.
fn candidates_elsewhere(found: &Found, naming: &Naming, planner: &Planner) -> Vec<Entry> {
    let Found { folders, patterns, .. } = found;
    let picker = Picker { folders, patterns, pairs: &naming.pairs };
    let walk = Walk { picker, scope: found.scope.as_ref(), out_dir: None };
    let out_dir = naming.out_dir.as_ref().map(|path| folders.get(&Volume::Disk, path));
    let mut candidates = Vec::new();
    if let Some(out_dir) = out_dir.filter(|_| !found.roots.is_empty()) {
        candidates.extend(answers_in(&walk.run(out_dir), naming).into_iter().cloned());
    }
    // The answers to a given `in/` lie outside it, under any name.
    for root in found.roots.iter().filter(|_| naming.pairs.is_empty()) {
        if let Some(sibling) = answer_folder_beside(root, folders) {
            let Walked { inputs, answers, others, .. } = walk.run(out_dir.unwrap_or(sibling));
            let all = inputs.into_iter().chain(answers).chain(others);
            candidates.extend(all.filter(|entry| entry.depth == 1));
        }
    }
    for input in &found.gone {
        let targets = planner.targets(input).into_iter().flatten();
        let targets = targets.map(|target| Entry { depth: input.depth, ..target });
        candidates.extend(targets.filter(|target| {
            !patterns.exclude_named(input.below_root()) && !patterns.exclude(target)
        }));
    }
    candidates
}

fn answer_folder_beside<'a>(root: &Entry, folders: &'a Folders) -> Option<&'a Folder> {
    let folder = folders.get(&root.volume, &root.path);
    let siblings = [("in", "out"), ("input", "output")];
    let (_, name) = siblings.iter().find(|(input, _)| folder.name.eq_ignore_ascii_case(input))?;
    Some(folders.below(folders.above(folder), name.as_ref()))
}

/// Whether it is the answer of an input that exists, though this run may not have taken that input.
fn has_owner(answer: &Entry, found: &Found, naming: &Naming, planner: &Planner) -> bool {
    let folders = &found.folders;
    let answer = Located { kind: Some(FileKind::File), ..folders.locate(answer) };
    // An out-dir may be the tree itself, or hold inputs of its own.
    if planner.owners.has_owner(&answer) {
        return true;
    }
    let is_owned_below = |root: &Entry| {
        let sibling = answer_folder_beside(root, folders).map(|folder| &folder.path);
        let mut homes = [&root.path]
            .into_iter()
            .chain(sibling)
            .filter_map(|home| planner.unmirror(&answer, &root.volume, home));
        homes.any(|at_home| planner.owners.has_owner(&at_home))
    };
    naming.out_dir.is_some() && found.roots.iter().chain(&found.excluded_roots).any(is_owned_below)
}
