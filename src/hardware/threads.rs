//! How many of the pool's threads one case may use.

use std::cell::Cell;

thread_local! {
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// How many threads the work at hand may use: the whole pool, unless it is `within` a limit.
pub fn allowed() -> usize {
    // Asking rayon would start its global pool, if the caller is in none.
    if LIMIT.get() == 1 { 1 } else { LIMIT.get().min(rayon::current_num_threads()) }
}

/// Runs `work` with a share of the pool, since other cases have the rest.
pub fn within<T>(limit: usize, work: impl FnOnce() -> T) -> T {
    let outer = LIMIT.replace(limit);
    let result = work();
    LIMIT.set(outer);
    result
}
