//! Tests of the real binary.

#[cfg(target_os = "linux")]
mod access;
mod answers;
mod archives;
mod audit;
mod bench;
mod check;
mod class;
mod compare;
#[cfg(target_os = "linux")]
mod confinement;
mod daily;
mod export;
mod finding;
mod gate;
mod generate;
mod grade;
mod languages;
#[cfg(target_os = "linux")]
mod locks;
mod owners;
mod pairs;
mod passed_over;
mod problem;
mod promises;
mod pruning;
#[cfg(unix)]
mod random_trees;
mod redraw;
mod replacing;
// These are about Unix's signals, limits and pipes.
#[cfg(unix)]
mod hazards;
mod help;
mod judge;
#[cfg(unix)]
mod judge_unix;
mod project;
mod reading;
mod readme;
mod solve;
mod statements;
mod stats;
mod stream;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
mod trace;
mod undo;
mod validate;
mod variants;
#[cfg(windows)]
mod windows;
