//! Tests of the layout of the source, the documentation, and what is promised to users.

mod layout;
mod promises;
mod readme;
#[cfg(unix)]
mod recipes;
