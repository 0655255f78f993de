//! The checks that a problem must pass. `export` refuses what they find. `init` and `judge DIR` run
//! the same checks, and only warn.

pub mod gate;
pub mod print;
pub mod solution_result;
pub mod solutions;
pub mod test_set;
