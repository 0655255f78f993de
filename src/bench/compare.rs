//! Compares saved results. Only workloads with the same name and size are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::results::{Saved, Timing};
use super::rows::{self, Results};
use super::score::score;
use super::statistics::interval;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::{Entry, read};
use crate::solver::escape::{counted, escape};
use crate::solver::parse::lenient;

impl Results {
    /// Returns the row's name, with a note on anything that makes its score incomparable with `all`
    /// the others.
    pub fn marked_name(&self, all: &[Results]) -> String {
        let mut name = self.name.clone();
        if all.iter().any(|other| other.machine.version != self.machine.version) {
            name += &format!(", v{}", self.machine.version);
        }
        if let Some(scale @ 2..) = self.scale() {
            name += &format!(", at scale {scale}");
        }
        name
    }

    /// Returns the names of the engines that ran on any workload.
    pub fn engines(&self) -> String {
        let names = self.timings.iter().flat_map(|timing| timing.engine.split('+'));
        Vec::from_iter(BTreeSet::from_iter(names)).join("+")
    }
}

/// The timings of one workload on every machine that ran it.
pub struct Comparison<'a> {
    pub title: String,
    /// For each machine, the index of its results, and its timings in order of thread count.
    pub rows: Vec<(usize, Vec<&'a Timing>)>,
}

/// Reads a saved file. It contains several results if the output of several runs was appended to
/// it.
fn read(path: &Path) -> Result<Vec<Results>> {
    let unusable = |cause: String| {
        CommandError::new(Kind::READ, format!("not a benchmark's results: {cause}")).in_file(path)
    };
    let text = lenient::to_utf8(&read::read_any(&Entry::named(path.to_owned()))?)
        .map_err(|error| error.in_file(path))?;
    let mut all: Vec<Results> = Vec::new();
    for object in serde_json::Deserializer::from_slice(&text).into_iter() {
        match object.map_err(|cause| unusable(escape(&cause.to_string()).into()))? {
            Saved::Machine(machine) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let name = machine.label.clone().unwrap_or(stem.into());
                let path = path.to_owned();
                all.push(Results { name, path, machine, pooled: 1, ..Results::default() });
            }
            Saved::Timing(mut timing) => {
                // The earliest format has no intervals, so they are always computed again.
                timing.interval = interval(&timing.seconds);
                let rate = timing.megabytes_per_second;
                let is_sane = |figure: &f64| (1e-12..1e12).contains(figure);
                let is_possible =
                    timing.seconds.iter().chain([&rate, &timing.median_seconds]).all(is_sane);
                if !(1..=1 << 20).contains(&timing.threads) || !is_possible {
                    return Err(unusable("a timing has impossible figures".into()));
                }
                let too_early = || unusable("a timing comes before any machine".into());
                all.last_mut().ok_or_else(too_early)?.timings.push(timing);
            }
            Saved::Other => {}
        }
    }
    all.retain(|results| !results.timings.is_empty());
    for results in &mut all {
        results.score = score(&results.timings, results.machine.cores);
    }
    if all.is_empty() { Err(unusable("it contains no timing".into())) } else { Ok(all) }
}

/// Reads the files, pools the benchmarks of each machine, and ranks the rows. A bad file is
/// reported to the sink.
pub fn read_all(paths: &[PathBuf], sink: &dyn Sink) -> Vec<Results> {
    let mut all = Vec::new();
    for path in paths {
        match read(path) {
            Ok(results) => all.extend(results),
            Err(error) => sink.error(&error),
        }
    }
    let mut all = rows::pool(all);
    make_names_unique(&mut all);
    rows::rank(&mut all);
    all
}

/// Adds a number to names that would otherwise be equal.
fn make_names_unique(all: &mut [Results]) {
    let names: Vec<String> = all.iter().map(|results| results.name.clone()).collect();
    for (index, results) in all.iter_mut().enumerate() {
        let earlier = names[..index].iter().filter(|name| **name == results.name).count();
        if earlier > 0 {
            results.name += &format!(" ({})", earlier + 1);
        }
    }
}

/// Groups the timings by workload. A workload that only one result has is omitted, with a warning.
pub fn compare<'a>(all: &'a [Results], sink: &dyn Sink) -> Vec<Comparison<'a>> {
    let identity = |timing: &'a Timing| (timing.workload.as_str(), timing.files, timing.bytes);
    let mut seen = BTreeSet::new();
    let mut comparisons = Vec::new();
    for workload in all.iter().flat_map(|results| &results.timings).map(identity) {
        if !seen.insert(workload) {
            continue;
        }
        let mut rows = Vec::new();
        for (index, results) in all.iter().enumerate() {
            let mut timings: Vec<&Timing> =
                results.timings.iter().filter(|timing| identity(timing) == workload).collect();
            timings.sort_by_key(|timing| timing.threads);
            if !timings.is_empty() {
                rows.push((index, timings));
            }
        }
        let (name, files, bytes) = workload;
        let title =
            format!("{} ({}, {:.1} MB)", escape(name), counted(files, "file"), bytes as f64 / 1e6);
        if rows.len() == 1 && all.len() > 1 {
            let why = format!("no other result has {title} at that size, so it is not compared");
            sink.warn_about(Kind::NOT_COMPARED, &all[rows[0].0].path, &why);
        } else {
            comparisons.push(Comparison { title, rows });
        }
    }
    warn_of_differences(all, &comparisons, sink);
    comparisons
}

/// Warns about differences in the software, which could be mistaken for differences in the
/// hardware.
fn warn_of_differences(all: &[Results], comparisons: &[Comparison], sink: &dyn Sink) {
    let warn = |kind: Kind, what: &str, values: BTreeSet<&str>| {
        if values.len() > 1 {
            let values = Vec::from_iter(values).join(", ");
            let message = format!("{what} ({}), so not only the machines differ", escape(&values));
            sink.warn(kind, &message);
        }
    };
    let versions = all.iter().map(|results| &*results.machine.version).collect();
    warn(Kind::VERSIONS_DIFFER, "these results are from different versions", versions);
    for Comparison { title, rows } in comparisons {
        // `auto` chooses by the number of threads, so engines are compared only at equal thread
        // counts.
        let mut by_threads: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        for timing in rows.iter().flat_map(|(_, timings)| timings) {
            by_threads.entry(timing.threads).or_default().insert(&timing.engine);
        }
        let engines = by_threads.into_values().max_by_key(BTreeSet::len).unwrap_or_default();
        warn(Kind::ENGINES_DIFFER, &format!("{title} was solved by different engines"), engines);
    }
}
