//! A problem as a folder: `problem.toml`, statements, and tests that are grouped into subtasks.

pub mod draw;
pub mod markup;
mod pool;
pub mod score;
pub mod settings;
pub mod statement;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::app::files::Entry;
use crate::app::files::find::{Found, Selection};
use crate::app::files::read::{self, text};
use crate::app::pipeline::test_set::{self, Test};
use crate::app::problem::statement::Statement;
use crate::app::report::{Concern, Fault, Notice, Result, Sink};
use crate::case::Case;
use settings::{ProblemSettings, Subtask};

pub const SETTINGS_FILE: &str = "problem.toml";
pub const TESTS_FOLDER: &str = "tests";
pub const SAMPLE_FOLDER: &str = "sample";

pub struct Problem {
    /// The folder, which may be in a zip.
    pub root: Entry,
    pub settings: ProblemSettings,
}

/// Which of the folders in `tests/` a test is in. Samples come first, and then the subtasks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Sample,
    Subtask(usize),
}

/// Finds a selection's inputs. If it is a problem's folder, they are the problem's tests in order.
pub fn find(selection: &Selection, sink: &dyn Sink) -> Result<(Found, Option<Problem>)> {
    let mut found = selection.find(sink)?;
    let Some(root) = found.roots.iter().find(|root| file_in(root, SETTINGS_FILE).is_some()) else {
        return Ok((found, None));
    };
    if selection.paths.len() + selection.listed.len() > 1 {
        let cause = "a problem's folder must be given alone, since other tests have no subtask";
        return Err(Fault::usage(cause).in_file(&root.path));
    }
    let problem = Problem::open(root.clone())?;
    problem.arrange(&mut found.walked.inputs, sink)?;
    Ok((found, Some(problem)))
}

fn file_in(folder: &Entry, name: &str) -> Option<Entry> {
    let file = Entry::on(folder.volume.clone(), folder.path.join(name));
    file.volume.check_exists(&file.path).is_ok().then_some(file)
}

/// A file that the setter wrote, with LF after each line.
fn read_text(file: &Entry) -> Result<String> {
    let bytes = text::to_utf8(&read::read_any(file)?).map_err(|error| error.in_file(&file.path))?;
    let Ok(text) = String::from_utf8(bytes) else {
        return Err(Fault::usage("it is not UTF-8; save it as UTF-8").in_file(&file.path));
    };
    Ok(text.replace("\r\n", "\n"))
}

impl Problem {
    pub fn open(root: Entry) -> Result<Problem> {
        let file = Entry::on(root.volume.clone(), root.path.join(SETTINGS_FILE));
        let settings = ProblemSettings::parse(&read_text(&file)?);
        Ok(Problem { settings: settings.map_err(|error| error.in_file(&file.path))?, root })
    }

    pub fn folder_of(&self, group: Group) -> PathBuf {
        self.root.path.join(TESTS_FOLDER).join(self.name_of(group))
    }

    pub fn name_of(&self, group: Group) -> &str {
        match group {
            Group::Sample => SAMPLE_FOLDER,
            Group::Subtask(index) => &self.settings.subtasks[index].name,
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = Group> {
        std::iter::once(Group::Sample).chain((0..self.settings.subtasks.len()).map(Group::Subtask))
    }

    pub fn group_of(&self, test: &Path) -> Option<Group> {
        self.groups().find(|&group| test.starts_with(self.folder_of(group)))
    }

    pub fn subtask_of(&self, test: &Path) -> Option<&Subtask> {
        match self.group_of(test)? {
            Group::Sample => None,
            Group::Subtask(index) => Some(&self.settings.subtasks[index]),
        }
    }

    /// Keeps the inputs that are in a group, and puts them in the groups' order.
    fn arrange(&self, inputs: &mut Vec<Entry>, sink: &dyn Sink) -> Result<()> {
        let tests_folder = self.root.path.join(TESTS_FOLDER);
        let outside = inputs.extract_if(.., |input| !input.path.starts_with(&tests_folder));
        let paths = outside.map(|input| input.path);
        let why = "outside the problem's `tests` folder";
        if let Some(notice) = Notice::passed_over(Concern::OutsideTests, "input", why, paths) {
            sink.warning(&notice);
        }
        if let Some(stray) = inputs.iter().find(|input| self.group_of(&input.path).is_none()) {
            let folders: Vec<&str> = self.groups().map(|group| self.name_of(group)).collect();
            let cause = format!(
                "this test is in no subtask: {SETTINGS_FILE} knows the folders {}",
                folders.join(", ")
            );
            return Err(Fault::usage(cause).in_file(&stray.path));
        }
        for group in self.groups().filter(|&group| group != Group::Sample) {
            let folder = self.folder_of(group);
            if !inputs.iter().any(|input| input.path.starts_with(&folder)) {
                let cause = "this subtask has no test, so its points would be free";
                return Err(Fault::usage(cause).in_file(&folder));
            }
        }
        inputs.sort_by_cached_key(|input| self.group_of(&input.path));
        Ok(())
    }

    /// Refuses a case that breaks the limits of the subtask that its file is in.
    pub fn check_limits(&self, path: &Path, case: &Case) -> Result<()> {
        match self.subtask_of(path) {
            Some(subtask) => subtask.check(case).map_err(|error| error.in_file(path)),
            None => Ok(()),
        }
    }

    /// All tests with verified answers. One that breaks its subtask's limits gets a warning.
    pub fn read_tests(&self, inputs: &[Entry], sink: &dyn Sink) -> Vec<Test> {
        let tests = test_set::read_all(inputs, sink);
        for test in &tests {
            if let Err(fault) = self.check_limits(&test.path, &test.case) {
                sink.warning(&Notice::about(Concern::BeyondSubtask, &test.path, fault.error));
            }
        }
        tests
    }

    /// The text of each `statement.LANGUAGE.md`, with the main language first.
    pub fn statements(&self) -> Result<Vec<Statement>> {
        let mut languages: Vec<String> = Vec::new();
        let visit = |name: &OsStr, _| {
            languages.extend(name.to_str().and_then(statement::language_of).map(str::to_owned));
        };
        let listed = self.root.volume.list(&self.root.path, visit);
        listed.map_err(|cause| Fault::reading(&self.root.path, &cause))?;
        languages.retain(|language| *language != self.settings.language);
        languages.sort();
        languages.insert(0, self.settings.language.clone());
        let mut statements = Vec::new();
        for language in languages {
            let path = self.root.path.join(statement::file_name(&language));
            let text = read_text(&Entry::on(self.root.volume.clone(), path))?;
            statements.push(Statement { language, text });
        }
        Ok(statements)
    }

    pub fn pdf(&self) -> Result<Option<Vec<u8>>> {
        let file = file_in(&self.root, "statement.pdf");
        file.map(|file| Ok(read::read_any(&file)?.to_vec())).transpose()
    }
}
