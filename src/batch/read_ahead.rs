//! Keeps many reads in flight while files are coming from the disk.
//!
//! A thread that reads one uncached file after another waits for each in turn. So every few files,
//! it asks the system whether it has read from a disk since it last asked. If it has, the next
//! files are opened, given `fadvise(WILLNEED)` and closed again, and the kernel fetches them in
//! parallel. While everything comes from the page cache, that question is the only cost.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::console::system;
use crate::files::naming::owners::Targets;
use crate::files::{Entry, disk};

/// The system is asked once per this many files.
const EVERY: usize = 32;
/// The most files per thread that may be prefetched ahead. With `MAX_BYTES`, this limits the
/// memory.
const AHEAD_PER_THREAD: usize = 128;
const MAX_BYTES: u64 = 256 << 10;

thread_local! {
    /// The number of blocks that this thread had read when it last asked.
    static BLOCKS_READ: Cell<u64> = const { Cell::new(0) };
}

/// The prefetching state of one batch.
pub struct ReadAhead<'a> {
    inputs: &'a [Entry],
    /// The answer files of each input, in input order. This is empty if the job does not read them.
    targets: &'a [Targets],
    /// The first input that has not been prefetched.
    next: AtomicUsize,
}

impl<'a> ReadAhead<'a> {
    pub fn new(inputs: &'a [Entry], targets: &'a [Targets]) -> Self {
        BLOCKS_READ.set(system::blocks_read());
        ReadAhead { inputs, targets, next: AtomicUsize::new(0) }
    }

    /// Prefetches if that is due. It is called before the work on each input.
    pub fn before(&self, index: usize) {
        if index % EVERY != 1 {
            return;
        }
        for index in self.due(index, system::blocks_read()) {
            let answers = self.targets.get(index).into_iter().flatten().flatten();
            for file in answers.chain([&self.inputs[index]]) {
                if file.is_regular && !file.is_in_archive() {
                    disk::fadvise_will_need(&file.path, MAX_BYTES);
                }
            }
        }
    }

    /// Returns the inputs to prefetch now, given how many blocks this thread has read so far.
    fn due(&self, index: usize, blocks_read: u64) -> Range<usize> {
        let is_cold = BLOCKS_READ.replace(blocks_read) < blocks_read;
        if !is_cold {
            return 0..0;
        }
        // Prefetching twice as many files as are consumed meanwhile builds up a lead. The prefetch
        // also counts as a disk read, which keeps the next check positive.
        self.next.fetch_max(index, Relaxed);
        let lead = self.next.load(Relaxed) - index;
        let count = if lead < AHEAD_PER_THREAD * rayon::current_num_threads() {
            2 * EVERY
        } else {
            EVERY / 2
        };
        let first = self.next.fetch_add(count, Relaxed);
        first..self.inputs.len().min(first + count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cold_file_is_prefetched_once_before_its_turn_and_a_warm_one_never() {
        let inputs = vec![Entry::named("a".into()); 1000];
        let ahead = ReadAhead::new(&inputs, &[]);
        BLOCKS_READ.set(0);
        assert!(ahead.due(1, 0).is_empty());
        let mut prefetched = Vec::new();
        for index in (33..inputs.len()).step_by(EVERY) {
            prefetched.extend(ahead.due(index, index as u64));
            assert!(prefetched.last() >= Some(&(index + EVERY - 1).min(999)));
        }
        assert_eq!(prefetched, Vec::from_iter(33..1000));
    }
}
