//! Someone's solution: building it, running it, judging it, and explaining its failure.

pub mod build;
pub mod explain;
pub mod hint;
pub mod java;
pub mod languages;
pub mod runner;
pub mod shrink;
pub mod tally;
pub mod verdict;
