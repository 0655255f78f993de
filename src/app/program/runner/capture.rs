//! Drains one of a program's pipes on a thread of its own, and keeps a bounded part of it.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use parking_lot::Mutex;

/// Which bytes to keep, and how many.
#[derive(Clone, Copy)]
pub enum Keep {
    Start(usize),
    End(usize),
}

pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// `closing` is told when the pipe ends.
    pub fn start(
        pipe: Option<impl Read + Send + 'static>,
        keep: Keep,
        closing: Sender<()>,
    ) -> io::Result<Self> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let kept = Arc::default();
        let capture = Capture(Arc::clone(&kept));
        std::thread::Builder::new().spawn(move || {
            let mut block = [0; 1 << 14];
            loop {
                match pipe.read(&mut block) {
                    Ok(count @ 1..) => capture.add(&block[..count], keep),
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => return closing.send(()),
                }
            }
        })?;
        Ok(Capture(kept))
    }

    fn add(&self, bytes: &[u8], keep: Keep) {
        let mut kept = self.0.lock();
        kept.extend_from_slice(bytes);
        match keep {
            Keep::Start(most) => kept.truncate(most),
            Keep::End(most) => {
                let excess = kept.len().saturating_sub(most);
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
