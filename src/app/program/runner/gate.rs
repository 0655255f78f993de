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
    pub fn closed() -> io::Result<(Gate, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        #[cfg(target_os = "linux")]
        let filling =
            rustix::io::write(&writer, &vec![0; rustix::pipe::fcntl_getpipe_size(&writer)?])?;
        #[cfg(not(target_os = "linux"))]
        let filling = 0;
        Ok((Gate { reader, filling }, writer))
    }

    /// What is left to read is the program's own.
    pub fn open(mut self) -> io::Result<PipeReader> {
        self.reader.read_exact(&mut vec![0; self.filling])?;
        Ok(self.reader)
    }
}
