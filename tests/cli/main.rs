//! Tests of the real binary.

mod answers;
mod finding;
#[cfg(unix)]
mod hazards;
mod reading;
mod solve;
mod support;
