//! When to try the lazy search, and how much it may spend before the simulation takes over again.
//!
//! All costs are in simulated moves, of about a nanosecond. From the rate at which sharks were just
//! seen to die, the switch estimates both ways of finishing. It tries the search if that should
//! cost under `SHARE` of the simulation, and allows it just that much, paid out second by second. A
//! search that overspends is dropped, so a wrong guess adds at most that share to the time.

use super::lines::BoardLines;
use super::search::{self, Search};
use crate::case::Board;
use crate::engine::motion::{Motion, Paths};
use crate::engine::{Settings, moves_ahead};
use crate::hardware::simd::with_simd;

const SHARE: f64 = 0.3;
/// The cost for each shark of filing a ranked store by line, and of ranking it first.
pub const RANKED_SETUP: f64 = 6.0;
pub const UNRANKED_SETUP: f64 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Never,
    WhenCheaper,
    /// Tries from this move on, and gives up past this cost for each second.
    #[cfg(test)]
    Forced {
        from: u32,
        allowance: u64,
    },
}

pub struct Switch {
    policy: Policy,
    board: Board,
    setup_per_shark: f64,
    /// The move, and the number of living sharks, when the engine last asked.
    last: Option<(u32, usize)>,
    /// The share of the simulation that the next attempt may spend.
    share: f64,
    not_before: u32,
}

/// One run of the search, from some move to the end, which the switch has judged worth its cost.
pub struct Trial<'a> {
    switch: &'a mut Switch,
    moves: u32,
    /// What it may spend for each second that it answers.
    allowance: u64,
}

impl Switch {
    pub fn new(policy: Policy, board: Board, setup_per_shark: f64) -> Self {
        Switch { policy, board, setup_per_shark, last: None, share: SHARE, not_before: 2 }
    }

    /// An engine asks before it makes move number `moves`, with `alive` sharks.
    #[inline(always)]
    pub fn attempt(&mut self, moves: u32, alive: usize) -> Option<Trial<'_>> {
        let last = self.last.replace((moves, alive));
        let allowance = match self.policy {
            Policy::Never => return None,
            // Following each catch from the start costs this much even if no two sharks ever meet.
            Policy::WhenCheaper
                if alive < search::PROBE_COST as usize * (self.board.cols - moves) as usize =>
            {
                return None;
            }
            Policy::WhenCheaper if moves < self.not_before => return None,
            Policy::WhenCheaper => self.allowance(last?, moves, alive)?,
            #[cfg(test)]
            Policy::Forced { from, allowance } if moves >= from.max(1) => allowance,
            #[cfg(test)]
            Policy::Forced { .. } => return None,
        };
        Some(Trial { switch: self, moves, allowance })
    }

    fn allowance(&self, (then, before): (u32, usize), moves: u32, alive: usize) -> Option<u64> {
        let seconds_left = self.board.cols - moves;
        // The angler takes up to a shark a second, which is no sign that any meet.
        let eaten = (before - alive).saturating_sub((moves - then) as usize);
        let loss = eaten as f64 / before as f64 / f64::from(moves - then);
        let setup = self.setup_per_shark * alive as f64;
        let expected = search::expected_cost(self.board, alive, loss, seconds_left);
        // On a busy board this settles it, without the logarithm in `moves_ahead`.
        if expected + setup > self.share * alive as f64 * f64::from(seconds_left) {
            return None;
        }
        let budget = self.share * moves_ahead(alive, loss, seconds_left) - setup;
        (expected <= budget).then(|| (budget / f64::from(seconds_left)) as u64)
    }
}

impl Trial<'_> {
    /// The indices of all the sharks still to be caught, or `None` if the search overspent.
    ///
    /// `paths` are those of the living sharks, weakest first, with their phases after `origin`
    /// moves.
    #[inline(never)]
    pub fn run(self, settings: Settings, paths: Paths, origin: u32) -> Option<Vec<usize>> {
        let outcome = with_simd!(settings.set, simd => {
            let lines = BoardLines::new(Motion::new(self.switch.board), paths, origin);
            Search::new(&lines, self.moves).catches(simd, self.allowance, settings.on_second)
        });
        if let Err(answered) = outcome {
            // The share of the budget that was spent is gone for good, and the next try comes
            // later.
            let seconds_left = self.switch.board.cols - self.moves;
            self.switch.share *= 1.0 - f64::from(answered + 1) / f64::from(seconds_left);
            self.switch.not_before = 2 * self.moves + answered;
        }
        #[cfg(test)]
        super::FINISHED_SEARCHES.set(super::FINISHED_SEARCHES.get() + usize::from(outcome.is_ok()));
        outcome.ok()
    }
}
