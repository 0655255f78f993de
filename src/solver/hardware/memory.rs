//! Allocates large arrays quickly, and fails cleanly if there is no memory for them.
//!
//! `docs/performance.md` has the measurement behind each optimisation here.

use std::ops::{Deref, DerefMut};
use std::panic::{self, AssertUnwindSafe};

/// The panic payload of a failed allocation. Returning a `Result` from every engine and rayon job
/// would clutter them, and would make the library's `solve` fallible.
const OUT_OF_MEMORY: &str = "fishking ran out of memory";

/// The size of an ordinary page on most systems, in bytes.
pub const SMALL_PAGE: usize = 4096;

pub fn is_exhaustion(payload: &dyn std::any::Any) -> bool {
    payload.downcast_ref::<&str>() == Some(&OUT_OF_MEMORY)
}

/// The system refused the memory for one of this module's arrays.
#[derive(Debug, PartialEq, Eq)]
pub struct OutOfMemory;

/// Runs `work`, and turns a failure to allocate one of this module's arrays into an error.
pub fn catch_exhaustion<T>(work: impl FnOnce() -> T) -> Result<T, OutOfMemory> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(value) => Ok(value),
        Err(payload) if is_exhaustion(&*payload) => Err(OutOfMemory),
        Err(payload) => panic::resume_unwind(payload),
    }
}

fn exhausted() -> ! {
    panic::panic_any(OUT_OF_MEMORY)
}

/// Like `Iterator::collect`, but `catch_exhaustion` can catch a failure to allocate.
pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut vector = Vec::new();
    reserve(&mut vector, items.len());
    vector.extend(items);
    vector
}

/// Like `Vec::reserve`, but `catch_exhaustion` can catch a failure to allocate.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, more: usize) {
    if vector.try_reserve(more).is_err() {
        exhausted();
    }
}

/// Returns `len` zeros. A page is faulted in at its first use, so untouched pages cost nothing.
pub fn zeroed_vec<T: bytemuck::Zeroable>(len: usize) -> Vec<T> {
    // For small blocks, glibc's `malloc` uses a per-thread cache and its `calloc` does not.
    const CACHED_BYTES: usize = 1024;
    if len * size_of::<T>() <= CACHED_BYTES {
        // Without `black_box`, the compiler would merge these two lines into a `calloc` again.
        let mut values = std::hint::black_box(Vec::with_capacity(len));
        values.resize_with(len, T::zeroed);
        return values;
    }
    bytemuck::try_zeroed_vec(len).unwrap_or_else(|()| exhausted())
}

/// A `Vec` whose start may be skipped, so that its values begin on a huge page.
#[derive(Default)]
pub struct Array<T> {
    values: Vec<T>,
    skipped: usize,
}

/// Returns `len` zeros that will all be written. A large array gets huge pages, because faulting in
/// small pages would cost more than the work that is done on them.
pub fn zeros<T: bytemuck::Zeroable>(len: usize) -> Array<T> {
    const HUGE_PAGE: usize = 2 << 20;
    let bytes = len * size_of::<T>();
    if bytes < HUGE_PAGE * 3 / 8 || !cfg!(target_os = "linux") {
        return Array { values: zeroed_vec(len), skipped: 0 };
    }
    let per_page = HUGE_PAGE / size_of::<T>();
    let padded = len.next_multiple_of(per_page);
    let mut values: Vec<T> = zeroed_vec(padded + per_page);
    let skipped = values.as_ptr().align_offset(HUGE_PAGE).min(per_page);
    prefer_huge_pages(&mut values[skipped..skipped + padded]);
    values.truncate(skipped + len);
    Array { values, skipped }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(values: Vec<T>) -> Self {
        Array { values, skipped: 0 }
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values[self.skipped..]
    }
}

impl<T> DerefMut for Array<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[self.skipped..]
    }
}

impl<T: Clone> Clone for Array<T> {
    fn clone(&self) -> Self {
        Array { values: self.to_vec(), skipped: 0 }
    }
}

#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(memory: &mut [T]) {
    // SAFETY: the range is `memory`, and this advice changes how pages are mapped, never what they
    // hold. A refusal only leaves the pages small.
    unsafe { libc::madvise(memory.as_mut_ptr().cast(), size_of_val(memory), libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}
/// Prefetches a cache line for writing. Without this, each locked instruction waits for its own
/// miss.
#[inline(always)]
pub fn prefetch_to_write<T>(place: &T) {
    // SAFETY: a prefetch changes nothing that a program can see, and x86-64 processors without
    // this one treat it as a no-op.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) place, options(nostack, readonly));
    }
    // SAFETY: a prefetch changes nothing that a program can see, and every AArch64 processor has
    // it.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) place, options(nostack, readonly));
    }
    let _ = place;
}

/// Stops glibc from returning memory to the system after every file, only to fault it in again for
/// the next. glibc raises its threshold for that to twice the largest block freed so far.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
}

/// Limits the number of glibc's heaps. Each thread's heap reserves 64 MiB of address space. If the
/// process may use only `addresses` bytes, this leaves most of them for the real work.
pub fn limit_heaps(addresses: u64) {
    let heaps = (addresses >> 30).clamp(1, 1 << 16) as i32;
    // SAFETY: this only sets a number that the allocator reads when it would start a heap.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let heaps = unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps) };
    let _ = heaps;
}
