//! `fishking bench`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use rayon::ThreadPool;

use super::args::{EngineChoice, Threads, program, seconds, thread_count};
use super::inputs::{Inputs, expanded};
use crate::app::commands::bench::machine;
use crate::app::commands::bench::results::{Machine, Race, Timing};
use crate::app::commands::bench::session::{BenchEvent, Benchmark, Workloads};
use crate::app::files::Entry;
use crate::app::files::write::output::{OutputFile, OutputKind};
use crate::app::output::console::Console;
use crate::app::output::json::Object;
use crate::app::output::plot;
use crate::app::program::runner::RunLimits;
use crate::app::report::{Concern, Result};
use crate::app::system;
use crate::escape::{counted, escape};

const SAVED: OutputKind =
    OutputKind::StartsWith("{\"type\":\"machine\"", "a benchmark's saved results");

/// Time the solver at several thread counts
///
/// Times the real batch path, from finding files to answers, after a warm-up. Without a path it
/// generates two standard workloads, by which machines can be compared, and removes them after.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking bench --plot speedup.svg
  fishking bench --label laptop --save laptop.json
  fishking bench --compare laptop.json server.json --plot machines.svg
  fishking bench tests --threads 1,2,4 --runs 9
  fishking bench tests -- ./a.out")]
pub struct BenchCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The thread counts to try [default: the powers of two up to every core, and every core]
    #[arg(short = 'j', long, value_name = "N,N,…", value_delimiter = ',')]
    #[arg(value_parser = thread_count())]
    threads: Vec<usize>,
    /// Timed runs at each thread count
    #[arg(long, value_name = "N", default_value_t = 7)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Make the standard workloads N times as large; each step takes 220 MB of temporary files
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with_all = ["paths", "files_from"],
          value_parser = clap::value_parser!(u16).range(1..=1000))]
    scale: u16,
    #[command(flatten)]
    engine: EngineChoice,
    /// What to call this machine in a comparison
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Also save the results, as `--format json` prints them
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,
    /// Run nothing, and set saved results side by side as Markdown tables
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["paths", "files_from", "glob", "exclude", "pair"])]
    #[arg(conflicts_with_all = ["threads", "runs", "scale", "engine", "label", "save", "command"])]
    compare: Vec<PathBuf>,
    /// Draw the speed-up against the ideal line, or each compared machine's throughput
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// The time allowed to COMMAND for each case
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// A solution to race over the same files, once at each thread count
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl BenchCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        if !self.compare.is_empty() {
            return super::compare::run(console, &expanded(&self.compare), self.plot.as_deref());
        }
        Threads::default().start()?;
        let selection = if self.inputs.is_empty() { None } else { Some(self.inputs.selection()?) };
        let inputs = selection
            .as_ref()
            .map(|selection| selection.inputs(console))
            .transpose()?
            .unwrap_or_default();
        let output = |path: &Option<PathBuf>, format: OutputKind| {
            path.as_ref()
                .map(|path| OutputFile::new(path, format, inputs.iter().map(Entry::file)))
                .transpose()
        };
        let plot = output(&self.plot, OutputKind::Svg)?;
        let save = output(&self.save, SAVED)?;
        let rival = program(&self.command)
            .map(|program| (program, RunLimits { time: self.time_limit, memory_bytes: None }));
        let session = Benchmark {
            pools: self.pools(console)?,
            runs: self.runs.into(),
            solver: self.engine.solver(),
            rival,
            sink: console,
        };
        let workloads = match selection {
            Some(selection) => Workloads::given(selection, &inputs)?,
            None => Workloads::standard(self.scale.into(), console)?,
        };

        let machine = Machine::here(self.label.clone());
        let mut printer = Printer { console, saved: Vec::new(), timings: Vec::new() };
        printer.machine(&machine);
        let files = session.run(&workloads, |event| match event {
            BenchEvent::Timings(timings) => printer.timings(timings),
            BenchEvent::Race(race) => printer.race(&race),
        })?;
        console.flush();
        if let Some(save) = save.filter(|_| !printer.timings.is_empty()) {
            save.write(&printer.saved)?;
        }
        if let Some(output) = plot.filter(|_| !printer.timings.is_empty()) {
            output.write(plot::speedup(&machine.description(), &printer.timings)?.as_bytes())?;
        }
        console.closing_line(
            files,
            "file",
            &format!(", {} at each thread count", counted(self.runs.into(), "timed run")),
        );
        Ok(())
    }

    fn pools(&self, console: &Console) -> Result<Vec<ThreadPool>> {
        let cores = system::cores();
        let mut counts = if self.threads.is_empty() {
            machine::usual_thread_counts(cores)
        } else {
            self.threads.clone()
        };
        counts.sort_unstable();
        counts.dedup();
        if counts.iter().any(|&count| count > cores) {
            console.warn(
                Concern::TooManyThreads,
                format!(
                    "this machine has {}, so more threads than that take turns",
                    counted(cores, "core")
                ),
            );
        }
        counts.into_iter().map(system::new_pool).collect()
    }
}

/// Prints the results as they come, and keeps them for the files.
struct Printer<'a> {
    console: &'a Console,
    saved: Vec<u8>,
    timings: Vec<Vec<Timing>>,
}

impl Printer<'_> {
    fn print(&mut self, object: &Object, line: String) {
        object.write_line(&mut self.saved);
        if self.console.is_json() {
            self.console.print_json(object)
        } else {
            self.console.print_lines([line])
        }
    }

    fn text_only(&self, line: String) {
        if !self.console.is_json() {
            self.console.print_lines([line]);
        }
    }

    fn machine(&mut self, machine: &Machine) {
        let label =
            machine.label.as_ref().map_or(String::new(), |label| format!("{}: ", escape(label)));
        self.print(
            &Object::Machine(machine),
            format!("fishking {} on {label}{}", machine.version, machine.description()),
        );
    }

    fn timings(&mut self, timings: &[Timing]) {
        let (Some(first), Some(last)) = (timings.first(), timings.last()) else { return };
        let name = escape(&first.workload);
        let files = counted(first.files, "file");
        let megabytes = first.bytes as f64 / 1e6;
        self.text_only(format!("\n{name}: {files}, {megabytes:.1} MB, engine {}", first.engine));
        self.text_only(
            "threads     median  spread   files/s    MB/s  speed-up  efficiency  read only".into(),
        );
        for timing in timings {
            let line = format!(
                "{:>7} {:>7.1} ms {:>7} {:>9.digits$} {:>7.0} {:>8.2}× {:>10.0}% {:>7.1} ms",
                timing.threads,
                timing.median_seconds * 1e3,
                format!("±{:.0}%", timing.spread * 100.0),
                timing.files_per_second,
                timing.megabytes_per_second,
                timing.speedup,
                timing.efficiency * 100.0,
                timing.read_seconds * 1e3,
                digits = usize::from(timing.files_per_second < 100.0),
            );
            self.print(&Object::Timing(timing), line);
        }
        if let (1, Some(share)) = (first.threads, last.serial_share) {
            self.text_only(format!(
                "serial share, from {} threads: {:.0}%",
                last.threads,
                share * 100.0
            ));
        }
        if timings.iter().any(|timing| timing.too_short) {
            self.console.warn(
                Concern::TooShort,
                format!("{name}: even repeated, its runs are too short to trust; use more files"),
            );
        } else if timings.iter().any(|timing| timing.noisy) {
            self.console.warn(
                Concern::Noisy,
                format!(
                    "{name}: the runs are noisy, with a spread over ±10%; \
                     stop other \
                     work, or \
                     raise --runs"
                ),
            );
        }
        self.timings.push(timings.to_vec());
    }

    fn race(&mut self, race: &Race) {
        let Race { threads, seconds, ratio, .. } = race;
        self.print(
            &Object::Race(race),
            format!(
                "the command, {threads} at a time: {:.1} ms, {ratio:.1}× fishking's time",
                seconds * 1e3
            ),
        );
    }
}
