//! An independent engine for `--verify`. It uses a plain grid, and shares no code with the others.
//!
//! It differs from `reference` only in that a shark swims from wall to wall, not from cell to cell.

// Whether a shark turns or survives is random, so a branch on it would often be mispredicted.
use std::hint::select_unpredictable as select;

use crate::solver::case::{Case, Direction};

/// A shark's position along one axis, counted from 0, and its signed velocity along that axis.
#[derive(Clone, Copy)]
struct Along {
    place: i32,
    velocity: i32,
}

#[derive(Clone, Copy)]
struct Fish {
    row: Along,
    col: Along,
    /// The size in the high half and the id, from 1, in the low half. The greater value wins a
    /// cell.
    strength: u64,
}

impl Along {
    /// Reduces the speed modulo a round trip, since a whole round trip changes nothing.
    fn new(place: u32, way: i32, speed: u32, side: u32) -> Along {
        let distance = speed.checked_rem(2 * (side - 1)).unwrap_or(0);
        Along { place: place as i32 - 1, velocity: way * distance as i32 }
    }

    /// Moves the shark for one second. At a wall it turns round and swims the remaining distance.
    /// In less than a round trip it can reach the near wall, the far wall, and the near wall again.
    fn swim(&mut self, last: i32) {
        self.place += self.velocity;
        self.turn_at(0, self.place < 0);
        self.turn_at(last, self.place > last);
        self.turn_at(0, self.place < 0);
    }

    fn turn_at(&mut self, wall: i32, has_passed: bool) {
        self.place = select(has_passed, 2 * wall - self.place, self.place);
        self.velocity = select(has_passed, -self.velocity, self.velocity);
    }
}

pub fn solve(case: &Case) -> u64 {
    let rows = case.rows();
    let cols = case.cols();
    let mut sea = Vec::new();
    for (shark, id) in case.sharks().zip(1..) {
        let down = i32::from(shark.direction == Direction::Down)
            - i32::from(shark.direction == Direction::Up);
        let right = i32::from(shark.direction == Direction::Right)
            - i32::from(shark.direction == Direction::Left);
        sea.push(Fish {
            row: Along::new(shark.row, down, shark.speed, rows),
            col: Along::new(shark.col, right, shark.speed, cols),
            strength: u64::from(shark.size) << 32 | id,
        });
    }
    // The grid holds the strength of each cell's strongest shark, or 0, column by column.
    let mut grid = vec![0_u64; (rows * cols) as usize];
    let cell_of = |fish: &Fish| (fish.col.place * rows as i32 + fish.row.place) as usize;
    let mut total = 0;
    for col in 0..cols as usize {
        // Where several sharks are in one cell, the largest eats the others.
        for fish in &sea {
            let cell = &mut grid[cell_of(fish)];
            *cell = fish.strength.max(*cell);
        }
        // The angler catches the shark nearest the shore.
        let column = &mut grid[col * rows as usize..][..rows as usize];
        if let Some(caught) = column.iter_mut().find(|cell| **cell != 0) {
            total += *caught >> 32;
            *caught = 0;
        }
        // Each shark that still owns its cell has survived. It leaves the cell and swims on.
        let mut survivors = 0;
        for index in 0..sea.len() {
            let fish = sea[index];
            let cell = &mut grid[cell_of(&fish)];
            let survives = *cell == fish.strength;
            *cell = select(survives, 0, *cell);
            sea[survivors] = fish;
            survivors += usize::from(survives);
        }
        sea.truncate(survivors);
        for fish in &mut sea {
            fish.row.swim(rows as i32 - 1);
            fish.col.swim(cols as i32 - 1);
        }
    }
    total
}
