//! Ways of placing sharks that several shapes share.

use super::Rng;
use crate::solver::case::limits::Span;
use crate::solver::case::{Board, Direction, Shark};
use crate::solver::hardware::memory::collected;

/// A row and a column, from 1.
pub type Cell = (u32, u32);

/// Places sharks in random cells. Their sizes are assigned later.
pub fn scattered(board: Board, count: u32, speed: Span, rng: &mut Rng) -> Vec<Shark> {
    let cells = rng.distinct(count, board.cells());
    let shark = |cell: u32| any_shark(cell / board.cols + 1, cell % board.cols + 1, speed, rng);
    collected(cells.into_iter().map(shark))
}

fn any_shark(row: u32, col: u32, speed: Span, rng: &mut Rng) -> Shark {
    Shark { row, col, speed: rng.within(speed), direction: rng.pick(&Direction::ALL), size: 0 }
}

/// Returns the shark that ends its move in `cell` at this speed, arriving from the direction
/// `from`.
pub fn arriving(board: Board, (row, col): Cell, speed: u32, from: Direction) -> Shark {
    let period = board.round_trip(from);
    let place = if from.is_vertical() { row } else { col } - 1;
    let (ahead, back) = if from.is_vertical() {
        (Direction::Down, Direction::Up)
    } else {
        (Direction::Right, Direction::Left)
    };
    // Run the move backward, along the loop of phases.
    let phase = (if from == ahead { place } else { period - place } + speed) % period;
    let (start, direction) =
        if 2 * phase <= period { (phase, back) } else { (period - phase, ahead) };
    let (row, col) = if from.is_vertical() { (start + 1, col) } else { (row, start + 1) };
    Shark { row, col, speed, direction, size: 0 }
}
