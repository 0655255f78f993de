//! The `bench` command, which times the real batch at several thread counts.

pub mod command;
pub mod compare;
pub mod json;
mod kinds;
pub mod machine;
pub mod meter;
pub mod plot;
pub mod print;
pub mod print_comparison;
pub mod race;
pub mod results;
pub mod rows;
pub mod score;
pub mod session;
pub mod stages;
pub mod statistics;
mod topology;
pub mod workload;

use std::collections::BTreeSet;
use std::time::Instant;

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::batch::answers::Answers;
use crate::batch::jobs;
use crate::batch::solving::{Solved, Solver};
use crate::batch::task::Task;
use crate::console::report::{CommandError, Kind, Result, Silent};
use crate::console::system::within_memory;
use crate::files::Entry;
use crate::files::read::stream::Expect;
use crate::solver::hardware::stages::measure;
use meter::{Elapsed, Stopwatch};
use results::{Machine, Stages, Timing};
use statistics::Runs;
use workload::Workload;

/// The answers of the first, untimed run. Every later run must give the same.
pub struct Baseline {
    pub results: Vec<(Entry, Result<Solved>)>,
    pub bytes: u64,
}

/// The benchmark of one workload.
pub struct Bench<'a> {
    pub workload: &'a Workload,
    pub solver: Solver,
    pub stopwatch: &'a dyn Stopwatch,
}

/// The timings on one thread pool.
pub struct Series {
    threads: usize,
    /// The names of the engines that ran, which depend on the number of threads.
    engines: String,
    solving: Runs,
    reading: Runs,
    stages: Stages,
}

impl Bench<'_> {
    pub fn baseline(&self) -> Result<Baseline> {
        let lengths = self.read()?.into_iter().filter_map(|(_, length)| length.ok());
        Ok(Baseline { bytes: lengths.sum(), results: self.solve()? })
    }

    /// Runs a warm-up and then `runs` timed runs in each pool. The pools take turns, so that a busy
    /// period on the machine affects them equally.
    pub fn sweep(
        &self,
        baseline: &Baseline,
        pools: &[ThreadPool],
        runs: usize,
        on_run: impl Fn(),
    ) -> Result<Vec<Series>> {
        let solve = |pool: &ThreadPool| {
            let (results, elapsed) = self.timed(pool, || self.solve());
            let results = results?;
            baseline.confirm(&results, pool.current_num_threads()).map(|()| (elapsed, results))
        };
        let read = |pool: &ThreadPool| {
            let (lengths, elapsed) = self.timed(pool, || self.read());
            lengths.map(|_| elapsed)
        };
        let mut all = Vec::new();
        for pool in pools {
            let (warm_up, results) = solve(pool)?;
            let engines = engines(results.iter().filter_map(|(_, result)| result.as_ref().ok()));
            let solving = Runs::after_warm_up(warm_up.wall);
            // The read-only pass is just a point of comparison, so it gets a quarter of the time.
            let reading = Runs::after_warm_up(4.0 * read(pool)?.wall);
            let stages = pool.install(|| self.stages(solving.repeats))?;
            let threads = pool.current_num_threads();
            all.push(Series { threads, engines, solving, reading, stages });
            on_run();
        }
        for _ in 0..runs {
            for (pool, series) in pools.iter().zip(&mut all) {
                series.solving.add(|| solve(pool).map(|(elapsed, _)| elapsed))?;
                series.reading.add(|| read(pool))?;
                on_run();
            }
        }
        Ok(all)
    }

    /// Summarises the series. `free_cores` is how many cores other processes left free meanwhile,
    /// if that is known.
    pub fn timings(
        &self,
        baseline: &Baseline,
        all: &[Series],
        machine: &Machine,
        free_cores: Option<f64>,
    ) -> Vec<Timing> {
        let files = baseline.results.len();
        let mut timings = Vec::new();
        for &Series { threads, ref engines, ref solving, ref reading, stages } in all {
            let median = solving.median();
            let seconds = solving.seconds();
            let speedup = all[0].solving.median() / median;
            let ideal = threads as f64 / all[0].threads as f64;
            let needed = threads.min(machine.cores);
            let busy = free_cores.is_some_and(|free| statistics::is_busy(free, needed));
            timings.push(Timing {
                workload: self.workload.name.clone(),
                engine: engines.clone(),
                threads,
                median_seconds: median,
                files_per_second: files as f64 / median,
                speedup,
                efficiency: speedup / ideal,
                pooled: 1,
                // On a busy machine, the time lost to other work would look like serial code.
                serial_share: statistics::serial_share(speedup, ideal).filter(|_| !busy),
                spread: solving.spread(),
                seconds: statistics::sorted(&seconds),
                read_seconds: reading.median(),
                files,
                bytes: baseline.bytes,
                megabytes_per_second: baseline.bytes as f64 / 1e6 / median,
                noisy: solving.is_noisy(),
                too_short: solving.is_too_short(),
                repeats: Some(solving.repeats),
                cpu_usage: Some(solving.cpu_usage()),
                interval: statistics::interval(&seconds),
                run_seconds: Some(seconds),
                drift: solving.drift(),
                busy: Some(busy),
                note: machine.note_for(threads),
                stages: Some(stages),
            });
        }
        timings
    }

    pub fn timed<T: Send>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> T + Send,
    ) -> (T, Elapsed) {
        pool.install(|| {
            let start = self.stopwatch.now();
            (work(), self.stopwatch.since(start))
        })
    }

    /// Measures the stages. This uses separate passes, because reading the clock at each stage
    /// would slow down the timed ones.
    fn stages(&self, passes: usize) -> Result<Stages> {
        let threads = rayon::current_num_threads() as f64;
        let clock = Instant::now();
        let mut find = 0.0;
        let (outcome, [read, parse, solve]) = measure(|| -> Result<()> {
            for _ in 0..passes {
                let start = Stopwatch::now(&clock);
                let inputs = self.find()?;
                // Several threads may list folders, and each may wait for the disk.
                let elapsed = clock.since(start);
                find += elapsed.cpu.clamp(elapsed.wall, threads * elapsed.wall);
                self.solve_found(inputs);
            }
            Ok(())
        });
        let available = threads * clock.elapsed().as_secs_f64();
        outcome.map(|()| Stages::of([find, read, parse, solve], available))
    }

    fn find(&self) -> Result<Vec<Entry>> {
        self.workload.selection.inputs(&Silent)
    }

    fn solve(&self) -> Result<Vec<(Entry, Result<Solved>)>> {
        Ok(self.solve_found(self.find()?))
    }

    fn solve_found(&self, inputs: Vec<Entry>) -> Vec<(Entry, Result<Solved>)> {
        on_every_file(inputs, |task| self.solver.solve(task, &Silent))
    }

    /// Finds the files and touches each cache line of them once. No solver can be faster than this.
    fn read(&self) -> Result<Vec<(Entry, Result<u64>)>> {
        const CACHE_LINE: usize = 64;
        const PIECE: usize = 1 << 20;
        Ok(on_every_file(self.find()?, |task| {
            let bytes = within_memory(|| task.opened()?.load(self.solver.may_map, Expect::Cases))?;
            let look =
                |piece: &[u8]| piece.iter().step_by(CACHE_LINE).fold(0, |seen, byte| seen ^ byte);
            bytes.par_chunks(PIECE).for_each(|piece| _ = std::hint::black_box(look(piece)));
            Ok(bytes.len() as u64)
        }))
    }
}

fn on_every_file<T: Send>(
    inputs: Vec<Entry>,
    job: impl Fn(Task) -> Result<T> + Sync,
) -> Vec<(Entry, Result<T>)> {
    let mut results = Vec::with_capacity(inputs.len());
    jobs::for_each_file(&inputs, &Silent, |_, task| Ok(job(task)), |_, own| results.push(own));
    inputs.into_iter().zip(results).collect()
}

fn engines<'a>(all: impl Iterator<Item = &'a Solved>) -> String {
    let names: BTreeSet<&str> = all.map(|solved| solved.engine.name()).collect();
    Vec::from_iter(names).join("+")
}

fn answers((_, result): &(Entry, Result<Solved>)) -> std::result::Result<&Answers, &CommandError> {
    result.as_ref().map(|solved| &solved.answers)
}

impl Baseline {
    pub fn solved(&self) -> impl Iterator<Item = (&Entry, &Solved)> {
        self.results.iter().filter_map(|(input, result)| Some((input, result.as_ref().ok()?)))
    }

    fn confirm(&self, results: &[(Entry, Result<Solved>)], threads: usize) -> Result<()> {
        let refuse = |what: &str| {
            let cause = format!("a run on {threads} threads {what} than the first run");
            CommandError::new(Kind::DISAGREEMENT, cause)
        };
        if results.len() != self.results.len() {
            return Err(refuse("found other files"));
        }
        match results.iter().zip(&self.results).find(|(now, first)| answers(now) != answers(first))
        {
            Some(((input, _), _)) => Err(refuse("gave another answer").in_file(&input.path)),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU32;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::console::system::new_pool;
    use crate::files::find::Selection;

    /// A fake clock on which each pass takes a little longer than the last, and keeps half a core
    /// busy.
    struct Overheating(AtomicU32);

    impl Stopwatch for Overheating {
        fn now(&self) -> Elapsed {
            let wall = f64::from(self.0.fetch_add(1, Relaxed) + 100).powi(2);
            Elapsed { wall, cpu: wall / 2.0 }
        }
    }

    #[test]
    fn a_sweep_reports_what_its_clock_shows_and_refuses_another_answer() {
        let folder = tempfile::tempdir().unwrap();
        let write = |size: u32| {
            std::fs::write(folder.path().join("1.in"), format!("2 2 1\n1 1 0 1 {size}\n")).unwrap()
        };
        let workload = Workload::given(Selection::of(vec![folder.path().to_owned()]));
        let stopwatch = &Overheating(AtomicU32::new(0));
        let bench = Bench { workload: &workload, solver: Solver::default(), stopwatch };
        let pools = [1, 2].map(|threads| new_pool(threads).unwrap());
        write(1);
        let baseline = bench.baseline().unwrap();
        let series = bench.sweep(&baseline, &pools, 9, || ()).unwrap();
        let machine = Machine { cores: 2, ..Machine::default() };
        let timings = |free_cores| bench.timings(&baseline, &series, &machine, Some(free_cores));

        let [one, two] = &timings(2.0)[..] else { panic!() };
        assert_eq!(one.run_seconds, Some((217..=345).step_by(16).map(f64::from).collect()));
        assert_eq!((one.median_seconds, one.interval), (281.0, Some([233.0, 329.0])));
        assert_eq!((one.cpu_usage, one.drift), (Some(0.5), Some(321.0 / 241.0 - 1.0)));
        assert_eq!((two.busy, two.serial_share), (Some(false), Some(1.0)));
        assert_eq!(two.efficiency, one.median_seconds / two.median_seconds / 2.0);

        let [one, two] = &timings(1.1)[..] else { panic!() };
        assert_eq!((one.busy, two.busy, two.serial_share), (Some(false), Some(true), None));

        let changed = bench.sweep(&baseline, &pools, 2, || write(2));
        assert_eq!(changed.err().unwrap().kind, Kind::DISAGREEMENT);
    }
}
