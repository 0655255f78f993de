//! Builds someone's solution, runs it in a sandbox, and gives a verdict.

pub mod build;
pub mod java;
mod kinds;
pub mod languages;
pub mod process;
mod readable;
pub mod source;
pub mod syntax;
pub mod toolchain;
pub mod toolchain_check;
pub mod verdict;
