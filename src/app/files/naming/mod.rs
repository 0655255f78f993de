//! Whose answer a file is, and what a new one is called.

pub mod folders;
pub mod names;
pub mod plan;
pub mod words;
