//! Answer files that no input has.

use std::collections::HashSet;

use super::Entry;
use super::answer::{self, Contents};
use super::find::{self, Found};
use super::names::{self, Folder};
use super::plan::{Destination, Planner};
use super::walk::{Walked, walk};

/// Each with its numbers, in natural order. Only a file of nothing but numbers counts.
pub fn orphans(
    found: &Found,
    destination: &Destination,
    planner: &mut Planner,
) -> Vec<(Entry, Vec<String>)> {
    // An input that `--glob` left out still has its answer.
    let left_out = found
        .passed_over
        .iter()
        .filter(|entry| names::is_input(entry.name(), Folder::at(entry.folder())));
    let mut owned = HashSet::new();
    for input in found.inputs.iter().chain(left_out) {
        owned
            .extend(planner.targets(input).iter().flatten().map(|target| planner.identity(target)));
    }
    let mut candidates = candidates(found, destination, planner);
    candidates.retain(|entry| owned.insert(planner.identity(&entry.path)));
    find::sort(&mut candidates);
    let with_numbers = |entry: Entry| match answer::read(&entry.path) {
        Ok(Contents::Numbers(numbers)) => Some((entry, numbers)),
        _ => None,
    };
    candidates.into_iter().filter_map(with_numbers).collect()
}

/// The files that lie where this run keeps answers.
fn candidates(found: &Found, destination: &Destination, planner: &mut Planner) -> Vec<Entry> {
    let has_asked_extension = |entry: &&Entry| {
        let extensions = entry.path.extension().zip(destination.extension.as_ref());
        extensions.is_some_and(|(found, asked)| found.eq_ignore_ascii_case(asked))
    };
    let by_name = |answers: &[Entry], others: &[Entry]| -> Vec<Entry> {
        answers.iter().chain(others.iter().filter(has_asked_extension)).cloned().collect()
    };
    let mut candidates = match &destination.out_dir {
        Some(_) if found.directories.is_empty() => Vec::new(),
        Some(out_dir) => {
            let walked = walk(out_dir, None);
            by_name(&walked.answers, &walked.passed_over)
        }
        None => by_name(&found.answers, &found.passed_over),
    };
    // The answers to a given `in/` lie outside it, under any name.
    for directory in &found.directories {
        let sibling = match Folder::at(directory) {
            Folder::In => Folder::Out,
            Folder::Input => Folder::Output,
            _ => continue,
        };
        let folder =
            destination.out_dir.clone().unwrap_or_else(|| planner.beside(directory, Some(sibling)));
        let Walked { inputs, answers, passed_over, .. } = walk(&folder, None);
        candidates.extend(
            [inputs, answers, passed_over].into_iter().flatten().filter(|entry| entry.depth == 1),
        );
    }
    candidates
}
