//! The pipe for a program's standard output, which on Linux starts out full.
//!
//! For a child that has ended, Linux never reports a lower peak memory than that of the process
//! that forked it. The child's own peak can be read only while it lives, which may be less than a
//! millisecond. So the full pipe blocks it at its first output, when its work is usually done, and
//! the peak is read then.

use std::io::{self, PipeReader, PipeWriter};

/// Returns both ends, and the number of filler bytes in the pipe. Reading those releases the
/// program.
pub fn pipe(starts_full: bool) -> io::Result<(PipeReader, PipeWriter, usize)> {
    let (reader, writer) = io::pipe()?;
    let filling = if starts_full { fill(&writer)? } else { 0 };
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
