//! Pools several saved benchmarks of one machine into one row, and ranks the rows.

use std::path::PathBuf;

use super::results::{BenchScore, Machine, Timing};
use super::score;
use super::statistics::{median, pooled_interval};

/// The results of one saved benchmark, or of several that have been pooled.
#[derive(Default)]
pub struct Results {
    /// The benchmark's label, or else its file's name.
    pub name: String,
    /// The first of its files, and the machine as that file describes it.
    pub path: PathBuf,
    pub machine: Machine,
    pub timings: Vec<Timing>,
    pub score: Option<BenchScore>,
    /// The number of benchmarks in this row.
    pub pooled: usize,
    /// The row's rank among those of the same scale, from 1. A doubtful row, or one with no
    /// interval, has none.
    pub rank: Option<usize>,
}

fn is_same_work(a: &Timing, b: &Timing) -> bool {
    (&a.workload, a.files, a.bytes, a.threads) == (&b.workload, b.files, b.bytes, b.threads)
}

impl Results {
    pub fn is_doubtful(&self) -> bool {
        self.score.is_some_and(|score| score.doubtful)
    }

    /// Returns the number of benchmarks behind the score that is used for ranking.
    pub fn ranked_runs(&self) -> usize {
        self.score.map_or(0, |score| score.ranked_runs())
    }

    pub fn scale(&self) -> Option<usize> {
        self.score.map(|score| score.scale)
    }

    /// Whether this is a copy of `other`, or an earlier save of the same benchmark.
    fn is_part_of(&self, other: &Results) -> bool {
        let key = |Results { machine: own, .. }: &Results| {
            (own.label.clone(), own.date.clone(), own.processor.clone(), own.version.clone())
        };
        let is_same = |a: &Timing, b: &Timing| {
            is_same_work(a, b) && a.seconds == b.seconds && a.median_seconds == b.median_seconds
        };
        key(self) == key(other)
            && self.timings.iter().all(|own| other.timings.iter().any(|their| is_same(own, their)))
    }

    /// Whether the two measure the same thing, so that they can differ only by noise.
    fn is_like(&self, other: &Results) -> bool {
        let key = |Results { name, machine: own, .. }: &Results| {
            let names = [name, &own.processor, &own.version, &own.vectors].map(String::clone);
            (names, own.cpu_family, own.cpu_model, own.cores)
        };
        let agree = |a: &Timing, b: &Timing| !is_same_work(a, b) || a.engine == b.engine;
        let has_its_engine = |own: &Timing| other.timings.iter().all(|their| agree(own, their));
        key(self) == key(other)
            && self.scale() == other.scale()
            && self.timings.iter().all(has_its_engine)
    }
}

/// Merges the benchmarks that measure the same thing into one row. A duplicate counts only once.
pub fn pool(all: Vec<Results>) -> Vec<Results> {
    let mut distinct: Vec<Results> = Vec::new();
    for results in all {
        if !distinct.iter().any(|known| results.is_part_of(known)) {
            distinct.retain(|known| !known.is_part_of(&results));
            distinct.push(results);
        }
    }
    let mut groups: Vec<Vec<Results>> = Vec::new();
    for results in distinct {
        match groups.iter_mut().find(|group| group.iter().all(|other| other.is_like(&results))) {
            Some(group) => group.push(results),
            None => groups.push(vec![results]),
        }
    }
    groups.into_iter().map(pool_group).collect()
}

fn pool_group(mut group: Vec<Results>) -> Results {
    let every_timing = || group.iter().flat_map(|results| &results.timings);
    let mut timings: Vec<Timing> = Vec::new();
    for timing in every_timing() {
        if !timings.iter().any(|known| is_same_work(known, timing)) {
            let alike: Vec<&Timing> =
                every_timing().filter(|own| is_same_work(own, timing)).collect();
            timings.push(pool_timings(&alike));
        }
    }
    let scores: Vec<BenchScore> = group.iter().filter_map(|results| results.score).collect();
    Results { timings, score: score::pooled(&scores), pooled: group.len(), ..group.swap_remove(0) }
}

/// Pools timings. Only the fields that a comparison shows are combined.
fn pool_timings(alike: &[&Timing]) -> Timing {
    let median_of =
        |figure: fn(&Timing) -> f64| median(&Vec::from_iter(alike.iter().map(|own| figure(own))));
    let each: Vec<_> = alike.iter().map(|own| (own.median_seconds, own.interval)).collect();
    Timing {
        median_seconds: median_of(|timing| timing.median_seconds),
        files_per_second: median_of(|timing| timing.files_per_second),
        megabytes_per_second: median_of(|timing| timing.megabytes_per_second),
        interval: pooled_interval(&each),
        drift: alike.iter().find_map(|timing| timing.drift),
        busy: Some(alike.iter().any(|timing| timing.busy == Some(true))),
        too_short: alike.iter().any(|timing| timing.too_short),
        pooled: alike.len(),
        ..alike[0].clone()
    }
}

/// Sorts the rows, with the best of each scale first, and ranks them. A new rank begins only where
/// every interval above lies entirely above every interval below.
pub fn rank(all: &mut [Results]) {
    all.sort_by_key(|results| results.scale().unwrap_or(usize::MAX));
    for rows in all.chunk_by_mut(|a, b| a.scale() == b.scale()) {
        let has_multi = rows.iter().any(|row| row.score.is_some_and(|score| score.multi.is_some()));
        let figure = |row: &Results| {
            row.score.and_then(|score| if has_multi { score.on_all() } else { score.on_one() })
        };
        let value = |row: &Results| figure(row).map_or(0.0, |(value, _)| value);
        rows.sort_by(|a, b| value(b).total_cmp(&value(a)));

        let trusted_interval = |row: &Results| figure(row)?.1.filter(|_| !row.is_doubtful());
        let intervals: Vec<[f64; 2]> = rows.iter().filter_map(trusted_interval).collect();
        let ranked = rows.iter_mut().filter(|row| trusted_interval(row).is_some());
        let mut place = 1;
        for (index, row) in ranked.enumerate() {
            let (above, below) = intervals.split_at(index);
            let floor = above.iter().map(|[low, _]| *low).fold(f64::MAX, f64::min);
            if below.iter().all(|[_, high]| *high < floor) {
                place = index + 1;
            }
            row.rank = Some(place);
        }
    }
}
