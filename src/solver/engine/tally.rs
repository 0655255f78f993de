//! What an engine adds up as the seconds pass.

/// `total` is always the answer. The rest is whole only where every second was simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub total: u64,
    /// The sum, over the seconds, of the sharks that are alive after that second's catch.
    pub moves: u64,
    pub caught: u32,
    /// The sharks that are alive after the last move.
    pub survivors: u32,
}

impl Tally {
    /// Takes the size of the shark that the angler caught, if there was one.
    #[inline(always)]
    pub fn add_catch(&mut self, size: Option<u32>) {
        self.total += u64::from(size.unwrap_or(0));
        self.caught += u32::from(size.is_some());
    }
}
