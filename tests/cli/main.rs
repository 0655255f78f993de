//! Tests of the real binary, grouped as the folders of `src/` are.

mod answers;
mod bench;
mod console;
mod files;
mod generate;
mod judge;
mod problem;
mod project;
mod runner;
mod support;
mod trace;
