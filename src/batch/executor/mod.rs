//! Runs a job on each of many items in parallel, and delivers the results in order.
//!
//! A worker takes a chunk of items, and opens each one to learn its weight. It runs a light job at
//! once. A heavy job ends the chunk: it waits in the `Schedule` until its memory fits, and any
//! worker may then run it. The worker that hands in the next result due becomes the only consumer,
//! and delivers results until it reaches one that is not ready.
//!
//! Jobs wait, but threads do not. A worker with nothing to do returns to the pool, where it can
//! join a board's crew, and whoever makes more work possible starts workers again. The mutex is
//! never held during a job or a delivery.
//!
//! Opening a named pipe can block until the earlier pipes have been read. That is safe, because a
//! worker starts a waiting job before it opens another item, and always opens the earliest item.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use parking_lot::{Mutex, MutexGuard};
use rayon::Scope;

use super::schedule::{Schedule, Weight};
use crate::console::system::limits;

/// A job that needs at most this much memory is *light*. Each thread may always run one.
pub const LIGHT_BYTES: u64 = 1 << 20;

/// The limits that a batch works within.
#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: usize,
    /// The memory that the heavy jobs share.
    pub budget: u64,
    /// The most items that a worker takes at once, so that short jobs do not queue for the mutex.
    pub max_chunk: usize,
    /// While undelivered results take more bytes than this, only the item that is due is opened.
    /// They pile up behind a slow job, or behind a slow consumer such as a pager.
    pub max_backlog: usize,
}

impl Resources {
    /// Uses the current pool, and half of the free memory. A weight is only an estimate, and other
    /// programs need room too. `may_compete` says whether there may be two heavy jobs.
    pub fn available(may_compete: bool) -> Resources {
        let threads = rayon::current_num_threads();
        // Asking the system for its limits would show in the time of a single file.
        let free = if may_compete && threads > 1 { limits::free_memory() } else { u64::MAX };
        let budget = (free / 2).saturating_sub(threads as u64 * LIGHT_BYTES);
        Resources { threads, budget, max_chunk: 32, max_backlog: 8 << 20 }
    }
}

/// Opens an item. It returns the item's job, and the job's weight if it is heavy.
type Open<'a, Job> = &'a (dyn Fn(usize) -> (Job, Option<Weight>) + Sync);
/// Runs an item's job on a number of threads. It returns the result and the result's heap bytes.
type Run<'a, Job, T> = &'a (dyn Fn(usize, Job, usize) -> (T, usize) + Sync);
/// Consumes an item's result. The batch ends early if it breaks.
type Deliver<'a, T> = &'a mut (dyn FnMut(usize, T) -> ControlFlow<()> + Send);

/// One pass over some items, which are known by their indices.
pub struct Batch<'a, Job, T> {
    resources: Resources,
    open: Open<'a, Job>,
    run: Run<'a, Job, T>,
    state: Mutex<State<'a, Job, T>>,
}

/// The results of consecutive items, and the memory that they take.
struct Results<T> {
    values: Vec<T>,
    bytes: usize,
}

impl<T> Results<T> {
    fn with_capacity(count: usize) -> Self {
        Results { values: Vec::with_capacity(count), bytes: 0 }
    }

    fn push(&mut self, (value, heap_bytes): (T, usize)) {
        self.values.push(value);
        self.bytes += size_of::<T>() + heap_bytes;
    }
}

/// Everything that the workers share under the mutex.
struct State<'a, Job, T> {
    /// The items that no worker has taken yet.
    fresh: Range<usize>,
    /// The unopened ends of chunks that ended early, by their first item.
    returned: BTreeMap<usize, Range<usize>>,
    schedule: Schedule<Job>,
    workers: usize,
    /// The results that wait to be delivered, by their first item.
    finished: BTreeMap<usize, Results<T>>,
    backlog_bytes: usize,
    /// The item whose result is delivered next.
    due: usize,
    /// This is `None` while a worker is delivering.
    deliver: Option<Deliver<'a, T>>,
    is_stopped: bool,
}

impl<Job, T> State<'_, Job, T> {
    fn first_unopened(&self) -> Option<usize> {
        self.returned.keys().next().copied().or(self.fresh.clone().next())
    }

    fn take_chunk(&mut self, resources: Resources) -> Range<usize> {
        if let Some((_, chunk)) = self.returned.pop_first() {
            return chunk;
        }
        // Chunks get shorter toward the end, so that the workers finish together.
        let length = (self.fresh.len() / (16 * resources.threads)).clamp(1, resources.max_chunk);
        self.fresh.start += length;
        self.fresh.start - length..self.fresh.start
    }

    fn hand_in(&mut self, first: usize, results: Results<T>) {
        if !results.values.is_empty() {
            self.backlog_bytes += results.bytes;
            self.finished.insert(first, results);
        }
    }
}

impl<'a, Job: Send, T: Send> Batch<'a, Job, T> {
    pub fn new(
        resources: Resources,
        open: Open<'a, Job>,
        run: Run<'a, Job, T>,
        deliver: Deliver<'a, T>,
    ) -> Self {
        let state = State {
            fresh: 0..0,
            returned: BTreeMap::new(),
            schedule: Schedule::new(resources.threads, resources.budget),
            workers: 0,
            finished: BTreeMap::new(),
            backlog_bytes: 0,
            due: 0,
            deliver: Some(deliver),
            is_stopped: false,
        };
        Batch { resources, open, run, state: Mutex::new(state) }
    }

    /// Works through the items `0..count`, on the current pool.
    pub fn run(&self, count: usize) {
        let mut state = self.state.lock();
        state.fresh.end = count;
        state.workers = 1;
        drop(state);
        rayon::scope(|scope| self.work(scope));
    }

    /// Adds one more item, for a source that does not know how many it has.
    pub fn offer<'scope>(&'scope self, scope: &Scope<'scope>) {
        let mut state = self.state.lock();
        state.fresh.end += 1;
        self.start_workers(&mut state, scope);
    }

    fn may_open(&self, state: &State<Job, T>) -> bool {
        let Some(first) = state.first_unopened() else { return false };
        let is_holding_up_delivery = first == state.due && state.deliver.is_some();
        let has_room = state.backlog_bytes <= self.resources.max_backlog
            && state.schedule.waiting() <= self.resources.threads;
        has_room || is_holding_up_delivery
    }

    fn start_workers<'scope>(&'scope self, state: &mut State<Job, T>, scope: &Scope<'scope>) {
        let idle = self.resources.threads - state.workers;
        if idle == 0 || state.is_stopped {
            return;
        }
        let chunks = state.fresh.len() + state.returned.len();
        let to_open = if self.may_open(state) { chunks } else { 0 };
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
                self.start_workers(&mut state, scope);
                let mut results = Results::with_capacity(1);
                results.push(MutexGuard::unlocked(&mut state, || (self.run)(index, job, threads)));
                state.schedule.end(index);
                state.hand_in(index, results);
            } else if self.may_open(&state) {
                let mut chunk = state.take_chunk(self.resources);
                let first = chunk.start;
                self.start_workers(&mut state, scope);
                let (results, heavy) =
                    MutexGuard::unlocked(&mut state, || self.run_light_jobs(&mut chunk));
                state.hand_in(first, results);
                if let Some((index, job, weight)) = heavy {
                    state.schedule.add(index, job, weight);
                }
                if !chunk.is_empty() {
                    state.returned.insert(chunk.start, chunk);
                }
            } else {
                break;
            }
            self.deliver_due(&mut state, scope);
        }
        state.workers -= 1;
    }

    /// Takes items from `chunk` and runs them. It stops at a heavy job, which it returns, or once
    /// the results fill this thread's share of the backlog.
    fn run_light_jobs(
        &self,
        chunk: &mut Range<usize>,
    ) -> (Results<T>, Option<(usize, Job, Weight)>) {
        let mut results = Results::with_capacity(chunk.len());
        for index in chunk {
            match (self.open)(index) {
                (job, Some(weight)) => return (results, Some((index, job, weight))),
                (job, None) => results.push((self.run)(index, job, 1)),
            }
            if results.bytes > self.resources.max_backlog / self.resources.threads {
                break;
            }
        }
        (results, None)
    }

    fn deliver_due<'scope>(
        &'scope self,
        state: &mut MutexGuard<State<'a, Job, T>>,
        scope: &Scope<'scope>,
    ) {
        let Some(deliver) = state.deliver.take() else { return };
        while !state.is_stopped
            && let first = state.due
            && let Some(Results { values, bytes }) = state.finished.remove(&first)
        {
            state.due += values.len();
            state.backlog_bytes -= bytes;
            // A delivery can take long, and must not hold back work that could be done meanwhile.
            self.start_workers(state, scope);
            let mut results = values.into_iter().zip(first..);
            let deliver_all = || results.try_for_each(|(result, index)| deliver(index, result));
            state.is_stopped = MutexGuard::unlocked(state, deliver_all).is_break();
        }
        state.deliver = Some(deliver);
    }
}

#[cfg(test)]
mod tests;
