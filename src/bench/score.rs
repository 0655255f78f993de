//! Computes the scores and their intervals from the timings of the standard workloads.

use super::results::{BenchScore, Timing};
use super::statistics::{RISK, interval_with_risk, median, pooled_interval};
use super::workload::Standard;

/// A score, and its interval if there were enough runs.
pub type Figure = (f64, Option<[f64; 2]>);

/// Returns `None` unless each scored workload was timed, on one thread or on all `cores`.
pub fn score(timings: &[Timing], cores: usize) -> Option<BenchScore> {
    let scale = Standard::scale_of(timings.first()?.files)?;
    let standards = Standard::scored(scale);
    let mut doubtful = false;
    let mut figure_on = |threads: usize| {
        let mut parts = Vec::new();
        for standard in &standards {
            let timing = timings.iter().find(|timing| {
                (&timing.workload, timing.files, timing.threads)
                    == (&standard.name, standard.files, threads)
            })?;
            doubtful |= timing.is_doubtful();
            parts.push((standard.sharks as f64 / 1e6, timing));
        }
        Some(figure(&parts))
    };
    let single = figure_on(1);
    let multi = figure_on(cores);
    BenchScore::new(single, multi, cores, scale, doubtful)
}

/// Returns the geometric mean of some rates, each given as an amount and its timing.
///
/// If every median is within its interval, the mean lies between the means of the intervals' ends.
/// So the timings share the risk of a miss (the Bonferroni correction), and they need not be
/// independent of each other.
fn figure(parts: &[(f64, &Timing)]) -> Figure {
    let share = 1.0 / parts.len() as f64;
    let mut score = 1.0;
    let mut interval = Some([1.0, 1.0]);
    for (amount, timing) in parts {
        let factor = |seconds: f64| (amount / seconds).powf(share);
        score *= factor(timing.median_seconds);
        let both = interval.zip(interval_with_risk(&timing.seconds, RISK * share));
        interval =
            both.map(|([low, high], [fast, slow])| [low * factor(slow), high * factor(fast)]);
    }
    (score, interval)
}

/// Pools the scores of several benchmarks of one machine, at one scale, by taking medians.
pub fn pooled(scores: &[BenchScore]) -> Option<BenchScore> {
    let pool = |figure_of: fn(&BenchScore) -> Option<Figure>| {
        let each: Vec<Figure> = scores.iter().filter_map(figure_of).collect();
        let figures: Vec<f64> = each.iter().map(|&(figure, _)| figure).collect();
        (!each.is_empty()).then(|| (median(&figures), pooled_interval(&each)))
    };
    let BenchScore { threads, scale, .. } = *scores.first()?;
    // A pooled median is doubtful only if at least half of the benchmarks behind it are.
    let is_in_doubt = |figure_of: fn(&BenchScore) -> Option<Figure>| {
        let behind = Vec::from_iter(scores.iter().filter(|score| figure_of(score).is_some()));
        !behind.is_empty() && 2 * behind.iter().filter(|own| own.doubtful).count() >= behind.len()
    };
    let doubtful = is_in_doubt(BenchScore::on_one) || is_in_doubt(BenchScore::on_all);
    let [one, all] = [BenchScore::on_one, BenchScore::on_all].map(pool);
    let score = BenchScore::new(one, all, threads, scale, doubtful)?;
    Some(BenchScore {
        single_runs: scores.iter().map(|score| score.single_runs).sum(),
        multi_runs: scores.iter().map(|score| score.multi_runs).sum(),
        ..score
    })
}

impl BenchScore {
    fn new(
        one: Option<Figure>,
        all: Option<Figure>,
        threads: usize,
        scale: usize,
        doubtful: bool,
    ) -> Option<Self> {
        let (single, single_interval) = one.unzip();
        let (multi, multi_interval) = all.unzip();
        let speedup = single.zip(multi).map(|(single, multi)| multi / single);
        one.or(all).map(|_| BenchScore {
            single,
            multi,
            single_interval: single_interval.flatten(),
            multi_interval: multi_interval.flatten(),
            single_runs: single.is_some().into(),
            multi_runs: multi.is_some().into(),
            speedup,
            efficiency: speedup.map(|speedup| speedup / threads as f64),
            threads,
            scale,
            doubtful,
        })
    }

    /// Returns the number of benchmarks behind the score that is used for ranking.
    pub fn ranked_runs(&self) -> usize {
        if self.multi.is_some() { self.multi_runs } else { self.single_runs }
    }

    pub fn on_one(&self) -> Option<Figure> {
        Some((self.single?, self.single_interval))
    }

    pub fn on_all(&self) -> Option<Figure> {
        Some((self.multi?, self.multi_interval))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Rng;

    /// Each function turns a uniform number from 0 to 1 into a time whose median is 1. The
    /// distributions are uniform, skewed, bimodal, and so heavy-tailed that there is no mean.
    const NOISES: [fn(f64) -> f64; 4] = [
        |chance| 0.9 + 0.2 * chance,
        |chance| 0.5 - 0.5 * (1.0 - chance).log2(),
        |chance| if chance < 0.6 { 0.95 + 0.1 * chance } else { 2.0 + chance },
        |chance| 0.5 / (1.0 - chance),
    ];

    fn draw(noise: fn(f64) -> f64, rng: &mut Rng) -> f64 {
        noise(f64::from(rng.below(1 << 30)) / f64::from(1 << 30))
    }

    /// Simulates a benchmark whose true score is `1 / slowness`.
    fn made_up(noises: [fn(f64) -> f64; 2], runs: usize, slowness: f64, rng: &mut Rng) -> Figure {
        let [a, b] = noises.map(|noise| {
            let seconds: Vec<f64> = (0..runs).map(|_| slowness * draw(noise, rng)).collect();
            Timing { median_seconds: median(&seconds), seconds, ..Timing::default() }
        });
        figure(&[(1.0, &a), (1.0, &b)])
    }

    /// Returns the share of many intervals that contain 1.
    fn coverage(mut interval: impl FnMut(&mut Rng) -> Option<[f64; 2]>) -> f64 {
        let mut rng = Rng::new(17143, 0);
        let covers =
            |_: &u32| interval(&mut rng).is_some_and(|[low, high]| low <= 1.0 && 1.0 <= high);
        (0..4000).filter(covers).count() as f64 / 4000.0
    }

    #[test]
    fn the_interval_holds_the_true_score_whatever_the_noise() {
        for runs in [7, 11, 31] {
            for first in NOISES {
                for second in NOISES {
                    let share = coverage(|rng| made_up([first, second], runs, 1.0, rng).1);
                    assert!(share >= 0.95, "{runs} runs: {share}");
                }
            }
        }
        // With one noiseless workload the bound is nearly tight, which shows that the interval is
        // not simply very wide.
        assert!(coverage(|rng| made_up([NOISES[1], |_| 1.0], 17, 1.0, rng).1) < 0.995);
    }

    #[test]
    fn only_a_pooled_interval_covers_the_differences_between_benchmarks() {
        let pooled_coverage = |count: usize| {
            coverage(|rng| {
                let one = |_| made_up([NOISES[0]; 2], 11, draw(NOISES[1], rng), rng);
                pooled_interval(&Vec::from_iter((0..count).map(one)))
            })
        };
        assert!(pooled_coverage(1) < 0.5);
        for count in [6, 10] {
            assert!(pooled_coverage(count) >= 0.95, "{count}: {}", pooled_coverage(count));
        }
    }
}
