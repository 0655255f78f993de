//! Tests of building and running someone's program.

#[cfg(target_os = "linux")]
mod confinement;
pub mod languages;
