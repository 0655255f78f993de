//! The `init` command, which writes a problem's folder that is ready to export, and keeps its
//! generated tests up to date.

pub mod command;
mod existing_tests;

use std::path::Path;

use uuid::Uuid;

use super::generated::{self, Generated};
use super::lock_file::{LOCK_FILE, LockFile, fingerprint};
use super::review::gate::Gate;
use super::review::test_set::{check_coverage, check_is_current};
use super::settings::ProblemSettings;
use super::{Group, Problem, limits, statement, test_generation};
use crate::batch::answer_file::FileResult;
use crate::batch::solving::Solver;
use crate::batch::test_set;
use crate::console::report::{CommandError, Kind, Result, Silent, Sink, Warning};
use crate::files::find::Selection;
use crate::files::write::atomic::{self, Decision, Written};
use crate::files::{Entry, SETTINGS_FILE, folder_lock};
use crate::generate::case_writer::{CaseEvent, CaseWriter, Cases};
use crate::problem;
use existing_tests::{ExistingTests, Origin};

/// A change that `init` made to the folder.
pub enum InitEvent<'a> {
    File(&'a Path, &'a Written),
    /// A generated test, or its answer, that the settings no longer produce.
    Removed(&'a Path),
}

/// Creates or completes a problem. If the folder already has a `problem.toml`, that file says which
/// tests belong there. A file is removed only if `redraws` is set.
pub fn init(
    dir: &Path,
    given_seed: Option<u64>,
    redraws: bool,
    sink: &dyn Sink,
    mut on_event: impl FnMut(InitEvent) + Send,
) -> Result<()> {
    std::fs::create_dir_all(dir).map_err(|cause| CommandError::writing(dir, &cause))?;
    let root = Entry::named(dir.to_owned());
    let wanted_seed = |lock: &LockFile| match redraws {
        true => given_seed.or(lock.seed()),
        false => lock.seed().or(given_seed),
    };

    // The settings are written first, so that an interrupted run can be finished with the same
    // seed.
    let first_seed = wanted_seed(&LockFile::read(&root)?).unwrap_or_else(random_seed);
    add(dir, SETTINGS_FILE, ProblemSettings::default_text(first_seed).as_bytes(), &mut on_event)?;
    let turn = folder_lock::take_problem(&dir.join(SETTINGS_FILE), sink);
    if let Some(cause) = turn.as_ref().err().filter(|_| redraws) {
        return Err(CommandError::writing(dir, cause));
    }
    // The run that this one waited for may have changed the lock file.
    let old_lock = LockFile::read(&root)?;
    let wanted_seed = wanted_seed(&old_lock).unwrap_or(first_seed);
    let problem = Problem::open(root)?;
    let seed = problem.settings.seed.unwrap_or(wanted_seed);
    if given_seed.is_some_and(|given| given != seed) {
        let holder = if problem.settings.seed.is_some() { SETTINGS_FILE } else { LOCK_FILE };
        let message = "its own seed is used, not the given one";
        sink.warn_about(Kind::UNUSED_FLAG, &dir.join(holder), &message);
    }
    limits::too_large(&problem.settings.limits).inspect(|warning| sink.warning(warning));
    let generated_tests = generated::all(&problem, seed, sink)?;
    for group in problem.judged_groups() {
        test_generation::untested_load(&problem, group).inspect(|warning| sink.warning(warning));
    }
    let mut existing_tests = ExistingTests::take(&problem, &old_lock, &generated_tests);
    for group in problem.judged_groups() {
        if !generated_tests.iter().any(|test| test.group == group)
            && existing_tests.in_group(group).next().is_none()
        {
            return Err(no_test(&problem, group));
        }
    }

    // In an existing problem, a missing statement or sample was deleted on purpose.
    let respects_deletions =
        redraws && (old_lock.seed().is_some() || existing_tests.all().next().is_some());
    let was_deleted = |test: &Generated| {
        respects_deletions
            && test.group == Group::Sample
            && existing_tests.find(&test.name).is_none()
            && (old_lock.tests.contains_key(&test.name) || old_lock.seed().is_none())
    };
    let wanted: Vec<&Generated> =
        generated_tests.iter().filter(|test| !was_deleted(test)).collect();
    // The images show the first official sample, so they are written only with it.
    let first_sample = wanted.iter().find(|test| test.group == Group::Sample && test.stem == "1");
    let adds_images = first_sample
        .is_some_and(|test| !respects_deletions || existing_tests.find(&test.name).is_none());
    add_statements(dir, !respects_deletions, adds_images, &mut on_event)?;

    let mut lock = LockFile::new(seed);
    // The lock file keeps the deleted samples, and the stale tests that this run leaves in place.
    for (name, hash) in &old_lock.tests {
        let is_deleted_sample = name.starts_with("sample/") && existing_tests.find(name).is_none();
        let stays_stale = !redraws
            && old_lock.is_stale(hash, &generated_tests)
            && existing_tests.all().any(|own| own.hash == *hash);
        if is_deleted_sample || stays_stale {
            lock.tests.insert(name.clone(), hash.clone());
        }
    }
    // With the steps in this order, the lock file describes every test correctly, wherever the run
    // is interrupted.
    if redraws {
        existing_tests.remove_outdated(sink, |path| on_event(InitEvent::Removed(path)))?;
    }
    let open: Vec<Group> =
        problem.groups().filter(|&group| redraws || !existing_tests.is_old(group)).collect();
    let to_write = generated_tests.iter().filter(|test| open.contains(&test.group));
    lock.tests.extend(to_write.map(|test| (test.name.clone(), test.hash.clone())));
    lock.tests.extend(existing_tests.own_hashes());
    if existing_tests.all().all(|test| !lock.is_stale(&test.hash, &generated_tests)) {
        lock.generated_for = Some(fingerprint(&problem.settings, seed));
    }
    on_event(InitEvent::File(&dir.join(LOCK_FILE), &lock.write(&problem.root)?));
    for &group in &open {
        let tests = wanted.iter().copied().filter(|test| test.group == group);
        write_tests(&problem.folder_of(group), tests, &existing_tests, sink, &mut on_event)?;
    }
    warn_of_kept_tests(&existing_tests, &open, redraws, &problem, sink);
    review(&problem, &generated_tests, sink)
}

/// Warns about anything in the current tests that `export` would refuse.
fn review(problem: &Problem, generated_tests: &[Generated], sink: &dyn Sink) -> Result<()> {
    let selection = Selection::of(vec![problem.root.path.join(problem::TESTS_FOLDER)]);
    let inputs = selection.inputs(&Silent).unwrap_or_default();
    let gate = Gate::open(sink);
    check_is_current(problem, &inputs, Some(generated_tests), &gate)?;
    let tests = test_set::read_all(&inputs, problem.settings.declared, &Silent);
    check_coverage(problem, &Vec::from_iter(&tests), &gate);
    Ok(())
}

fn add_statements(
    dir: &Path,
    adds_texts: bool,
    adds_images: bool,
    on_event: &mut impl FnMut(InitEvent),
) -> Result<()> {
    for (language, text, _) in statement::DEFAULTS.into_iter().filter(|_| adds_texts) {
        let text = format!("{text}\n{}\n", statement::EXAMPLE);
        add(dir, &statement::file_name(language), text.as_bytes(), on_event)?;
    }
    for (name, bytes) in statement::DEFAULT_IMAGES.into_iter().filter(|_| adds_images) {
        add(dir, name, bytes, on_event)?;
    }
    Ok(())
}

/// Warns about tests that were kept. `open` are the groups to which this run added tests.
fn warn_of_kept_tests(
    existing_tests: &ExistingTests,
    open: &[Group],
    redraws: bool,
    problem: &Problem,
    sink: &dyn Sink,
) {
    if redraws {
        let why = "that init did not generate, or that you edited, and so kept";
        let others = existing_tests.paths(|test| test.origin == Origin::Other);
        sink.warn_of_skipped(Kind::KEPT, "test", why, others);
    } else {
        // If the lock file proves that tests are stale, the review reports that instead.
        let why = "that may come from another seed or other settings, and added none beside them";
        let is_unproven = |group: Group| {
            !open.contains(&group)
                && existing_tests.in_group(group).all(|own| own.origin != Origin::Outdated)
        };
        let old = existing_tests.paths(|test| test.group.is_some_and(is_unproven));
        if let Some(warning) = Warning::skipped(Kind::BEYOND_SUBTASK, "test", why, old) {
            sink.warning(&warning.with_advice(problem.redraw()));
        }
    }
    let why =
        format!("outside the limits or subtasks of {SETTINGS_FILE}, for you to move or remove");
    let misfits = existing_tests.paths(|test| test.origin == Origin::Other && !test.fits);
    sink.warn_of_skipped(Kind::BEYOND_SUBTASK, "test", &why, misfits);
}

/// Writes a file, unless it exists.
fn add(dir: &Path, name: &str, bytes: &[u8], on_event: &mut impl FnMut(InitEvent)) -> Result<()> {
    let path = dir.join(name);
    let keep = || Ok(Decision::Keep(atomic::kept(&path, "it is there already")));
    on_event(InitEvent::File(&path, &atomic::write(&path, bytes, keep)?));
    Ok(())
}

/// Returns a seed from the system's random source. It is small enough to be a TOML integer.
fn random_seed() -> u64 {
    let (high, low) = Uuid::new_v4().as_u64_pair();
    (high ^ low) >> 1
}

fn no_test(problem: &Problem, group: Group) -> CommandError {
    let mut bounds = Vec::new();
    for (key, span) in limits::KEYS.iter().zip(problem.limits_in(group).spans()) {
        bounds.push(format!("{key} = {}..{}", span.low, span.high));
    }
    let cause = format!(
        "`{}` gets no test, since a sample or an earlier subtask has every case that its limits \
         allow: {}; widen them",
        problem.name_of(group),
        bounds.join(", ")
    );
    CommandError::usage(cause).in_file(&problem.root.path.join(SETTINGS_FILE))
}

/// Writes the tests. A test that already exists with its answer is left alone, in whatever form
/// they were saved.
fn write_tests<'a>(
    dir: &Path,
    tests: impl Iterator<Item = &'a Generated>,
    existing_tests: &ExistingTests,
    sink: &dyn Sink,
    on_event: &mut (impl FnMut(InitEvent) + Send),
) -> Result<()> {
    let mut missing = Vec::new();
    for test in tests {
        match existing_tests.find(&test.name) {
            Some(there) if there.origin == Origin::Other => {
                let kept = Written::Kept(atomic::kept(&there.input.path, "it is there already"));
                on_event(InitEvent::File(&there.input.path, &kept));
            }
            Some(there) if !there.answer_files.is_empty() => {
                for file in there.files() {
                    on_event(InitEvent::File(&file.path, &Written::Unchanged));
                }
            }
            _ => missing.push(test),
        }
    }
    let name = |index: usize| missing[index].stem.clone();
    let make = |index: usize| Ok(missing[index].case.clone());
    let cases = Cases { count: missing.len(), name: &name, make: &make, max_bytes: 0 };
    let solver = Solver { verify: true, ..Solver::default() };
    let writer = CaseWriter { dir, with_answers: true, force: false, solver, sink };
    writer.write(&cases, |event| {
        let CaseEvent::File(FileResult { path, written, .. }) = event else { return };
        if let Written::Kept(_) = written {
            let message = "this is in the way of a generated test; remove it, and run init again";
            sink.warn_about(Kind::KEPT, path, &message);
        }
        on_event(InitEvent::File(path, written));
    })
}
