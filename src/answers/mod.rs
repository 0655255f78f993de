//! What each command does. None uses another, knows a flag, or prints.

pub mod absence;
pub mod check;
pub mod flags;
pub mod json;
mod kinds;
pub mod orphans;
pub mod plan;
pub mod solve;
pub mod validate;
