//! A program's standard output, which on Linux starts out full.
//!
//! The peak of memory that Linux reports for a child that has ended is never less than that of the
//! process that forked it. Its own peak can be read only while it lives, which may be for less than
//! a millisecond. So it is held at its first output, when its work is usually done, and read then.

use std::io::{self, PipeReader, PipeWriter};

/// Both ends, and how many bytes of ours are in the pipe. Reading those opens the gate.
pub fn pipe(is_closed: bool) -> io::Result<(PipeReader, PipeWriter, usize)> {
    let (reader, writer) = io::pipe()?;
    let filling = if is_closed { fill(&writer)? } else { 0 };
    Ok((reader, writer, filling))
}

#[cfg(target_os = "linux")]
fn fill(pipe: &PipeWriter) -> io::Result<usize> {
    Ok(rustix::io::write(pipe, &vec![0; rustix::pipe::fcntl_getpipe_size(pipe)?])?)
}

#[cfg(not(target_os = "linux"))]
fn fill(_: &PipeWriter) -> io::Result<usize> {
    Ok(0)
}
