//! Generates full boards of fast sharks that never collide, which is the worst case for a slow
//! solution.
//!
//! All sharks move along one axis, so each line is independent. On a line of n cells, a speed that
//! is a multiple of n − 1 leaves every shark in place or mirrors them all. Any other speed s works
//! for the sharks between the multiples of h = gcd(s, n − 1). Their directions are chosen so that
//! each phase lies in the first half modulo 2h, and two sharks collide only if their phases sum to
//! 0 modulo 2h. They never stop on a multiple of h, where the mirroring sharks stay.

use super::Rng;
use crate::solver::case::limits::Span;
use crate::solver::case::{Board, Direction, Shark};
use crate::solver::engine::gcd;
use crate::solver::hardware::memory::reserve;

pub const SLOWEST: u32 = 950;
/// The number of attempts to find a speed that lets some sharks of a line move freely.
const TRIES: usize = 8;

#[derive(Clone, Copy)]
struct Course {
    ways: [Direction; 2],
    /// The length of the line minus 1, or 1 for a line of one cell.
    reach: u32,
    speed: Span,
    mirrorings: Span,
}

fn axes(board: Board, speed: Span) -> impl Iterator<Item = Course> {
    [[Direction::Down, Direction::Up], [Direction::Right, Direction::Left]].into_iter().filter_map(
        move |ways| {
            let speed = speed.overlap(Span::new(SLOWEST, u32::MAX))?;
            let reach = board.round_trip(ways[0]).div_ceil(2);
            Some(Course { ways, reach, speed, mirrorings: speed.multiples_of(reach)? })
        },
    )
}

pub fn is_possible(board: Board, speed: Span) -> bool {
    axes(board, speed).next().is_some()
}

pub fn sharks(board: Board, speed: Span, rng: &mut Rng) -> Vec<Shark> {
    let Course { ways, reach, speed, mirrorings } =
        rng.pick(&axes(board, speed).collect::<Vec<_>>());
    let vertical = ways[0].is_vertical();
    let (lines, places) =
        if vertical { (board.cols, board.rows) } else { (board.rows, board.cols) };
    let mut sharks = Vec::new();
    reserve(&mut sharks, board.cells() as usize);
    for line in 1..=lines {
        let mirroring = reach * rng.within(mirrorings);
        let roaming = (0..TRIES)
            .map(|_| rng.within(speed))
            .find(|&speed| gcd(speed, reach) > 1)
            .unwrap_or(mirroring);
        let h = gcd(roaming, reach);
        for place in 0..places {
            let (speed, direction) = if place % h == 0 {
                (mirroring, rng.pick(&ways))
            } else {
                (roaming, ways[(place / h % 2) as usize])
            };
            let (row, col) = if vertical { (place + 1, line) } else { (line, place + 1) };
            sharks.push(Shark { row, col, speed, direction, size: 0 });
        }
    }
    rng.shuffle(&mut sharks);
    sharks
}
