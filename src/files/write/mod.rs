//! Writing files whole, and never over one of another kind.

mod access;
pub mod atomic;
pub mod output;
pub mod scratch;
pub mod undo;
