//! Any job over many items at once, with the results delivered in order.
//!
//! Light items run side by side, one to a thread. A job that finds its item heavy says so before
//! it takes the memory, and is run again later with fewer beside it: a large case runs alone, on
//! the whole pool.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;

use super::read_ahead::ReadAhead;
use crate::app::files::Entry;
use crate::app::files::naming::plan::Targets;
use crate::app::report::{Fault, Result, Sink};
use crate::app::system;

/// The memory that every thread may use at once.
const LIGHT_BYTES: u64 = 12 << 20;
/// The memory that heavy items share, unless one alone needs more.
const HEAVY_BUDGET: u64 = 96 << 20;

/// The most items that a thread takes, and delivers, at once.
#[derive(Clone, Copy)]
pub enum Stride {
    /// For items so quick that they would otherwise queue for the lock.
    Many = 32,
    /// For items that someone waits to see.
    One = 1,
}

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
    stride: Stride,
    job: impl Fn(usize, Allowance) -> Attempt<T> + Sync,
    on_finished: impl Fn() + Sync,
    deliver: impl FnMut(usize, Result<T>) -> ControlFlow<()> + Send,
) {
    let threads = rayon::current_num_threads().min(system::most_open_jobs());
    let batch = Batch {
        job,
        stride,
        on_finished,
        stopped: AtomicBool::new(false),
        reorder: Mutex::new(Reorder { next: 0, early: BTreeMap::new(), deliver }),
    };
    let mut heavy = batch.pass(count, |position| position, threads, Allowance(LIGHT_BYTES));
    while let Some(heaviest) = heavy.iter().map(|&(_, bytes)| bytes).max() {
        heavy.sort_unstable();
        let workers = threads.min((HEAVY_BUDGET / heaviest) as usize);
        heavy = batch.pass(heavy.len(), |position| heavy[position].0, workers, Allowance(heaviest));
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
    run(inputs.len(), Stride::Many, job, || sink.advance(), deliver);
    sink.end();
}

struct Batch<T, Job, Progress, Deliver> {
    job: Job,
    stride: Stride,
    on_finished: Progress,
    stopped: AtomicBool,
    reorder: Mutex<Reorder<T, Deliver>>,
}

struct Reorder<T, Deliver> {
    next: usize,
    /// Results that wait for an earlier item.
    early: BTreeMap<usize, Result<T>>,
    deliver: Deliver,
}

impl<T, Job, Progress, Deliver> Batch<T, Job, Progress, Deliver>
where
    T: Send,
    Job: Fn(usize, Allowance) -> Attempt<T> + Sync,
    Progress: Fn() + Sync,
    Deliver: FnMut(usize, Result<T>) -> ControlFlow<()> + Send,
{
    /// Runs `count` items, `workers` at a time, and returns those that need more, with their
    /// weight.
    fn pass(
        &self,
        count: usize,
        item_at: impl Fn(usize) -> usize + Sync,
        workers: usize,
        allowance: Allowance,
    ) -> Vec<(usize, u64)> {
        let workers = workers.min(count).max(1);
        let allowance = if workers == 1 { Allowance::ANY } else { allowance };
        let next = AtomicUsize::new(0);
        let heavy = Mutex::new(Vec::new());
        let work = || {
            let mut finished = Vec::new();
            while !self.stopped.load(Relaxed) {
                // Runs shorten toward the end, so that the workers finish together.
                let left = count.saturating_sub(next.load(Relaxed));
                let length = (left / (16 * workers)).clamp(1, self.stride as usize);
                let first = next.fetch_add(length, Relaxed);
                if first >= count {
                    break;
                }
                for item in (first..count.min(first + length)).map(&item_at) {
                    if self.stopped.load(Relaxed) {
                        break;
                    }
                    let result = match (self.job)(item, allowance) {
                        Ok(value) => Ok(value),
                        Err(Halt::Failed(error)) => Err(error),
                        Err(Halt::NeedsMemory(bytes)) => {
                            heavy.lock().push((item, bytes));
                            continue;
                        }
                    };
                    finished.push((item, result));
                    (self.on_finished)();
                }
                self.deliver_in_order(&mut finished);
            }
        };
        rayon::scope(|scope| {
            for _ in 1..workers {
                scope.spawn(|_| work());
            }
            work();
        });
        heavy.into_inner()
    }

    fn deliver_in_order(&self, finished: &mut Vec<(usize, Result<T>)>) {
        let reorder = &mut *self.reorder.lock();
        for (item, result) in finished.drain(..) {
            if item != reorder.next {
                reorder.early.insert(item, result);
                continue;
            }
            let mut due = Some(result);
            while let Some(result) = due
                && !self.stopped.load(Relaxed)
            {
                if (reorder.deliver)(reorder.next, result).is_break() {
                    self.stopped.store(true, Relaxed);
                }
                reorder.next += 1;
                due = reorder.early.remove(&reorder.next);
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
            allowance.ask(if heavy { HEAVY_BUDGET } else { 1 })?;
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
        pool.install(|| run(2000, Stride::Many, job, count_up, deliver));
        assert_eq!(delivered, (0..2000).map(|item| (item, item * 2)).collect::<Vec<_>>());
        assert_eq!(progress.into_inner(), 2000);
    }
}
