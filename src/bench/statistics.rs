//! Statistics of timed runs: their median, and how reliable it is.

use super::meter::Elapsed;
use super::results::Timing;
use crate::console::report::Result;

/// The share of intervals that may miss the true value.
pub const RISK: f64 = 0.05;
/// A median whose interval extends further than this share is too noisy to quote.
const WIDE_MARGIN: f64 = 0.1;
/// A smaller change between the early and the late runs is ignored, even if it is significant.
const MIN_DRIFT: f64 = 0.05;
/// At most this many runs at each end are compared, so that the exact test stays feasible.
const MAX_RUNS_FOR_DRIFT: usize = 30;
/// The machine counts as busy if other processes take this share of the cores that the threads
/// need.
const BUSY_SHARE: f64 = 0.1;
/// Below this time, waking threads and reading the clock are a noticeable part of a run.
const SHORT_SECONDS: f64 = 0.02;

/// A timing repeats its workload until it lasts about this long, however many cores share it.
const TRUSTED_SECONDS: f64 = 0.2;
const MAX_REPEATS: f64 = 1000.0;

/// Returns how many passes over a workload make up one timing, given how long one pass took.
pub fn repeats_for(seconds: f64) -> usize {
    (TRUSTED_SECONDS / seconds).ceil().clamp(1.0, MAX_REPEATS) as usize
}

/// The timed runs of one job on one pool, in order. Each is the mean of `repeats` passes, so that
/// the figures of different machines are comparable.
pub struct Runs {
    pub laps: Vec<Elapsed>,
    pub repeats: usize,
}

impl Runs {
    pub fn after_warm_up(seconds: f64) -> Self {
        Runs { laps: Vec::new(), repeats: repeats_for(seconds) }
    }

    pub fn add(&mut self, time_one_pass: impl Fn() -> Result<Elapsed>) -> Result<()> {
        let mut mean = Elapsed::default();
        for _ in 0..self.repeats {
            let pass = time_one_pass()?;
            mean.wall += pass.wall / self.repeats as f64;
            mean.cpu += pass.cpu / self.repeats as f64;
        }
        self.laps.push(mean);
        Ok(())
    }

    pub fn seconds(&self) -> Vec<f64> {
        self.laps.iter().map(|elapsed| elapsed.wall).collect()
    }

    pub fn median(&self) -> f64 {
        median(&self.seconds())
    }

    /// Returns half of the range, as a share of the median.
    pub fn spread(&self) -> f64 {
        let seconds = sorted(&self.seconds());
        (seconds[seconds.len() - 1] - seconds[0]) / 2.0 / self.median()
    }

    pub fn is_noisy(&self) -> bool {
        is_imprecise(self.median(), interval(&self.seconds()))
    }

    pub fn is_too_short(&self) -> bool {
        self.median() * (self.repeats as f64) < SHORT_SECONDS
    }

    pub fn cpu_usage(&self) -> f64 {
        self.laps.iter().map(|elapsed| elapsed.cpu).sum::<f64>()
            / self.seconds().iter().sum::<f64>()
    }

    /// Compares the later half of the runs with the earlier half. Returns the change if the exact
    /// Mann–Whitney test finds it significant at 5%.
    pub fn drift(&self) -> Option<f64> {
        let seconds = self.seconds();
        let half = (seconds.len() / 2).min(MAX_RUNS_FOR_DRIFT);
        let early = &seconds[..half];
        let late = &seconds[seconds.len() - half..];
        let mut not_faster = 0;
        let mut not_slower = 0;
        for before in early {
            not_faster += late.iter().filter(|&after| after >= before).count();
            not_slower += late.iter().filter(|&after| after <= before).count();
        }
        if 2.0 * chance_of_so_few(not_faster.min(not_slower), half) > 0.05 {
            return None;
        }
        Some(median(late) / median(early) - 1.0).filter(|drift| drift.abs() >= MIN_DRIFT)
    }
}

/// Returns the probability, over all orderings of two groups of `count` runs, that at most `pairs`
/// pairs have the second group's run first.
fn chance_of_so_few(pairs: usize, count: usize) -> f64 {
    // The numbers of orderings with each count of such pairs are the coefficients of the Gaussian
    // binomial, which is the product of (1 − q^(count + i)) / (1 − q^i).
    let mut orders = vec![0_i128; count * count + 1];
    orders[0] = 1;
    for i in 1..=count {
        for power in (count + i..orders.len()).rev() {
            orders[power] -= orders[power - count - i];
        }
        for power in i..orders.len() {
            orders[power] += orders[power - i];
        }
    }
    orders[..=pairs].iter().sum::<i128>() as f64 / orders.iter().sum::<i128>() as f64
}

pub fn sorted(seconds: &[f64]) -> Vec<f64> {
    let mut sorted = seconds.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

pub fn median(seconds: &[f64]) -> f64 {
    let sorted = sorted(seconds);
    f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
}

/// Returns two runs between which the true median lies with 95% confidence. This holds for any
/// distribution, if the runs are independent. Each run is below the median with probability ½, so
/// at least six runs are needed.
pub fn interval(seconds: &[f64]) -> Option<[f64; 2]> {
    interval_with_risk(seconds, RISK)
}

/// Like `interval`, where `risk` is the greatest allowed probability of missing the true median.
pub fn interval_with_risk(seconds: &[f64], risk: f64) -> Option<[f64; 2]> {
    let count = seconds.len();
    // The probability that exactly `rank` runs are below the median can be tiny, so its logarithm
    // is stored.
    let mut log_chance = -(count as f64) * std::f64::consts::LN_2;
    let mut tail = 0.0;
    let mut rank = 0;
    while rank < count / 2 && tail + log_chance.exp() <= risk / 2.0 {
        tail += log_chance.exp();
        log_chance += ((count - rank) as f64 / (rank + 1) as f64).ln();
        rank += 1;
    }
    let sorted = sorted(seconds);
    Some([sorted[rank.checked_sub(1)?], sorted[count - rank]])
}

/// Returns the 95% interval for the median of several whole benchmarks, given the score and the
/// interval of each. With six or more, it covers the differences between benchmarks.
///
/// With fewer, it spans their own intervals, and so covers only the noise within each. If they have
/// none, there is no interval, because the range of a few scores misses their true median far too
/// often.
pub fn pooled_interval(each: &[(f64, Option<[f64; 2]>)]) -> Option<[f64; 2]> {
    let figures: Vec<f64> = each.iter().map(|&(figure, _)| figure).collect();
    interval(&figures).or_else(|| {
        let intervals: Vec<[f64; 2]> = each.iter().map(|&(_, ends)| ends).collect::<Option<_>>()?;
        let ends = sorted(intervals.as_flattened());
        Some([*ends.first()?, *ends.last()?])
    })
}

/// Returns the distance to the further end of an interval, as a share of the median.
fn margin(median: f64, [low, high]: [f64; 2]) -> f64 {
    f64::max(median - low, high - median) / median
}

fn is_imprecise(median: f64, interval: Option<[f64; 2]>) -> bool {
    interval.is_none_or(|ends| margin(median, ends) > WIDE_MARGIN)
}

/// Whether other work left fewer free cores than `needed`.
pub fn is_busy(free_cores: f64, needed: usize) -> bool {
    free_cores < (1.0 - BUSY_SHARE) * needed as f64
}

impl Timing {
    pub fn margin(&self) -> Option<f64> {
        Some(margin(self.median_seconds, self.interval?))
    }

    pub fn is_imprecise(&self) -> bool {
        is_imprecise(self.median_seconds, self.interval)
    }

    pub fn is_doubtful(&self) -> bool {
        self.is_imprecise() || self.too_short || self.drift.is_some() || self.busy == Some(true)
    }
}

/// Returns the share of the work that would have to be serial for Amdahl's law to give `speedup`
/// where `ideal` was possible (the Karp–Flatt metric).
pub fn serial_share(speedup: f64, ideal: f64) -> Option<f64> {
    (ideal > 1.0).then(|| ((ideal / speedup - 1.0) / (ideal - 1.0)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(seconds: &[f64]) -> Runs {
        Runs { laps: seconds.iter().map(|&wall| Elapsed { wall, cpu: 0.0 }).collect(), repeats: 1 }
    }

    #[test]
    fn runs_are_summed_up_and_doubted() {
        let noisy = runs(&[4.0, 1.0, 2.5, 1.5]);
        assert_eq!((noisy.median(), noisy.spread()), (2.0, 0.75));
        assert!(noisy.is_noisy() && !noisy.is_too_short());
        let short = runs(&[0.0101, 0.01, 0.0099]);
        assert!(short.is_noisy() && short.is_too_short());
        assert!(!runs(&[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 9.0]).is_noisy());
        assert_eq!([0.0, 0.003, 5.0].map(repeats_for), [1000, 67, 1]);
    }

    #[test]
    fn the_interval_has_the_ranks_of_the_binomial_tables() {
        let ranks = |count: u32| interval(&(1..=count).rev().map(f64::from).collect::<Vec<_>>());
        assert_eq!([0, 1, 5].map(ranks), [None; 3]);
        assert_eq!(
            [6, 11, 31, 100, 2000].map(|count| ranks(count).unwrap()),
            [[1.0, 6.0], [2.0, 10.0], [10.0, 22.0], [40.0, 61.0], [956.0, 1045.0]]
        );
    }

    #[test]
    fn only_a_steady_and_large_change_is_drift() {
        assert_eq!(runs(&[1.0, 1.0, 1.0, 1.0, 1.2, 1.5, 1.5, 1.5, 1.5]).drift(), Some(0.5));
        assert_eq!(runs(&[1.0, 2.0, 1.0, 2.0, 1.0, 2.0, 1.0, 2.0, 1.0, 2.0, 2.0]).drift(), None);
        assert_eq!(runs(&[1.0, 1.001, 1.002, 1.003, 1.004, 1.005, 1.006, 1.007]).drift(), None);
        assert_eq!(runs(&[1.0]).drift(), None);
    }

    #[test]
    fn chance_alone_shows_drift_in_at_most_5_orders_of_100() {
        // The expected counts are those in the test's published tables.
        for (half, expected, all) in [(3, 0, 20), (4, 2, 70), (5, 8, 252), (6, 38, 924)] {
            let orders = (0_u32..1 << (2 * half)).filter(|late| late.count_ones() == half);
            let drifts = |late: u32| {
                let mut ranks: Vec<u32> = (0..2 * half).collect();
                ranks.sort_by_key(|rank| late >> rank & 1);
                let seconds: Vec<f64> = ranks.iter().map(|&rank| f64::from(1 << rank)).collect();
                runs(&seconds).drift().is_some()
            };
            let drifting = orders.clone().filter(|&late| drifts(late)).count();
            assert_eq!((drifting, orders.count()), (expected, all));
        }
    }

    #[test]
    fn the_serial_share_inverts_amdahls_law() {
        assert!((serial_share(16.0 / (4.0 + 12.0 / 4.0), 4.0).unwrap() - 0.25).abs() < 1e-12);
        assert_eq!(serial_share(1.0, 1.0), None);
    }
}
