//! Finds the catches in order, and follows only the sharks that they depend on.

use std::ops::Range;

use fearless_simd::Simd;

use super::lines::{BoardLine, BoardLines, Query, WIDTH};
use crate::solver::case::Board;
use crate::solver::engine::OnSecond;
use crate::solver::hardware::memory::zeroed_vec;

/// The cost of checking one shark for one second, and of scanning one vector, in simulated moves.
pub const PROBE_COST: u64 = 8;
const VECTOR_COST: u64 = 2;

/// The properties of the sharks that determine the cost of a search.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub alive: usize,
    /// The share of the sharks that is eaten in a second.
    pub loss: f64,
    pub seconds: u32,
    /// The share of the sharks that belongs to rows.
    pub in_rows: f64,
    pub common_period: u32,
}

/// Estimates the cost of a search. On average each catch is followed for half of the seconds, or
/// until the board repeats itself. The more often sharks collide, the more rivals must be followed
/// too, and then their rivals.
pub fn expected_cost(board: Board, outlook: Outlook) -> f64 {
    let Outlook { loss, in_rows, .. } = outlook;
    let seconds = f64::from(outlook.seconds);
    let followed = (seconds / 2.0).min(outlook.common_period.into());
    // Each check scans the stronger half of one row and of one column.
    let on_two_lines = in_rows / f64::from(board.rows) + (1.0 - in_rows) / f64::from(board.cols);
    let scanned = outlook.alive as f64 * on_two_lines / 2.0;
    let probe = PROBE_COST as f64 + VECTOR_COST as f64 * scanned / WIDTH as f64;
    seconds * followed * (1.0 + loss * followed).powi(2) * probe
}

/// What is known about a shark fits in a `u16`. The low bits count the moves that it is known to
/// survive since the search began, so every shark starts at 0. This bit is set if it dies then.
const GONE: u16 = 1 << 15;

/// An open question: whether a shark lives long enough to make move number `until`.
#[derive(Clone, Copy)]
struct Question {
    line: BoardLine,
    slot: usize,
    until: u32,
}

enum Rivals {
    None,
    Alive,
    /// A rival was heading for the cell, and must first be followed up to that second.
    Unknown(Question),
}

/// The search has used up its budget.
struct OverBudget;

/// The state of one search: what is known about each shark, and the questions that are still open.
pub struct Search<'a> {
    lines: &'a BoardLines,
    first_move: u32,
    /// After this many moves all sharks are back where they started, so no new pair can collide
    /// later.
    common_period: u32,
    known: Vec<u16>,
    /// The open questions. Each waits for the one above it, which is about a stronger shark. A
    /// chain can be thousands long, which could overflow the call stack.
    stack: Vec<Question>,
    /// The rows of the sharks that swim in the angler's column.
    rows_in_column: Vec<u32>,
    probes: u64,
    vectors: u64,
    budget: u64,
}

impl<'a> Search<'a> {
    pub fn new(lines: &'a BoardLines, first_move: u32, common_period: u32) -> Self {
        Search {
            lines,
            first_move,
            common_period,
            known: zeroed_vec(lines.ranks.len()),
            stack: Vec::new(),
            rows_in_column: Vec::new(),
            probes: 0,
            vectors: 0,
            budget: 0,
        }
    }

    /// Returns the ranks of the sharks that are caught. If the budget runs out, the error is the
    /// number of seconds that were answered.
    #[inline(always)]
    pub fn catches<S: Simd>(
        &mut self,
        simd: S,
        allowance: u64,
        on_second: OnSecond,
    ) -> Result<Vec<usize>, u32> {
        let mut caught = Vec::new();
        for moves in self.first_move..self.lines.board.cols {
            self.budget = self.budget.saturating_add(allowance);
            let catch = self.catch(simd, moves).map_err(|OverBudget| moves - self.first_move)?;
            if let Some(slot) = catch {
                self.known[slot] |= GONE;
                caught.push(self.lines.ranks[slot] as usize);
            }
            on_second(moves + 1);
        }
        Ok(caught)
    }

    /// Goes down the angler's column, and returns the first living shark in it.
    #[inline(always)]
    fn catch<S: Simd>(&mut self, simd: S, moves: u32) -> Result<Option<usize>, OverBudget> {
        let lines = self.lines;
        let column = BoardLine { vertical: true, number: moves };
        self.rows_in_column.clear();
        let slots = lines.slots(column);
        self.rows_in_column.resize(slots.len(), 0);
        for (row, slot) in self.rows_in_column.iter_mut().zip(slots) {
            *row = lines.place(column, slot, moves);
        }
        let mut next_in_column = self.first_row_from(0);
        for row in 0..lines.board.rows {
            let in_column = Query { line: column, place: row, moves, min_rank: 0 };
            let mut strongest = self.strongest_alive(simd, in_column.crossing())?;
            if row == next_in_column {
                let min_rank = strongest.map_or(0, |slot| lines.ranks[slot]);
                strongest =
                    self.strongest_alive(simd, Query { min_rank, ..in_column })?.or(strongest);
                next_in_column = self.first_row_from(row + 1);
            }
            if strongest.is_some() {
                return Ok(strongest);
            }
            // Even an empty row takes some time to check.
            self.vectors += 1;
        }
        self.check_budget()?;
        Ok(None)
    }

    /// Returns the first of `rows_in_column` at or below `row`, or else a row past the board.
    #[inline(always)]
    fn first_row_from(&mut self, row: u32) -> u32 {
        self.vectors += (self.rows_in_column.len() / WIDTH) as u64;
        let depths = self.rows_in_column.iter().map(|other| other.wrapping_sub(row));
        row + depths.fold(self.lines.board.rows, u32::min)
    }

    #[inline(always)]
    fn strongest_alive<S: Simd>(
        &mut self,
        simd: S,
        query: Query,
    ) -> Result<Option<usize>, OverBudget> {
        let mut slots = self.lines.slots(query.line);
        while let Some(slot) = self.lines.find(simd, query, slots.clone(), &mut self.vectors) {
            self.follow(simd, Question { line: query.line, slot, until: query.moves })?;
            if self.last_move(slot) >= query.moves {
                return Ok(Some(slot));
            }
            slots.start = slot + 1;
        }
        Ok(None)
    }

    #[inline(always)]
    fn last_move(&self, slot: usize) -> u32 {
        self.first_move + u32::from(self.known[slot] & !GONE)
    }

    /// Follows a shark until it has made the move in question, or has died.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, question: Question) -> Result<(), OverBudget> {
        self.stack.push(question);
        while let Some(&Question { line, slot, until }) = self.stack.last() {
            self.probes += 1;
            self.check_budget()?;
            let moves = self.last_move(slot);
            if moves >= until || self.known[slot] & GONE != 0 {
                self.stack.pop();
                continue;
            }
            if moves - self.first_move >= self.common_period {
                self.known[slot] = (until - self.first_move) as u16;
                continue;
            }
            let place = self.lines.place(line, slot, moves);
            let min_rank = self.lines.ranks[slot] + 1;
            let own = Query { line, place, moves, min_rank };
            let mut rivals = self.rivals(simd, own, self.lines.slots(line).start..slot);
            if let Rivals::None = rivals {
                rivals = self.rivals(simd, own.crossing(), self.lines.slots(own.crossing().line));
            }
            match rivals {
                Rivals::None => self.known[slot] += 1,
                Rivals::Alive => self.known[slot] |= GONE,
                // This second is examined again once the new question is answered.
                Rivals::Unknown(question) => self.stack.push(question),
            }
        }
        Ok(())
    }

    /// Finds the first shark among `slots` that matches the query and may be alive, and returns
    /// what is known about it.
    #[inline(always)]
    fn rivals<S: Simd>(&mut self, simd: S, query: Query, mut slots: Range<usize>) -> Rivals {
        while let Some(slot) = self.lines.find(simd, query, slots.clone(), &mut self.vectors) {
            if self.last_move(slot) >= query.moves {
                return Rivals::Alive;
            }
            if self.known[slot] & GONE == 0 {
                return Rivals::Unknown(Question { line: query.line, slot, until: query.moves });
            }
            self.probes += 1;
            slots.start = slot + 1;
        }
        Rivals::None
    }

    #[inline(always)]
    fn check_budget(&self) -> Result<(), OverBudget> {
        let spent = PROBE_COST * self.probes + VECTOR_COST * self.vectors;
        if spent > self.budget { Err(OverBudget) } else { Ok(()) }
    }
}
