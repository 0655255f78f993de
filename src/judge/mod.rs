//! Verdicts on someone's program.

pub mod race;
pub mod shrink;
pub mod stress;

use std::fs::File;
use std::io::{Seek, Write};
use std::sync::RwLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::escape::excerpt;
use crate::runner::{Ending, Program, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
    OutputLimit,
}

impl Verdict {
    pub const NAMES: [&str; 5] = ["AC", "WA", "TLE", "RE", "OLE"];

    pub fn name(self) -> &'static str {
        Verdict::NAMES[self as usize]
    }

    /// A smaller case would only make a slow program pass, and each flood takes time to stop.
    pub fn is_worth_shrinking(self) -> bool {
        matches!(self, Verdict::WrongAnswer | Verdict::RuntimeError)
    }
}

pub struct Outcome {
    pub verdict: Verdict,
    pub seconds: f64,
    pub answer: u64,
    /// The start of the output, escaped.
    pub printed: String,
    /// What went wrong, in words; empty if nothing did.
    pub cause: String,
    /// The end of stderr, as it came.
    pub stderr: String,
}

pub struct Judge {
    program: Program,
    /// Shared by runs side by side, and exclusive to one that runs alone.
    floor: RwLock<()>,
    one_at_a_time: AtomicBool,
}

impl Judge {
    pub fn new(program: Program, threads: usize) -> Self {
        Judge { program, floor: RwLock::new(()), one_at_a_time: AtomicBool::new(threads == 1) }
    }

    pub fn try_case(&self, case: &Case, answer: u64) -> Result<Outcome> {
        let text = case.to_bytes();
        let as_file = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(&text).and_then(|()| file.rewind()).map(|()| file)
        };
        self.try_input(
            || as_file().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause)),
            answer,
        )
    }

    /// Only a run that had the machine to itself can be too slow. After one that was not alone
    /// runs out of time, it is repeated alone, and so are all that follow.
    pub fn try_input(&self, input: impl Fn() -> Result<File>, answer: u64) -> Result<Outcome> {
        if !self.one_at_a_time.load(Relaxed) {
            let _shared = self.floor.read();
            let run = self.program.run(input()?)?;
            if !matches!(run.ending, Ending::TimedOut) {
                return Ok(self.outcome(&run, answer));
            }
            self.one_at_a_time.store(true, Relaxed);
        }
        let _alone = self.floor.write();
        Ok(self.outcome(&self.program.run(input()?)?, answer))
    }

    fn outcome(&self, run: &Run, answer: u64) -> Outcome {
        let output = run.stdout.trim_ascii();
        let printed = excerpt(output);
        let (verdict, cause) = match run.ending {
            Ending::Flooded => {
                (Verdict::OutputLimit, "stopped after printing more than 1 MiB".into())
            }
            Ending::TimedOut => (
                Verdict::TimeLimit,
                format!("over the limit of {} s", self.program.time_limit.as_secs_f64()),
            ),
            Ending::Exited(status) if !status.success() => (
                Verdict::RuntimeError,
                status
                    .code()
                    .map_or(format!("killed by {status}"), |code| format!("exit code {code}")),
            ),
            // One token is expected, so comparing by tokens is comparing without the outer spaces.
            Ending::Exited(_) if output == answer.to_string().as_bytes() => {
                (Verdict::Accepted, String::new())
            }
            Ending::Exited(_) if output.is_empty() => {
                (Verdict::WrongAnswer, format!("the answer is {answer}, but it printed nothing"))
            }
            Ending::Exited(_) => {
                (Verdict::WrongAnswer, format!("the answer is {answer}, but it printed {printed}"))
            }
        };
        let stderr = if verdict == Verdict::Accepted {
            String::new()
        } else {
            String::from_utf8_lossy(&run.stderr).into_owned()
        };
        Outcome { verdict, seconds: run.elapsed.as_secs_f64(), answer, printed, cause, stderr }
    }
}
