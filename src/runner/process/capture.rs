//! Drains each of a program's pipes on its own thread, and keeps a limited part of the output.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use super::clock::LONGEST_NAP;

/// The longest wait for a pipe that is still held open by a process that we cannot kill.
const LONGEST_DRAIN: Duration = Duration::from_secs(1);

/// Which bytes to keep, and how many.
#[derive(Clone, Copy)]
pub enum Keep {
    Start(usize),
    End(usize),
}

/// The threads that drain one program's pipes.
pub struct Pipes {
    open: usize,
    /// Each thread sends a message when its pipe ends.
    closing: Sender<()>,
    closed: Receiver<()>,
    nap: Duration,
}

impl Pipes {
    pub fn new() -> Self {
        let (closing, closed) = mpsc::channel();
        Pipes { open: 0, closing, closed, nap: LONGEST_NAP / 8 }
    }

    /// Starts draining a pipe. Its first `skipped` bytes are our own filler, not the program's
    /// output.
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
            // If this read fails, the next one fails too, and is handled there.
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

    /// Sleeps a little longer on each call, but wakes as soon as a pipe ends.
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

/// The output that has been kept from one pipe.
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
