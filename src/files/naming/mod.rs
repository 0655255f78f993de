//! Decides which input an answer file belongs to, and what a new answer file is called. Each module
//! uses only those before it:
//!
//! 1. `names`, `words` and `rules` say which names belong together.
//! 2. `folders` and `partners` know which files exist, under any spelling.
//! 3. `candidates` lists every file that could be the answer of one input.
//! 4. `owners` puts all those claims in one map, and gives each file to the strongest.

pub mod candidates;
pub mod folders;
pub mod names;
pub mod owners;
mod partners;
pub mod rules;
pub mod words;
