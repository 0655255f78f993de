//! Inputs to their answers, or to their answer files.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use crate::app::files::Entry;
use crate::app::files::find::Found;
use crate::app::files::write::atomic::{self, Written};
use crate::app::files::write::undo::Undo;
use crate::app::pipeline::answer_file::{self, Contents, Writing};
use crate::app::pipeline::bulk::Bulk;
use crate::app::pipeline::jobs;
use crate::app::pipeline::orphans::Stale;
use crate::app::pipeline::solver::Solved;
use crate::app::pipeline::task::Task;
use crate::app::pipeline::warnings::{Doubts, InputWarnings};
use crate::app::report::{Fault, Remedy, Result, Silent, Sink, listed, show_path};
use crate::app::system::leave_to_exit;
use crate::error::ErrorKind;

pub enum WriteEvent<'a> {
    /// An input's answers, and what became of each of its answer files that could be written to.
    Stored {
        inputs: &'a [Entry],
        index: usize,
        solved: &'a Solved,
        files: Vec<(&'a Path, Written)>,
    },
    Removed(&'a Stale),
}

/// What became of one input.
enum Done {
    Solved(Solved, Vec<Result<Written>>),
    /// The input is bad, and these of its answer files still hold numbers. They may go only if it
    /// `is_spoilt`.
    Bad {
        fault: Fault,
        old: Vec<Entry>,
        is_spoilt: bool,
    },
}

/// Returns how many inputs there were, or `None` if `on_solved` broke off. Both callbacks are given
/// the inputs and an index. `prepare` runs on the thread that solved the input, and `on_solved`
/// gets what it made, in order.
pub fn solve<T: Send>(
    bulk: &Bulk,
    mut found: Found,
    warns_of_cuts: bool,
    prepare: impl Fn(&[Entry], usize, Solved) -> T + Sync,
    heap_bytes: impl Fn(&T) -> usize + Sync,
    mut on_solved: impl FnMut(&[Entry], usize, T) -> ControlFlow<()> + Send,
) -> Option<usize> {
    let inputs = &mut found.walked.inputs;
    inputs.retain(|input| bulk.is_in_shard(input));
    let mut warnings = InputWarnings::default();
    let mut flow = ControlFlow::Continue(());
    let job = |index: usize, task: Task| {
        let solved = bulk.solver.solve(task, bulk.sink)?;
        // The thread that took the memory of the answers frees it the fastest.
        Ok((Doubts::from(&solved), prepare(inputs, index, solved)))
    };
    let heap_bytes = |(_, prepared): &(Doubts, T)| heap_bytes(prepared);
    jobs::on_files(inputs, &[], bulk.sink, job, heap_bytes, |index, (doubts, prepared)| {
        warnings.add(&inputs[index], doubts, bulk.sink);
        flow = on_solved(inputs, index, prepared);
        flow
    });
    flow.continue_value()?;
    warnings.warn_of_limits(bulk.sink);
    if warns_of_cuts {
        warnings.warn_of_cuts(bulk.sink);
    }
    let count = inputs.len();
    leave_to_exit(found);
    Some(count)
}

/// Returns how many inputs there were.
pub fn write(
    bulk: &Bulk,
    found: Found,
    writing: Writing,
    prunes: bool,
    mut on_event: impl FnMut(WriteEvent) + Send,
) -> Result<usize> {
    let member = found.walked.inputs.iter().chain(&found.roots).find(|input| input.is_in_archive());
    if let Some(member) = member.filter(|_| bulk.naming.out_dir.is_none()) {
        let fault = Fault::usage("answers are not written into a zip archive");
        return Err(fault.in_file(member.file()).with_remedy(Remedy::OutDir));
    }
    let sink = bulk.sink;
    let work = bulk.plan(&found, prunes)?;
    let (inputs, targets) = work.share();

    let job = |index: usize, task: Task| {
        let targets = targets[index].as_deref().map_err(Clone::clone)?;
        match bulk.solver.solve(task, sink) {
            Ok(solved) => {
                let write = |target: &Entry| {
                    // Whether its target has been written yet must not decide a link's fate.
                    let owner = if target.is_regular { None } else { work.owner_behind(target) };
                    let theirs = owner.map(|owner| bulk.solver.solve(Task::open(owner), &Silent));
                    if matches!(theirs, Some(Ok(theirs)) if theirs.answers == solved.answers) {
                        return Ok(Written::Unchanged);
                    }
                    answer_file::write(target, &solved.answers, writing, &work.owners)
                };
                let outcomes = targets.iter().map(write).collect();
                Ok(Done::Solved(solved, outcomes))
            }
            Err(fault) if fault.blames_data() => {
                let old = old_answers(targets);
                let is_spoilt = !old.is_empty() && bulk.solver.is_spoilt(&inputs[index]);
                Ok(Done::Bad { fault, old, is_spoilt })
            }
            Err(fault) => Err(fault),
        }
    };
    let mut warnings = InputWarnings::default();
    let mut spoilt = Vec::new();
    let mut foreseen = HashSet::new();
    let heap_bytes = |done: &Done| match done {
        Done::Solved(solved, _) => solved.heap_bytes(),
        Done::Bad { .. } => 0,
    };
    jobs::on_files(&inputs, &targets, sink, job, heap_bytes, |index, done| {
        let input = &inputs[index];
        match done {
            Done::Solved(solved, outcomes) => {
                warnings.add(input, &solved, sink);
                let mut files = Vec::new();
                for (target, outcome) in targets[index].iter().flatten().zip(outcomes) {
                    match outcome {
                        // The twin of this input, whose turn came first, would have written it.
                        Ok(Written::New | Written::Replaced)
                            if writing.is_dry_run && !foreseen.insert(&target.path) =>
                        {
                            files.push((target.path.as_path(), Written::Unchanged));
                        }
                        Ok(written) => files.push((target.path.as_path(), written)),
                        Err(fault) => sink.error(&fault),
                    }
                }
                on_event(WriteEvent::Stored { inputs: &inputs, index, solved: &solved, files });
            }
            Done::Bad { fault, old, is_spoilt } if is_spoilt && prunes => {
                sink.error(&fault);
                spoilt.push((input, old));
            }
            Done::Bad { fault, old, is_spoilt } => {
                sink.error(&mention_old_answers(fault, &old, is_spoilt));
            }
        }
        ControlFlow::Continue(())
    });

    let of_spoilt = work.pruner().of_spoilt(&spoilt);
    let stale = of_spoilt.iter().chain(&work.orphans);
    if let Err(fault) = remove(stale, &found, writing.is_dry_run, sink, on_event) {
        sink.error(&fault);
    }
    warnings.warn_of_limits(sink);
    warnings.warn_of_cuts(sink);
    warnings.warn_of_form(sink);
    if let Some(notice) = work.mixed_extensions() {
        sink.warning(&notice);
    }
    let count = inputs.len();
    leave_to_exit((inputs, targets));
    leave_to_exit(work);
    leave_to_exit(found);
    Ok(count)
}

fn old_answers(targets: &[Entry]) -> Vec<Entry> {
    let holds_numbers =
        |target: &&Entry| matches!(answer_file::read(target, 1), Ok(Contents::Numbers { .. }));
    targets.iter().filter(holds_numbers).cloned().collect()
}

fn mention_old_answers(fault: Fault, old: &[Entry], is_spoilt: bool) -> Fault {
    if old.is_empty() {
        return fault;
    }
    let names = listed(old.iter().map(|file| show_path(&file.path)), 3);
    let error = fault.error.and(&format!("its old answer is still in {names}"));
    let fault = Fault { error, ..fault };
    if is_spoilt { fault.with_remedy(Remedy::Prune) } else { fault }
}

/// Nothing more is removed after an error of the undo's, or of a lock.
fn remove<'a>(
    stale: impl Iterator<Item = &'a Stale>,
    found: &Found,
    is_dry_run: bool,
    sink: &dyn Sink,
    mut on_event: impl FnMut(WriteEvent),
) -> Result<()> {
    // Another run may have removed a file meanwhile.
    let stale: Vec<&Stale> = stale.filter(|stale| stale.file.path.exists()).collect();
    let unlocked = |stale: &Stale| {
        let cause = "not removed, since a folder cannot be locked against other runs";
        Fault::new(ErrorKind::Write, cause).in_file(&stale.file.path)
    };
    if let Some(first) = stale.first().filter(|_| found.locks.has_failed()) {
        return Err(unlocked(first));
    }
    let mut undo = Undo::new(sink);
    if is_dry_run {
        stale.iter().try_for_each(|stale| undo.foresee(&stale.file))?;
    } else {
        undo.save(stale.iter().map(|stale| &stale.file))?;
    }
    for stale in stale {
        let _lock = found.locks.share(stale.file.folder(), sink);
        if found.locks.has_failed() {
            return Err(unlocked(stale));
        }
        if stale.absent_inputs.iter().any(|input| input.symlink_metadata().is_ok()) {
            continue;
        }
        let removed = match is_dry_run {
            true => atomic::check_writable(&stale.file.path).map(|()| true),
            false => undo.remove(&stale.file),
        };
        match removed {
            Ok(true) => on_event(WriteEvent::Removed(stale)),
            Ok(false) => {}
            Err(fault) => sink.error(&fault),
        }
    }
    Ok(())
}
