//! Runs a whole benchmark: times its workloads on each pool, and then any rival program.

use std::time::Instant;

use rayon::ThreadPool;

use super::meter::OtherWork;
use super::race::race;
use super::results::{BenchScore, Machine, Race, Timing};
use super::score::score;
use super::workload::{Standard, Workload};
use super::{Baseline, Bench};
use crate::batch::solving::Solver;
use crate::batch::warnings::warn_of_skipped;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::console::system;
use crate::files::find::Selection;
use crate::files::write::scratch::Directory;
use crate::files::{Entry, disk};
use crate::runner::process::{Program, RunLimits};
use crate::runner::verdict::Judge;
use crate::solver::case::limits::STATEMENT;
use crate::solver::escape::counted;

/// A result that is ready to be printed.
pub enum BenchEvent<'a> {
    /// The timings of one workload, in order of thread count.
    Timings(&'a [Timing]),
    Race(Race),
    Score(BenchScore),
}

/// The settings of a whole benchmark.
pub struct Benchmark<'a> {
    /// The thread pools, from the smallest to the largest.
    pub pools: Vec<ThreadPool>,
    pub runs: usize,
    pub machine: &'a Machine,
    pub solver: Solver,
    pub rival: Option<(Program, RunLimits)>,
    pub sink: &'a dyn Sink,
}

/// The workloads, and the temporary directory that contains the standard ones.
pub struct Workloads {
    list: Vec<Workload>,
    directory: Option<Directory>,
}

impl Workloads {
    pub fn standard(scale: usize, sink: &dyn Sink) -> Result<Self> {
        let directory = Directory::new()?;
        let standards = Standard::all(scale);
        let needed: u64 = standards.iter().map(Standard::max_bytes).sum();
        if let Some(free) = disk::free_bytes(directory.path()).filter(|&free| free < needed) {
            let [needed, free] = [needed, free].map(|bytes| bytes / 1_000_000);
            let cause = format!(
                "the standard workloads need {needed} MB here, but only {free} MB are free; set \
                 TMPDIR to a folder with more room"
            );
            return Err(CommandError::new(Kind::WRITE, cause).in_file(&std::env::temp_dir()));
        }
        sink.progress()
            .begin(standards.iter().map(|standard| standard.files).sum(), "files generated");
        let write =
            |standard: &Standard| standard.write(directory.path(), || sink.progress().advance());
        let list = standards.iter().map(write).collect::<Result<_>>()?;
        Ok(Workloads { list, directory: Some(directory) })
    }

    fn are_standard(&self) -> bool {
        self.directory.is_some()
    }

    /// Makes a workload of the user's files. `inputs` are what the selection finds.
    pub fn given(selection: Selection, inputs: &[Entry]) -> Result<Self> {
        if let Some(stream) = inputs.iter().find(|input| input.is_stream()) {
            let cause = "a benchmark reads its files many times, which a stream does not allow";
            return Err(CommandError::usage(cause).in_file(&stream.path));
        }
        Ok(Workloads { list: vec![Workload::given(selection)], directory: None })
    }
}

/// Starts a pool for each of the `counts`, or for the machine's usual thread counts if none is
/// given.
pub fn pools(counts: &[usize], machine: &Machine, sink: &dyn Sink) -> Result<Vec<ThreadPool>> {
    let mut counts =
        if counts.is_empty() { machine.usual_thread_counts() } else { counts.to_vec() };
    counts.sort_unstable();
    counts.dedup();
    if counts.iter().any(|&count| count > machine.cores) {
        let cores = counted(machine.cores, "core");
        let message = format!("this machine has {cores}, so more threads than that take turns");
        sink.warn(Kind::TOO_MANY_THREADS, &message);
    }
    counts.into_iter().map(system::new_pool).collect()
}

impl Benchmark<'_> {
    /// Runs the benchmark, and returns the number of files.
    pub fn run(
        &self,
        workloads: &Workloads,
        mut on_event: impl FnMut(BenchEvent),
    ) -> Result<usize> {
        let mut files = 0;
        let mut timings = Vec::new();
        for workload in &workloads.list {
            let bench = Bench { workload, solver: self.solver, stopwatch: &Instant::now() };
            self.sink.progress().begin(self.pools.len() * (self.runs + 1), "runs");
            let baseline = bench.baseline()?;
            files += baseline.results.len();
            for (input, result) in &baseline.results {
                match result {
                    Ok(solved) => warn_of_skipped(input, &solved.issues.skipped, self.sink),
                    Err(error) => self.sink.error(error),
                }
            }
            if baseline.solved().next().is_none() {
                continue;
            }
            let other_work = OtherWork::watch();
            let series = bench
                .sweep(&baseline, &self.pools, self.runs, || self.sink.progress().advance())?;
            let rows = bench.timings(&baseline, &series, self.machine, other_work.free_cores());
            on_event(BenchEvent::Timings(&rows));
            if let Err(error) = self.race(&baseline, &rows, workloads.are_standard(), &mut on_event)
            {
                self.sink.error(&error);
            }
            timings.extend(rows);
        }
        if let Some(score) =
            score(&timings, self.machine.cores).filter(|_| workloads.are_standard())
        {
            on_event(BenchEvent::Score(score));
        }
        Ok(files)
    }

    fn race(
        &self,
        baseline: &Baseline,
        rows: &[Timing],
        is_standard: bool,
        on_event: &mut impl FnMut(BenchEvent),
    ) -> Result<()> {
        let Some((program, limits)) = &self.rival else { return Ok(()) };
        let files: Vec<_> = baseline.solved().collect();
        if is_standard && files.iter().any(|(_, solved)| solved.issues.beyond_statement > 0) {
            let name = &rows[0].workload;
            let why = "is outside the statement's limits, so the command is not run on it";
            self.sink.warn(Kind::BEYOND_STATEMENT, &format!("{name} {why}"));
            return Ok(());
        }
        for (pool, row) in self.pools.iter().zip(rows) {
            pool.install(|| system::warn_of_few_descriptors(self.sink));
            let judge = pool.install(|| Judge::new(program.clone(), *limits, STATEMENT));
            self.sink.progress().begin(files.len(), "files raced");
            let started = Instant::now();
            pool.install(|| race(&judge, &files, || self.sink.progress().advance()))?;
            let seconds = started.elapsed().as_secs_f64();
            let workload = row.workload.clone();
            let ratio = seconds / row.median_seconds;
            on_event(BenchEvent::Race(Race { workload, threads: row.threads, seconds, ratio }));
        }
        Ok(())
    }
}
