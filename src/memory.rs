//! Allocation for large arrays, whose first touch costs more than the work done on them.

/// Stops glibc from handing memory back to the system after every file, only to fault it in again
/// for the next. Its threshold for that rises to twice the largest block freed so far.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
}

/// `len` zeros that will all be written, on huge pages where they fill some.
pub fn zeros<T: bytemuck::Zeroable>(len: usize) -> Vec<T> {
    // glibc's per-thread cache serves small blocks to `malloc`, but not to `calloc`.
    const CACHED_BYTES: usize = 1024;
    if len * size_of::<T>() <= CACHED_BYTES {
        let mut zeros = std::hint::black_box(Vec::with_capacity(len));
        zeros.resize_with(len, T::zeroed);
        return zeros;
    }
    let mut zeros = bytemuck::zeroed_vec(len);
    prefer_huge_pages(&mut zeros);
    zeros
}

#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes how pages are mapped,
        // never what they hold. A refusal only leaves the pages small.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}

/// Starts taking a cache line from other cores. A locked instruction would wait for each in turn.
#[inline(always)]
pub fn prefetch_to_write<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing that a program can see, and x86-64 processors without
    // this one treat it as a no-op.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) place, options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
