//! Arrays of 16-bit lanes, and the operations on them that each instruction set supplies.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod shoal;

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

pub use portable::Portable;
pub use shoal::{Pair, Shoal};

use crate::cpu::Vectors;

/// Sharks are handled this many at a time.
pub const LANES: usize = 32;

/// A bit for each shark of a group, the first lowest, set for those that stay.
pub type Survivors = u32;

/// A cache line of values.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Group(pub [u16; LANES]);

/// A value for each shark, in whole groups.
#[derive(Default)]
pub struct Array(Vec<Group>);

impl Array {
    /// The groups that cover `len` sharks, whatever they hold.
    #[inline(always)]
    pub fn groups(&mut self, len: usize) -> &mut [Group] {
        room(&mut self.0, len.div_ceil(LANES))
    }
}

impl Deref for Array {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Array {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u16] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// The first `len` entries of a reused vector, whatever they hold.
#[inline(always)]
pub fn room<T: Copy + Default>(vector: &mut Vec<T>, len: usize) -> &mut [T] {
    if vector.len() < len {
        vector.resize(len, T::default());
    }
    &mut vector[..len]
}

pub trait Kernels: Copy {
    /// Moves every shark one second on, and sets its `cell`.
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8);

    /// Packs the survivors to the front of each array, in order, and counts them.
    fn compact<const N: usize>(self, arrays: [&mut [u16]; N], survivors: &[Survivors]) -> usize;

    /// A bit for each value of the group that equals `wanted`.
    fn matches(self, group: &Group, wanted: u16) -> u32;

    /// The place of the first byte that equals `wanted`, or 128.
    fn position(self, bytes: &[u8; 128], wanted: u8) -> u32;
}

/// How many groups at the front stay whole, and so stay where they are.
#[inline(always)]
pub fn untouched_groups(survivors: &[Survivors]) -> usize {
    survivors.iter().take_while(|&&staying| staying == Survivors::MAX).count()
}

/// `Kernels::compact` on one array, for code that is not itself compiled for each instruction set.
pub fn compact(vectors: Vectors, array: &mut [u16], survivors: &[Survivors]) -> usize {
    match vectors {
        Vectors::Portable => Portable.compact([array], survivors),
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2(proof) => proof.run(
            #[inline(always)]
            || proof.compact([array], survivors),
        ),
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512(proof) => proof.run(
            #[inline(always)]
            || proof.compact([array], survivors),
        ),
    }
}
