//! Someone's solution: building it, running it, judging it, and explaining its failure.

pub mod build;
pub mod explain;
pub mod hint;
pub mod java;
pub mod languages;
mod readable;
pub mod record;
pub mod runner;
pub mod shrink;
pub mod source;
pub mod syntax;
pub mod toolchain;
pub mod trial;
pub mod tryout;
pub mod verdict;
