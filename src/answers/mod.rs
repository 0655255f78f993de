//! What each command does. None uses another, knows a flag, or prints.

pub mod absence;
pub mod check;
mod kinds;
pub mod orphans;
pub mod plan;
pub mod print;
pub mod solve;
pub mod validate;
