//! Reads the tests in a problem's folder, and works out which of them `init` generated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::batch::{answer_file, test_set};
use crate::console::report::{CommandError, Result, Silent, Sink};
use crate::files::Entry;
use crate::files::find::Selection;
use crate::files::folder_lock::take_folder;
use crate::files::naming::owners::Owners;
use crate::files::write::undo::Undo;
use crate::problem::generated::Generated;
use crate::problem::lock_file::{self, LockFile};
use crate::problem::{Group, Problem, TESTS_FOLDER};

/// Where a test in the folder came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It is exactly what would be generated now.
    Current,
    /// The lock file shows that it was generated for other settings.
    Outdated,
    /// It or its answer was made or edited by hand, or nothing proves that it was generated.
    Other,
}

/// A test that is in the folder.
pub struct Present {
    pub input: Entry,
    /// The test's answer files that exist.
    pub answer_files: Vec<Entry>,
    pub origin: Origin,
    pub group: Option<Group>,
    /// Whether it is in a group, and within that group's limits.
    pub fits: bool,
    pub hash: String,
}

impl Present {
    pub fn files(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        std::iter::once(&self.input).chain(&self.answer_files)
    }
}

/// The tests in the folder, keyed by their paths below `tests`.
pub struct ExistingTests(BTreeMap<String, Present>);

impl ExistingTests {
    pub fn take(
        problem: &Problem,
        lock: &LockFile,
        generated_tests: &[Generated],
    ) -> ExistingTests {
        let top = problem.root.path.join(TESTS_FOLDER);
        let selection = Selection::of(vec![top.clone()]);
        let found =
            top.is_dir().then(|| selection.find(&Silent).ok()).flatten().unwrap_or_default();
        let inputs = &found.walked.inputs;
        let listed = Vec::from_iter(&found.walked.listed);
        let owners = Owners::new(&selection.naming, &found.folders, inputs, &listed);
        let tests = test_set::read_all(inputs, problem.settings.declared, &Silent);
        let answers = test_set::answers_by_file(&tests);
        let misfits: Vec<&Path> = tests
            .iter()
            .filter(|test| problem.check_limits(&test.path, &test.case).is_err())
            .map(|test| test.path.as_path())
            .collect();

        let mut existing_tests = BTreeMap::new();
        for (input, targets) in inputs.iter().zip(&owners.targets) {
            let name = problem.name_below_tests(&input.path);
            let hash = lock_file::hash_of(input);
            let existing = targets.iter().flatten().filter(|file| file.path.exists());
            let answer_files: Vec<Entry> =
                existing.map(|file| file.below(&problem.root.path)).collect();
            let own_answers = answers.get(input.path.as_path());
            let is_right = |file: &Entry| {
                let is_right =
                    |own| answer_file::read_against(file, own).is_ok_and(|held| held.is_right(own));
                own_answers.is_some_and(is_right)
            };
            let is_linked =
                |file: &Entry| file.path.is_symlink() || owners.is_linked_to(&file.path);
            let origin = if !answer_files.iter().all(is_right) {
                Origin::Other
            } else if generated_tests.iter().any(|test| test.name == name && test.hash == hash) {
                Origin::Current
            } else if lock.tests.get(&name) == Some(&hash)
                && !answer_files.iter().chain([input]).any(is_linked)
            {
                Origin::Outdated
            } else {
                Origin::Other
            };
            let group = problem.group_of(&input.path);
            let fits = group.is_some() && !misfits.contains(&input.path.as_path());
            let input = input.below(&problem.root.path);
            existing_tests.insert(name, Present { input, answer_files, origin, group, fits, hash });
        }
        ExistingTests(existing_tests)
    }

    pub fn find(&self, name: &str) -> Option<&Present> {
        self.0.get(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &Present> {
        self.0.values()
    }

    pub fn in_group(&self, group: Group) -> impl Iterator<Item = &Present> {
        self.0.values().filter(move |test| test.group == Some(group))
    }

    pub fn paths(&self, is_wanted: impl Fn(&Present) -> bool) -> Vec<PathBuf> {
        self.0.values().filter(|test| is_wanted(test)).map(|test| test.input.path.clone()).collect()
    }

    /// Returns the entries that must stay in the lock file.
    pub fn own_hashes(&self) -> impl Iterator<Item = (String, String)> {
        let own = self.0.iter().filter(|(_, test)| test.origin != Origin::Other);
        own.map(|(name, test)| (name.clone(), test.hash.clone()))
    }

    /// Whether a group contains tests that were generated earlier, which new tests should not be
    /// mixed with unless the user asks. Without a lock file, the sign of that is that some tests
    /// are numbered in the way of `init`, and none is current.
    pub fn is_old(&self, group: Group) -> bool {
        let has = |origin: Origin| self.in_group(group).any(|test| test.origin == origin);
        let is_numbered = |test: &Present| {
            let name = test.input.name().as_encoded_bytes();
            matches!(name, [b'0'..=b'9', b'0'..=b'9', b'-', ..])
        };
        has(Origin::Outdated) || !has(Origin::Current) && self.in_group(group).any(is_numbered)
    }

    /// Removes the outdated tests. The old settings may be lost, so they could not be generated
    /// again, and are saved in an undo zip.
    pub fn remove_outdated(
        &mut self,
        sink: &dyn Sink,
        mut on_removed: impl FnMut(&Path),
    ) -> Result<()> {
        let outdated = self.0.extract_if(.., |_, test| test.origin == Origin::Outdated);
        let outdated: Vec<Present> = outdated.map(|(_, test)| test).collect();
        let undo = Undo::save(outdated.iter().flat_map(Present::files), sink)?;
        for test in &outdated {
            let folder = test.input.folder();
            let _lock =
                take_folder(folder, sink).map_err(|cause| CommandError::writing(folder, &cause))?;
            // The answer is removed first, so that no answer is ever left without its input.
            for file in test.files().rev() {
                if undo.remove(file)? {
                    on_removed(&file.path);
                }
            }
            if test.group.is_none() {
                // This succeeds only if the folder of a removed subtask has become empty.
                let _ = std::fs::remove_dir(folder);
            }
        }
        Ok(())
    }
}
