//! Cases in which three or more sharks end their first move in one cell.

use std::collections::HashSet;

use super::Rng;
use super::placing::{Cell, arriving, scattered};
use crate::solver::case::limits::Span;
use crate::solver::case::{Board, Direction, Shark};
use crate::solver::hardware::memory::reserve;

pub const MIN: u32 = 3;
const MAX: u32 = 8;
/// This many pile-ups fill a board of the statement's size well, and limit the work on a larger
/// one.
const MAX_PILES: u32 = 500;

/// Returns a shark from each cell that can reach `target`, except those that the angler might catch
/// first.
fn feeders(board: Board, target: Cell, speed: Span) -> impl Iterator<Item = Shark> {
    let mut seen = HashSet::new();
    let speeds = speed.values().take(2 * board.rows.max(board.cols) as usize);
    speeds
        .flat_map(move |speed| Direction::ALL.map(|from| arriving(board, target, speed, from)))
        .filter(move |shark| shark.col > 1 && seen.insert((shark.row, shark.col)))
}

/// Finds a cell that enough sharks can reach.
pub fn meeting_place(board: Board, speed: Span) -> Option<Cell> {
    let middle = (board.rows.div_ceil(2), board.cols / 2 + 1);
    let places =
        [middle, (1, middle.1), (middle.0, board.cols), (board.rows.min(2), board.cols.min(2))];
    if speed.high == 0 || board.cols == 1 {
        return None;
    }
    places.into_iter().find(|&place| feeders(board, place, speed).nth(MIN as usize - 1).is_some())
}

pub fn sharks(board: Board, count: u32, speed: Span, rng: &mut Rng) -> Vec<Shark> {
    let mut sharks = Vec::new();
    let mut taken = HashSet::new();
    reserve(&mut sharks, count as usize);
    let piles = (count / MIN).min(MAX_PILES);
    let mut targets: Vec<Cell> =
        (0..piles).map(|_| (1 + rng.below(board.rows), 1 + rng.below(board.cols))).collect();
    // If every random target fails, this last one still has all of its starting cells free.
    targets.extend(meeting_place(board, speed));
    for target in targets {
        let mut pile: Vec<Shark> = feeders(board, target, speed)
            .filter(|shark| !taken.contains(&(shark.row, shark.col)))
            .collect();
        rng.shuffle(&mut pile);
        pile.truncate(
            (rng.within(Span::new(MIN, MAX)) as usize).min(count as usize - sharks.len()),
        );
        if pile.len() < MIN as usize {
            continue;
        }
        for mut shark in pile {
            let period = board.round_trip(shark.direction);
            shark.speed += period * rng.below((speed.high - shark.speed) / period + 1);
            taken.insert((shark.row, shark.col));
            sharks.push(shark);
        }
    }
    let others = scattered(board, count, speed, rng)
        .into_iter()
        .filter(|shark| !taken.contains(&(shark.row, shark.col)));
    sharks.extend(others.take(count as usize - sharks.len()));
    rng.shuffle(&mut sharks);
    sharks
}
