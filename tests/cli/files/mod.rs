//! Tests of finding, reading and writing files.

#[cfg(target_os = "linux")]
mod access;
mod archives;
mod finding;
#[cfg(target_os = "linux")]
mod locks;
mod reading;
mod skipped;
#[cfg(windows)]
mod windows;
