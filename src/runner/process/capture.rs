//! Drains each of a program's pipes on a thread of its own, and keeps a bounded part of it.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use super::clock::LONGEST_NAP;

/// How long to wait for a pipe that a process beyond our reach still holds.
const LONGEST_DRAIN: Duration = Duration::from_secs(1);

/// Which bytes to keep, and how many.
#[derive(Clone, Copy)]
pub enum Keep {
    Start(usize),
    End(usize),
}

pub struct Pipes {
    open: usize,
    /// Each thread tells when its pipe ends.
    closing: Sender<()>,
    closed: Receiver<()>,
    nap: Duration,
}

impl Pipes {
    pub fn new() -> Self {
        let (closing, closed) = mpsc::channel();
        Pipes { open: 0, closing, closed, nap: LONGEST_NAP / 8 }
    }

    /// The first `skipped` bytes are not the program's.
    pub fn capture(
        &mut self,
        pipe: Option<impl Read + Send + 'static>,
        skipped: usize,
        keep: Keep,
    ) -> io::Result<Capture> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let kept = Arc::default();
        let capture = Capture(Arc::clone(&kept));
        let closing = self.closing.clone();
        std::thread::Builder::new().spawn(move || {
            // Should this fail, so does the next read.
            let _ = pipe.read_exact(&mut vec![0; skipped]);
            let mut block = [0; 1 << 14];
            loop {
                match pipe.read(&mut block) {
                    Ok(count @ 1..) => capture.add(&block[..count], keep),
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => return closing.send(()),
                }
            }
        })?;
        self.open += 1;
        Ok(Capture(kept))
    }

    /// Sleeps a little longer each time, but wakes when a pipe ends.
    pub fn nap(&mut self) {
        if self.closed.recv_timeout(self.nap).is_ok() {
            self.open -= 1;
            // The exit usually follows within microseconds.
            self.nap = LONGEST_NAP / 512;
        } else {
            self.nap = LONGEST_NAP.min(2 * self.nap);
        }
    }

    pub fn drain(mut self) {
        while self.open > 0 && self.closed.recv_timeout(LONGEST_DRAIN).is_ok() {
            self.open -= 1;
        }
    }
}

pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    fn add(&self, bytes: &[u8], keep: Keep) {
        let mut kept = self.0.lock();
        kept.extend_from_slice(bytes);
        match keep {
            Keep::Start(max) => kept.truncate(max),
            Keep::End(max) => {
                let excess = kept.len().saturating_sub(max);
                kept.drain(..excess);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.0.lock().len()
    }

    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock())
    }
}
