//! Decides when to try the lazy search, and how much it may spend before the simulation resumes.
//!
//! All costs are counted in simulated moves, which take about a nanosecond each. The switch uses
//! the recent death rate to estimate the cost of both ways of finishing. It tries the search if
//! that should cost less than `SHARE` of the simulation, and gives it that much as a budget,
//! released second by second. A search that exceeds its budget is abandoned, so a wrong estimate
//! adds at most that share to the time.

use super::lines::BoardLines;
use super::search::{self, Outlook, Search};
use crate::solver::case::Board;
use crate::solver::engine::motion::{Motion, Paths, SharkPath, VERTICAL};
use crate::solver::engine::{Settings, moves_ahead};
use crate::solver::hardware::simd::with_simd;

const SHARE: f64 = 0.3;
/// The cost per shark of preparing a search, for a store that is already ranked and for one that is
/// not.
pub const RANKED_SETUP: f64 = 6.0;
pub const UNRANKED_SETUP: f64 = 25.0;

/// When an engine may use the lazy search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Never,
    WhenCheaper,
    /// For tests: starts at move `from`, and gives up past this cost per second.
    #[cfg(test)]
    Forced {
        from: u32,
        allowance: u64,
    },
}

#[derive(Clone, Copy)]
struct Snapshot {
    moves: u32,
    alive: usize,
}

/// Watches the death rate of a simulation, and proposes attempts at the lazy search.
pub struct Switch {
    policy: Policy,
    board: Board,
    setup_per_shark: f64,
    /// The state of the simulation when the engine last asked.
    last: Option<Snapshot>,
    /// The share of the simulation's cost that the next attempt may spend.
    share: f64,
    not_before: u32,
    /// Whether it is worth checking if the board repeats itself soon.
    may_repeat: bool,
}

/// One run of the search, from some move to the end, that the switch expects to pay off.
pub struct Attempt<'a> {
    switch: &'a mut Switch,
    moves: u32,
    /// The budget for each second that the search answers.
    allowance: u64,
}

impl Switch {
    pub fn new(policy: Policy, board: Board, setup_per_shark: f64) -> Self {
        Switch {
            policy,
            board,
            setup_per_shark,
            last: None,
            share: SHARE,
            not_before: 2,
            may_repeat: true,
        }
    }

    /// Returns an attempt if the search is worth trying now. An engine calls this before move
    /// number `moves`, with `alive` sharks left. `path` returns the path of the shark at an index.
    #[inline(always)]
    pub fn attempt(
        &mut self,
        moves: u32,
        alive: usize,
        path: impl Fn(usize) -> SharkPath,
    ) -> Option<Attempt<'_>> {
        let last = self.last.replace(Snapshot { moves, alive });
        let seconds = (self.board.cols - moves) as usize;
        let allowance = match self.policy {
            Policy::Never => return None,
            // Following each catch costs this much even if no two sharks ever collide.
            Policy::WhenCheaper if alive < search::PROBE_COST as usize * seconds => return None,
            Policy::WhenCheaper if moves < self.not_before => return None,
            Policy::WhenCheaper => self.allowance(last?, moves, alive, &path)?,
            #[cfg(test)]
            Policy::Forced { from, allowance } if moves >= from.max(1) => allowance,
            #[cfg(test)]
            Policy::Forced { .. } => return None,
        };
        Some(Attempt { switch: self, moves, allowance })
    }

    fn allowance(
        &mut self,
        last: Snapshot,
        moves: u32,
        alive: usize,
        path: &dyn Fn(usize) -> SharkPath,
    ) -> Option<u64> {
        const SAMPLE: usize = 64;
        let seconds = self.board.cols - moves;
        let passed = moves - last.moves;
        // The angler removes up to one shark per second, which must not be mistaken for collisions.
        let eaten = (last.alive - alive).saturating_sub(passed as usize);
        let loss = eaten as f64 / last.alive as f64 / f64::from(passed);
        let setup = self.setup_per_shark * alive as f64;
        // If sharks collide often, even the best case is too expensive. Checking that first saves
        // taking a sample and a logarithm.
        let best = Outlook {
            alive,
            loss,
            seconds,
            in_rows: (self.board.rows > self.board.cols).into(),
            common_period: if eaten == 0 { 1 } else { u32::MAX },
        };
        if search::expected_cost(self.board, best) + setup
            > self.share * alive as f64 * f64::from(seconds)
        {
            return None;
        }
        self.not_before = moves + moves / 8;
        let sample = || (0..SAMPLE).map(|number| path(number * alive / SAMPLE));
        let in_rows = sample().filter(|path| path.line < VERTICAL && path.step > 0).count();
        let common_period = Motion::new(self.board).common_period(sample());
        self.may_repeat = common_period < seconds / 2;
        let outlook = Outlook { in_rows: in_rows as f64 / SAMPLE as f64, common_period, ..best };
        let budget = self.share * moves_ahead(alive, loss, seconds) - setup;
        (search::expected_cost(self.board, outlook) <= budget)
            .then(|| (budget / f64::from(seconds)) as u64)
    }
}

impl Attempt<'_> {
    /// Returns the indices in `paths` of all the remaining catches, or `None` if the budget ran
    /// out.
    ///
    /// `paths` holds the living sharks, weakest first, with their phases after `origin` moves.
    #[inline(never)]
    pub fn run(self, settings: Settings, paths: &Paths, origin: u32) -> Option<Vec<usize>> {
        let motion = Motion::new(self.switch.board);
        let common_period =
            if self.switch.may_repeat { motion.common_period(paths.iter()) } else { u32::MAX };
        let outcome = with_simd!(settings.set, simd => {
            let lines = BoardLines::new(motion, paths, origin);
            let mut search = Search::new(&lines, self.moves, common_period);
            search.catches(simd, self.allowance, settings.on_second)
        });
        if let Err(answered) = outcome {
            // The spent part of the budget is not refilled, and the next attempt is postponed.
            let seconds_left = self.switch.board.cols - self.moves;
            self.switch.share *= 1.0 - f64::from(answered + 1) / f64::from(seconds_left);
            self.switch.not_before = 2 * self.moves + answered;
        }
        #[cfg(test)]
        super::FINISHED_SEARCHES.set(super::FINISHED_SEARCHES.get() + usize::from(outcome.is_ok()));
        outcome.ok()
    }
}
