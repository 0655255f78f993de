//! Keeps many reads in flight while files are coming from the disk.
//!
//! A thread that reads one cold file after another waits for each in turn. So every few files, this
//! asks the system whether the process has read from a disk since it last asked. If it has, the
//! next files are opened, announced and closed again, and the kernel fetches them side by side.
//! While all comes from the page cache, the asking is the only cost.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::app::files::naming::owners::Targets;
use crate::app::files::{Entry, disk};
use crate::app::system;

/// How often to ask.
const EVERY: usize = 32;
/// How many files may be on their way for each thread. With `MOST_BYTES`, this bounds the memory.
const AHEAD_PER_THREAD: usize = 128;
const MOST_BYTES: u64 = 256 << 10;

pub struct ReadAhead<'a> {
    inputs: &'a [Entry],
    /// Those of each input, or none.
    targets: &'a [Targets],
    blocks_read: AtomicU64,
    /// The first input that has not been announced.
    next: AtomicUsize,
}

impl<'a> ReadAhead<'a> {
    pub fn new(inputs: &'a [Entry], targets: &'a [Targets]) -> Self {
        ReadAhead {
            inputs,
            targets,
            blocks_read: system::blocks_read().into(),
            next: AtomicUsize::new(0),
        }
    }

    /// Called as the work on each input begins.
    pub fn before(&self, index: usize) {
        if index % EVERY != 1 {
            return;
        }
        for index in self.due(index, system::blocks_read()) {
            let answers = self.targets.get(index).into_iter().flatten().flatten();
            for file in answers.chain([&self.inputs[index]]) {
                if file.is_regular && !file.is_in_archive() {
                    disk::announce_read(&file.path, MOST_BYTES);
                }
            }
        }
    }

    /// The inputs to announce now, given how many blocks the process has read so far.
    fn due(&self, index: usize, blocks_read: u64) -> Range<usize> {
        let is_cold = self.blocks_read.swap(blocks_read, Relaxed) < blocks_read;
        if !is_cold {
            return 0..0;
        }
        // Announcing twice as many as are taken meanwhile builds up the lead, and each share counts
        // as a read for the next one to see.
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
    fn each_cold_file_is_announced_once_before_its_turn_and_a_warm_one_never() {
        let inputs = vec![Entry::named("a".into()); 1000];
        let ahead = ReadAhead { blocks_read: 0.into(), ..ReadAhead::new(&inputs, &[]) };
        assert!(ahead.due(1, 0).is_empty());
        let mut announced = Vec::new();
        for index in (33..inputs.len()).step_by(EVERY) {
            announced.extend(ahead.due(index, index as u64));
            assert!(announced.last() >= Some(&(index + EVERY - 1).min(999)));
        }
        assert_eq!(announced, Vec::from_iter(33..1000));
    }
}
