//! Any job over many items at once, with the results delivered in order.
//!
//! First every item is tried as a light one. A job that finds its item heavy says so before it
//! takes the memory, and is run again when there is room. `schedule` says what each job may use.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;

use super::read_ahead::ReadAhead;
use super::schedule::{Grant, Queue, Schedule};
use crate::app::files::Entry;
use crate::app::files::naming::owners::Targets;
use crate::app::report::{Fault, Result, Sink};
use crate::app::system;
use crate::hardware::threads;

/// What a batch's items are.
#[derive(Clone, Copy, PartialEq)]
pub enum Items {
    Files,
    /// Runs of someone's program, each of which takes many descriptors.
    Programs,
}

/// The most files that a thread takes, and delivers, at once. One at a time, they would queue for
/// the lock.
const LONGEST_RUN: usize = 32;

/// Why a job gave no result.
pub enum Halt {
    Failed(Fault),
    /// It would take this many bytes, and must be run again with fewer jobs beside it.
    NeedsMemory(u64),
}

impl From<Fault> for Halt {
    fn from(error: Fault) -> Self {
        Halt::Failed(error)
    }
}

pub type Attempt<T> = std::result::Result<T, Halt>;

/// The memory that a job may use this time.
#[derive(Clone, Copy)]
pub struct Allowance(u64);

impl Allowance {
    pub const ANY: Allowance = Allowance(u64::MAX);

    /// A job asks before it changes anything, since a refusal means that it is run again.
    pub fn ask(self, bytes: u64) -> Attempt<()> {
        if bytes <= self.0 { Ok(()) } else { Err(Halt::NeedsMemory(bytes)) }
    }
}

/// Runs `job` on the items `0..count` in the current rayon pool, until `deliver` breaks.
/// `on_finished` is called as each item finishes, in any order.
pub fn run<T: Send>(
    count: usize,
    items: Items,
    job: impl Fn(usize, Allowance) -> Attempt<T> + Sync,
    on_finished: impl Fn() + Sync,
    deliver: impl FnMut(usize, Result<T>) -> ControlFlow<()> + Send,
) {
    let pool = rayon::current_num_threads();
    let (threads, longest_run) = match items {
        Items::Files => (pool, LONGEST_RUN),
        Items::Programs => (pool.min(system::most_open_jobs()), 1),
    };
    // A lone item has everything, and asking the system for its limits would show in its time.
    let schedule =
        if count > 1 { Schedule::new(threads) } else { Schedule { threads, budget: u64::MAX } };
    let batch = Batch {
        job,
        on_finished,
        schedule,
        heavy: Mutex::default(),
        stopped: AtomicBool::new(false),
        finished: Mutex::new(Finished { next: 0, runs: BTreeMap::new() }),
        deliver: Mutex::new(deliver),
    };
    let next = AtomicUsize::new(0);
    rayon::scope(|scope| {
        for _ in 1..threads.min(count) {
            scope.spawn(|_| batch.work_on_light(&next, count, longest_run));
        }
        batch.work_on_light(&next, count, longest_run);
    });
    loop {
        let heavy = std::mem::take(&mut *batch.heavy.lock());
        if heavy.is_empty() {
            return;
        }
        let queue = Mutex::new(schedule.heavy(heavy));
        let first = queue.lock().admit();
        rayon::scope(|scope| batch.work_on_heavy(first, &queue, scope));
    }
}

/// `run` over files, under the sink's progress bar. A job's error goes to the sink in its turn.
///
/// `targets` holds each input's answer files, if the job reads those too.
pub fn run_on_files<T: Send>(
    inputs: &[Entry],
    targets: &[Targets],
    sink: &dyn Sink,
    job: impl Fn(usize, Allowance) -> Attempt<T> + Sync,
    mut deliver: impl FnMut(usize, T) -> ControlFlow<()> + Send,
) {
    sink.begin_files(inputs.len());
    let read_ahead = ReadAhead::new(inputs, targets);
    let job = |index: usize, allowance: Allowance| {
        read_ahead.before(index);
        job(index, allowance)
    };
    let deliver = |index: usize, result: Result<T>| match result {
        Ok(value) => deliver(index, value),
        Err(error) => {
            sink.error(&error);
            ControlFlow::Continue(())
        }
    };
    run(inputs.len(), Items::Files, job, || sink.advance(), deliver);
    sink.end();
}

struct Batch<T, Job, Progress, Deliver> {
    job: Job,
    on_finished: Progress,
    schedule: Schedule,
    /// The items that need more memory than they were allowed, and how much.
    heavy: Mutex<Vec<(usize, u64)>>,
    stopped: AtomicBool,
    finished: Mutex<Finished<T>>,
    /// Whoever holds this delivers everybody's results, while the others go on working.
    deliver: Mutex<Deliver>,
}

struct Finished<T> {
    /// The item whose turn it is.
    next: usize,
    /// The results of runs of items, by the first item of each.
    runs: BTreeMap<usize, Vec<Result<T>>>,
}

impl<T, Job, Progress, Deliver> Batch<T, Job, Progress, Deliver>
where
    T: Send,
    Job: Fn(usize, Allowance) -> Attempt<T> + Sync,
    Progress: Fn() + Sync,
    Deliver: FnMut(usize, Result<T>) -> ControlFlow<()> + Send,
{
    fn work_on_light(&self, next: &AtomicUsize, count: usize, longest_run: usize) {
        while !self.stopped.load(Relaxed) {
            // Runs shorten toward the end, so that the workers finish together.
            let left = count.saturating_sub(next.load(Relaxed));
            let length = (left / (16 * self.schedule.threads)).clamp(1, longest_run);
            let first = next.fetch_add(length, Relaxed);
            if first >= count {
                return;
            }
            let end = count.min(first + length);
            let mut results = Vec::with_capacity(length);
            for item in first..end {
                match self.attempt(self.schedule.light(item, count)) {
                    Some(result) => results.push(result),
                    None => self.hand_in(item, std::mem::take(&mut results)),
                }
            }
            self.hand_in(end, results);
        }
    }

    /// A thread that finds no room does not wait for it. It goes back to the pool, where it can
    /// help with a board, and whoever makes room starts what then fits.
    fn work_on_heavy<'scope>(
        &'scope self,
        mut own: Option<Grant>,
        queue: &'scope Mutex<Queue>,
        scope: &rayon::Scope<'scope>,
    ) {
        while let Some(grant) = own {
            while let Some(other) = queue.lock().admit() {
                scope.spawn(move |scope| self.work_on_heavy(Some(other), queue, scope));
            }
            let result = self.attempt(grant);
            self.hand_in(grant.item + 1, result.into_iter().collect());
            let mut queue = queue.lock();
            queue.release(grant);
            own = queue.admit();
        }
    }

    /// `None` if the item must wait for more memory, or nobody wants it any more.
    fn attempt(&self, Grant { item, threads, bytes }: Grant) -> Option<Result<T>> {
        if self.stopped.load(Relaxed) {
            return None;
        }
        let result = match threads::within(threads, || (self.job)(item, Allowance(bytes))) {
            Ok(value) => Ok(value),
            Err(Halt::Failed(fault)) => Err(fault),
            Err(Halt::NeedsMemory(bytes)) => {
                self.heavy.lock().push((item, bytes));
                return None;
            }
        };
        (self.on_finished)();
        Some(result)
    }

    /// Takes the results of the items just before `end`, and delivers all whose turn has come.
    fn hand_in(&self, end: usize, results: Vec<Result<T>>) {
        if results.is_empty() {
            return;
        }
        let mut finished = self.finished.lock();
        finished.runs.insert(end - results.len(), results);
        // If results are read slowly, as by a pager, the work must wait too, or they would pile up.
        let is_far_ahead = finished.runs.len() > 8 * self.schedule.threads;
        drop(finished);
        let deliver =
            if is_far_ahead { Some(self.deliver.lock()) } else { self.deliver.try_lock() };
        let Some(mut deliver) = deliver else { return };
        loop {
            let mut finished = self.finished.lock();
            let first = finished.next;
            let Some(due) = finished.runs.remove(&first) else {
                // This goes before `finished` does, so whoever hands in next finds it free.
                return drop(deliver);
            };
            finished.next += due.len();
            drop(finished);
            for (result, item) in due.into_iter().zip(first..) {
                if self.stopped.load(Relaxed) || deliver(item, result).is_break() {
                    return self.stopped.store(true, Relaxed);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_a_heavy_item_runs_alone() {
        let running = AtomicUsize::new(0);
        let progress = AtomicUsize::new(0);
        let mut delivered = Vec::new();
        let job = |item: usize, allowance: Allowance| {
            let heavy = item % 100 == 7;
            allowance.ask(if heavy { 1 << 40 } else { 1 })?;
            let beside = running.fetch_add(1, Relaxed);
            std::thread::yield_now();
            let beside = beside + running.fetch_sub(1, Relaxed) - 1;
            assert!(!heavy || beside == 0);
            Ok(item * 2)
        };
        let count_up = || _ = progress.fetch_add(1, Relaxed);
        let deliver = |item, result: Result<usize>| {
            delivered.push((item, result.unwrap()));
            ControlFlow::Continue(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
        pool.install(|| run(2000, Items::Files, job, count_up, deliver));
        assert_eq!(delivered, (0..2000).map(|item| (item, item * 2)).collect::<Vec<_>>());
        assert_eq!(progress.into_inner(), 2000);
    }
}
