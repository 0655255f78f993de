//! The library: cases, the parsers that read them, and the engines that solve them.
//!
//! This folder uses nothing from the rest of `src/`, and is all that is built without the Cargo
//! feature `cli`.

pub mod case;
pub mod engine;
pub mod error;
pub mod escape;
pub mod hardware;
pub mod parse;
#[cfg(test)]
pub mod testing;
