//! A program's standard output, which on Linux starts out full.
//!
//! The peak of memory that Linux reports for a child that has ended is never less than that of the
//! process that forked it. Its own peak can be read only while it lives, which may be for less than
//! a millisecond. So it is held at its first output, when its work is usually done, and read then.

use std::io::{self, PipeReader, PipeWriter, Read};

pub struct Gate {
    reader: PipeReader,
    /// How many bytes of ours are in the pipe.
    filling: usize,
}

impl Gate {
    pub fn new(is_closed: bool) -> io::Result<(Gate, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let filling = if is_closed { fill(&writer)? } else { 0 };
        Ok((Gate { reader, filling }, writer))
    }

    /// What is left to read is the program's own.
    pub fn open(mut self) -> io::Result<PipeReader> {
        self.reader.read_exact(&mut vec![0; self.filling])?;
        Ok(self.reader)
    }
}

#[cfg(target_os = "linux")]
fn fill(pipe: &PipeWriter) -> io::Result<usize> {
    Ok(rustix::io::write(pipe, &vec![0; rustix::pipe::fcntl_getpipe_size(pipe)?])?)
}

#[cfg(not(target_os = "linux"))]
fn fill(_: &PipeWriter) -> io::Result<usize> {
    Ok(0)
}
