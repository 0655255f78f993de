//! Cases in which three or more sharks end their first move in one cell.

use std::collections::HashSet;

use super::Dice;
use super::shape::scattered;
use crate::case::limits::Span;
use crate::case::{Board, Direction, Shark};

pub const LEAST: u32 = 3;
const MOST: u32 = 8;
/// Enough to stock a board of the statement's size well, and a bound on the work for a larger one.
const MOST_PILES: u32 = 500;

type Cell = (u32, u32);

/// The shark that ends its move in `cell` at this speed, having come from the direction `from`.
pub fn arriving(board: Board, (row, col): Cell, speed: u32, from: Direction) -> Shark {
    let (period, place) = (board.round_trip(from), if from.is_vertical() { row } else { col } - 1);
    let (ahead, back) = if from.is_vertical() {
        (Direction::Down, Direction::Up)
    } else {
        (Direction::Right, Direction::Left)
    };
    // Swim the move backward, along the loop of phases there and back.
    let phase = (if from == ahead { place } else { period - place } + speed) % period;
    let (start, direction) =
        if 2 * phase <= period { (phase, back) } else { (period - phase, ahead) };
    let (row, col) = if from.is_vertical() { (start + 1, col) } else { (row, start + 1) };
    Shark { row, col, speed, direction, size: 0 }
}

/// A shark from each cell that can reach `target`, other than those the angler might catch first.
fn feeders(board: Board, target: Cell, speed: Span) -> impl Iterator<Item = Shark> {
    let mut seen = HashSet::new();
    let speeds = speed.values().take(2 * board.rows.max(board.cols) as usize);
    speeds
        .flat_map(move |speed| Direction::ALL.map(|from| arriving(board, target, speed, from)))
        .filter(move |shark| shark.col > 1 && seen.insert((shark.row, shark.col)))
}

/// A cell that enough sharks can reach.
pub fn meeting_place(board: Board, speed: Span) -> Option<Cell> {
    let middle = (board.rows.div_ceil(2), board.cols / 2 + 1);
    let places =
        [middle, (1, middle.1), (middle.0, board.cols), (board.rows.min(2), board.cols.min(2))];
    (speed.high > 0 && board.cols > 1).then_some(())?;
    places.into_iter().find(|&place| feeders(board, place, speed).nth(LEAST as usize - 1).is_some())
}

pub fn sharks(board: Board, count: u32, speed: Span, dice: &mut Dice) -> Vec<Shark> {
    let (mut sharks, mut taken) = (Vec::new(), HashSet::new());
    let piles = (count / LEAST).min(MOST_PILES);
    let mut targets: Vec<Cell> =
        (0..piles).map(|_| (1 + dice.below(board.rows), 1 + dice.below(board.cols))).collect();
    // Should every random target fail, this one has all its feeders free.
    targets.extend(meeting_place(board, speed));
    for target in targets {
        let mut pile: Vec<Shark> = feeders(board, target, speed)
            .filter(|shark| !taken.contains(&(shark.row, shark.col)))
            .collect();
        dice.shuffle(&mut pile);
        pile.truncate(
            (dice.within(Span::new(LEAST, MOST)) as usize).min(count as usize - sharks.len()),
        );
        if pile.len() < LEAST as usize {
            continue;
        }
        for mut shark in pile {
            let period = board.round_trip(shark.direction);
            shark.speed += period * dice.below((speed.high - shark.speed) / period + 1);
            taken.insert((shark.row, shark.col));
            sharks.push(shark);
        }
    }
    let others = scattered(board, count, speed, dice)
        .into_iter()
        .filter(|shark| !taken.contains(&(shark.row, shark.col)));
    sharks.extend(others.take(count as usize - sharks.len()));
    dice.shuffle(&mut sharks);
    sharks
}
