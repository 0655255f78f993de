//! `fishking bench`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use rayon::ThreadPool;
use serde_json::json;

use super::args::{EngineChoice, Threads, cannot_start, program, seconds, thread_count};
use super::console::Console;
use super::inputs::Inputs;
use super::timings::Report;
use crate::bench::plot::{self, Curve};
use crate::bench::workload::{Standard, Workload};
use crate::bench::{Bench, machine, timed};
use crate::error::{Error, Result};
use crate::escape::{counted, escape};
use crate::files::{scratch, whole};
use crate::judge::Judge;
use crate::judge::race::race;
use crate::simd::InstructionSet;

/// Time the solver at several thread counts
///
/// Times the real batch path, from finding files to answers, after a warm-up. Without a path it
/// generates two standard workloads, by which machines can be compared, and removes them after.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking bench --plot speedup.svg
  fishking bench tests --threads 1,2,4 --runs 9
  fishking bench tests -- ./a.out")]
pub struct BenchCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The thread counts to try [default: the powers of two up to every core, and every core]
    #[arg(short = 'j', long, value_name = "N,N,…", value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// Timed runs at each thread count
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Make the standard workloads N times as large; each step takes 220 MB of temporary files
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with_all = ["paths", "files_from"],
          value_parser = clap::value_parser!(u16).range(1..=1000))]
    scale: u16,
    #[command(flatten)]
    engine: EngineChoice,
    /// Draw the speed-up against the ideal line
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Wall-clock time allowed to COMMAND for each case
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// A solution to race over the same files, once at each thread count
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl BenchCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        Threads::default().start()?;
        let pools = self.pools(console)?;
        if !self.inputs.is_empty() {
            return self.time(console, &[self.given_workload(console)?], &pools);
        }
        let create = || tempfile::Builder::new().prefix(".fishking-bench-").tempdir();
        let (_tracked, folder) = scratch::track(create)
            .map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
        let standards = Standard::all(self.scale.into());
        console
            .progress
            .begin(standards.iter().map(|standard| standard.files).sum(), "files generated");
        let write =
            |standard: &Standard| standard.write(folder.path(), || console.progress.advance());
        self.time(console, &standards.iter().map(write).collect::<Result<Vec<_>>>()?, &pools)
    }

    fn pools(&self, console: &Console) -> Result<Vec<ThreadPool>> {
        let cores = machine::cores();
        let mut counts = if self.threads.is_empty() {
            machine::usual_thread_counts(cores)
        } else {
            self.threads.clone()
        };
        counts.sort_unstable();
        counts.dedup();
        if counts.iter().any(|&count| count > cores) {
            console.warn(&format!(
                "this machine has {}, so more threads than that take turns",
                counted(cores, "core")
            ));
        }
        let pool = |count: usize| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(count)
                .build()
                .map_err(|cause| cannot_start(count, &cause))
        };
        counts.into_iter().map(pool).collect()
    }

    fn given_workload(&self, console: &Console) -> Result<Workload> {
        let paths = self.inputs.paths()?;
        let found = self.inputs.find_in(&paths, console)?;
        match found.inputs.iter().find(|input| input.is_stream()) {
            Some(stream) => {
                Err(Error::usage("bench reads its files many times, which a stream does not allow")
                    .in_file(&stream.path))
            }
            None => Ok(Workload::given(paths, self.inputs.glob.clone())),
        }
    }

    fn time(&self, console: &Console, workloads: &[Workload], pools: &[ThreadPool]) -> Result<()> {
        let machine = print_machine(console);
        let (mut curves, mut files) = (Vec::new(), 0);
        for workload in workloads {
            let bench = Bench { workload, solver: self.engine.solver() };
            console.progress.begin(pools.len() * (usize::from(self.runs) + 1), "runs");
            let baseline = bench.baseline()?;
            files += baseline.results.len();
            baseline
                .results
                .iter()
                .filter_map(|(_, result)| result.as_ref().err())
                .for_each(|error| console.fail(error));
            if baseline.solved().next().is_none() {
                continue;
            }
            let timings =
                bench.sweep(&baseline, pools, self.runs.into(), || console.progress.advance())?;
            let report =
                Report { workload: &workload.name, baseline: &baseline, timings: &timings };
            report.print(console);
            self.race(console, &report, pools).unwrap_or_else(|error| console.fail(&error));
            curves.push(Curve { workload: workload.name.clone(), points: report.scalings() });
        }
        if let Some(path) = self.plot.as_ref().filter(|_| !curves.is_empty()) {
            whole::overwrite(path, plot::svg(&machine, &curves)?.as_bytes())?;
        }
        console.closing_line(
            files,
            "file",
            &format!(", {} at each thread count", counted(self.runs.into(), "timed run")),
        );
        Ok(())
    }

    fn race(&self, console: &Console, report: &Report, pools: &[ThreadPool]) -> Result<()> {
        if self.command.is_empty() {
            return Ok(());
        }
        let files: Vec<_> = report.baseline.solved().collect();
        if self.inputs.is_empty() && files.iter().any(|(_, solved)| solved.beyond_statement > 0) {
            console.remark(format_args!(
                "{} is outside the statement's limits, so the command is not run on it",
                report.workload
            ));
            return Ok(());
        }
        for (pool, timing) in pools.iter().zip(report.timings) {
            let judge = Judge::new(program(&self.command, self.time_limit)?, timing.threads);
            console.progress.begin(files.len(), "files raced");
            let (outcome, seconds) =
                pool.install(|| timed(|| race(&judge, &files, || console.progress.advance())));
            outcome?;
            report.print_race(console, timing, seconds);
        }
        Ok(())
    }
}

fn print_machine(console: &Console) -> String {
    let (processor, cores, vectors) =
        (machine::processor(), machine::cores(), InstructionSet::chosen().name());
    let (os, version) = (std::env::consts::OS, env!("CARGO_PKG_VERSION"));
    let description =
        format!("{}, {}, {vectors}, {os}", escape(&processor), counted(cores, "core"));
    if console.is_json() {
        console.print_json(&json!({
            "type": "machine", "processor": processor, "cores": cores, "vectors": vectors, "os": os, "version": version,
        }));
    } else {
        console.print(format_args!("fishking {version} on {description}"));
    }
    description
}
