//! Works out each stage's share of the threads' time, and what the shares say about scaling.

use super::results::{Stages, Timing};

/// Growth by less than this share of the work at the lowest thread count may be noise.
const MIN_GROWTH: f64 = 0.05;
/// With less work than this per thread, waking the threads takes much of a pass.
const MIN_SECONDS_PER_THREAD: f64 = 0.01;

impl Stages {
    pub const NAMES: [&str; 5] = ["find", "read", "parse", "solve", "idle"];

    /// Computes the shares from the seconds spent in the four busy stages, and the total seconds
    /// available.
    pub fn of(busy: [f64; 4], available: f64) -> Stages {
        let all_busy: f64 = busy.iter().sum();
        let whole = available.max(all_busy).max(f64::MIN_POSITIVE);
        let [find, read, parse, solve] = busy.map(|seconds| seconds / whole);
        Stages { find, read, parse, solve, idle: 1.0 - all_busy / whole }
    }

    /// Returns the shares in the order of `NAMES`.
    pub fn shares(self) -> [f64; 5] {
        [self.find, self.read, self.parse, self.solve, self.idle]
    }
}

/// The stage whose total time grew the most when more threads did the same work.
pub struct Growth {
    pub name: &'static str,
    /// The stage's time summed over all threads, at the lowest and at the highest thread count.
    pub seconds: [f64; 2],
}

/// Returns `None` if no stage grew by more than the noise.
pub fn greatest_growth(min: &Timing, max: &Timing) -> Option<Growth> {
    let whole = |timing: &Timing| timing.median_seconds * timing.threads as f64;
    let before = min.stages?.shares().map(|share| share * whole(min));
    let after = max.stages?.shares().map(|share| share * whole(max));
    let added = |stage: usize| after[stage] - before[stage];
    let stage = (0..before.len()).max_by(|&a, &b| added(a).total_cmp(&added(b)))?;
    let growth = Growth { name: Stages::NAMES[stage], seconds: [before[stage], after[stage]] };
    (added(stage) >= MIN_GROWTH * whole(min)).then_some(growth)
}

/// Whether the threads were mostly idle because each had too little work.
pub fn is_too_small(min: &Timing, timing: &Timing) -> bool {
    let work_per_thread = min.median_seconds * min.threads as f64 / timing.threads as f64;
    timing.threads > 1
        && timing.stages.is_some_and(|stages| stages.idle >= 0.5)
        && work_per_thread < MIN_SECONDS_PER_THREAD
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(threads: usize, median_seconds: f64, busy: [f64; 4]) -> Timing {
        let stages = Some(Stages::of(busy, threads as f64 * median_seconds));
        Timing { threads, median_seconds, stages, ..Timing::default() }
    }

    #[test]
    fn the_stage_that_grew_is_judged_by_its_time_and_not_by_its_share() {
        let one = timing(1, 1.0, [0.0, 0.1, 0.3, 0.6]);
        let name = |max: &Timing| greatest_growth(&one, max).map(|growth| growth.name);
        assert_eq!(name(&timing(4, 0.26, [0.0, 0.1, 0.3, 0.62])), None);
        assert_eq!(name(&timing(4, 0.5, [0.0, 0.7, 0.3, 0.9])), Some("read"));
        let idle = timing(4, 1.0, [0.0, 0.1, 0.3, 0.6]);
        assert_eq!((name(&idle), idle.stages.unwrap().idle), (Some("idle"), 0.75));
        assert!(!is_too_small(&one, &idle));
        assert!(is_too_small(&one, &timing(128, 0.05, [0.0, 0.1, 0.3, 0.6])));
        assert!(!is_too_small(&one, &timing(128, 0.008, [0.0, 0.1, 0.3, 0.6])));
    }
}
