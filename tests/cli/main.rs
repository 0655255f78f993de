//! Tests of the real binary.

mod answers;
mod bench;
mod check;
mod export;
mod finding;
mod generate;
#[cfg(unix)]
mod hazards;
mod help;
#[cfg(unix)]
mod judge;
mod reading;
#[cfg(unix)]
mod readme;
mod solve;
mod support;
mod trace;
mod validate;
