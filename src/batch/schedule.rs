//! How the memory and the threads are shared among the heavy jobs of a batch.
//!
//! A job starts once its memory fits the budget, or when it would be alone. A thread alone on a
//! file does the least work, since it meets nobody. So a job gets only the threads that it needs in
//! order to end when the whole batch should, or that the budget leaves without a job of their own.
//!
//! ```text
//! 16 threads,  64 equal boards             four waves, with a thread for each board
//!              18 equal boards             a wave of 16, and then two boards with 8 threads each
//!              1 vast board, 100 tiny      all 16 for the board, which join it as they come free
//!              memory for 4 boards of 64   4 threads for each
//! ```

use std::collections::VecDeque;

/// What a job is expected to take.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub bytes: u64,
    /// Its work, and that of all the jobs after it, in any one unit.
    pub work: u64,
    pub work_after: u64,
}

pub struct Schedule<Job> {
    threads: usize,
    budget: u64,
    waiting: VecDeque<(usize, Job, Weight)>,
    running: Vec<Running>,
    /// The work that each busy thread has done so far, going by the jobs that have ended.
    clock: u64,
}

struct Running {
    index: usize,
    bytes: u64,
    threads: u64,
    /// What the clock will be when it ends.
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

    /// The place of the first waiting job that fits. Only the next few may pass one that does not,
    /// or it could wait for ever.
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

    /// The threads of each job, if 16 take them in turn and they end in their order.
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
