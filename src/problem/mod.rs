//! A problem as a folder: `problem.toml`, statements, and tests that are grouped into subtasks. The
//! commands `init`, `export` and `audit` work on it.

pub mod audit;
pub mod export;
pub mod generated;
pub mod init;
pub mod json;
mod kinds;
pub mod limits;
pub mod lock_file;
pub mod mistakes;
mod ordinary;
mod pool;
pub mod review;
pub mod score;
pub mod settings;
pub mod statement;
pub mod test_generation;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::batch::answer_file;
use crate::batch::test_set::{self, Test};
use crate::console::report::{Advice, CommandError, Kind, Result, Sink, Warning};
use crate::files::find::{Found, Selection};
use crate::files::naming::owners::usual_targets;
use crate::files::read::{self, text};
use crate::files::{Entry, SETTINGS_FILE};
use crate::solver::case::Case;
use crate::solver::case::limits::{Limits, STATEMENT};
use crate::solver::error::Place;
use settings::ProblemSettings;

pub const TESTS_FOLDER: &str = "tests";
pub const SAMPLE_FOLDER: &str = "sample";
const SECRET_FOLDER: &str = "secret";

/// A problem's folder and its settings.
pub struct Problem {
    /// The folder, which may be in a zip.
    pub root: Entry,
    pub settings: ProblemSettings,
}

/// The folder of `tests/` that a test is in. The variants are in judging order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Sample,
    Subtask(usize),
    /// All the tests except the samples, in a problem that has no subtasks.
    Secret,
}

/// Finds a selection's inputs. If it is a problem's folder, they are the problem's tests in order.
pub fn find(selection: &Selection, sink: &dyn Sink) -> Result<(Found, Option<Problem>)> {
    let mut found = selection.find(sink)?;
    let Some(root) = root_of(&found) else {
        let why = "of a problem whose own folder was not given, so its tests count as plain tests";
        let paths = settings_files(&found).map(|file| file.path.clone());
        sink.warn_of_skipped(Kind::OUTSIDE_TESTS, "settings file", why, paths.collect());
        return Ok((found, None));
    };
    if found.given > 1 {
        let cause = "a problem's folder must be given alone, since other tests have no subtask";
        return Err(CommandError::usage(cause).in_file(&root.path));
    }
    let problem = Problem::open(root)?;
    problem.arrange(&mut found.walked.inputs, sink)?;
    Ok((found, Some(problem)))
}

fn settings_files(found: &Found) -> impl Iterator<Item = &Entry> {
    found.walked.others.iter().filter(|file| file.name() == SETTINGS_FILE)
}

/// Returns the given folder if it is a problem's, or the single such folder in a given zip.
pub fn root_of(found: &Found) -> Option<Entry> {
    if let Some(root) = found.roots.iter().find(|root| file_in(root, SETTINGS_FILE).is_some()) {
        return Some(root.clone());
    }
    match Vec::from_iter(settings_files(found))[..] {
        [only] if only.is_in_archive() => {
            Some(Entry::on(only.volume.clone(), only.folder().into()))
        }
        _ => None,
    }
}

/// Returns the limits that apply to the inputs found, for a command that needs nothing else from a
/// problem.
pub fn limits_for(found: &Found) -> Limits {
    let root = if found.roots.len() == 1 { root_of(found) } else { None };
    root.and_then(|root| Problem::open(root).ok()).map_or(STATEMENT, |own| own.settings.declared)
}

/// Returns the limits that contestants are promised, by this problem or else by the original one.
pub fn limits_of(problem: Option<&Problem>) -> Limits {
    problem.map_or(STATEMENT, |problem| problem.settings.limits)
}

fn file_in(folder: &Entry, name: &str) -> Option<Entry> {
    let file = folder.join(name);
    file.volume.check_exists(&file.path).is_ok().then_some(file)
}

/// Reads a regular file of the problem. A file that is too large is refused without reading all of
/// it.
fn read_at_most(file: &Entry, megabytes: usize) -> Result<Vec<u8>> {
    let bytes = read::read_start(file, (megabytes << 20) + 1)
        .map_err(|cause| CommandError::reading(&file.path, &cause))?;
    if bytes.len() > megabytes << 20 {
        return Err(
            CommandError::usage(format!("it may have at most {megabytes} MB")).in_file(&file.path)
        );
    }
    Ok(bytes)
}

/// Reads a file that the setter wrote, and gives every line an LF.
fn read_text(file: &Entry) -> Result<String> {
    const MAX_MEGABYTES: usize = 4;
    let bytes = read_at_most(file, MAX_MEGABYTES)?;
    let bytes = text::to_utf8(&bytes).map_err(|error| error.in_file(&file.path))?;
    let Ok(text) = String::from_utf8(bytes) else {
        return Err(CommandError::usage("it is not UTF-8; save it as UTF-8").in_file(&file.path));
    };
    Ok(text.replace("\r\n", "\n"))
}

/// Returns the text with LF after every line, which the Kattis format requires of all text files.
pub fn with_unix_line_ends(text: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len() + 1);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        converted.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        converted.push(b'\n');
    }
    converted
}

/// Returns the offset of the first line that git writes around a merge conflict.
fn first_conflict_marker(text: &str) -> Option<usize> {
    let starts_line = |&offset: &usize| offset == 0 || text[..offset].ends_with('\n');
    let first = |marker: &str| text.match_indices(marker).map(|(at, _)| at).find(starts_line);
    first("<<<<<<< ").or_else(|| first(">>>>>>> "))
}

/// Returns the line and the column of a byte in a text.
fn place_in(text: &str, offset: usize) -> Place {
    let before = text.get(..offset).unwrap_or_default();
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    Place { line, column }
}

impl Problem {
    pub fn open(root: Entry) -> Result<Problem> {
        let file = root.join(SETTINGS_FILE);
        let settings = ProblemSettings::parse(&read_text(&file)?);
        Ok(Problem { settings: settings.map_err(|error| error.in_file(&file.path))?, root })
    }

    /// Whether a path below the folder really leads outside it.
    pub fn is_left_through_a_link(&self, path: &Path) -> bool {
        let real = path.canonicalize().ok().zip(self.root.path.canonicalize().ok());
        real.is_some_and(|(real, real_root)| !real.starts_with(real_root))
    }

    /// Returns the advice to generate the tests again.
    pub fn redraw(&self) -> Advice {
        Advice::redraw(&self.root.path)
    }

    /// Returns the advice for a test that does not fit the settings. `--redraw` removes only a test
    /// that it generated, and that nobody has edited.
    pub fn advice_for(&self, test: &Path) -> Advice {
        let hash = lock_file::hash_of(&Entry::on(self.root.volume.clone(), test.to_owned()));
        let recorded = lock_file::LockFile::read(&self.root).unwrap_or_default();
        let recorded = recorded.tests.get(&self.name_below_tests(test));
        match recorded == Some(&hash) {
            true => self.redraw(),
            false => Advice::MOVE_OR_DELETE,
        }
    }

    pub fn folder_of(&self, group: Group) -> PathBuf {
        self.root.path.join(TESTS_FOLDER).join(self.name_of(group))
    }

    pub fn name_of(&self, group: Group) -> &str {
        match group {
            Group::Sample => SAMPLE_FOLDER,
            Group::Subtask(index) => &self.settings.subtasks[index].name,
            Group::Secret => SECRET_FOLDER,
        }
    }

    /// Returns every group except the samples.
    pub fn judged_groups(&self) -> Vec<Group> {
        match self.settings.subtasks.len() {
            0 => vec![Group::Secret],
            count => (0..count).map(Group::Subtask).collect(),
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = Group> {
        std::iter::once(Group::Sample).chain(self.judged_groups())
    }

    pub fn group_of(&self, test: &Path) -> Option<Group> {
        self.groups().find(|&group| test.starts_with(self.folder_of(group)))
    }

    /// Returns a test's path below `tests/`, with `/` as the separator on every system.
    pub fn name_below_tests(&self, test: &Path) -> String {
        let below = test.strip_prefix(self.root.path.join(TESTS_FOLDER)).unwrap_or(test);
        below.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
    }

    pub fn limits_in(&self, group: Group) -> Limits {
        match group {
            Group::Subtask(index) => self.settings.subtasks[index].limits,
            Group::Sample | Group::Secret => self.settings.declared,
        }
    }

    /// Returns the indices of the subtasks whose tests must also pass for this group to score.
    pub fn needs_of(&self, group: Group) -> &[usize] {
        match group {
            Group::Subtask(index) => &self.settings.subtasks[index].needs,
            Group::Sample | Group::Secret => &[],
        }
    }

    /// Keeps the inputs that are in a group, and sorts them by group.
    fn arrange(&self, inputs: &mut Vec<Entry>, sink: &dyn Sink) -> Result<()> {
        let tests_folder = self.root.path.join(TESTS_FOLDER);
        let outside = inputs.extract_if(.., |input| !input.path.starts_with(&tests_folder));
        let paths = outside.map(|input| input.path);
        let why = "outside the problem's `tests` folder";
        sink.warn_of_skipped(Kind::OUTSIDE_TESTS, "input", why, paths.collect());
        if let Some(stray) = inputs.iter().find(|input| self.group_of(&input.path).is_none()) {
            let folders: Vec<&str> = self.groups().map(|group| self.name_of(group)).collect();
            let cause = format!(
                "this test is in no subtask: {SETTINGS_FILE} knows the folders {}",
                folders.join(", ")
            );
            let advice = self.advice_for(&stray.path);
            return Err(CommandError::usage(cause).in_file(&stray.path).with_advice(advice));
        }
        for group in self.judged_groups() {
            let folder = self.folder_of(group);
            if !inputs.iter().any(|input| input.path.starts_with(&folder)) {
                let cause = match group {
                    Group::Secret => {
                        "a problem with no subtasks keeps its tests here, and has none"
                    }
                    _ => "this subtask has no test, so its points would be free",
                };
                return Err(CommandError::usage(cause).in_file(&folder).with_advice(self.redraw()));
            }
        }
        inputs.sort_by_cached_key(|input| self.group_of(&input.path));
        Ok(())
    }

    /// Refuses a case that breaks the limits of the group that its file is in.
    pub fn check_limits(&self, path: &Path, case: &Case) -> Result<()> {
        let group = self.group_of(path).unwrap_or(Group::Secret);
        let Some(error) = case.beyond(&self.limits_in(group)) else { return Ok(()) };
        let place = match group {
            Group::Subtask(_) => format!(" in subtask {}", self.name_of(group)),
            Group::Sample | Group::Secret => String::new(),
        };
        Err(CommandError::new(error.kind(), format!("{error}{place}")).in_file(path))
    }

    /// Reads all the tests, with verified answers. A test that breaks its subtask's limits gets a
    /// warning, and so does an answer file that disagrees.
    pub fn read_tests(&self, inputs: &[Entry], sink: &dyn Sink) -> Vec<Test> {
        let tests = test_set::read_all(inputs, self.settings.declared, sink);
        for test in &tests {
            if let Err(error) = self.check_limits(&test.path, &test.case) {
                sink.warn_about(Kind::BEYOND_SUBTASK, &test.path, &error.cause);
            }
        }
        let answers = test_set::answers_by_file(&tests);
        for (input, targets) in inputs.iter().zip(&usual_targets(inputs)) {
            let Some(answers) = answers.get(input.path.as_path()) else { continue };
            for file in answer_file::stale(targets, answers) {
                let message = "this is not its input's answer, so the solver's is used";
                let warning = Warning::about(Kind::STALE_ANSWER, &file.path, message);
                sink.warning(&warning.with_advice(Advice::solve_again(&input.path)));
            }
        }
        tests
    }
}

/// Reduces `name` to the letters, digits, `-` and `_` that every judge accepts. If nothing is left,
/// returns the `fallback`.
pub fn plain_name(name: &str, fallback: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let plain = words.filter(|word| !word.is_empty()).collect::<Vec<&str>>().join("-");
    match plain.trim_matches(['_', '-']) {
        "" => fallback.into(),
        plain => plain.into(),
    }
}

/// Returns the first of `name`, `name-2`, `name-3` and so on that is free.
pub fn first_free_name(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while !is_free(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// Returns the inputs, and the problem whose tests they are if a problem's folder was given.
pub fn find_inputs(
    selection: &Selection,
    sink: &dyn Sink,
) -> Result<(Vec<Entry>, Option<Problem>)> {
    let (found, problem) = find(selection, sink)?;
    Ok((found.walked.inputs, problem))
}
