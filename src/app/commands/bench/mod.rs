//! Times the real batch path at several thread counts.

pub mod compare;
pub mod machine;
pub mod race;
pub mod results;
pub mod session;
pub mod statistics;
pub mod workload;

use std::ops::ControlFlow;
use std::time::Instant;

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::app::files::read::stream::Expect;
use crate::app::files::{Entry, read};
use crate::app::pipeline::batch::{self, Allowance, Attempt, Stride};
use crate::app::pipeline::solver::{Solved, Solver};
use crate::app::report::{Fault, Result, Silent};
use crate::app::system::within_memory;
use crate::error::ErrorKind;
use results::Timing;
use statistics::{Runs, Scaling, repeats_for};
use workload::Workload;

/// What the first, untimed run found. Every later run must find the same.
pub struct Baseline {
    pub results: Vec<(Entry, Result<Solved>)>,
    pub bytes: u64,
}

pub struct Bench<'a> {
    pub workload: &'a Workload,
    pub solver: Solver,
}

/// The runs so far of one thing on one pool.
struct Series {
    repeats: usize,
    seconds: Vec<f64>,
}

impl Series {
    fn after_warm_up(seconds: f64) -> Self {
        Series { repeats: repeats_for(seconds), seconds: Vec::new() }
    }

    fn add_run(&mut self, time_one_pass: impl Fn() -> Result<f64>) -> Result<()> {
        let mut total = 0.0;
        for _ in 0..self.repeats {
            total += time_one_pass()?;
        }
        self.seconds.push(total / self.repeats as f64);
        Ok(())
    }
}

impl Bench<'_> {
    pub fn baseline(&self) -> Result<Baseline> {
        let lengths = self.read()?.into_iter().filter_map(|(_, length)| length.ok());
        Ok(Baseline { bytes: lengths.sum(), results: self.solve()? })
    }

    /// A warm-up and then `runs` timed runs in each pool. The pools take turns, so that a busy
    /// spell on the machine falls on all of them alike.
    pub fn sweep(
        &self,
        baseline: &Baseline,
        pools: &[ThreadPool],
        runs: usize,
        on_run: impl Fn(),
    ) -> Result<Vec<Timing>> {
        let solve = |pool: &ThreadPool| {
            let (results, seconds) = pool.install(|| timed(|| self.solve()));
            baseline.confirm(&results?, pool.current_num_threads()).map(|()| seconds)
        };
        let read = |pool: &ThreadPool| {
            let (lengths, seconds) = pool.install(|| timed(|| self.read()));
            lengths.map(|_| seconds)
        };
        let mut series = Vec::new();
        for pool in pools {
            // Reading is only a point of comparison, so it gets a quarter of the time.
            series.push((
                Series::after_warm_up(solve(pool)?),
                Series::after_warm_up(4.0 * read(pool)?),
            ));
            on_run();
        }
        for _ in 0..runs {
            for (pool, (solving, reading)) in pools.iter().zip(&mut series) {
                solving.add_run(|| solve(pool))?;
                reading.add_run(|| read(pool))?;
                on_run();
            }
        }
        let mut timings: Vec<Timing> = Vec::new();
        for (pool, (solving, reading)) in pools.iter().zip(series) {
            let solving = Runs::new(solving.seconds, solving.repeats);
            let reading = Runs::new(reading.seconds, reading.repeats);
            let threads = pool.current_num_threads();
            let median = solving.median();
            let files = baseline.results.len();
            let scaling = match timings.first() {
                Some(base) => Scaling {
                    speedup: base.median_seconds / median,
                    ideal: threads as f64 / base.threads as f64,
                },
                None => Scaling { speedup: 1.0, ideal: 1.0 },
            };
            timings.push(Timing {
                workload: self.workload.name.clone(),
                engine: baseline.engines(),
                threads,
                median_seconds: median,
                files_per_second: files as f64 / median,
                speedup: scaling.speedup,
                efficiency: scaling.efficiency(),
                serial_share: scaling.serial_share(),
                spread: solving.spread(),
                seconds: solving.seconds().to_vec(),
                read_seconds: reading.median(),
                files,
                bytes: baseline.bytes,
                megabytes_per_second: baseline.bytes as f64 / 1e6 / median,
                noisy: solving.is_noisy(),
                too_short: solving.is_too_short(),
                repeats: Some(solving.repeats),
            });
        }
        Ok(timings)
    }

    fn solve(&self) -> Result<Vec<(Entry, Result<Solved>)>> {
        self.on_every_file(|input, allowance| self.solver.solve(input, allowance, &Silent))
    }

    /// The limit for any solver: find the files and look at each cache line of them once.
    fn read(&self) -> Result<Vec<(Entry, Result<u64>)>> {
        const CACHE_LINE: usize = 64;
        const PIECE: usize = 1 << 20;
        self.on_every_file(|input, allowance| {
            let opened = read::open(input)?;
            allowance.ask(opened.length().unwrap_or(0))?;
            let bytes = within_memory(|| opened.load(self.solver.may_map, Expect::Cases))?;
            let look =
                |piece: &[u8]| piece.iter().step_by(CACHE_LINE).fold(0, |seen, byte| seen ^ byte);
            bytes.par_chunks(PIECE).for_each(|piece| _ = std::hint::black_box(look(piece)));
            Ok(bytes.len() as u64)
        })
    }

    fn on_every_file<T: Send>(
        &self,
        job: impl Fn(&Entry, Allowance) -> Attempt<T> + Sync,
    ) -> Result<Vec<(Entry, Result<T>)>> {
        let inputs = self.workload.selection.inputs(&Silent)?;
        let mut results = Vec::with_capacity(inputs.len());
        let keep = |_, result: Result<T>| {
            results.push(result);
            ControlFlow::Continue(())
        };
        batch::run(
            inputs.len(),
            Stride::Many,
            |index, allowance| job(&inputs[index], allowance),
            || (),
            keep,
        );
        Ok(inputs.into_iter().zip(results).collect())
    }
}

impl Baseline {
    pub fn solved(&self) -> impl Iterator<Item = (&Entry, &Solved)> {
        self.results.iter().filter_map(|(input, result)| Some((input, result.as_ref().ok()?)))
    }

    /// The names of the engines that ran.
    pub fn engines(&self) -> String {
        let names: std::collections::BTreeSet<&str> =
            self.solved().map(|(_, solved)| solved.engine.name()).collect();
        Vec::from_iter(names).join("+")
    }

    fn confirm(&self, results: &[(Entry, Result<Solved>)], threads: usize) -> Result<()> {
        let refuse = |what: &str| {
            Fault::new(
                ErrorKind::Disagreement,
                format!("a run on {threads} threads {what} than the first run"),
            )
        };
        if results.len() != self.results.len() {
            return Err(refuse("found other files"));
        }
        match results.iter().zip(&self.results).find(|(now, first)| now.1 != first.1) {
            Some(((input, _), _)) => Err(refuse("gave another answer").in_file(&input.path)),
            None => Ok(()),
        }
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_with_another_answer_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let write = |size: u32| {
            std::fs::write(folder.path().join("1.in"), format!("2 2 1\n1 1 0 1 {size}\n")).unwrap()
        };
        let workload = Workload::given(crate::app::files::find::Selection {
            paths: vec![folder.path().to_owned()],
            ..Default::default()
        });
        let bench = Bench { workload: &workload, solver: Solver::default() };
        let pools = [rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap()];
        write(1);
        let baseline = bench.baseline().unwrap();
        assert!(bench.sweep(&baseline, &pools, 2, || ()).is_ok());
        assert_eq!(
            bench.sweep(&baseline, &pools, 2, || write(2)).err().unwrap().kind(),
            ErrorKind::Disagreement
        );
    }
}
