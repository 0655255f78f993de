//! What each command does. None uses another, knows a flag, or prints.

pub mod absence;
pub mod check;
pub mod orphans;
pub mod plan;
pub mod print;
pub mod solve;
pub mod validate;
