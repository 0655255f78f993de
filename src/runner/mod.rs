//! Someone's solution: building it, running it, judging it, and explaining its failure.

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
