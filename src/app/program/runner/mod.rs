//! Runs someone's program within limits on time, memory and output.
//!
//! A run's time is the lesser of its CPU time and the wall clock. So neither a busy machine nor a
//! program's helper threads count against it.

mod capture;
#[cfg(target_os = "linux")]
mod confine;
mod gate;
pub mod isolation;
#[cfg(unix)]
mod proc;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::app::files::write::scratch::Directory;
use crate::app::report::{Fault, Result, show_path};
use crate::error::ErrorKind;
use capture::{Capture, Keep};
use gate::Gate;
use isolation::Isolation;
use tree::ProcessTree;

pub use tree::stop_all;

pub const MOST_OUTPUT: usize = 1 << 20;
/// How many processes and threads a source file's build or run may have at once.
pub const MOST_TASKS: usize = 512;
/// A program that has worked for this long lives long enough to be measured without being held.
const LONGEST_HOLD: Duration = Duration::from_millis(10);
const KEPT_STDERR: usize = 16 << 10;
/// A program that uses no CPU time is stopped after this many times its limit.
pub const IDLE_FACTOR: u32 = 3;
/// A pipe's end wakes the runner at once. This is how late it notices anything else.
const LONGEST_NAP: Duration = Duration::from_millis(8);
/// A longer gap between two looks means that fishking itself was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// How long to wait for pipes that a process beyond our reach still holds.
const DRAIN: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub struct Program {
    pub executable: OsString,
    pub arguments: Vec<OsString>,
    /// `None` for a command, which runs in the user's own folder and environment.
    pub isolation: Option<Isolation>,
}

#[derive(Clone, Copy)]
pub struct RunLimits {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
    /// Whether to read a short run's own peak of memory, which adds about a millisecond to it.
    pub reads_peak: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It was stopped for waiting, not for working.
    Idled,
    OutOfMemory,
    Flooded,
    FilledFolder,
    TooManyTasks,
}

/// What a program and the processes that it started have used so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_bytes: u64,
    /// Whether a thread is running or waits for a core. `false` where that is not known.
    is_runnable: bool,
    /// Its processes and threads. 0 where that is not known.
    tasks: usize,
}

pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// Only its end.
    pub stderr: Vec<u8>,
    /// A file that it left in its fresh folder.
    pub written_file: Option<String>,
}

impl Program {
    pub fn run(&self, input: Stdio, limits: RunLimits) -> Result<Run> {
        self.run_in_folder(input, limits, Keep::End(KEPT_STDERR))
    }

    /// As `run`, but it keeps the start of stderr, which is where a compiler says the most.
    pub fn run_tool(&self, limits: RunLimits) -> Result<Run> {
        self.run_in_folder(Stdio::null(), limits, Keep::Start(KEPT_STDERR))
    }

    fn run_in_folder(&self, input: Stdio, limits: RunLimits, keep_stderr: Keep) -> Result<Run> {
        let own_folder = self.isolation.as_ref().map(|isolation| isolation.folder.as_deref());
        let fresh = if own_folder == Some(None) { Some(Directory::new()?) } else { None };
        let fresh_folder = fresh.as_ref().map(Directory::path);
        let folder = fresh_folder.or(own_folder.flatten()).unwrap_or(".".as_ref());
        let run = self.try_run(input, folder, limits, keep_stderr).map_err(|cause| {
            let name = show_path(self.executable.as_ref());
            Fault::new(ErrorKind::Start, format!("cannot start `{name}`: {cause}"))
        })?;
        Ok(Run { written_file: fresh_folder.and_then(isolation::written_file), ..run })
    }

    fn start(
        &self,
        input: Stdio,
        folder: &Path,
        limits: RunLimits,
    ) -> io::Result<(ProcessTree, Gate)> {
        let (gate, output) = Gate::new(limits.reads_peak)?;
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments).stdin(input).stdout(output).stderr(Stdio::piped());
        let most_file_bytes = self.isolation.as_ref().map(|isolation| isolation.most_bytes);
        if let Some(isolation) = &self.isolation {
            isolation.apply(&mut command, folder)?;
        }
        Ok((ProcessTree::start(&mut command, limits, most_file_bytes)?, gate))
    }

    /// How the run has gone past what an isolated program may do, if it has.
    fn excess(&self, folder: &Path, usage: Usage) -> Option<Ending> {
        if self.isolation.as_ref()?.is_full(folder) {
            return Some(Ending::FilledFolder);
        }
        (usage.tasks > MOST_TASKS).then_some(Ending::TooManyTasks)
    }

    fn try_run(
        &self,
        input: Stdio,
        folder: &Path,
        limits: RunLimits,
        keep_stderr: Keep,
    ) -> io::Result<Run> {
        let mut clock = Clock::start();
        let (mut tree, gate) = self.start(input, folder, limits)?;
        let (closing, closed) = mpsc::channel();
        let stderr = Capture::start(tree.leader.stderr.take(), keep_stderr, closing.clone())?;
        let mut polled = if limits.reads_peak { Some(hold(&mut tree)?) } else { None };
        let stdout =
            Capture::start(Some(gate.open()?), Keep::Start(MOST_OUTPUT + 1), closing.clone())?;

        let mut open_pipes = 2;
        let mut nap = LONGEST_NAP / 8;
        let (ending, usage) = loop {
            let (exit, usage) = polled.take().map_or_else(|| tree.poll(), Ok)?;
            clock.tick(usage);
            if stdout.len() > MOST_OUTPUT {
                break (Ending::Flooded, usage);
            }
            if let Some(ending) = self.excess(folder, usage).or(limits.ending(exit, usage, &clock))
            {
                break (ending, usage);
            }
            let has_pipe_closed = closed.recv_timeout(nap).is_ok();
            if has_pipe_closed {
                open_pipes -= 1;
                // Once a pipe closes, the exit usually follows within microseconds.
                nap = LONGEST_NAP / 512;
            } else {
                nap = LONGEST_NAP.min(2 * nap);
            }
        };
        drop(tree);
        while open_pipes > 0 && closed.recv_timeout(DRAIN).is_ok() {
            open_pipes -= 1;
        }
        let stdout = stdout.take();
        let stderr = stderr.take();
        let ending = if stdout.len() > MOST_OUTPUT { Ending::Flooded } else { ending };
        Ok(Run { ending, time: clock.time(usage), usage, stdout, stderr, written_file: None })
    }
}

/// Waits until the program waits too, as it does at the gate, and gives the last look at it.
fn hold(tree: &mut ProcessTree) -> io::Result<(Option<ExitStatus>, Usage)> {
    let mut nap = LONGEST_NAP / 32;
    loop {
        let (exit, usage) = tree.poll()?;
        if !usage.is_runnable || usage.cpu >= LONGEST_HOLD {
            return Ok((exit, usage));
        }
        std::thread::sleep(nap);
        nap = LONGEST_NAP.min(nap + nap / 2);
    }
}

impl RunLimits {
    /// How the run has ended, or `None` if it may go on.
    fn ending(self, exit: Option<ExitStatus>, usage: Usage, clock: &Clock) -> Option<Ending> {
        if self.memory_bytes.is_some_and(|most| usage.peak_bytes > most) {
            Some(Ending::OutOfMemory)
        } else if clock.time(usage) > self.time {
            Some(Ending::TimedOut)
        } else if let Some(status) = exit {
            Some(Ending::Exited(status))
        } else {
            (clock.unhindered > IDLE_FACTOR * self.time).then_some(Ending::Idled)
        }
    }
}

struct Clock {
    started: Instant,
    last_tick: Instant,
    last_cpu: Duration,
    /// The time that would have passed with a core to spare, and without Ctrl-Z.
    unhindered: Duration,
}

impl Clock {
    fn start() -> Self {
        let now = Instant::now();
        Clock { started: now, last_tick: now, last_cpu: Duration::ZERO, unhindered: Duration::ZERO }
    }

    fn tick(&mut self, usage: Usage) {
        let now = Instant::now();
        let worked = usage.cpu.saturating_sub(self.last_cpu);
        let passed = LONGEST_GAP.min(now - self.last_tick);
        self.unhindered += if usage.is_runnable { passed.min(worked) } else { passed };
        self.last_tick = now;
        self.last_cpu = usage.cpu;
    }

    fn time(&self, usage: Usage) -> Duration {
        usage.cpu.min(self.last_tick - self.started)
    }
}
