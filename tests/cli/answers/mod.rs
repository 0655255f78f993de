//! Tests of `solve`, `check` and `validate`, and the answer files that they keep.

mod answer_files;
mod check;
mod daily;
mod owners;
mod pairs;
mod pruning;
#[cfg(unix)]
mod random_trees;
mod replacing;
mod solve;
mod stats;
mod stream;
mod undo;
mod validate;
