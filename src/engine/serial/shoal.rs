//! The byte-lane store, and the two operations on it that each instruction set supplies.

/// Sharks are handled this many at a time, and arrays are padded to match.
pub const LANES: usize = 16;

/// A value for each axis: down the board, then across it.
pub type Pair = [u8; 2];

/// A bit for each of `LANES` sharks, the first lowest, set for those that stay.
pub type Survivors = u16;

/// The living sharks, largest first. A shark has a phase on both axes and a step of 0 on one, so
/// all move alike. `phase` and `lag` each hold a `Pair`, low byte first. Entries past `len` are junk.
pub struct Shoal {
    pub len: usize,
    pub phase: Vec<u16>,
    /// The period less the step. Going back by this much cannot overflow a byte.
    pub lag: Vec<u16>,
    pub id: Vec<u16>,
    pub cell: Vec<u16>,
}

pub trait Kernels: Copy {
    /// Moves every shark one second on, and sets its `cell`.
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8);

    /// Packs the survivors to the front of each array, in order, and counts them.
    fn compact<const N: usize>(self, arrays: [&mut [u16]; N], survivors: &[Survivors]) -> usize;

    /// A bit for each of the `values` that equals `wanted`.
    fn matches(self, values: &[u16; LANES], wanted: u16) -> u16;
}
