//! The rules of the problem, followed literally. This engine shares no code with the others.

use std::collections::BTreeMap;

use super::{OnSecond, Tally};
use crate::solver::case::{Case, Direction, Shark};

/// A shark and its id, which is its position in the case, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Swimmer {
    pub id: usize,
    pub shark: Shark,
}

/// Sharks that ended a move in the same cell, as they were when they arrived.
pub struct Meal {
    pub eater: Swimmer,
    pub eaten: Vec<Swimmer>,
}

/// The state of a board between two steps of the rules.
pub struct Simulation {
    rows: u32,
    cols: u32,
    /// The key is the column and then the row, so a column's sharks are adjacent, nearest first.
    cells: BTreeMap<(u32, u32), Swimmer>,
}

pub fn solve(case: &Case, on_second: OnSecond) -> Tally {
    let mut simulation = Simulation::new(case);
    let mut tally = Tally::default();
    for col in 1..=case.cols() {
        if let Some(caught) = simulation.catch(col) {
            tally.total += u64::from(caught.shark.size);
            tally.caught += 1;
        }
        tally.moves += simulation.cells.len() as u64;
        simulation.move_all();
        on_second(col);
    }
    tally.survivors = simulation.cells.len() as u32;
    tally
}

impl Simulation {
    pub fn new(case: &Case) -> Self {
        let swimmers = case.sharks().zip(1..).map(|(shark, id)| Swimmer { id, shark });
        let cells = swimmers.map(|swimmer| (cell_of(&swimmer), swimmer)).collect();
        Simulation { rows: case.rows(), cols: case.cols(), cells }
    }

    pub fn swimmers(&self) -> impl Iterator<Item = Swimmer> {
        self.cells.values().copied()
    }

    /// The angler catches the shark of this column that has the smallest row.
    pub fn catch(&mut self, col: u32) -> Option<Swimmer> {
        let (&nearest, _) = self.cells.range((col, 1)..=(col, self.rows)).next()?;
        self.cells.remove(&nearest)
    }

    /// All sharks move at once. Where several end in one cell, only the largest stays.
    pub fn move_all(&mut self) -> Vec<Meal> {
        let mut moved: Vec<Swimmer> = self
            .swimmers()
            .map(|Swimmer { id, shark }| Swimmer { id, shark: self.swim(shark) })
            .collect();
        moved.sort_unstable_by_key(|swimmer| (cell_of(swimmer), swimmer.shark.size, swimmer.id));
        let mut survivors = Vec::new();
        let mut meals = Vec::new();
        for together in moved.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
            if let [smaller @ .., largest] = together {
                survivors.push((cell_of(largest), *largest));
                if !smaller.is_empty() {
                    meals.push(Meal { eater: *largest, eaten: smaller.to_vec() });
                }
            }
        }
        self.cells = survivors.into_iter().collect();
        meals
    }

    /// Moves a shark one cell at a time. If it would leave the board, it turns round and continues.
    fn swim(&self, mut shark: Shark) -> Shark {
        let vertical = shark.direction.is_vertical();
        let (place, side) =
            if vertical { (&mut shark.row, self.rows) } else { (&mut shark.col, self.cols) };
        let mut step =
            if matches!(shark.direction, Direction::Down | Direction::Right) { 1 } else { -1 };
        let round_trip = 2 * (side - 1);
        for _ in 0..shark.speed.checked_rem(round_trip).unwrap_or(0) {
            if *place == if step > 0 { side } else { 1 } {
                step = -step;
                shark.direction = shark.direction.reversed();
            }
            *place = place.wrapping_add_signed(step);
        }
        shark
    }
}

fn cell_of(swimmer: &Swimmer) -> (u32, u32) {
    (swimmer.shark.col, swimmer.shark.row)
}
