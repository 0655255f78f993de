//! The store of the `serial` engine for boards whose phases fit a byte.

use super::Array;
#[cfg(target_arch = "x86_64")]
use super::Group;

/// A value for each axis: down the board, then across it.
pub type Pair = [u8; 2];

/// The living sharks, largest first. A shark has a phase on both axes and a step of 0 on one, so
/// all move alike. `phase` and `lag` each hold a `Pair`, low byte first. Entries past `len` are junk.
#[derive(Default)]
pub struct Shoal {
    pub len: usize,
    pub phase: Array,
    /// The period less the step. Going back by this much cannot overflow a byte.
    pub lag: Array,
    pub id: Array,
    pub cell: Array,
}

impl Shoal {
    /// The phases, lags and cells of each group.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn moving_parts(&mut self) -> impl Iterator<Item = ((&mut Group, &mut Group), &mut Group)> {
        let Shoal { len, phase, lag, cell, .. } = self;
        phase.groups(*len).iter_mut().zip(lag.groups(*len)).zip(cell.groups(*len))
    }
}
