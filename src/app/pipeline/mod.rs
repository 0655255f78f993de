//! From inputs to their answers, for every command: many files at once, and in order.

pub mod answer_file;
pub mod answers;
pub mod batch;
pub mod bulk;
pub mod case_writer;
pub mod census;
pub mod cutter;
pub mod estimate;
pub mod fingerprint;
pub mod jobs;
pub mod orphans;
mod read_ahead;
pub mod schedule;
pub mod solver;
pub mod survey;
pub mod task;
pub mod test_set;
pub mod warnings;
