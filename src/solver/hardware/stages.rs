//! Where the threads' time goes, for a benchmark. Unless it is being measured, a stage costs one
//! look at a flag.
//!
//! Each thread is in one stage at a time, and idle outside any. Work that is shared out enters its
//! stage on each thread that does some of it, while the thread that waits for it is idle.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

#[derive(Clone, Copy)]
pub enum Stage {
    Read,
    Parse,
    Solve,
    Idle,
}

static IS_MEASURING: AtomicBool = AtomicBool::new(false);
/// Nanoseconds by stage, in many copies, so that threads do not fight over one cache line.
static SPENT: [[AtomicU64; 16]; 64] = [const { [const { AtomicU64::new(0) }; 16] }; 64];

thread_local! {
    static CURRENT: Cell<Option<(Stage, Instant)>> = const { Cell::new(None) };
}

impl Stage {
    /// Charges the time that `work` takes on this thread to this stage, but for any stage within.
    #[inline(always)]
    pub fn of<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = IS_MEASURING.load(Relaxed).then(|| self.enter());
        let result = work();
        outer.map(Stage::enter);
        result
    }

    /// Returns the stage that it leaves.
    #[cold]
    fn enter(self) -> Stage {
        let now = Instant::now();
        let Some((left, since)) = CURRENT.replace(Some((self, now))) else { return Stage::Idle };
        let copy = &SPENT[rayon::current_thread_index().unwrap_or(0) % SPENT.len()];
        copy[left as usize].fetch_add((now - since).as_nanos() as u64, Relaxed);
        left
    }
}

/// The seconds that all threads together spend reading, parsing and solving during `work`.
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
