//! Writes a problem's folder that is ready to export. It never replaces a file.

use std::path::Path;

use uuid::Uuid;

use crate::app::files::Entry;
use crate::app::files::write::atomic::{self, Decision, Written};
use crate::app::pipeline::case_writer::{CaseWriter, Cases};
use crate::app::pipeline::solver::Solver;
use crate::app::pipeline::test_set::{self, Test};
use crate::app::problem::settings::ProblemSettings;
use crate::app::problem::{Group, Problem, SETTINGS_FILE, draw, statement};
use crate::app::report::{Concern, Fault, Notice, Result, Sink};

/// `on_file` hears what became of each file. Where the folder has a `problem.toml` already, that
/// file's seed and subtasks say which tests belong there.
pub fn init(
    dir: &Path,
    seed: Option<u64>,
    sink: &dyn Sink,
    mut on_file: impl FnMut(&Path, &Written) + Send,
) -> Result<()> {
    std::fs::create_dir_all(dir).map_err(|cause| Fault::writing(dir, &cause))?;
    let mut add = |name: &str, text: &str| -> Result<()> {
        let path = dir.join(name);
        let keep = || Ok(Decision::Keep(atomic::kept(&path, "it is there already")));
        on_file(&path, &atomic::write(&path, text.as_bytes(), keep)?);
        Ok(())
    };
    // The settings go first, so that a run that is cut short can be finished with the same seed.
    let new_seed = seed.unwrap_or_else(random_seed);
    add(SETTINGS_FILE, &ProblemSettings::default_text(new_seed))?;
    let problem = Problem::open(Entry::named(dir.to_owned()))?;
    let recorded_seed = problem.settings.seed.unwrap_or(new_seed);
    if seed.is_some_and(|seed| seed != recorded_seed) {
        let message = "its own seed is used, not the given one";
        sink.warning(&Notice::about(Concern::UnusedFlag, &dir.join(SETTINGS_FILE), message));
    }
    for (language, text) in statement::DEFAULTS {
        add(&statement::file_name(language), text)?;
    }

    let mut taken = test_set::official_samples()?;
    let name = |index: usize| (index + 1).to_string();
    write_tests(&problem.folder_of(Group::Sample), &taken, &name, sink, &mut on_file)?;
    let mut drawn = Vec::new();
    sink.begin(problem.settings.subtasks.len(), "subtasks drawn");
    for (index, subtask) in problem.settings.subtasks.iter().enumerate() {
        let own_seed = recorded_seed.wrapping_add((index as u64) << 32);
        let tests = draw::tests(subtask.limits, own_seed, &taken)?;
        taken.extend_from_slice(&tests);
        drawn.push(tests);
        sink.advance();
    }
    for (index, tests) in drawn.iter().enumerate() {
        let name = |index: usize| format!("{:02}-{}", index + 1, tests[index].name());
        let folder = problem.folder_of(Group::Subtask(index));
        write_tests(&folder, tests, &name, sink, &mut on_file)?;
    }
    Ok(())
}

/// From the system's own source, and small enough to be a TOML integer.
fn random_seed() -> u64 {
    let (high, low) = Uuid::new_v4().as_u64_pair();
    (high ^ low) >> 1
}

fn write_tests(
    dir: &Path,
    tests: &[Test],
    name: &(dyn Fn(usize) -> String + Sync),
    sink: &dyn Sink,
    on_file: impl FnMut(&Path, &Written) + Send,
) -> Result<()> {
    let make = |index: usize| Ok(tests[index].case.clone());
    let cases = Cases { count: tests.len(), name, make: &make, most_bytes: 0 };
    let solver = Solver { verify: true, ..Solver::default() };
    CaseWriter { dir, with_answers: true, force: false, solver, sink }.write(&cases, on_file)
}
