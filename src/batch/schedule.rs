//! Decides how the heavy jobs of a batch share the memory and the threads.
//!
//! A job starts once its memory fits in the budget, or when no other heavy job is running. One
//! thread per file is cheapest, because it needs no synchronisation. So a job gets more threads
//! only if it needs them to finish with the rest of the batch, or if the budget would otherwise
//! leave them idle.
//!
//! ```text
//! 16 threads,  64 equal boards             four waves, with a thread for each board
//!              18 equal boards             a wave of 16, and then two boards with 8 threads each
//!              1 huge board, 100 tiny      all 16 for the board, which join it as they come free
//!              memory for 4 boards of 64   4 threads for each
//! ```

use std::collections::VecDeque;

/// The estimated memory and work of a job.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub bytes: u64,
    /// The work of this job, and of all later jobs. Any unit will do, if it is the same throughout.
    pub work: u64,
    pub work_after: u64,
}

/// The heavy jobs that are waiting or running.
pub struct Schedule<Job> {
    threads: usize,
    budget: u64,
    waiting: VecDeque<(usize, Job, Weight)>,
    running: Vec<Running>,
    /// An estimate of the work that each busy thread has done so far, based on the jobs that have
    /// ended.
    clock: u64,
}

struct Running {
    index: usize,
    bytes: u64,
    threads: u64,
    /// The value that the clock will have when this job ends.
    end: u64,
}

impl<Job> Schedule<Job> {
    pub fn new(threads: usize, budget: u64) -> Self {
        let budget = budget.max(1);
        Schedule { threads, budget, waiting: VecDeque::new(), running: Vec::new(), clock: 0 }
    }

    pub fn add(&mut self, index: usize, job: Job, weight: Weight) {
        let place = self.waiting.partition_point(|(earlier, ..)| *earlier < index);
        self.waiting.insert(place, (index, job, weight));
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Returns the position of the first waiting job that fits. Only the next few jobs may overtake
    /// one that does not fit, or it could wait for ever.
    pub fn first_that_fits(&self) -> Option<usize> {
        let taken: u64 = self.running.iter().map(|job| job.bytes).sum();
        let last = self.waiting.front()?.0 + self.threads;
        let mut near = self.waiting.iter().take_while(|(index, ..)| *index <= last);
        near.position(|(.., weight)| self.running.is_empty() || taken + weight.bytes <= self.budget)
    }

    /// Starts a job that fits, and says how many threads it gets.
    pub fn start(&mut self) -> Option<(usize, Job, usize)> {
        let (index, job, Weight { bytes, work, work_after }) =
            self.waiting.remove(self.first_that_fits()?)?;
        let threads = self.threads_for_time(work, work_after).max(self.threads_for_memory(bytes));
        self.running.push(Running { index, bytes, threads, end: self.clock + work / threads });
        Some((index, job, threads as usize))
    }

    /// A job's share of all the remaining work, as a share of the threads, rounded to the nearest.
    /// With that many threads it ends at about the same time as the whole batch.
    fn threads_for_time(&self, work: u64, work_after: u64) -> u64 {
        let mut work_left = work + work_after;
        for job in &self.running {
            work_left += job.end.saturating_sub(self.clock) * job.threads;
        }
        (self.threads as u64 * work + work_left / 2) / work_left.max(1)
    }

    /// If the budget has room for only a few jobs of this size, they divide all the threads among
    /// them. The result is at least 1.
    fn threads_for_memory(&self, bytes: u64) -> u64 {
        let jobs_at_once = (self.budget / bytes.max(1)).max(1);
        (self.threads as u64).div_ceil(jobs_at_once)
    }

    pub fn end(&mut self, index: usize) {
        for job in self.running.extract_if(.., |job| job.index == index) {
            self.clock = self.clock.max(job.end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the threads that each job gets, if there are 16 and the jobs end in order.
    fn threads(budget: u64, weights: &[u64]) -> Vec<usize> {
        let mut schedule = Schedule::new(16, budget);
        let mut ended = 0;
        let mut given = Vec::new();
        for (index, &bytes) in weights.iter().enumerate() {
            let work_after = 100 * weights[index + 1..].iter().sum::<u64>();
            schedule.add(index, (), Weight { bytes, work: 100 * bytes, work_after });
            while index - ended == 16 || schedule.first_that_fits().is_none() {
                schedule.end(ended);
                ended += 1;
            }
            given.push(schedule.start().unwrap().2);
        }
        given
    }

    #[test]
    fn a_board_gets_only_the_threads_that_would_be_idle() {
        assert_eq!(threads(999, &[16; 64]), [1; 64]);
        assert_eq!(threads(999, &[16; 18])[15..], [1, 8, 8]);
        assert_eq!(threads(999, &[16, 600, 16]), [1, 16, 1]);
        assert_eq!(threads(999, &[5000]), [16]);
        assert_eq!(threads(64, &[16; 32]), [4; 32]);
        assert_eq!(threads(100, &[16; 32])[..20], [3; 20]);
    }
}
