//! A crew: some of rayon's threads that share the work on one case.
//!
//! A case has hundreds of short *steps*, each of which needs the one before. A rayon fork and join
//! for each step would send all the threads looking for work in each other's queues. So a crew is
//! taken from the pool only once. Its *helpers* wait for the *leader* to publish a step, and then
//! all of them take that step's tasks by counting down one atomic.
//!
//! A step ends when its tasks are done, whoever did them. So the leader never waits for a helper
//! that the pool has not freed yet, and a helper that comes late simply joins in.
//!
//! # Never block in rayon while a crew lives
//!
//! Between `Crew::new` and the drop, neither the leader nor any task may call `join`, `scope`,
//! `install` or a parallel iterator. A thread that waits in one of those runs other jobs of the
//! pool meanwhile. It could pick up one of this crew's own helpers, which returns only once the
//! crew is dropped, and that would be a deadlock.
//!
//! # Memory ordering
//!
//! The release write to `untaken` publishes a step to whoever takes a task. Each finished task
//! releases its writes through `unfinished`, which the leader acquires. `model_tests` checks this.

use std::any::Any;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::{Arc, LazyLock, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::stages::Stage;
use super::sync::atomic::{AtomicBool, AtomicIsize, AtomicPtr, AtomicUsize, fence};
use super::sync::{self, Condvar, Mutex, lock};

/// A thread spins for this long before it sleeps, which is about the cost of sleeping and being
/// woken.
const SPIN: Duration = Duration::from_micros(200);

pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// Applies `work` to each item on at most `threads` threads, and returns the results in order.
pub fn map<I: Send, T: Send>(
    threads: usize,
    stage: Stage,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    Crew::new(threads.min(slots.len()), stage).run(slots.len(), |_, number| {
        let (item, result) = &mut *lock(&slots[number]);
        *result = item.take().map(&work);
    });
    slots.iter().filter_map(|slot| lock(slot).1.take()).collect()
}

/// A crew. The thread that creates it is the leader, or member 0. The helpers leave when it is
/// dropped.
pub struct Crew(Arc<Shared>);

#[derive(Default)]
struct Shared {
    size: usize,
    may_spin: bool,
    /// The latest step. The pointer is valid only while one of that step's tasks is unfinished.
    step: AtomicPtr<Step<'static>>,
    /// The number of the step's tasks that nobody has taken. Threads that come too late take it
    /// below 0.
    untaken: CachePadded<AtomicIsize>,
    unfinished: CachePadded<AtomicUsize>,
    is_dismissed: AtomicBool,
    step_began: Signal,
    step_ended: Signal,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

struct Step<'a> {
    task: &'a (dyn Fn(usize, usize) + Sync),
    tasks: usize,
}

impl Crew {
    /// Creates a crew. A crew of one never touches rayon. The helpers' time is counted as `stage`.
    pub fn new(size: usize, stage: Stage) -> Crew {
        // With more threads than cores, a spinning thread would take a core from one that has work.
        let may_spin = size > 1 && !cfg!(loom) && rayon::current_num_threads() <= cores();
        let shared = Arc::new(Shared { size, may_spin, ..Shared::default() });
        shared.recruit(0, stage);
        Crew(shared)
    }

    /// Runs `task` for each number below `tasks`, lowest first, and waits until all are done.
    /// `task` is given the number of the member that runs it, and then its own number.
    pub fn run(&mut self, tasks: usize, task: impl Fn(usize, usize) + Sync) {
        let shared = &*self.0;
        let step = Step { task: &task, tasks };
        shared.step.store((&raw const step).cast_mut().cast(), Relaxed);
        shared.unfinished.store(tasks, Relaxed);
        shared.untaken.swap(tasks as isize, Release);
        shared.step_began.wake();
        shared.work(0);
        let is_over = || shared.unfinished.load(Acquire) == 0;
        Stage::Idle.of(|| shared.step_ended.wait(shared.may_spin, is_over));
        let panic = lock(&shared.panic).take();
        if let Some(payload) = panic {
            panic::resume_unwind(payload);
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.0.is_dismissed.store(true, Relaxed);
        self.0.step_began.wake();
    }
}

impl Shared {
    /// Each member spawns a few more helpers, so that the leader does not have to wake them all.
    fn recruit(self: &Arc<Self>, member: usize, stage: Stage) {
        const EACH: usize = 4;
        for helper in (EACH * member + 1..self.size).take(EACH) {
            let shared = Arc::clone(self);
            sync::spawn(move || shared.help(helper, stage));
        }
    }

    fn help(self: Arc<Self>, member: usize, stage: Stage) {
        let is_dismissed = || self.is_dismissed.load(Relaxed);
        if !is_dismissed() {
            self.recruit(member, stage);
        }
        while !is_dismissed() {
            stage.of(|| self.work(member));
            let has_news = || self.untaken.load(Relaxed) > 0 || is_dismissed();
            self.step_began.wait(self.may_spin, has_news);
        }
    }

    fn work(&self, member: usize) {
        while let left @ 1.. = self.untaken.fetch_sub(1, Acquire) {
            // SAFETY: this thread has taken a task, and `run` keeps the step and all that it
            // borrows alive until every task is finished. `run` stored the pointer before it
            // offered any task, and cannot unwind meanwhile, since a task's panic is caught below.
            let step = unsafe { &*self.step.load(Relaxed) };
            let task = || (step.task)(member, step.tasks - left as usize);
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(task)) {
                lock(&self.panic).get_or_insert(payload);
            }
            if self.unfinished.fetch_sub(1, Release) == 1 {
                self.step_ended.wake();
            }
        }
    }
}

/// A condition variable whose mutex is taken only if some thread really sleeps.
///
/// A sleeper announces itself and then checks the condition. A waker makes the condition true and
/// then checks for sleepers. With a fence between each pair, at least one of them sees the other.
#[derive(Default)]
struct Signal {
    sleepers: AtomicUsize,
    mutex: Mutex<()>,
    condvar: Condvar,
}

impl Signal {
    fn wait(&self, may_spin: bool, has_come: impl Fn() -> bool) {
        if may_spin && !has_come() {
            let start = Instant::now();
            while !has_come() && start.elapsed() < SPIN {
                std::hint::spin_loop();
            }
        }
        if !has_come() {
            self.sleepers.fetch_add(1, Relaxed);
            fence(SeqCst);
            let mut guard = lock(&self.mutex);
            while !has_come() {
                guard = self.condvar.wait(guard).unwrap_or_else(PoisonError::into_inner);
            }
            self.sleepers.fetch_sub(1, Relaxed);
        }
    }

    /// Wakes all sleepers. The caller has just made the condition true.
    fn wake(&self) {
        fence(SeqCst);
        if self.sleepers.load(Relaxed) > 0 {
            // Taking the lock ensures that no sleeper is between its last check and its sleep.
            drop(lock(&self.mutex));
            self.condvar.notify_all();
        }
    }
}

#[cfg(all(test, loom))]
mod model_tests {
    use loom::cell::Cell;

    use super::*;

    /// A plain value, for which loom reports any two accesses that are not ordered.
    struct Plain(Cell<usize>);

    // SAFETY: loom runs one thread at a time, and fails the test on a data race.
    unsafe impl Sync for Plain {}

    fn check_steps(size: usize, steps: usize, preemptions: usize) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(preemptions);
        model.check(move || {
            let values = [(); 2].map(|()| Plain(Cell::new(0)));
            let mut crew = Crew::new(size, Stage::Solve);
            for step in 0..steps {
                values.iter().for_each(|value| value.0.set(step));
                crew.run(2, |_, number| values[number].0.set(values[number].0.get() + 1));
                assert!(values.iter().all(|value| value.0.get() == step + 1));
            }
        });
    }

    #[test]
    fn each_task_runs_once_and_is_ordered_with_the_leader() {
        check_steps(2, 2, 3);
    }

    #[test]
    fn two_helpers_are_both_woken_and_dismissed() {
        check_steps(3, 1, 2);
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use std::sync::{Barrier, mpsc};

    use super::*;
    use crate::solver::hardware::memory::{OutOfMemory, catch_exhaustion, reserve};

    /// Runs a test on a new pool, and turns a deadlock into a failure.
    fn on_pool(threads: usize, test: impl FnOnce() + Send + 'static) {
        let (done, ended) = mpsc::channel();
        std::thread::spawn(move || {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(test);
            done.send(())
        });
        ended.recv_timeout(Duration::from_secs(120)).expect("the test failed or deadlocked");
    }

    #[test]
    fn each_step_ends_before_the_next_even_if_most_helpers_never_come() {
        for threads in [1, 2, 16] {
            let sum = AtomicUsize::new(0);
            on_pool(threads, move || {
                let mut crew = Crew::new(40, Stage::Solve);
                for step in 1..=2000 {
                    crew.run(10, |_, number| _ = sum.fetch_add(number, SeqCst));
                    assert_eq!(sum.load(SeqCst), 45 * step);
                }
            });
        }
    }

    #[test]
    fn every_free_thread_comes_to_help() {
        on_pool(23, || {
            let all = Barrier::new(23);
            let leaders = map(23, Stage::Solve, 0..23, |_| all.wait().is_leader());
            assert_eq!(leaders.iter().filter(|&&is_leader| is_leader).count(), 1);
        });
    }

    /// The pool's other thread is blocked until the work is done, so waiting for it would deadlock.
    #[test]
    fn a_busy_pool_is_not_waited_for() {
        let both = Barrier::new(2);
        let work = move |context: rayon::BroadcastContext| {
            let count = if context.index() == 0 { 3 } else { 0 };
            let doubled = map(2, Stage::Solve, 0..count, |number| 2 * number);
            both.wait();
            doubled
        };
        on_pool(2, || assert_eq!(rayon::broadcast(work).concat(), [0, 2, 4]));
    }

    #[test]
    fn a_failed_allocation_on_any_thread_ends_the_crew_with_an_error() {
        for failing in 0..32 {
            let task = move |number| {
                std::thread::sleep(Duration::from_micros(100));
                reserve(&mut Vec::<u8>::new(), if number == failing { usize::MAX } else { 0 });
            };
            on_pool(8, move || {
                let outcome = catch_exhaustion(|| map(8, Stage::Solve, 0..32, task));
                assert_eq!(outcome, Err(OutOfMemory));
            });
        }
    }
}
