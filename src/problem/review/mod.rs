//! The checks that a problem must pass. `export` refuses what they find, and `init` and `judge DIR`
//! run the same code and warn of it.

pub mod gate;
pub mod print;
pub mod solution_run;
pub mod solutions;
pub mod test_set;
