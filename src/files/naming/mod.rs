//! Whose answer a file is, and what a new one is called. Each module uses only those before it:
//!
//! 1. `names`, `words` and `rules` say which names go together.
//! 2. `folders` and `partners` know what exists, under whatever spelling.
//! 3. `claims` goes forwards from one input to every file that could be its answer.
//! 4. `owners` holds all the claims in one map, and gives each file to the strongest.

pub mod candidates;
pub mod folders;
pub mod names;
pub mod owners;
mod partners;
pub mod rules;
pub mod words;
