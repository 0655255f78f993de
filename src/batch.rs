//! Any job over many items at once, with the results delivered in order.
//!
//! Light items run side by side, one to a thread. A job that finds its item heavy says so before
//! it takes the memory, and is run again later with fewer beside it: a large case runs alone, on
//! the whole pool.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

/// The memory that every thread may use at once.
const LIGHT_BYTES: u64 = 12 << 20;
/// The memory that heavy items share, unless one alone needs more.
const HEAVY_BUDGET: u64 = 96 << 20;
/// The most items that a thread takes at once, so that tiny ones do not queue for the lock.
const LONGEST_RUN: usize = 32;

/// Why a job gave no result.
pub enum Halt {
    Failed(Error),
    Heavy(u64),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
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
        if bytes <= self.0 { Ok(()) } else { Err(Halt::Heavy(bytes)) }
    }
}

/// Runs `job` on the items `0..count` in the current rayon pool, until `deliver` breaks.
/// `on_finished` is called as each item finishes, in any order.
pub fn run<T: Send>(
    count: usize,
    job: impl Fn(usize, Allowance) -> Attempt<T> + Sync,
    on_finished: impl Fn() + Sync,
    deliver: impl FnMut(usize, Result<T>) -> ControlFlow<()> + Send,
) {
    let threads = rayon::current_num_threads();
    let batch = Batch {
        job,
        on_finished,
        stopped: AtomicBool::new(false),
        outbox: Mutex::new(Outbox { next: 0, early: BTreeMap::new(), deliver }),
    };
    let mut heavy = batch.pass(count, |position| position, threads, Allowance(LIGHT_BYTES));
    while let Some(heaviest) = heavy.iter().map(|&(_, bytes)| bytes).max() {
        heavy.sort_unstable();
        let lanes = threads.min((HEAVY_BUDGET / heaviest) as usize);
        heavy = batch.pass(heavy.len(), |position| heavy[position].0, lanes, Allowance(heaviest));
    }
}

struct Batch<T, Job, Progress, Deliver> {
    job: Job,
    on_finished: Progress,
    stopped: AtomicBool,
    outbox: Mutex<Outbox<T, Deliver>>,
}

struct Outbox<T, Deliver> {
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
    /// Runs `count` items, `lanes` at a time, and returns those that need more, with their weight.
    fn pass(
        &self,
        count: usize,
        item_at: impl Fn(usize) -> usize + Sync,
        lanes: usize,
        allowance: Allowance,
    ) -> Vec<(usize, u64)> {
        let lanes = lanes.min(count).max(1);
        let allowance = if lanes == 1 { Allowance::ANY } else { allowance };
        let (next, heavy) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let lane = || {
            let mut finished = Vec::new();
            while !self.stopped.load(Relaxed) {
                // Runs shorten toward the end, so that the lanes finish together.
                let left = count.saturating_sub(next.load(Relaxed));
                let length = (left / (16 * lanes)).clamp(1, LONGEST_RUN);
                let first = next.fetch_add(length, Relaxed);
                if first >= count {
                    break;
                }
                let items = (first..count.min(first + length)).map(&item_at);
                for item in items.take_while(|_| !self.stopped.load(Relaxed)) {
                    let result = match (self.job)(item, allowance) {
                        Ok(value) => Ok(value),
                        Err(Halt::Failed(error)) => Err(error),
                        Err(Halt::Heavy(bytes)) => {
                            heavy
                                .lock()
                                .unwrap_or_else(PoisonError::into_inner)
                                .push((item, bytes));
                            continue;
                        }
                    };
                    finished.push((item, result));
                    (self.on_finished)();
                }
                self.post(&mut finished);
            }
        };
        rayon::scope(|scope| {
            (1..lanes).for_each(|_| scope.spawn(|_| lane()));
            lane();
        });
        heavy.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn post(&self, finished: &mut Vec<(usize, Result<T>)>) {
        let outbox = &mut *self.outbox.lock().unwrap_or_else(PoisonError::into_inner);
        for (item, result) in finished.drain(..) {
            if item != outbox.next {
                outbox.early.insert(item, result);
                continue;
            }
            let mut due = Some(result);
            while let Some(result) = due.filter(|_| !self.stopped.load(Relaxed)) {
                if (outbox.deliver)(outbox.next, result).is_break() {
                    self.stopped.store(true, Relaxed);
                }
                outbox.next += 1;
                due = outbox.early.remove(&outbox.next);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_a_heavy_item_runs_alone() {
        let (running, progress) = (AtomicUsize::new(0), AtomicUsize::new(0));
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
        pool.install(|| run(2000, job, count_up, deliver));
        assert_eq!(delivered, (0..2000).map(|item| (item, item * 2)).collect::<Vec<_>>());
        assert_eq!(progress.into_inner(), 2000);
    }
}
