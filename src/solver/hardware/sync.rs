//! The synchronisation primitives of the crew and the parallel engine.
//!
//! They are the standard library's, except under `--cfg loom`. The same code then runs in
//! [loom](https://docs.rs/loom), a model checker that tries the interleavings and the stale reads
//! that a weak memory model allows. `.ci/loom` runs those tests. It compiles them seven times, so
//! the engines' and the parsers' other tests are left out of that build.

#[cfg(not(loom))]
pub use std::sync::{Condvar, Mutex, MutexGuard, atomic};

#[cfg(loom)]
pub use loom::sync::{Condvar, Mutex, MutexGuard, atomic};
#[cfg(not(loom))]
pub use rayon::spawn;

use super::memory::{self, Array};

/// Ignores poisoning. A panic in a task is passed on to the crew's leader, so nothing that it left
/// half done is ever used.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Returns `len` atomics that hold zero. Huge pages pay only if every page will be touched.
#[cfg(not(loom))]
pub fn zeroed_atomics<T: bytemuck::Zeroable>(len: usize, touches_every_page: bool) -> Array<T> {
    if touches_every_page { memory::zeros(len) } else { memory::zeroed_vec(len).into() }
}

#[cfg(loom)]
pub fn zeroed_atomics<T: Default>(len: usize, _: bool) -> Array<T> {
    memory::collected((0..len).map(|_| T::default())).into()
}

#[cfg(loom)]
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    loom::thread::spawn(work);
}
