//! Motion without division or branches, for the `serial` and `parallel` engines.
//!
//! A shark on a side of n cells walks a loop of 2(n − 1) phases, the second half of which is the
//! way back, so its place is min(phase, period − phase). Cells are numbered down each column in
//! turn: the angler's column is then a run of cells, and the catch is the lowest that is taken.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::bits::position_of_least;
use crate::case::{Board, Direction, Sharks};

/// Set in a `line` that is a column.
pub const VERTICAL: u16 = 1 << 15;

/// The loop along one side of the board.
#[derive(Clone, Copy)]
pub struct Loop {
    pub period: u32,
    reciprocal: u32,
}

impl Loop {
    fn new(period: u32) -> Self {
        Loop { period, reciprocal: u32::MAX / period }
    }

    /// `value % period`, for a value below 2³¹, in operations that vectorise.
    #[inline(always)]
    fn wrap(self, value: u32) -> u32 {
        let nearly_quotient = ((u64::from(value) * u64::from(self.reciprocal)) >> 32) as u32;
        let rest = value - nearly_quotient * self.period;
        rest.min(rest.wrapping_sub(self.period))
    }
}

/// The whole future of many sharks, an array for each part.
#[derive(Clone, Copy)]
pub struct Courses<'a> {
    /// At the start.
    pub phase: &'a [u16],
    /// Phases a second, below the period.
    pub step: &'a [u16],
    /// The row or column that a shark never leaves, from 0, with the `VERTICAL` flag.
    pub line: &'a [u16],
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub board: Board,
    pub down: Loop,
    pub across: Loop,
}

impl Motion {
    pub fn new(board: Board) -> Self {
        let [down, across] =
            [Direction::Down, Direction::Right].map(|way| Loop::new(board.round_trip(way)));
        Motion { board, down, across }
    }

    /// The cells of the column that the angler fishes after this many moves.
    pub fn column(self, moves: u32) -> Range<u32> {
        moves * self.board.rows..(moves + 1) * self.board.rows
    }

    /// Fills the arrays of a `Courses` with the sharks from `first` on.
    #[inline(always)]
    pub fn launch(self, sharks: &Sharks, first: usize, [phase, step, line]: [&mut [u16]; 3]) {
        let len = phase.len();
        let (rows, cols) = (&sharks.row[first..][..len], &sharks.col[first..][..len]);
        let (speeds, directions) =
            (&sharks.speed[first..][..len], &sharks.direction[first..][..len]);
        let (step, line) = (&mut step[..len], &mut line[..len]);
        for index in 0..len {
            let (row, col, direction) = (rows[index] - 1, cols[index] - 1, directions[index]);
            let vertical = direction <= Direction::Down as u8;
            let backward =
                (direction == Direction::Up as u8) | (direction == Direction::Left as u8);
            let period = if vertical { self.down.period } else { self.across.period } as u16;
            let place = if vertical { row } else { col };
            let speed = speeds[index];
            phase[index] = if backward & (place > 0) { period - place } else { place };
            step[index] =
                select_unpredictable(vertical, self.down.wrap(speed), self.across.wrap(speed))
                    as u16;
            line[index] = if vertical { col | VERTICAL } else { row };
        }
    }

    /// Moves every shark to its cell after this many moves from the start.
    ///
    /// `step × moves % period` is worked out in 16-bit lanes: with `moves / period` known as a
    /// fraction of 2¹⁶, one high multiply gives the quotient or one less (Shoup's method).
    #[inline(always)]
    pub fn advance(self, courses: Courses, moves: u32, cells: &mut [u32]) {
        let [down, across] = [self.down, self.across].map(|Loop { period, .. }| {
            let moves = moves % period;
            (period as u16, moves as u16, ((moves << 16) / period) as u16)
        });
        let rows = self.board.rows as u16;
        let courses = courses.phase.iter().zip(courses.step).zip(courses.line);
        for (cell, ((&phase, &step), &line)) in cells.iter_mut().zip(courses) {
            let vertical = line & VERTICAL != 0;
            let (period, moves, fraction) = if vertical { down } else { across };
            let once_less = |value: u16| value.min(value.wrapping_sub(period));
            let laps = ((u32::from(step) * u32::from(fraction)) >> 16) as u16;
            let gained = step.wrapping_mul(moves).wrapping_sub(laps.wrapping_mul(period));
            let phase = once_less(phase + once_less(gained));
            let place = phase.min(period - phase);
            let (row, col) = if vertical { (place, line & !VERTICAL) } else { (line, place) };
            *cell = u32::from(col) * u32::from(rows) + u32::from(row);
        }
    }
}

/// The id of the shark caught in the first second. No two sharks start in one cell, so the engines
/// begin with this and then with the first move.
#[inline(always)]
pub fn first_catch(sharks: &Sharks, ids: Range<usize>) -> Option<usize> {
    let depths = |ids: Range<usize>| {
        let cells = sharks.row[ids.clone()].iter().zip(&sharks.col[ids]);
        cells.map(|(&row, &col)| if col == 1 { row } else { u16::MAX })
    };
    position_of_least(ids, u16::MAX, depths)
}
