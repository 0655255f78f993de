//! Measures a run's time, and sets the deadlines for the runner's waits.
//!
//! A run's time is the lower of its CPU time and its wall-clock time. So neither a busy machine nor
//! a program's helper threads count against it.

use std::time::{Duration, Instant};

use super::Usage;

/// A program that uses no CPU time is stopped after this many times its limit.
pub const IDLE_FACTOR: u32 = 3;
/// A program that is waiting for a core gets this many times its limit, plus a fixed extra time.
const STARVED_FACTOR: u32 = 10;
const STARVED_EXTRA: Duration = Duration::from_secs(10);
/// The end of a pipe wakes the runner at once. It notices anything else within this time.
pub const LONGEST_NAP: Duration = Duration::from_millis(8);
/// A longer gap than this between two polls means that fishking itself was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// Killed processes get this long to end. If the kernel takes longer, the runner stops waiting.
pub const TIME_TO_DIE: Duration = Duration::from_secs(2);

/// The clock of one run.
pub struct Clock {
    limit: Duration,
    started: Instant,
    last_tick: Instant,
    last_cpu: Duration,
    /// The time that has passed while not suspended, and the part of it that was not spent waiting
    /// for a core.
    awake: Duration,
    unhindered: Duration,
}

impl Clock {
    pub fn start(limit: Duration) -> Self {
        let now = Instant::now();
        let zero = Duration::ZERO;
        Clock { limit, started: now, last_tick: now, last_cpu: zero, awake: zero, unhindered: zero }
    }

    pub fn tick(&mut self, usage: Usage) {
        let now = Instant::now();
        let worked = usage.cpu.saturating_sub(self.last_cpu);
        let passed = LONGEST_GAP.min(now - self.last_tick);
        self.awake += passed;
        self.unhindered += if usage.is_runnable { passed.min(worked) } else { passed };
        self.last_tick = now;
        self.last_cpu = usage.cpu;
    }

    pub fn time(&self, usage: Usage) -> Duration {
        usage.cpu.min(self.last_tick - self.started)
    }

    /// Whether the program has been idle for too long. This becomes true eventually, whatever it
    /// does.
    pub fn has_idled(&self) -> bool {
        self.unhindered > IDLE_FACTOR * self.limit
            || self.awake > STARVED_FACTOR * self.limit + STARVED_EXTRA
    }
}

/// Polls `is_done` at growing intervals, and returns whether it became true before the deadline.
pub fn wait_for(
    deadline: Duration,
    first_nap: Duration,
    mut is_done: impl FnMut() -> bool,
) -> bool {
    let started = Instant::now();
    let mut nap = first_nap;
    while !is_done() {
        if started.elapsed() > deadline {
            return false;
        }
        std::thread::sleep(nap);
        nap = LONGEST_NAP.min(nap + nap / 2);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_never_gets_a_core_is_stopped_too() {
        let mut clock = Clock::start(Duration::from_secs(1));
        let mut ticks = 0;
        while !clock.has_idled() && ticks < 1000 {
            clock.last_tick -= LONGEST_GAP;
            clock.tick(Usage { is_runnable: true, ..Usage::default() });
            ticks += 1;
        }
        assert_eq!(ticks, 81);
    }
}
