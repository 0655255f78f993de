//! Lists the files in the places where a run keeps its answers.

use std::borrow::Cow;

use super::Found;
use super::role::Classifier;
use super::walk::{Walk, Walked};
use crate::console::report::Silent;
use crate::files::Entry;
use crate::files::naming::candidates::Naming;
use crate::files::naming::folders::Folders;
use crate::files::naming::names;
use crate::files::volume::Volume;

/// The files that could be answers of this run, or orphans.
#[derive(Default)]
pub struct KeptAnswers<'a> {
    pub files: Vec<Cow<'a, Entry>>,
    /// The folders outside the given directories that were listed to find them.
    pub listed: Vec<Entry>,
}

pub fn kept_for<'a>(found: &'a Found, naming: &Naming) -> KeptAnswers<'a> {
    let Found { folders, patterns, .. } = found;
    let walk = Walk {
        classifier: Classifier { folders, patterns, naming },
        scope: found.scope.as_ref(),
        out_dir: None,
        is_for_answers: true,
        locks: None,
        sink: &Silent,
    };
    let has_asked_extension = |entry: &Entry| {
        let extensions = entry.path.extension().zip(naming.extension.as_ref());
        extensions.is_some_and(|(own, asked)| own.eq_ignore_ascii_case(asked))
    };
    let mut kept = KeptAnswers::default();
    let mut add = |walked: Walked, takes_any_name: bool| {
        let others = walked.inputs.into_iter().chain(walked.others);
        let others =
            others.filter(|file| has_asked_extension(file) || takes_any_name && file.depth == 1);
        kept.files.extend(others.chain(walked.answers).map(Cow::Owned));
        kept.listed.extend(walked.listed);
    };
    if let Some(out_dir) = &naming.out_dir {
        if !found.roots.is_empty() {
            add(walk.run(folders.get(&Volume::Disk, out_dir)), !found.answer_folders.is_empty());
        }
        return kept;
    }
    for folder in &found.answer_folders {
        let mut walked = walk.run(folders.get(&folder.volume, &folder.path));
        walked.answers.retain(|file| file.depth == 1);
        add(walked, true);
    }
    let others = found.walked.others.iter().filter(|file| has_asked_extension(file));
    kept.files.extend(found.walked.answers.iter().chain(others).map(Cow::Borrowed));
    kept
}

/// Returns the `out/` beside a given `in/`, or the `output/` beside an `input/`.
pub fn folder_beside(root: &Entry, folders: &Folders) -> Option<Entry> {
    let folder = folders.get(&root.volume, &root.path);
    let name = names::answer_folder_for(&folder.name)?;
    let beside = folders.below(folders.above(folder), name.as_ref());
    Some(Entry::on(beside.volume.clone(), beside.path.clone()))
}
