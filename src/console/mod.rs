//! What the command needs from its surroundings: printing, progress, errors, shared flags and the
//! system's limits.
//!
//! This file has the `Console`. It prints results to stdout and everything else to stderr, and
//! derives the exit code from the failures.

pub mod cells;
pub mod flags;
pub mod json;
pub mod kinds;
pub mod progress;
pub mod report;
pub mod system;
pub mod text;

use std::collections::BTreeSet;
use std::fmt::{self, Arguments};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use ::console::{StyledObject, style};
use parking_lot::Mutex;
use serde::Serialize;

use crate::solver::escape::counted;
use cells::{BOM, or_blank, write_csv_row};
use json::Object;
use progress::Progress;
use report::{Advice, CommandError, ProgressSink, Sink, Warning, path_text, show_path};

const BAD_DATA: u8 = 1;
pub const CANNOT_RUN: u8 = 2;

const MAX_FAILURES_NAMED: usize = 3;

/// Results are written in blocks of this size, since one write per result would cost more than
/// solving a small case.
const BLOCK_BYTES: usize = 1 << 16;
/// No result waits longer than this for its block to fill.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The format of the results.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// The command's output. All threads share one.
#[derive(Default)]
pub struct Console {
    pub format: Format,
    /// The columns of the CSV table, once its header has been printed.
    columns: OnceLock<Vec<&'static str>>,
    is_quiet: bool,
    is_dry_run: AtomicBool,
    progress: Progress,
    stdout: Mutex<Stdout>,
    exit_code: AtomicU8,
    failures: AtomicUsize,
    /// The first few files that failed, whose errors may have scrolled away by the end.
    failed_files: Mutex<Vec<String>>,
    undo_zips: Mutex<BTreeSet<String>>,
}

#[derive(Default)]
struct Stdout {
    waiting: Vec<u8>,
    closed: bool,
}

impl Console {
    pub fn start(format: Format, is_quiet: bool) -> Arc<Console> {
        LazyLock::force(&STARTED);
        let progress = Progress::new(!is_quiet);
        let console = Arc::new(Console { format, is_quiet, progress, ..Console::default() });
        let ticking = Arc::clone(&console);
        // This thread flushes the results and draws the bar. If it cannot start, results only
        // appear later.
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                std::thread::sleep(LONGEST_WAIT);
                ticking.flush();
                ticking.progress.tick();
            }
        });
        console
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Prints a line of results.
    pub fn print(&self, line: Arguments) {
        self.fill(|waiting| _ = writeln!(waiting, "{line}"));
    }

    pub fn print_json(&self, object: &impl Serialize) {
        self.fill(|waiting| self.format_json(waiting, object));
    }

    pub fn format_json(&self, text: &mut Vec<u8>, object: &impl Serialize) {
        json::write_line(text, object, self.is_dry_run());
    }

    /// Makes all later results say that nothing was changed.
    pub fn begin_dry_run(&self) {
        self.is_dry_run.store(true, Relaxed);
    }

    pub fn is_dry_run(&self) -> bool {
        self.is_dry_run.load(Relaxed)
    }

    /// Prints the header, if CSV was asked for. The table starts with `path` and `case`, and has a
    /// column `error`.
    pub fn begin_csv(&self, columns: Vec<&'static str>) {
        if self.format == Format::Csv {
            self.print_bytes(BOM.as_bytes());
            self.fill(|waiting| write_csv_row(waiting, self.columns.get_or_init(|| columns)));
        }
    }

    pub fn print_csv(&self, cells: &[&dyn fmt::Display]) {
        self.fill(|waiting| write_csv_row(waiting, cells));
    }

    pub fn print_lines(&self, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.print(format_args!("{line}"));
            if self.break_if_closed().is_break() {
                break;
            }
        }
    }

    /// Returns the number of characters that fit on a line of results.
    pub fn width(&self) -> usize {
        /// This width is used if stdout is not a terminal.
        const USUAL: usize = 120;
        ::console::Term::stdout().size_checked().map_or(USUAL, |(_, columns)| columns.into())
    }

    /// Prints results that already contain their line ends.
    pub fn print_bytes(&self, bytes: &[u8]) {
        for block in bytes.chunks(BLOCK_BYTES) {
            self.fill(|waiting| waiting.extend_from_slice(block));
        }
    }

    /// Returns `Break` once stdout has been closed, so that the caller can stop early.
    pub fn break_if_closed(&self) -> ControlFlow<()> {
        if self.stdout.lock().closed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Prints why a file failed, and names it in the summary. The caller counts the failure.
    pub fn explain_failure(&self, reason: &Warning) {
        reason.paths.iter().for_each(|path| self.name_in_summary(path));
        let advice = advice_clause(reason.advice.as_ref());
        self.say(format_args!("{}{advice}", style(reason).for_stderr().red()));
    }

    /// Counts a failure that has already been printed as a result.
    pub fn count_failure(&self, blames_data: bool) {
        self.failures.fetch_add(1, Relaxed);
        self.exit_code.fetch_max(if blames_data { BAD_DATA } else { CANNOT_RUN }, Relaxed);
    }

    pub fn name_in_summary(&self, failed_file: &Path) {
        let mut names = self.failed_files.lock();
        let name = show_path(failed_file).into_owned();
        if names.len() < MAX_FAILURES_NAMED && !names.contains(&name) {
            names.push(name);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failures.load(Relaxed) > 0
    }

    /// Prints a line to stderr, unless `--quiet` was given.
    pub fn remark(&self, remark: Arguments) {
        if !self.is_quiet {
            self.say(remark);
        }
    }

    /// Prints the last line of a batch, with its rate and those of its `details` that are not 0.
    pub fn summary(&self, count: usize, noun: &str, details: &[(usize, &str)]) {
        let mut more = String::new();
        for (count, what) in details.iter().filter(|(count, _)| *count > 0) {
            more += &format!(", {count} {what}");
        }
        let rate = count as f64 / STARTED.elapsed().as_secs_f64();
        let digits = usize::from(rate < 100.0);
        self.closing_line(count, noun, &format!("{more}, {rate:.digits$} {noun}s/s"));
    }

    /// Prints the number of items, the number that failed, the text `more`, and the elapsed time.
    pub fn closing_line(&self, count: usize, noun: &str, more: &str) {
        self.progress.end();
        let failures = self.failures.load(Relaxed);
        let seconds = STARTED.elapsed().as_secs_f64();
        let names = self.failed_files.lock().clone();
        let named = match names.len() {
            0 => String::new(),
            shown if shown < failures => format!("; the first to fail: {}", names.join(", ")),
            _ => format!("; failed: {}", names.join(", ")),
        };
        let failed = format!("{failures} failed");
        let failed = if failures > 0 { alarming(failed).to_string() } else { failed };
        let items = counted(count, noun);
        self.remark(format_args!("{items}, {failed}{more}, in {seconds:.3} s{named}"));
        if self.is_dry_run() {
            self.remark(format_args!("this was a dry run, so nothing was changed"));
        }
    }

    /// Reports how far an interrupted run had come, and writes the pending results.
    pub fn interrupt(&self) {
        let how_far =
            self.progress.how_far().map_or(String::new(), |done| format!(" after {done}"));
        let seconds = STARTED.elapsed().as_secs_f64();
        self.progress.end();
        // This message goes before the results, since their reader may have stopped reading.
        self.say_now(format_args!("{}{how_far}, in {seconds:.1} s", alarming("interrupted")));
        self.name_undo_zips();
        self.flush();
    }

    /// Names the undo zips. `--quiet` does not hide these lines, because they are the only way
    /// back.
    fn name_undo_zips(&self) {
        for zip in std::mem::take(&mut *self.undo_zips.lock()) {
            self.say_now(format_args!("the old files are in {zip}"));
        }
    }

    /// Writes the pending results, and returns the exit code.
    pub fn finish(&self) -> u8 {
        self.progress.end();
        self.flush();
        self.name_undo_zips();
        self.exit_code.load(Relaxed)
    }

    pub fn flush(&self) {
        self.write_out(&mut self.stdout.lock());
    }

    /// Prints a line to stderr. It flushes the results first, so that both streams appear in order.
    pub fn say(&self, line: Arguments) {
        self.flush();
        self.say_now(line);
    }

    fn say_now(&self, line: Arguments) {
        // If stderr is closed, there is nowhere to report the failure.
        self.progress.suspend(|| _ = io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    fn fill(&self, add: impl FnOnce(&mut Vec<u8>)) {
        let mut stdout = self.stdout.lock();
        add(&mut stdout.waiting);
        if stdout.waiting.len() >= BLOCK_BYTES {
            self.write_out(&mut stdout);
        }
    }

    fn write_out(&self, stdout: &mut Stdout) {
        if !stdout.closed && !stdout.waiting.is_empty() {
            let write =
                || io::stdout().write_all(&stdout.waiting).and_then(|()| io::stdout().flush());
            if let Err(cause) = self.progress.suspend(write) {
                stdout.closed = true;
                if cause.kind() != ErrorKind::BrokenPipe {
                    self.count_failure(false);
                    self.say_now(format_args!("error: cannot write to standard output: {cause}"));
                }
            }
        }
        stdout.waiting.clear();
    }
}

fn advice_clause(advice: Option<&Advice>) -> String {
    advice.map_or(String::new(), |advice| format!("; {advice}"))
}

fn alarming<T>(text: T) -> StyledObject<T> {
    style(text).for_stderr().red().bold()
}

impl Sink for Console {
    fn error(&self, error: &CommandError) {
        self.count_failure(error.blames_data());
        error.path.iter().for_each(|path| self.name_in_summary(path));
        let advice = advice_clause(error.advice.as_ref());
        if let Some((columns, path)) = self.columns.get().zip(error.path.as_ref()) {
            let row = columns.iter().map(|&column| match column {
                "path" => path_text(path).into_owned(),
                "case" => or_blank(error.cause.case),
                "error" => format!("{}{advice}", error.cause),
                _ => String::new(),
            });
            self.fill(|waiting| write_csv_row(waiting, row));
        }
        if self.is_json() {
            self.print_json(&Object::Error {
                path: error.path.as_deref().map(path_text),
                kind: error.kind.name,
                line: error.cause.place.map(|place| place.line),
                column: error.cause.place.map(|place| place.column),
                case: error.cause.case,
                message: format!("{}{advice}", error.cause.message()),
            });
        } else if let Some(place) = error.place() {
            self.say(format_args!("{}{}{advice}", alarming(place), error.cause));
        } else {
            self.say(format_args!("{} {error}{advice}", alarming("error:")));
        }
    }

    fn warning(&self, warning: &Warning) {
        let message = format!("{warning}{}", advice_clause(warning.advice.as_ref()));
        self.say(format_args!("{} {message}", style("warning:").for_stderr().yellow().bold()));
        if self.is_json() {
            let mut paths = warning.paths.iter().map(|path| path_text(path));
            self.print_json(&Object::Warning {
                kind: warning.kind.name,
                path: paths.next(),
                message,
                other_paths: paths.collect(),
            });
        }
    }

    /// At a terminal the run would otherwise seem to hang.
    fn reading_stdin(&self) {
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            self.say(format_args!("waiting for a case on standard input; end it with {end}"));
        }
    }

    fn saved_for_undo(&self, zip: &Path, files: usize) {
        self.undo_zips.lock().insert(show_path(zip).into_owned());
        if self.is_json() {
            self.print_json(&Object::Undo { path: path_text(zip), files });
        }
    }

    fn progress(&self) -> &dyn ProgressSink {
        &self.progress
    }
}
