//! Runs someone's program on a case, and gives a verdict.

use std::fs::File;
use std::io::{Seek, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::RwLock;
use strum::IntoStaticStr;

use super::build::MAX_RUN_BYTES;
use super::process::{Ending, IDLE_FACTOR, MAX_TASKS, Program, Run, RunLimits};
use crate::console::report::{CommandError, Result};
use crate::solver::case::limits::Limits;
use crate::solver::case::{Board, Case};
use crate::solver::escape::{counted, escape, excerpt};

/// The number of bytes of a program's output that an `Outcome` keeps: half from its start, and half
/// from its end.
const KEPT_STDOUT: usize = 4096;
/// A pass that used more than this share of a limit may fail on another machine.
const NEAR_LIMIT: f64 = 0.7;

/// A judge's verdict on one run, or on a whole solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
pub enum Verdict {
    #[default]
    #[strum(serialize = "AC")]
    Accepted,
    #[strum(serialize = "WA")]
    WrongAnswer,
    #[strum(serialize = "TLE")]
    TimeLimit,
    #[strum(serialize = "RE")]
    RuntimeError,
    #[strum(serialize = "OLE")]
    OutputLimit,
    #[strum(serialize = "MLE")]
    MemoryLimit,
    #[strum(serialize = "CE")]
    CompileError,
    /// A student has no solution.
    #[strum(serialize = "NS")]
    NoSubmission,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether shrinking can help. A smaller case would just let a slow or memory-hungry program
    /// pass, and endless output takes time to stop.
    pub fn is_worth_shrinking(self) -> bool {
        matches!(self, Verdict::WrongAnswer | Verdict::RuntimeError)
    }
}

/// A verdict, with the details of the run behind it.
#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub is_near_limit: bool,
    pub answer: u64,
    /// The start of the output, escaped.
    pub printed: String,
    pub stdout: String,
    /// What went wrong, in words. It is empty if nothing did.
    pub cause: String,
    /// The end of stderr, unescaped. For a pass it is kept only if a sanitizer reported a problem.
    pub stderr: String,
    /// Whether the program moved the cursor of its input. It may still have read the input in
    /// another way.
    pub has_read_input: bool,
    /// Whether the answer appears in the output as a separate number, or at one end of it.
    pub has_printed_answer: bool,
    /// A file that the program left in its new folder.
    pub written_file: Option<String>,
}

/// Runs and builds hold this for reading. A run that must be alone on the machine holds it for
/// writing.
pub static MACHINE: RwLock<()> = RwLock::new(());

/// Runs one program on cases, under fixed limits.
pub struct Judge {
    pub program: Program,
    pub limits: RunLimits,
    /// The limits that the program was promised for its input.
    pub case_limits: Limits,
    /// Whether other runs, of this program or another, may happen at the same time.
    has_neighbours: bool,
    has_ended_in_time: AtomicBool,
    has_timed_out_alone: AtomicBool,
}

impl Judge {
    /// Creates a judge. Each thread of the current pool may run some program at the same time.
    pub fn new(program: Program, limits: RunLimits, case_limits: Limits) -> Self {
        Judge {
            program,
            limits,
            case_limits,
            has_neighbours: rayon::current_num_threads() > 1,
            has_ended_in_time: AtomicBool::new(false),
            has_timed_out_alone: AtomicBool::new(false),
        }
    }

    pub fn try_case(&self, case: &Case, answer: u64) -> Result<Outcome> {
        let text = case.to_bytes();
        let as_file = || {
            let mut file = input_file()?;
            file.write_all(&text).and_then(|()| file.rewind()).map(|()| file)
        };
        let unwritable = |cause| CommandError::writing(&std::env::temp_dir(), &cause);
        let mut outcome = self.try_input(|| as_file().map_err(unwritable), answer)?;
        if outcome.verdict == Verdict::TimeLimit {
            let sharks = counted(case.sharks().len(), "shark");
            let Board { rows, cols } = case.board();
            let speed = case.top_speed();
            outcome.cause += &format!(", on {rows}×{cols} with {sharks} and speeds up to {speed}");
        }
        Ok(outcome)
    }

    /// Runs the program on one input. The input is a file, as on a real judge, so a program that
    /// never reads it blocks nothing.
    ///
    /// Runs that share a core or a cache take more CPU time. So a run that timed out beside others
    /// is repeated alone, while all other runs wait.
    pub fn try_input(&self, input: impl Fn() -> Result<File>, answer: u64) -> Result<Outcome> {
        let run = || -> Result<Outcome> {
            let mut file = input()?;
            let copy = file
                .try_clone()
                .map_err(|cause| CommandError::reading(&std::env::temp_dir(), &cause))?;
            let run = self.program.run(copy.into(), self.limits)?;
            let has_read_input = file.stream_position().is_ok_and(|position| position > 0);
            Ok(self.outcome(&run, answer, has_read_input))
        };
        let sharing = MACHINE.read();
        let outcome: Outcome = run()?;
        drop(sharing);
        if outcome.verdict != Verdict::TimeLimit {
            self.has_ended_in_time.store(true, Relaxed);
            return Ok(outcome);
        }
        if !self.has_neighbours || self.always_times_out() {
            return Ok(outcome);
        }
        let _alone = MACHINE.write();
        // While this run waited, another may have shown that the program always times out.
        let outcome = if self.always_times_out() { outcome } else { run()? };
        match outcome.verdict {
            Verdict::TimeLimit => self.has_timed_out_alone.store(true, Relaxed),
            _ => self.has_ended_in_time.store(true, Relaxed),
        }
        Ok(outcome)
    }

    /// Whether the program times out even when alone. Repeating each of its runs would then only
    /// delay everyone.
    fn always_times_out(&self) -> bool {
        self.has_timed_out_alone.load(Relaxed) && !self.has_ended_in_time.load(Relaxed)
    }

    /// Returns a run's verdict, and what went wrong.
    fn verdict(&self, run: &Run, answer: u64) -> (Verdict, String) {
        use Verdict::*;
        let output = run.stdout.trim_ascii();
        let limit = format!("the limit of {} s", self.limits.time.as_secs_f64());
        let memory_mb = self.limits.memory_bytes.unwrap_or(u64::MAX) >> 20;
        let files_mb = MAX_RUN_BYTES >> 20;
        let stopped = |verdict: Verdict, how: &str| (verdict, format!("stopped {how}"));
        match run.ending {
            Ending::Flooded => stopped(OutputLimit, "after printing more than 1 MiB"),
            Ending::FilledFolder => {
                stopped(OutputLimit, &format!("after writing {files_mb} MB of files"))
            }
            Ending::TooManyTasks => {
                stopped(RuntimeError, &format!("with over {MAX_TASKS} processes and threads"))
            }
            Ending::Idled => {
                stopped(TimeLimit, &format!("after idling for {IDLE_FACTOR} times {limit}"))
            }
            Ending::TimedOut => (TimeLimit, format!("over {limit}")),
            Ending::OutOfMemory => (MemoryLimit, format!("over the limit of {memory_mb} MB")),
            Ending::Exited(status) if !status.success() => (RuntimeError, crash(status)),
            // A single token is expected, so comparing tokens is the same as comparing the trimmed
            // output.
            Ending::Exited(_) if output == answer.to_string().as_bytes() => {
                (Accepted, String::new())
            }
            Ending::Exited(_) => {
                let printed = if output.is_empty() { "nothing".into() } else { excerpt(output) };
                (WrongAnswer, format!("the answer is {answer}, but it printed {printed}"))
            }
        }
    }

    fn outcome(&self, run: &Run, answer: u64, has_read_input: bool) -> Outcome {
        let output = run.stdout.trim_ascii();
        let expected = answer.to_string();
        let printed = excerpt(output);
        let limit = self.limits.time.as_secs_f64();
        let memory_limit = self.limits.memory_bytes.unwrap_or(u64::MAX);
        let (verdict, cause) = self.verdict(run, answer);
        let seconds = run.time.as_secs_f64();
        let peak_bytes = run.usage.peak_bytes;
        let is_accepted = verdict == Verdict::Accepted;
        let stderr = String::from_utf8_lossy(&run.stderr);
        let keeps_stderr = !is_accepted || sanitizer_report(&stderr).is_some();
        let is_at_an_end =
            output.starts_with(expected.as_bytes()) || output.ends_with(expected.as_bytes());
        let mut numbers = output.split(|byte| !byte.is_ascii_digit() && !b"-.".contains(byte));
        Outcome {
            verdict,
            seconds,
            cpu_seconds: run.usage.cpu.as_secs_f64(),
            peak_bytes,
            is_near_limit: is_accepted
                && (seconds / limit).max(peak_bytes as f64 / memory_limit as f64) > NEAR_LIMIT,
            answer,
            printed,
            stdout: both_ends(&run.stdout),
            cause,
            stderr: if keeps_stderr { stderr.into_owned() } else { String::new() },
            has_read_input,
            written_file: run.written_file.clone(),
            has_printed_answer: is_at_an_end
                || numbers.any(|number| {
                    number.strip_suffix(b".").unwrap_or(number) == expected.as_bytes()
                }),
        }
    }
}

/// Creates a file for the input. A program in the sandbox can reopen an in-memory file as
/// `/dev/stdin`, but no other kind.
fn input_file() -> std::io::Result<File> {
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    return tempfile::tempfile();
}

/// Returns the first line of a sanitizer's report, escaped.
pub fn sanitizer_report(stderr: &str) -> Option<String> {
    let is_report = |line: &&str| line.contains("Sanitizer") || line.contains("runtime error:");
    stderr.lines().find(is_report).map(|line| escape(line.trim()).into_owned())
}

fn crash(status: std::process::ExitStatus) -> String {
    match status.code() {
        // Windows reports a crash as a status code, which is usually quoted in hexadecimal.
        Some(code) if code < 0 => format!("exit code {code:#X}"),
        Some(code) => format!("exit code {code}"),
        None => format!("killed by {status}"),
    }
}

fn both_ends(bytes: &[u8]) -> String {
    if bytes.len() <= KEPT_STDOUT {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let start = &bytes[..KEPT_STDOUT / 2];
    let end = &bytes[bytes.len() - KEPT_STDOUT / 2..];
    format!("{}\n…\n{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
}
