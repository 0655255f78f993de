//! The flags of `fishking bench`, and its entry point.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::print::Printer;
use super::results::Machine;
use super::session::{Benchmark, Workloads, pools};
use super::workload::MAX_SCALE;
use super::{compare, plot, print_comparison};
use crate::batch::flags::EngineFlags;
use crate::console::Console;
use crate::console::flags::{ThreadFlags, output_path, seconds, thread_count};
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::Entry;
use crate::files::flags::{InputFlags, expanded};
use crate::files::write::output::{OutputFile, OutputKind};
use crate::files::write::undo::Undo;
use crate::runner::process::{Program, RunLimits};
use crate::solver::escape::counted;

const SAVED: OutputKind =
    OutputKind::StartsWith("{\"type\":\"machine\"", "a benchmark's saved results");

/// Benchmark this machine at several thread counts
///
/// After a warm-up, it times the whole job, from finding the files to their answers. Without a path
/// it generates three standard workloads, and removes them afterwards. It then ends with a score,
/// in millions of sharks per second, for one thread and for all.
#[derive(Args)]
#[command(after_help = "\
Columns:
  threads    How many threads solved the workload
  median     The time of one pass over it: the median of the runs
  95%        How far off that median may be, with 95% confidence; needs 6 runs
  CPU        CPU usage: 1.00 for each core kept busy
  files/s    Throughput, as is MB/s
  speed-up   Against the fewest threads tried
  effic.     Efficiency: the speed-up as a share of the ideal
  read only  The time to merely find and read the files

Stages, as shares of the time of all threads:
  find       Listing the files
  read       Opening and reading or mapping them
  parse      Turning text into checked sharks
  solve      Moving the sharks
  idle       Waiting for work, or for other threads

Notes beside a row:
  busy       Other work took cores that these threads needed
  SMT        Some threads are siblings on one physical core
  E-cores    Some threads run on efficiency cores
  shared     There are more threads than this process has cores

Examples:
  fishking bench --plot speedup.svg
  fishking bench --label laptop --save laptop.json
  fishking bench --compare laptop.json server.json --plot machines.svg
  fishking bench tests --threads 1,2,4 --runs 9
  fishking bench tests -- ./a.out")]
pub struct BenchCommand {
    #[command(flatten)]
    inputs: InputFlags,
    /// The thread counts to try [default: the powers of two, the physical cores, and every core]
    #[arg(short = 'j', long, value_name = "N,N,…", value_delimiter = ',')]
    #[arg(value_parser = thread_count())]
    threads: Vec<usize>,
    /// The number of timed runs at each thread count
    #[arg(long, value_name = "N", default_value_t = 11)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Make the standard workloads N times as large; each step takes 500 MB of temporary files
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(conflicts_with_all = ["paths", "files_from"])]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_SCALE)))]
    scale: u16,
    #[command(flatten)]
    engine: EngineFlags,
    /// What to call this machine in a comparison
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Also save the results, as `--format json` prints them
    #[arg(long, value_name = "FILE.json", value_parser = output_path())]
    save: Option<PathBuf>,
    /// Run nothing, and compare saved results in Markdown tables; results with the same label are
    /// pooled
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["paths", "files_from", "glob", "exclude", "pair"])]
    #[arg(conflicts_with_all = ["threads", "runs", "scale", "engine", "label", "save", "command"])]
    compare: Vec<PathBuf>,
    /// Draw the speed-up and the stages, or the compared machines' scores and throughput
    #[arg(long, value_name = "FILE.svg", value_parser = output_path())]
    plot: Option<PathBuf>,
    /// The time allowed to COMMAND for each case
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// A solution to time on the same files, once at each thread count
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl BenchCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        let is_svg =
            |path: &Path| path.extension().is_none_or(|end| end.eq_ignore_ascii_case("svg"));
        if let Some(path) = self.plot.as_deref().filter(|path| !is_svg(path)) {
            let message = "this will be an SVG image, whatever its name";
            console.warn_about(Kind::PLOT_NAME, path, &message);
        }
        if !self.compare.is_empty() {
            return self.compare(console, &expanded(&self.compare));
        }
        ThreadFlags::default().start()?;
        let selection =
            if self.inputs.is_empty() { None } else { Some(self.inputs.selection(console)?) };
        let inputs = selection.as_ref().map_or(Ok(Vec::new()), |own| own.inputs(console))?;
        let output = |path: &Option<PathBuf>, format: OutputKind| {
            let read = inputs.iter().map(Entry::file);
            path.as_ref().map(|path| OutputFile::new(path, format, read)).transpose()
        };
        let plot = output(&self.plot, OutputKind::Svg)?;
        let save = output(&self.save, SAVED)?;
        if self.plot.is_some() && self.plot == self.save {
            return Err(CommandError::usage("--plot and --save need a file each"));
        }
        let limits = RunLimits { time: self.time_limit, memory_bytes: None, reads_peak: false };
        let rival = Program::from_command(&self.command).map(|program| (program, limits));
        let machine = Machine::here(self.label.clone());
        let session = Benchmark {
            pools: pools(&self.threads, &machine, console)?,
            machine: &machine,
            runs: self.runs.into(),
            solver: self.engine.solver(),
            rival,
            sink: console,
        };
        let workloads = match selection {
            Some(selection) => Workloads::given(selection, &inputs)?,
            None => Workloads::standard(self.scale.into(), console)?,
        };

        let mut printer = Printer::new(console);
        printer.machine(&machine);
        // The first timing will overwrite the earlier results, so they are saved before any work is
        // done.
        Undo::save(&save.as_ref().and_then(|file| file.at_risk(b"")), console)?;
        let files = session.run(&workloads, |event| {
            printer.event(event);
            // Saving after each event keeps the finished timings safe from an interrupt. A failure
            // is reported at the end.
            if let Some(file) = save.as_ref().filter(|file| !file.is_written_through()) {
                let _ = file.write(&printer.saved);
            }
        })?;
        console.flush();
        let runs = counted(self.runs.into(), "timed run");
        let more = format!(", {runs} at each thread count");
        if !printer.timings.is_empty() {
            if let Some(file) = &save {
                file.write(&printer.saved)?;
            }
            if let Some(file) = plot {
                let image = plot::of_machine(&machine, &printer.timings, printer.score)?;
                file.write(image.as_bytes())?;
            }
        }
        console.closing_line(files, "file", &more);
        Ok(())
    }

    fn compare(&self, console: &Console, files: &[PathBuf]) -> Result<()> {
        let read = || files.iter().map(PathBuf::as_path);
        let plot = self.plot.as_ref().map(|path| OutputFile::new(path, OutputKind::Svg, read()));
        let plot = plot.transpose()?;
        let all = compare::read_all(files, console);
        if all.is_empty() {
            return Ok(());
        }
        let comparisons = compare::compare(&all, console);
        if comparisons.is_empty() {
            return Err(CommandError::usage(
                "these results share no workload of the same name and size",
            ));
        }
        print_comparison::print(console, &all, &comparisons);
        console.flush();
        plot.map_or(Ok(()), |file| file.write(plot::of_comparison(&all, &comparisons)?.as_bytes()))
    }
}
