//! Any job over many items at once, in one pass, with the results delivered in order.
//!
//! A worker takes the next few items, and opens each to learn its weight. It runs a light job at
//! once. A heavy one waits in the `schedule` for its memory, and is run by whichever worker finds
//! that it fits. The worker that hands in the result whose turn it is becomes the one consumer,
//! until no more are due.
//!
//! It cannot deadlock, because jobs wait and threads do not. A worker with nothing to do goes back
//! to the pool, where it can join a board's crew, and whoever makes more work possible calls
//! workers again. So a running job needs no other in order to end, and when none runs, the first
//! that waits is started whatever it weighs. The one lock is never held during a job or a delivery.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use parking_lot::{Mutex, MutexGuard};
use rayon::Scope;

use super::schedule::{Schedule, Weight};
use crate::app::system::limits;

/// A job that needs no more than this is *light*. Each thread may always run one, on its own.
pub const LIGHT_BYTES: u64 = 1 << 20;
/// No more items are opened while the consumer is this many chunks a thread behind, as behind a
/// pager.
const MOST_UNDELIVERED: usize = 8;

#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: usize,
    /// The memory that the heavy jobs share.
    pub budget: u64,
    /// The most items that a worker takes at once, so that short jobs do not queue for the lock.
    pub largest_chunk: usize,
}

impl Resources {
    /// The current pool, and half of the memory that is left. A weight is only an estimate, and
    /// other programs need room too.
    pub fn for_files(count: usize) -> Resources {
        let threads = rayon::current_num_threads();
        // Asking the system for its limits would show in the time of a lone file.
        let free = if count > 1 && threads > 1 { limits::free_memory() } else { u64::MAX };
        let budget = (free / 2).saturating_sub(threads as u64 * LIGHT_BYTES);
        Resources { threads, budget, largest_chunk: 32 }
    }
}

pub struct Batch<'a, Job, T> {
    resources: Resources,
    /// Gives an item's job, and its weight if it is heavy.
    open: &'a (dyn Fn(usize) -> (Job, Option<Weight>) + Sync),
    /// Runs an item's job on so many threads.
    run: &'a (dyn Fn(usize, Job, usize) -> T + Sync),
    state: Mutex<State<'a, Job, T>>,
}

type Deliver<'a, T> = &'a mut (dyn FnMut(usize, T) -> ControlFlow<()> + Send);

/// The results of chunks of items, by the first item of each.
type Finished<T> = BTreeMap<usize, Vec<T>>;

struct State<'a, Job, T> {
    unopened: Range<usize>,
    schedule: Schedule<Job>,
    workers: usize,
    finished: Finished<T>,
    /// The item whose turn it is.
    due: usize,
    /// `None` while the consumer has it.
    deliver: Option<Deliver<'a, T>>,
    is_stopped: bool,
}

impl<'a, Job: Send, T: Send> Batch<'a, Job, T> {
    /// The batch ends early if `deliver` breaks.
    pub fn new(
        resources: Resources,
        open: &'a (dyn Fn(usize) -> (Job, Option<Weight>) + Sync),
        run: &'a (dyn Fn(usize, Job, usize) -> T + Sync),
        deliver: Deliver<'a, T>,
    ) -> Self {
        let state = State {
            unopened: 0..0,
            schedule: Schedule::new(resources.threads, resources.budget),
            workers: 0,
            finished: BTreeMap::new(),
            due: 0,
            deliver: Some(deliver),
            is_stopped: false,
        };
        Batch { resources, open, run, state: Mutex::new(state) }
    }

    /// Works through the items `0..count`, on the current pool.
    pub fn run(&self, count: usize) {
        let mut state = self.state.lock();
        state.unopened.end = count;
        state.workers = 1;
        drop(state);
        rayon::scope(|scope| self.work(scope));
    }

    /// Adds one more item, for a source that does not know how many it has.
    pub fn offer<'scope>(&'scope self, scope: &Scope<'scope>) {
        let mut state = self.state.lock();
        state.unopened.end += 1;
        self.call_workers(&mut state, scope);
    }

    fn may_open(&self, state: &State<Job, T>) -> bool {
        let threads = self.resources.threads;
        let is_far_ahead =
            state.deliver.is_none() && state.finished.len() > MOST_UNDELIVERED * threads;
        !state.unopened.is_empty() && state.schedule.waiting() <= threads && !is_far_ahead
    }

    fn call_workers<'scope>(&'scope self, state: &mut State<Job, T>, scope: &Scope<'scope>) {
        let idle = self.resources.threads - state.workers;
        if idle == 0 || state.is_stopped {
            return;
        }
        let to_open = if self.may_open(state) { state.unopened.len() } else { 0 };
        let to_start = usize::from(state.schedule.first_that_fits().is_some());
        for _ in 0..idle.min(to_open + to_start) {
            state.workers += 1;
            scope.spawn(|scope| self.work(scope));
        }
    }

    fn work<'scope>(&'scope self, scope: &Scope<'scope>) {
        let mut state = self.state.lock();
        while !state.is_stopped {
            if let Some((index, job, threads)) = state.schedule.start() {
                self.call_workers(&mut state, scope);
                let result = MutexGuard::unlocked(&mut state, || (self.run)(index, job, threads));
                state.schedule.end(index);
                state.finished.insert(index, vec![result]);
            } else if self.may_open(&state) {
                // Chunks shorten toward the end, so that the workers finish together.
                let length = state.unopened.len() / (16 * self.resources.threads);
                let first = state.unopened.start;
                state.unopened.start += length.clamp(1, self.resources.largest_chunk);
                let items = first..state.unopened.start;
                self.call_workers(&mut state, scope);
                let mut heavy = Vec::new();
                let results = MutexGuard::unlocked(&mut state, || self.open(items, &mut heavy));
                state.finished.extend(results);
                for (index, job, weight) in heavy {
                    state.schedule.add(index, job, weight);
                }
            } else {
                break;
            }
            self.deliver_due(&mut state, scope);
        }
        state.workers -= 1;
    }

    /// Gives the results of the light jobs, and puts the others in `heavy`.
    fn open(&self, items: Range<usize>, heavy: &mut Vec<(usize, Job, Weight)>) -> Finished<T> {
        let mut results = Finished::new();
        let mut first = items.start;
        for index in items.clone() {
            match (self.open)(index) {
                (job, None) => {
                    let chunk = results
                        .entry(first)
                        .or_insert_with(|| Vec::with_capacity(items.end - first));
                    chunk.push((self.run)(index, job, 1));
                }
                (job, Some(weight)) => {
                    heavy.push((index, job, weight));
                    first = index + 1;
                }
            }
        }
        results
    }

    fn deliver_due<'scope>(
        &'scope self,
        state: &mut MutexGuard<State<'a, Job, T>>,
        scope: &Scope<'scope>,
    ) {
        let Some(deliver) = state.deliver.take() else { return };
        while !state.is_stopped
            && let first = state.due
            && let Some(results) = state.finished.remove(&first)
        {
            state.due += results.len();
            // A delivery can take long, and must not keep back what could be done meanwhile.
            self.call_workers(state, scope);
            let mut results = results.into_iter().zip(first..);
            let deliver_all = || results.try_for_each(|(result, index)| deliver(index, result));
            state.is_stopped = MutexGuard::unlocked(state, deliver_all).is_break();
        }
        state.deliver = Some(deliver);
    }
}

#[cfg(test)]
mod tests;
