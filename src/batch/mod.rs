//! The batch: solves many inputs at once within a memory budget, and delivers the results in order.

pub mod answer_file;
pub mod answers;
pub mod estimate;
pub mod executor;
pub mod fingerprint;
pub mod flags;
pub mod jobs;
pub mod json;
mod kinds;
pub mod print;
mod read_ahead;
pub mod schedule;
pub mod solving;
pub mod task;
pub mod test_set;
pub mod warnings;
