//! Measures how the threads' time divides into stages, for `bench`. When nothing is being measured,
//! entering a stage costs one check of a flag.
//!
//! Each thread is in one stage at a time, and counts as idle outside any stage. Shared work enters
//! its stage on each thread that does part of it, and a thread that waits for it is idle.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

/// What a thread is doing.
#[derive(Clone, Copy)]
pub enum Stage {
    Read,
    Parse,
    Solve,
    Idle,
}

static IS_MEASURING: AtomicBool = AtomicBool::new(false);
/// The nanoseconds spent in each stage. There are many copies, to avoid contention on a cache line.
static SPENT: [[AtomicU64; 16]; 64] = [const { [const { AtomicU64::new(0) }; 16] }; 64];

thread_local! {
    static CURRENT: Cell<Option<(Stage, Instant)>> = const { Cell::new(None) };
}

impl Stage {
    /// Counts the time that `work` takes on this thread toward this stage, except for nested
    /// stages.
    #[inline(always)]
    pub fn of<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = IS_MEASURING.load(Relaxed).then(|| self.enter());
        let result = work();
        outer.map(Stage::enter);
        result
    }

    /// Enters this stage, and returns the previous one.
    #[cold]
    fn enter(self) -> Stage {
        let now = Instant::now();
        let Some((left, since)) = CURRENT.replace(Some((self, now))) else { return Stage::Idle };
        let copy = &SPENT[rayon::current_thread_index().unwrap_or(0) % SPENT.len()];
        copy[left as usize].fetch_add((now - since).as_nanos() as u64, Relaxed);
        left
    }
}

/// Runs `work`, and returns the seconds that all threads together spent reading, parsing and
/// solving.
#[cfg(feature = "cli")]
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, [f64; 3]) {
    let totals = || {
        let total =
            |stage: Stage| SPENT.iter().map(|copy| copy[stage as usize].load(Relaxed)).sum();
        [Stage::Read, Stage::Parse, Stage::Solve].map(total)
    };
    let before: [u64; 3] = totals();
    IS_MEASURING.store(true, Relaxed);
    let result = work();
    IS_MEASURING.store(false, Relaxed);
    let after = totals();
    (result, std::array::from_fn(|stage| (after[stage] - before[stage]) as f64 / 1e9))
}
