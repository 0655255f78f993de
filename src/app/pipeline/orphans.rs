//! Answer files that no input has.

use std::collections::HashSet;

use super::answer_file::{self, Contents};
use crate::app::files::Entry;
use crate::app::files::find::walk::{Picker, Walked, walk};
use crate::app::files::find::{self, Found};
use crate::app::files::naming::names::{self, FolderRole};
use crate::app::files::naming::plan::{Destination, Planner, Targets};
use crate::app::files::naming::words;
use crate::app::files::volume::Volume;

pub struct Orphan {
    pub file: Entry,
    pub first_number: String,
}

/// In natural order. Only a file of nothing but numbers counts. `plan` is that of `found.inputs`.
pub fn orphans(
    found: &Found,
    plan: &[Targets],
    destination: &Destination,
    planner: &mut Planner,
) -> Vec<Orphan> {
    let mut owned = HashSet::new();
    for target in plan.iter().flatten().flatten() {
        owned.insert(planner.identity(target));
    }
    // An input that a pattern left out, or whose plan failed, still has its answer.
    let unplanned = found
        .inputs
        .iter()
        .zip(plan)
        .filter(|(_, targets)| targets.is_err())
        .map(|(input, _)| input);
    let is_left_out = |entry: &&Entry| {
        names::is_input(entry.name(), FolderRole::at(entry.folder()))
            || words::has_word(entry.below_root().as_os_str(), words::Side::Input)
    };
    for input in unplanned.chain(found.passed_over.iter().filter(is_left_out)) {
        for target in planner.targets(input).iter().flatten() {
            owned.insert(planner.identity(target));
        }
    }
    let mut unowned = Vec::new();
    for_each_candidate(found, destination, planner, |planner, entry| {
        if owned.insert(planner.identity(entry)) {
            unowned.push(entry.clone());
        }
    });
    find::sort(&mut unowned);
    let mut orphans = Vec::new();
    for file in unowned {
        if let Ok(Contents::Numbers { lines, .. }) = answer_file::read(&file, 1) {
            orphans.push(Orphan {
                file,
                first_number: lines.lines().next().unwrap_or_default().into(),
            });
        }
    }
    orphans
}

/// Visits the files that lie where this run keeps answers.
fn for_each_candidate(
    found: &Found,
    destination: &Destination,
    planner: &mut Planner,
    mut visit: impl FnMut(&mut Planner, &Entry),
) {
    let has_asked_extension = |entry: &&Entry| {
        let extensions = entry.path.extension().zip(destination.extension.as_ref());
        extensions.is_some_and(|(found, asked)| found.eq_ignore_ascii_case(asked))
    };
    let in_out_dir = match &destination.out_dir {
        Some(_) if found.roots.is_empty() => Some(Walked::default()),
        Some(out_dir) => Some(walk(&Volume::Disk, out_dir, Picker::Usual, None)),
        None => None,
    };
    let (answers, others) =
        in_out_dir.as_ref().map_or((&found.answers, &found.passed_over), |walked| {
            (&walked.answers, &walked.passed_over)
        });
    for entry in answers.iter().chain(others.iter().filter(has_asked_extension)) {
        visit(planner, entry);
    }
    // The answers to a given `in/` lie outside it, under any name.
    for root in &found.roots {
        let sibling = match FolderRole::at(&root.path) {
            FolderRole::In => FolderRole::Out,
            FolderRole::Input => FolderRole::Output,
            _ => continue,
        };
        let Walked { inputs, answers, passed_over, .. } = match &destination.out_dir {
            Some(out_dir) => walk(&Volume::Disk, out_dir, Picker::Usual, None),
            None => walk(
                &root.volume,
                &planner.beside(&root.volume, &root.path, Some(sibling)),
                Picker::Usual,
                None,
            ),
        };
        for entry in
            inputs.iter().chain(&answers).chain(&passed_over).filter(|entry| entry.depth == 1)
        {
            visit(planner, entry);
        }
    }
}
