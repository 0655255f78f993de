//! Brings answer files up to date, in three steps:
//!
//! 1. Solve every input, and write each answer file that loses nothing by it.
//! 2. Save the wrong answers and the orphans in the undo.
//! 3. Replace and remove those files.
//!
//! Results are reported in input order. So from the first input that needs step 3, they are held
//! back until that step is done.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::answers::orphans::StaleAnswer;
use crate::answers::plan::{BulkRun, Plan};
use crate::batch::answer_file::{self, FileResult, Update, Writing};
use crate::batch::jobs;
use crate::batch::solving::Solved;
use crate::batch::task::Task;
use crate::batch::warnings::InputWarnings;
use crate::console::report::{Advice, CommandError, Kind, Result, Silent, listed, show_path};
use crate::console::system::leak_until_exit;
use crate::files::Entry;
use crate::files::find::Found;
use crate::files::naming::owners::Targets;
use crate::files::write::atomic::{self, Written};
use crate::files::write::undo::Undo;

/// Something that the run has done, or that a dry run would do.
pub enum WriteEvent<'a> {
    /// `inputs[index]` was solved. `files` are its answer files, except those that got an error.
    Stored {
        inputs: &'a [Entry],
        index: usize,
        solved: &'a Solved,
        files: Vec<FileResult<'a>>,
    },
    Removed(&'a StaleAnswer),
}

/// The result of step 1 for one input.
enum Outcome {
    /// There is one update for each of the input's answer files.
    Solved(Solved, Vec<Result<Update>>),
    /// `prunable` are the answer files that the input loses if it is pruned.
    Failed { error: CommandError, prunable: Vec<Entry> },
}

/// What all three steps need to know.
struct Writer<'a> {
    bulk: &'a BulkRun<'a>,
    found: &'a Found,
    plan: &'a Plan<'a>,
    inputs: &'a [Entry],
    targets: &'a [Targets],
    writing: Writing,
    prunes: bool,
}

/// Returns how many inputs there were.
pub fn write(
    bulk: &BulkRun,
    found: Found,
    writing: Writing,
    prunes: bool,
    mut on_event: impl FnMut(WriteEvent) + Send,
) -> Result<usize> {
    let member = found.walked.inputs.iter().chain(&found.roots).find(|input| input.is_in_archive());
    if let Some(member) = member.filter(|_| bulk.naming.out_dir.is_none()) {
        let error = CommandError::usage("answers are not written into a zip archive");
        return Err(error.in_file(member.file()).with_advice(Advice::OUT_DIR));
    }
    let plan = bulk.plan(&found, prunes)?;
    let (inputs, targets) = plan.share();
    let writer = Writer {
        bulk,
        found: &found,
        plan: &plan,
        inputs: &inputs,
        targets: &targets,
        writing,
        prunes,
    };
    let warnings = writer.run(&mut on_event);
    warnings.warn_of_limits(bulk.sink);
    warnings.warn_of_cuts(bulk.sink);
    warnings.warn_of_form(bulk.sink);
    if let Some(warning) = plan.mixed_extensions() {
        bulk.sink.warning(&warning);
    }
    let count = inputs.len();
    leak_until_exit((inputs, targets));
    leak_until_exit(plan);
    leak_until_exit(found);
    Ok(count)
}

impl Writer<'_> {
    fn run(&self, on_event: &mut (impl FnMut(WriteEvent) + Send)) -> InputWarnings {
        let sink = self.bulk.sink;
        let mut warnings = InputWarnings::default();
        let mut invalid = Vec::new();
        let mut held_back: Vec<(usize, Outcome)> = Vec::new();
        let mut changing = HashSet::new();
        let job = |index: usize, task: Task| Ok(self.solve_and_write(index, task));
        let heap_bytes = |outcome: &Outcome| match outcome {
            Outcome::Solved(solved, _) => solved.heap_bytes(),
            Outcome::Failed { .. } => 0,
        };
        jobs::on_files(self.inputs, self.targets, sink, job, heap_bytes, |index, mut outcome| {
            match &mut outcome {
                Outcome::Solved(solved, updates) => {
                    warnings.add(&self.inputs[index], &solved.issues, sink);
                    self.drop_repeated_changes(index, updates, &mut changing);
                }
                Outcome::Failed { prunable, .. } => {
                    invalid.push((&self.inputs[index], std::mem::take(prunable)));
                }
            }
            if held_back.is_empty() && self.deferred(index, &outcome).next().is_none() {
                self.report(index, &outcome, Vec::new(), on_event);
            } else {
                held_back.push((index, outcome));
            }
            ControlFlow::Continue(())
        });

        invalid.retain(|(_, prunable)| !prunable.is_empty());
        let of_invalid = self.plan.pruner().of_invalid(&invalid);
        let stale = self.removable(of_invalid.iter().chain(&self.plan.orphans));
        let mut at_risk: Vec<Entry> = stale.iter().map(|stale| stale.file.clone()).collect();
        for (index, outcome) in &held_back {
            let in_tree = |file: &Entry| self.bulk.naming.in_its_tree(file, &self.inputs[*index]);
            at_risk.extend(self.deferred(*index, outcome).map(in_tree));
        }
        let undo = match self.writing.is_dry_run {
            true => Undo::check(&at_risk).map(|()| None),
            false => Undo::save(&at_risk, sink).map(Some),
        };
        self.replace_deferred(&held_back, &undo, on_event);
        if let Err(error) = undo.and_then(|undo| self.remove(&stale, undo.as_ref(), on_event)) {
            sink.error(&error);
        }
        warnings
    }

    fn solve_and_write(&self, index: usize, task: Task) -> Outcome {
        let BulkRun { solver, sink, .. } = *self.bulk;
        let targets = match &self.targets[index] {
            Ok(targets) => targets,
            Err(error) => return Outcome::Failed { error: error.clone(), prunable: Vec::new() },
        };
        let solved = match solver.solve(task, sink) {
            Ok(solved) => solved,
            Err(error) => return self.failure(error, &self.inputs[index], targets),
        };
        let write = |target: &Entry| {
            // Whether a link's target has been written yet must not decide the link's result.
            let owner = if target.is_regular { None } else { self.plan.owner_behind(target) };
            let theirs = owner.map(|owner| solver.solve(Task::open(owner), &Silent));
            if matches!(theirs, Some(Ok(theirs)) if theirs.answers == solved.answers) {
                return Ok(Update::Done(Written::Unchanged));
            }
            answer_file::write(target, &solved.answers, self.writing, &self.plan.owners)
        };
        let updates = targets.iter().map(write).collect();
        Outcome::Solved(solved, updates)
    }

    /// The old answers of an invalid input are either pruned, or named in its error.
    fn failure(&self, mut error: CommandError, input: &Entry, targets: &[Entry]) -> Outcome {
        let old = if error.blames_data() { answer_file::with_numbers(targets) } else { Vec::new() };
        let may_prune = !old.is_empty() && self.bulk.solver.is_invalid(input);
        if may_prune && self.prunes {
            let prunable = old.into_iter().map(|(file, _)| file.clone()).collect();
            return Outcome::Failed { error, prunable };
        }
        if !old.is_empty() {
            let names = listed(old.iter().map(|(file, _)| show_path(&file.path)), 3);
            error = error.and(&format!("its old answer is still in {names}"));
        }
        if may_prune {
            error = error.with_advice(Advice::PRUNE);
        }
        Outcome::Failed { error, prunable: Vec::new() }
    }

    /// Copies of one input, such as `1.in` and `1.in.gz`, share an answer file. Only the first of
    /// them changes it. `changing` holds the identities of the files that will be changed.
    fn drop_repeated_changes(
        &self,
        index: usize,
        updates: &mut [Result<Update>],
        changing: &mut HashSet<u64>,
    ) {
        let folders = &self.found.folders;
        for (target, update) in self.targets[index].iter().flatten().zip(updates) {
            let is_still_to_do = match update {
                Ok(Update::Deferred { .. }) => true,
                Ok(Update::Done(Written::New | Written::Replaced)) => self.writing.is_dry_run,
                _ => false,
            };
            if is_still_to_do && !changing.insert(folders.identity_of(target)) {
                *update = Ok(Update::Done(Written::Unchanged));
            }
        }
    }

    /// Returns the answer files of an input that are waiting for step 3.
    fn deferred<'a>(
        &'a self,
        index: usize,
        outcome: &'a Outcome,
    ) -> impl Iterator<Item = &'a Entry> {
        let updates = match outcome {
            Outcome::Solved(_, updates) => updates.as_slice(),
            Outcome::Failed { .. } => &[],
        };
        let files = self.targets[index].iter().flatten().zip(updates);
        files
            .filter(|(_, update)| matches!(update, Ok(Update::Deferred { .. })))
            .map(|(file, _)| file)
    }

    /// `undo` is `Ok(None)` in a dry run.
    fn replace_deferred(
        &self,
        held_back: &[(usize, Outcome)],
        undo: &Result<Option<Undo>>,
        on_event: &mut (impl FnMut(WriteEvent) + Send),
    ) {
        let replace_all = |place: usize| -> Vec<Result<Written>> {
            let (index, outcome @ Outcome::Solved(solved, _)) = &held_back[place] else {
                return Vec::new();
            };
            let replace = |file: &Entry| match undo {
                Ok(Some(undo)) => undo.replace(file, solved.answers.text().as_bytes()),
                Ok(None) => Ok(Written::Replaced),
                Err(_) => Ok(Written::Kept(atomic::kept(&file.path, "it could not be saved"))),
            };
            self.deferred(*index, outcome).map(replace).collect()
        };
        let job = |place: usize, _| (replace_all(place), 0);
        jobs::on_cases(held_back.len(), 0, job, |place, replacements| {
            let (index, outcome) = &held_back[place];
            self.report(*index, outcome, replacements, on_event);
        });
    }

    /// `replacements` are the results of step 3 for the input's deferred files.
    fn report(
        &self,
        index: usize,
        outcome: &Outcome,
        replacements: Vec<Result<Written>>,
        on_event: &mut impl FnMut(WriteEvent),
    ) {
        let (solved, updates) = match outcome {
            Outcome::Solved(solved, updates) => (solved, updates),
            Outcome::Failed { error, .. } => return self.bulk.sink.error(error),
        };
        let mut replacements = replacements.into_iter();
        let mut files = Vec::new();
        for (target, update) in self.targets[index].iter().flatten().zip(updates) {
            let (written, held) = match update {
                Ok(Update::Done(written)) => (Ok(written.clone()), None),
                Ok(Update::Deferred { held }) => {
                    (replacements.next().unwrap_or(Ok(Written::Unchanged)), Some(held.as_str()))
                }
                Err(error) => (Err(error.clone()), None),
            };
            match written {
                Ok(written) => {
                    let held = held.filter(|_| written == Written::Replaced);
                    files.push(FileResult { path: &target.path, written, held });
                }
                Err(error) => self.bulk.sink.error(&error),
            }
        }
        on_event(WriteEvent::Stored { inputs: self.inputs, index, solved, files });
    }

    /// Keeps the files that this process could remove, and reports an error for the others.
    fn removable<'a>(&self, stale: impl Iterator<Item = &'a StaleAnswer>) -> Vec<&'a StaleAnswer> {
        let mut removable = Vec::new();
        for stale in stale {
            if self.found.locks.has_failed() {
                self.bulk.sink.error(&unlocked(stale));
                return Vec::new();
            }
            match atomic::check_removable(&stale.file.path) {
                Ok(()) => removable.push(stale),
                Err(error) => self.bulk.sink.error(&error),
            }
        }
        removable
    }

    /// `undo` is `None` in a dry run. Nothing more is removed once a folder cannot be locked.
    fn remove(
        &self,
        stale: &[&StaleAnswer],
        undo: Option<&Undo>,
        on_event: &mut impl FnMut(WriteEvent),
    ) -> Result<()> {
        let Found { folders, locks, .. } = self.found;
        for stale in stale {
            let _lock = locks.share(folders.locate(&stale.file).folder, self.bulk.sink);
            if locks.has_failed() {
                return Err(unlocked(stale));
            }
            if stale.absent_inputs.iter().any(|input| input.symlink_metadata().is_ok()) {
                continue;
            }
            match undo.map_or(Ok(true), |undo| undo.remove(&stale.file)) {
                Ok(true) => on_event(WriteEvent::Removed(stale)),
                Ok(false) => {}
                Err(error) => self.bulk.sink.error(&error),
            }
        }
        Ok(())
    }
}

fn unlocked(stale: &StaleAnswer) -> CommandError {
    let cause = "not removed, since a folder cannot be locked against other runs";
    CommandError::new(Kind::WRITE, cause).in_file(&stale.file.path)
}
