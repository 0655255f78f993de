//! Runs someone's program within limits on time, memory and output.
//!
//! `Program::watch` takes a run through these steps:
//!
//! 1. **Start.** The program gets its folder, its three descriptors and perhaps a sandbox
//!    (`isolation`). It leads a `ProcessTree`, which contains every process that it starts.
//! 2. **Hold.** Its first output blocks on a full pipe (`stdout_pipe`), so that even a short run's
//!    memory can be read.
//! 3. **Watch.** Threads drain its pipes (`capture`). The runner polls the tree every few
//!    milliseconds, until the program exits or exceeds a limit. The `clock` ensures that one of
//!    those happens.
//! 4. **Stop.** The whole tree is killed, however the run ended.
//! 5. **Collect.** Whatever is left in the pipes is read.
//!
//! Each step has a deadline, so nothing that a program does can keep the runner waiting.

mod capture;
mod clock;
#[cfg(target_os = "linux")]
mod confine;
pub mod isolation;
#[cfg(unix)]
mod proc;
pub mod read_access;
pub mod stdout_pipe;
#[cfg(unix)]
mod strays;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use crate::console::report::{CommandError, Kind, Result, show_path};
use crate::files::write::scratch::Directory;
use capture::{Keep, Pipes};
use clock::{Clock, LONGEST_NAP, wait_for};
use isolation::Isolation;
use tree::ProcessTree;

pub use clock::IDLE_FACTOR;
pub use tree::stop_all;

pub const MAX_OUTPUT: usize = 1 << 20;
/// The most processes and threads that a source file's build or run may have at once.
pub const MAX_TASKS: usize = 512;
const KEPT_STDERR: usize = 16 << 10;
/// A program that has used this much CPU time lives long enough to be measured without being held.
const WORK_WORTH_HOLDING: Duration = Duration::from_millis(10);
/// A program is held for at most this long while it waits for a core.
const LONGEST_HOLD: Duration = Duration::from_secs(1);

/// A command to run, and where to run it.
#[derive(Clone, Default)]
pub struct Program {
    pub executable: OsString,
    pub arguments: Vec<OsString>,
    /// This is `None` for a user's own command, which runs in the user's folder and environment.
    pub isolation: Option<Isolation>,
}

/// The limits of one run.
#[derive(Clone, Copy)]
pub struct RunLimits {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
    /// Whether to read a short run's own peak memory, which adds about a millisecond to the run.
    pub reads_peak: bool,
}

impl RunLimits {
    /// Returns the limits of a judged run, which also measures its peak memory.
    pub fn of_solution(time: Duration, megabytes: Option<u64>) -> Self {
        RunLimits { time, memory_bytes: megabytes.map(|size| size << 20), reads_peak: true }
    }
}

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It was stopped because it was waiting, and not because it was slow.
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
    /// Whether any thread is running or waiting for a core. It is `false` if that is unknown.
    is_runnable: bool,
    /// The number of processes and threads. It is 0 if that is unknown.
    tasks: usize,
}

/// The result of running a program once.
pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// Only the end of stderr is kept.
    pub stderr: Vec<u8>,
    /// A file that the program left in its new folder.
    pub written_file: Option<String>,
}

impl Program {
    /// Makes a program from the arguments after `--`, if there are any.
    pub fn from_command(command: &[OsString]) -> Option<Program> {
        let (executable, arguments) = command.split_first()?;
        let executable = executable.clone();
        Some(Program { executable, arguments: arguments.to_vec(), isolation: None })
    }

    pub fn run(&self, input: Stdio, limits: RunLimits) -> Result<Run> {
        self.run_in_folder(input, limits, Keep::End(KEPT_STDERR))
    }

    /// Like `run`, but keeps the start of stderr, which is where a compiler's first error is.
    pub fn run_tool(&self, limits: RunLimits) -> Result<Run> {
        self.run_in_folder(Stdio::null(), limits, Keep::Start(KEPT_STDERR))
    }

    fn run_in_folder(&self, input: Stdio, limits: RunLimits, keep_stderr: Keep) -> Result<Run> {
        let own_folder = self.isolation.as_ref().map(|isolation| isolation.folder.as_deref());
        let fresh = if own_folder == Some(None) { Some(Directory::new()?) } else { None };
        let fresh_folder = fresh.as_ref().map(Directory::path);
        let folder = fresh_folder.or(own_folder.flatten()).unwrap_or(".".as_ref());
        let run = self.watch(input, folder, limits, keep_stderr).map_err(|cause| {
            let name = show_path(self.executable.as_ref());
            CommandError::new(Kind::START, format!("cannot start `{name}`: {cause}"))
        })?;
        Ok(Run { written_file: fresh_folder.and_then(isolation::written_file), ..run })
    }

    fn watch(
        &self,
        input: Stdio,
        folder: &Path,
        limits: RunLimits,
        keep_stderr: Keep,
    ) -> io::Result<Run> {
        // 1. Start.
        let mut clock = Clock::start(limits.time);
        let (stdout, output, filling) = stdout_pipe::pipe(limits.reads_peak)?;
        let mut tree = self.start(input, output.into(), folder, limits)?;
        let mut pipes = Pipes::new();
        let stderr = pipes.capture(tree.leader.stderr.take(), 0, keep_stderr)?;

        // 2. Hold, until the program blocks, as it does on the full pipe.
        if limits.reads_peak {
            wait_for(LONGEST_HOLD, LONGEST_NAP / 32, || {
                tree.look().is_err()
                    || !tree.usage.is_runnable
                    || tree.usage.cpu >= WORK_WORTH_HOLDING
            });
        }
        let stdout = pipes.capture(Some(stdout), filling, Keep::Start(MAX_OUTPUT + 1))?;

        // 3. Watch.
        let mut ending = loop {
            clock.tick(tree.usage);
            let ending = self.limit_passed(folder, limits, tree.usage, &clock);
            match ending.or(tree.exit.map(Ending::Exited)) {
                Some(ending) => break ending,
                None if stdout.len() > MAX_OUTPUT => break Ending::Flooded,
                None if clock.has_idled() => break Ending::Idled,
                None => pipes.nap(),
            }
            tree.look()?;
        };

        // 4. Stop. On macOS, only this reveals whether a program that seemed idle was really
        //    working.
        let usage = tree.stop();
        if ending == Ending::Idled && clock.time(usage) > limits.time {
            ending = Ending::TimedOut;
        }

        // 5. Collect.
        pipes.drain();
        if stdout.len() > MAX_OUTPUT {
            ending = Ending::Flooded;
        }
        let time = clock.time(usage);
        let [stdout, stderr] = [stdout, stderr].map(|capture| capture.take());
        Ok(Run { ending, time, usage, stdout, stderr, written_file: None })
    }

    fn start(
        &self,
        input: Stdio,
        output: Stdio,
        folder: &Path,
        limits: RunLimits,
    ) -> io::Result<ProcessTree> {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments).stdin(input).stdout(output).stderr(Stdio::piped());
        let max_file_bytes = self.isolation.as_ref().map(|isolation| isolation.max_bytes);
        if let Some(isolation) = &self.isolation {
            isolation.apply(&mut command, folder)?;
        }
        ProcessTree::start(&mut command, limits, max_file_bytes)
    }

    fn limit_passed(
        &self,
        folder: &Path,
        limits: RunLimits,
        usage: Usage,
        clock: &Clock,
    ) -> Option<Ending> {
        if self.isolation.as_ref().is_some_and(|isolation| isolation.is_full(folder)) {
            Some(Ending::FilledFolder)
        } else if self.isolation.is_some() && usage.tasks > MAX_TASKS {
            Some(Ending::TooManyTasks)
        } else if limits.memory_bytes.is_some_and(|max| usage.peak_bytes > max) {
            Some(Ending::OutOfMemory)
        } else {
            (clock.time(usage) > limits.time).then_some(Ending::TimedOut)
        }
    }
}
