//! Low-level support for the parsers and the engines: vector instructions, memory and threads.

pub mod crew;
pub mod masks;
pub mod memory;
pub mod scratch;
pub mod simd;
pub mod sort;
pub mod stages;
pub mod sync;
