//! An independent engine for `--verify`. It uses a plain grid, and shares no code with the others.
//!
//! It differs from `reference` only in that a shark swims from wall to wall, not from cell to cell.

// Whether a shark turns or survives is random, so a branch on it would often be mispredicted.
use std::hint::select_unpredictable as select;

use crate::solver::case::{Case, Direction, Shark};

/// A shark on the row or column that it never leaves.
#[derive(Clone, Copy)]
struct Fish {
    /// The size in the high half and the id, from 1, in the low half. The greater value wins a
    /// cell.
    strength: u64,
    /// The position along the line, counted from 0, and the signed velocity.
    place: i32,
    velocity: i32,
    /// The line's first cell in the grid, and the distance between its cells there.
    first_cell: u32,
    stride: u16,
    /// The line's last position.
    last: u16,
}

impl Fish {
    fn new(shark: Shark, id: u64, rows: u32, cols: u32) -> Fish {
        let row = shark.row - 1;
        let col = shark.col - 1;
        let is_vertical = (shark.direction == Direction::Up) | (shark.direction == Direction::Down);
        let is_forward =
            (shark.direction == Direction::Down) | (shark.direction == Direction::Right);
        let last = select(is_vertical, rows - 1, cols - 1);
        // A whole round trip changes nothing.
        let distance = shark.speed.checked_rem(2 * last).unwrap_or(0) as i32;
        Fish {
            strength: u64::from(shark.size) << 32 | id,
            place: select(is_vertical, row, col) as i32,
            velocity: select(is_forward, distance, -distance),
            first_cell: select(is_vertical, col * rows, row),
            stride: select(is_vertical, 1, rows as u16),
            last: last as u16,
        }
    }

    fn cell(&self) -> usize {
        self.first_cell as usize + self.place as usize * usize::from(self.stride)
    }

    /// Moves the shark for one second. At a wall it turns round and swims the remaining distance.
    /// In less than a round trip it can reach the near wall, the far wall, and the near wall again.
    fn swim(&mut self) {
        let last = i32::from(self.last);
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
        sea.push(Fish::new(shark, id, rows, cols));
    }
    // The grid holds the strength of each cell's strongest shark, or 0, column by column.
    let mut grid = vec![0_u64; (rows * cols) as usize];
    let mut total = 0;
    for col in 0..cols as usize {
        // Where several sharks are in one cell, the largest eats the others.
        for fish in &sea {
            let cell = &mut grid[fish.cell()];
            *cell = select(fish.strength > *cell, fish.strength, *cell);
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
            let mut fish = sea[index];
            let cell = &mut grid[fish.cell()];
            let survives = *cell == fish.strength;
            *cell = select(survives, 0, *cell);
            fish.swim();
            sea[survivors] = fish;
            survivors += usize::from(survives);
        }
        sea.truncate(survivors);
    }
    total
}
