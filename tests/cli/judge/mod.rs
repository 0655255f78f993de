//! Tests of `judge` and `grade`.

mod class;
mod grade;
#[cfg(unix)]
mod processes;
mod verdicts;
