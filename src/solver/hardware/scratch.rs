//! Large working arrays that are reused from case to case.
//!
//! Fresh memory costs a page fault and a clearing for every page, which is a large part of solving
//! a board. So a dropped array goes to a shared pool, and the next request of a similar size takes
//! it. A request that finds none empties the pool first. The pool therefore never holds much more
//! than the running jobs recently needed, and their memory budget covers it.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bytemuck::Pod;

use super::memory::{Array, zeros};

/// The allocator itself reuses smaller arrays well.
const MIN_POOLED_BYTES: usize = 256 << 10;
/// A program that has finished solving should not keep more than this.
const MAX_IDLE_BYTES: usize = 256 << 20;

/// The pool is only ever locked with `try_lock`. A thread that finds it busy simply allocates or
/// frees, and so does a process that was forked while another thread held it.
static POOL: Mutex<Vec<Array<u64>>> = Mutex::new(Vec::new());

/// An array whose first contents are arbitrary.
#[derive(Default)]
pub struct Scratch<T> {
    words: Array<u64>,
    len: usize,
    /// Whether it is new, and so still holds only zeros.
    is_zero: bool,
    element: PhantomData<T>,
}

impl<T: Pod> Scratch<T> {
    pub fn new(len: usize) -> Self {
        let bytes = len * size_of::<T>();
        let count = bytes.div_ceil(size_of::<u64>());
        let reused = if bytes >= MIN_POOLED_BYTES { take_from_pool(count) } else { None };
        let is_zero = reused.is_none();
        let words = reused.unwrap_or_else(|| zeros(count));
        Scratch { words, len, is_zero, element: PhantomData }
    }

    /// The first `len` values, set to zero. Untouched pages stay untouched.
    pub fn cleared(&mut self, len: usize) -> &mut [T] {
        if !self.is_zero {
            self[..len].fill(T::zeroed());
        }
        &mut self[..len]
    }
}

fn take_from_pool(count: usize) -> Option<Array<u64>> {
    let mut pool = POOL.try_lock().ok()?;
    let fitting =
        (0..pool.len()).filter(|&at| (count..=count + count / 2).contains(&pool[at].len()));
    match fitting.min_by_key(|&at| pool[at].len()) {
        Some(best) => Some(pool.swap_remove(best)),
        None => {
            // Freeing takes long, so it happens after the lock is released.
            let unfit = std::mem::take(&mut *pool);
            drop(pool);
            drop(unfit);
            None
        }
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        let bytes = size_of_val(&*self.words);
        if bytes < MIN_POOLED_BYTES {
            return;
        }
        let Ok(mut pool) = POOL.try_lock() else { return };
        if pool.iter().map(|idle| size_of_val(&**idle)).sum::<usize>() + bytes <= MAX_IDLE_BYTES {
            pool.push(std::mem::take(&mut self.words));
        }
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.is_zero = false;
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }
}

impl<T: Pod> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Scratch { words: self.words.clone(), ..*self }
    }
}
