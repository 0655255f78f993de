//! Cases on the largest board, each built so that one limit decides its answer.

use std::collections::HashSet;

use super::{ANY, drawn};
use crate::console::report::Result;
use crate::generate::placing::arriving;
use crate::generate::{Rng, Shape};
use crate::solver::case::{Board, Case, Direction, Shark};

const SIDE: u32 = 100;
const BOARD: Board = Board { rows: SIDE, cols: SIDE };
const LARGEST: u32 = 10_000;

/// Returns the shark that is in `cell` after this many moves.
fn due_at(cell: (u32, u32), moves: u32, speed: u32, from: Direction, size: u32) -> Shark {
    Shark { speed, size, ..arriving(BOARD, cell, speed * moves, from) }
}

/// Builds a case with one shark in each row, which reaches the angler only in the second with the
/// row's number. Any error in a shark's path loses its size, and the speeds are those at which
/// errors are likeliest.
pub fn every_shark_caught() -> Result<Case> {
    let mut rng = Rng::new(1, 1);
    let mut speeds = vec![
        0, 1, 2, 98, 99, 100, 101, 127, 128, 197, 198, 199, 200, 255, 256, 297, 396, 989, 990, 991,
        998, 999, 1000,
    ];
    let mut sharks = Vec::new();
    // Start from the last column, so that the chosen speeds have the longest distance to travel.
    for col in (1..=SIDE).rev() {
        let shark = loop {
            let speed = speeds.pop().unwrap_or_else(|| rng.within(ANY));
            let from = rng.pick(&[Direction::Left, Direction::Right]);
            // The shark that reaches the angler is nearer to the shore than all that remain.
            let shark = due_at((col, col), col - 1, speed, from, 101 * col - 100);
            if sharks.iter().all(|other: &Shark| other.speed != speed) {
                break shark;
            }
        };
        sharks.push(shark);
    }
    rng.shuffle(&mut sharks);
    Ok(Case::new(SIDE, SIDE, sharks)?)
}

/// Builds a case with collisions in the corners and along each edge.
pub fn meetings_on_the_edges() -> Result<Case> {
    let cells =
        [(1, 1), (1, 50), (1, SIDE), (40, 1), (60, SIDE), (SIDE, 1), (SIDE, 70), (SIDE, SIDE)];
    let mut sharks = Vec::new();
    for (cell, number) in cells.into_iter().zip(0..) {
        let size = 1 << number;
        let winner_speed = 3 + number;
        let from = if cell.1 == 1 { Direction::Right } else { Direction::Left };
        let moves = if cell.1 == 1 { 3 } else { 1 + number };
        sharks.push(due_at(cell, moves, 2, from, size));
        sharks.push(due_at(cell, moves, winner_speed, Direction::Down, 1000 * number + 500));
    }
    Ok(Case::new(SIDE, SIDE, sharks)?)
}

/// Builds a case in which no shark ever comes nearer to the shore than row 98.
pub fn last_rows() -> Result<Case> {
    let band = drawn(Shape::Random, [3, SIDE, 180], ANY, 0)?;
    let sink = |shark: Shark| {
        let speed =
            if shark.direction.is_vertical() { shark.speed / 198 * 198 } else { shark.speed };
        Shark { row: shark.row + SIDE - 3, speed, ..shark }
    };
    Ok(Case::new(SIDE, SIDE, band.sharks().map(sink))?)
}

/// Builds a case in which all sharks of one row and one column, except the first catch, end their
/// first move in one cell.
pub fn largest_pileup() -> Result<Case> {
    let mut rng = Rng::new(2, 2);
    let mut taken = HashSet::new();
    let all = (0..SIDE)
        .flat_map(|speed| Direction::ALL.map(|from| arriving(BOARD, (37, 2), speed, from)));
    let mut sharks: Vec<Shark> = all.filter(|shark| taken.insert((shark.row, shark.col))).collect();
    rng.shuffle(&mut sharks);
    for (shark, size) in sharks.iter_mut().zip(rng.distinct(2 * SIDE, LARGEST)) {
        shark.size = size + 1;
    }
    Ok(Case::new(SIDE, SIDE, sharks)?)
}

/// Builds a full board of motionless sharks, with the hundred largest next to the shore. The sharks
/// on the first and the last line of the input are both caught.
pub fn largest_total() -> Result<Case> {
    let mut rng = Rng::new(3, 3);
    let still = |cell: u32| {
        let row = cell / SIDE + 1;
        let col = cell % SIDE + 1;
        Shark { row, col, speed: 0, direction: rng.pick(&Direction::ALL), size: LARGEST - cell }
    };
    let mut sharks: Vec<Shark> = (0..SIDE * SIDE).map(still).collect();
    sharks.rotate_left(1);
    let last = sharks.len() - 1;
    rng.shuffle(&mut sharks[1..last]);
    Ok(Case::new(SIDE, SIDE, sharks)?)
}
