//! The totals that an engine keeps as the seconds pass.

/// An engine's totals. `total` is always the answer, but the other counts are complete only if
/// every second was simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub total: u64,
    /// The number of single moves: the sharks that are alive after each second's catch, summed.
    pub moves: u64,
    pub caught: u32,
    /// The sharks that are alive after the last move.
    pub survivors: u32,
}

impl Tally {
    /// Adds the size of the shark that the angler caught, if there was one.
    #[inline(always)]
    pub fn add_catch(&mut self, size: Option<u32>) {
        self.total += u64::from(size.unwrap_or(0));
        self.caught += u32::from(size.is_some());
    }
}
