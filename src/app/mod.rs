//! The `fishking` command.

pub mod cli;
pub mod commands;
pub mod files;
pub mod generate;
pub mod mistakes;
pub mod output;
pub mod pipeline;
pub mod problem;
pub mod program;
pub mod report;
mod review;
pub mod system;
