//! Runs someone's program within limits on time and output. It is no sandbox.

mod family;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};
use crate::escape::show_path;
use family::Family;
pub use family::stop_all;

pub const MOST_OUTPUT: usize = 1 << 20;
const KEPT_STDERR: usize = 2048;
/// A pipe's end wakes the runner at once; this is how late it notices anything else.
const LONGEST_NAP: Duration = Duration::from_millis(2);
/// How long to wait for pipes that a process beyond our reach still holds.
const DRAIN: Duration = Duration::from_secs(1);

pub struct Program {
    pub executable: OsString,
    pub arguments: Vec<OsString>,
    pub time_limit: Duration,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub struct Run {
    pub ending: Ending,
    pub elapsed: Duration,
    pub stdout: Vec<u8>,
    /// Only its end.
    pub stderr: Vec<u8>,
}

impl Program {
    /// The input is a file, as on a judge, so a program that never reads it blocks nobody.
    pub fn run(&self, input: File) -> Result<Run> {
        self.try_run(input).map_err(|cause| {
            Error::new(
                ErrorKind::Start,
                format!("cannot start `{}`: {cause}", show_path(self.executable.as_ref())),
            )
        })
    }

    fn try_run(&self, input: File) -> io::Result<Run> {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut family = Family::start(&mut command)?;
        let started = Instant::now();
        let (closing, closed) = mpsc::channel();
        let stdout = Capture::start(family.leader.stdout.take(), closing.clone(), |kept| {
            kept.len() <= MOST_OUTPUT
        })?;
        let stderr = Capture::start(family.leader.stderr.take(), closing.clone(), |kept| {
            kept.drain(..kept.len().saturating_sub(KEPT_STDERR));
            true
        })?;

        let (mut open_pipes, mut nap) = (2, LONGEST_NAP);
        let (ending, elapsed) = loop {
            let (exit, elapsed) = (family.leader.try_wait()?, started.elapsed());
            match exit {
                _ if stdout.with(|kept| kept.len() > MOST_OUTPUT) => {
                    break (Ending::Flooded, elapsed);
                }
                _ if elapsed > self.time_limit => break (Ending::TimedOut, elapsed),
                Some(status) => break (Ending::Exited(status), elapsed),
                None if closed.recv_timeout(nap).is_ok() => {
                    // The exit usually follows within microseconds.
                    (open_pipes, nap) = (open_pipes - 1, LONGEST_NAP / 128);
                }
                None => nap = LONGEST_NAP.min(2 * nap),
            }
        };
        drop(family);
        wait_for_pipes(&closed, open_pipes);
        let (stdout, stderr) = (stdout.with(std::mem::take), stderr.with(std::mem::take));
        Ok(Run {
            ending: if stdout.len() > MOST_OUTPUT { Ending::Flooded } else { ending },
            elapsed,
            stdout,
            stderr,
        })
    }
}

fn wait_for_pipes(closed: &Receiver<()>, count: usize) {
    (0..count).all(|_| closed.recv_timeout(DRAIN).is_ok());
}

/// What a thread has read from one pipe so far.
struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// After each read, `go_on` may trim what is kept, and says whether to read more.
    fn start(
        pipe: Option<impl Read + Send + 'static>,
        closing: Sender<()>,
        go_on: fn(&mut Vec<u8>) -> bool,
    ) -> io::Result<Self> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let kept = Arc::default();
        let capture = Capture(Arc::clone(&kept));
        std::thread::Builder::new().spawn(move || {
            let mut block = [0; 1 << 14];
            loop {
                let more = match pipe.read(&mut block) {
                    Ok(count @ 1..) => capture.with(|kept| {
                        kept.extend(&block[..count]);
                        go_on(kept)
                    }),
                    Ok(0) => false,
                    Err(cause) => cause.kind() == io::ErrorKind::Interrupted,
                };
                if !more {
                    return closing.send(());
                }
            }
        })?;
        Ok(Capture(kept))
    }

    fn with<T>(&self, look: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        look(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
