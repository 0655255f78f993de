//! The shapes of case: which boards each can use, and how it places the sharks.

use super::placing::scattered;
use super::{Rng, pileup, survivors};
use crate::solver::case::limits::{STATEMENT, Span};
use crate::solver::case::{Board, Direction, Shark};

/// A kind of generated case. `docs/commands.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Shape {
    Random,
    Full,
    Tiny,
    Sparse,
    Tall,
    Wide,
    Walls,
    Periods,
    Pileup,
    Survivors,
}

/// A sparse board has at least this many cells per shark.
pub const SPARSE_CELLS: u32 = 20;

impl Shape {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Says what a case of this shape needs, for the message that refuses a user's ranges.
    pub fn needs(self) -> &'static str {
        match self {
            Shape::Random | Shape::Tiny => "a cell for each shark",
            Shape::Full => "as many sharks as cells",
            Shape::Sparse => "20 cells for each shark",
            Shape::Tall => "more rows than columns, and a cell for each shark",
            Shape::Wide => "more columns than rows, and a cell for each shark",
            Shape::Walls => "a shark, and a cell on the edge for each",
            Shape::Periods => {
                "a shark, a cell for each, and a speed within 1 of a multiple of a round trip"
            }
            Shape::Pileup => {
                "three sharks past column 1 that can reach one cell, and a cell for each shark"
            }
            Shape::Survivors => {
                "as many sharks as cells, and a speed of 950 or more that is a multiple of R − 1 \
                 or C − 1"
            }
        }
    }

    /// Returns the default ranges of the rows and of the columns.
    pub fn usual_sides(self) -> [Span; 2] {
        let short = Span::new(2, 10);
        let long = Span::new(20, 100);
        match self {
            Shape::Full | Shape::Survivors => [Span::only(100); 2],
            Shape::Tiny => [Span::new(2, 5); 2],
            Shape::Sparse => [long; 2],
            Shape::Tall => [long, short],
            Shape::Wide => [short, long],
            Shape::Random | Shape::Walls | Shape::Periods | Shape::Pileup => {
                [STATEMENT.rows, STATEMENT.cols]
            }
        }
    }

    pub fn usual_speed(self, longest_side: u32) -> Span {
        match self {
            Shape::Survivors if longest_side > STATEMENT.rows.high => {
                Span::new(survivors::SLOWEST, survivors::SLOWEST + longest_side)
            }
            Shape::Survivors => Span::new(survivors::SLOWEST, STATEMENT.speed.high),
            _ => STATEMENT.speed,
        }
    }

    /// Returns how many sharks a case of this shape can have on `board`. The range may be empty.
    pub fn counts(self, board: Board) -> Span {
        let cells = board.cells();
        match self {
            Shape::Random | Shape::Tiny | Shape::Tall | Shape::Wide => Span::new(0, cells),
            Shape::Full | Shape::Survivors => Span::only(cells),
            Shape::Sparse => Span::new(0, cells / SPARSE_CELLS),
            Shape::Walls => Span::new(1, edge_cells(board)),
            Shape::Periods => Span::new(1, cells),
            Shape::Pileup => Span::new(pileup::MIN, cells),
        }
    }

    /// Whether the board and the speeds allow a case of this shape.
    pub fn is_possible(self, board: Board, speed: Span) -> bool {
        match self {
            Shape::Tall => board.rows > board.cols,
            Shape::Wide => board.cols > board.rows,
            Shape::Periods => {
                Direction::ALL.iter().any(|&way| near_laps(board, way, speed).is_some())
            }
            Shape::Pileup => pileup::meeting_place(board, speed).is_some(),
            Shape::Survivors => survivors::is_possible(board, speed),
            Shape::Random | Shape::Full | Shape::Tiny | Shape::Sparse | Shape::Walls => true,
        }
    }

    /// Places the sharks. Their sizes are assigned later.
    pub fn sharks(self, board: Board, count: u32, speed: Span, rng: &mut Rng) -> Vec<Shark> {
        match self {
            Shape::Walls => on_the_walls(board, count, speed, rng),
            Shape::Periods => around_periods(board, count, speed, rng),
            Shape::Pileup => pileup::sharks(board, count, speed, rng),
            Shape::Survivors => survivors::sharks(board, speed, rng),
            _ => scattered(board, count, speed, rng),
        }
    }
}

fn edge_cells(board: Board) -> u32 {
    board.cells() - board.rows.saturating_sub(2) * board.cols.saturating_sub(2)
}

/// Places sharks on the walls. Each faces directly toward its wall or directly away from it.
fn on_the_walls(board: Board, count: u32, speed: Span, rng: &mut Rng) -> Vec<Shark> {
    let Board { rows, cols } = board;
    let ends = (1..=cols).flat_map(|col| [(1, col), (rows, col)]);
    let mut edge: Vec<(u32, u32)> =
        ends.chain((1..=rows).flat_map(|row| [(row, 1), (row, cols)])).collect();
    edge.sort_unstable();
    edge.dedup();
    rng.shuffle(&mut edge);
    let facing = |&(row, col): &(u32, u32)| {
        let across_a_wall = |way: &Direction| {
            if way.is_vertical() { row == 1 || row == rows } else { col == 1 || col == cols }
        };
        let ways: Vec<Direction> = Direction::ALL.into_iter().filter(across_a_wall).collect();
        Shark { row, col, speed: rng.within(speed), direction: rng.pick(&ways), size: 0 }
    };
    edge.iter().take(count as usize).map(facing).collect()
}

/// Returns the numbers of round trips whose distance is within 1 of some allowed speed.
fn near_laps(board: Board, way: Direction, speed: Span) -> Option<Span> {
    Span::new(speed.low.saturating_sub(1), speed.high + 1).multiples_of(board.round_trip(way))
}

fn around_periods(board: Board, count: u32, speed: Span, rng: &mut Rng) -> Vec<Shark> {
    let ways: Vec<(Direction, Span)> = Direction::ALL
        .into_iter()
        .filter_map(|way| Some((way, near_laps(board, way, speed)?)))
        .collect();
    let mut sharks = scattered(board, count, speed, rng);
    for shark in &mut sharks {
        let (way, laps) = rng.pick(&ways);
        let near = (rng.within(laps) * board.round_trip(way) + rng.below(3)).saturating_sub(1);
        shark.direction = way;
        shark.speed = near.clamp(speed.low, speed.high);
    }
    sharks
}
