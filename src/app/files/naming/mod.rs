//! Whose answer a file is, and what a new one is called.
//!
//! `folders` knows what exists, `rules` and `words` say which names go together, `owners` settles
//! which input a file belongs to, and `plan` gives each input its answer files.

pub mod folders;
mod keyed;
pub mod names;
pub mod owners;
mod partners;
pub mod plan;
pub mod rules;
pub mod words;
