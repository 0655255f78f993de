//! Recognises answer files among the paths that the user gave, as in `solve t/*` or a list of
//! changed files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::role::{Classifier, begins_like_a_case};
use super::scope;
use crate::files::Entry;
use crate::files::naming::candidates::Naming;
use crate::files::naming::folders::{Folders, Located};
use crate::files::naming::names;
use crate::files::naming::owners::Owners;
use crate::files::naming::words::Side;

/// Returns the identities of the existing answer files of `inputs`, beside them or in the out-dir.
pub fn answers_of(inputs: &[Entry], classifier: Classifier) -> HashSet<u64> {
    let Classifier { folders, naming, .. } = classifier;
    let answers_of_one = |input: &Entry| {
        let mut identities = Vec::new();
        // Without this check, `1.out` and `1.ans` would each claim the other as its answer.
        let is_paired = || naming.pair_for(folders, &folders.locate(input)).is_some();
        if !input.is_stdin() && (!names::is_answer(input.name()) || is_paired()) {
            let in_out_dir = naming.existing_answers(folders, input, naming.out_dir.as_deref());
            let files = naming.existing_answers(folders, input, None).chain(in_out_dir);
            identities.extend(files.map(|file| folders.identity(&file)));
            identities.retain(|&identity| identity != folders.identity_of(input));
        }
        identities
    };
    inputs.par_iter().with_min_len(256).flat_map_iter(answers_of_one).collect()
}

/// Whether a file is one of these `answers`. A file that contains a case never counts.
pub fn is_among(file: &Entry, answers: &HashSet<u64>, folders: &Folders) -> bool {
    answers.contains(&folders.identity_of(file)) && !begins_like_a_case(file)
}

/// For each path, returns the input below `root` whose answer file it is. The path need not exist.
pub fn inputs_for(paths: &[&PathBuf], root: &Entry, naming: &Naming) -> Vec<Option<PathBuf>> {
    // These listings are made without locks, so the walk must not reuse them.
    let folders = Folders::default();
    let top = folders.get(&root.volume, naming.out_dir.as_deref().unwrap_or(&root.path));
    let mut files = Vec::new();
    let mut indices = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let Some(name) = path.file_name().filter(|name| !names::has_input_extension(name)) else {
            continue;
        };
        if let Some(below) = scope::below(top, path, &folders).filter(|_| !path.is_dir()) {
            let folder =
                folders.at(&top.volume, &top.path, below.parent().unwrap_or(Path::new("")));
            files.push((
                Located { folder, name: name.into(), kind: None },
                Entry { depth: 0, ..root.clone() },
            ));
            indices.push(index);
        }
    }
    let owners = Owners::around(naming, &folders, &files);
    let mut inputs = vec![None; paths.len()];
    for ((file, _), index) in files.iter().zip(indices) {
        let entry = file.entry();
        // Pairing by words claims only files that exist, so for a deleted file its partner is
        // looked up directly.
        let partner = || folders.partners(file, Side::Answer).first().map(Located::path);
        let is_gone = || entry.volume.check_exists(&entry.path).is_err();
        let owner = owners.owner(file).map(|owner| owner.path.clone());
        let input = owner.or_else(|| partner().filter(|_| is_gone()));
        inputs[index] = input.filter(|input| *input != entry.path && !begins_like_a_case(&entry));
    }
    inputs
}
