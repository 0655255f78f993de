//! What the processor and the memory offer to the readers and the engines.

pub mod crew;
pub mod masks;
pub mod memory;
pub mod scratch;
pub mod simd;
pub mod sort;
pub mod stages;
pub mod sync;
