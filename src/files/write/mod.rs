//! Writes files atomically, and never replaces a file with one of a different kind.

mod access;
pub mod atomic;
pub mod output;
pub mod scratch;
pub mod undo;
