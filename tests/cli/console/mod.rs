//! Tests of the help, the terminal, signals and the system's limits.

#[cfg(unix)]
mod hazards;
mod help;
#[cfg(target_os = "linux")]
mod terminal;
