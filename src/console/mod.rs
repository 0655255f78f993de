//! What the command needs from its surroundings: printing, progress, errors, shared flags and the
//! system's limits.
//!
//! This file has the `Console`, which buffers the results for stdout. `messages` adds what goes to
//! stderr.

pub mod cells;
pub mod flags;
pub mod json;
pub mod kinds;
mod messages;
pub mod progress;
pub mod report;
pub mod system;
pub mod text;

use std::collections::BTreeSet;
use std::fmt::{self, Arguments};
use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use cells::{BOM, write_csv_row};
use progress::Progress;

pub const CANNOT_RUN: u8 = 2;

/// Results are written in blocks of this size, since one write per result would cost more than
/// solving a small case.
const BLOCK_BYTES: usize = 1 << 16;
/// No result waits longer than this for its block to fill.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// The times in a summary count from this moment, which `Console::start` fixes.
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
