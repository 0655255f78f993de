//! The commands that work with answers in bulk: `solve`, `check` and `validate`.

pub mod absence;
pub mod check;
pub mod flags;
pub mod json;
mod kinds;
pub mod orphans;
pub mod plan;
pub mod solve;
pub mod validate;
