//! Generates seeded cases within a subtask's limits, from which its tests are chosen.
//!
//! As in `generate`, the random choices here and their order must never change.

use std::collections::HashSet;

use crate::batch::estimate::memory_within;
use crate::batch::jobs;
use crate::batch::test_set::Test;
use crate::generate::{Recipe, Rng, Shape, arriving};
use crate::solver::case::limits::{Limits, STATEMENT, Span};
use crate::solver::case::{Board, Case, Direction, Shark};

/// The number of cases that are generated at the edges of the limits, and the most sharks that they
/// may need in total.
const EDGE_CASES: u32 = 1000;
const EDGE_SHARKS: u32 = 100_000;
/// The edge cases have few sharks, so that a mistake at one limit decides the answer. One in eight
/// has enough for a large pile-up.
const MAX_SHARKS: [u32; 8] = [12, 12, 12, 12, 30, 30, 30, 250];

/// With more moves than this, a board on which no shark dies would time out the correct solution
/// too.
pub const MAX_SURVIVORS_MOVES: u64 = 30_000_000;

/// Returns the number of moves on the largest board if no shark dies.
pub fn max_moves(Limits { rows, cols, sharks, .. }: Limits) -> u64 {
    u64::from(sharks.high.min(rows.high * cols.high)) * u64::from(cols.high)
}

pub fn is_new(case: &Case, taken: &[Test]) -> bool {
    taken.iter().all(|other| other.case != *case)
}

/// Generates the largest cases that the limits allow, which fail slow solutions and most wrong
/// ones.
pub fn largest(limits: Limits, seed: u64) -> Vec<Test> {
    let rows = Span::only(limits.rows.high);
    let cols = Span::only(limits.cols.high);
    let sharks = Span::only(limits.sharks.high.min(rows.high * cols.high));
    let max = Limits { rows, cols, sharks, ..limits };
    let mut rng = Rng::new(seed, 0);
    let mut tests = Vec::new();
    if let Some(case) = draw(Shape::Random, max, &mut rng) {
        tests.push(Test::generated("largest".into(), case));
    }
    let slowest = Limits { speed: Span::only(limits.speed.low), ..max };
    if let Some(case) =
        draw(Shape::Random, slowest, &mut rng).and_then(|case| richest(&case, limits.size))
    {
        tests.push(Test::generated("largest-catch".into(), case));
    }
    if max_moves(limits) <= MAX_SURVIVORS_MOVES
        && let Some(case) = draw(Shape::Survivors, max, &mut rng)
    {
        tests.push(Test::generated("survivors".into(), case.clone()));
        // All the sharks of such a case swim along one axis, so the other axis needs its own case.
        let is_vertical = |case: &Case| case.sharks().any(|shark| shark.direction.is_vertical());
        let mut others = (0..64).filter_map(|_| draw(Shape::Survivors, max, &mut rng));
        let other = others.find(|other| is_vertical(other) != is_vertical(&case));
        tests.extend(other.map(|other| Test::generated("survivors".into(), other)));
    }
    tests
}

/// Rearranges a case so that its largest sharks are next to the shore, and the shark on its last
/// line is caught.
fn richest(case: &Case, sizes: Span) -> Option<Case> {
    let mut sharks: Vec<Shark> = case.sharks().collect();
    let mut by_depth: Vec<&mut Shark> = sharks.iter_mut().collect();
    by_depth.sort_by_key(|shark| shark.row.max(2));
    for (shark, size) in by_depth.into_iter().zip(sizes.values().rev()) {
        shark.size = size;
    }
    end_with_first_met(&mut sharks);
    Case::new(case.rows(), case.cols(), sharks).ok()
}

fn end_with_first_met(sharks: &mut [Shark]) {
    let first_met = (0..sharks.len()).min_by_key(|&index| (sharks[index].col, sharks[index].row));
    if let Some(index) = first_met {
        sharks[index..].rotate_left(1);
    }
}

/// Generates a case with each limit at the end that `end` selects, except that the sharks must fit
/// on the board.
pub fn extreme(limits: Limits, end: fn(Span) -> u32, rng: &mut Rng) -> Option<Case> {
    let count = end(limits.sharks).max(1).min(limits.sharks.high);
    let rows = end(limits.rows).max(count.div_ceil(limits.cols.high));
    let cols = end(limits.cols).max(count.div_ceil(rows));
    let [rows, cols, sharks] = [rows, cols, count].map(Span::only);
    let case = draw(Shape::Random, Limits { rows, cols, sharks, ..limits }, rng)?;
    let mut sharks: Vec<Shark> = case.sharks().collect();
    // The shark that already has that size also gets the speed. If there is none, the first shark
    // gets both.
    let size = end(limits.size);
    let chosen = sharks.iter().position(|shark| shark.size == size).unwrap_or(0);
    if let Some(shark) = sharks.get_mut(chosen) {
        *shark = Shark { speed: end(limits.speed), size, ..*shark };
    }
    Case::new(case.rows(), case.cols(), sharks).ok()
}

/// Generates many cases, each of which takes some of its sides, count, speeds and sizes to an
/// extreme.
pub fn at_the_edges(limits: Limits, seed: u64) -> Vec<Test> {
    // A case takes longer to try the more seconds it has, so a longer board gets fewer.
    let longer = limits.rows.high.max(limits.cols.high).div_ceil(STATEMENT.cols.high);
    let count = EDGE_CASES.min(EDGE_SHARKS / limits.sharks.low.max(1)) / longer.min(4);
    let draw = |number: u32| edge_case(limits, &mut Rng::new(seed, number.into()));
    let numbers = Vec::from_iter(1..=count);
    let tests = jobs::map(&numbers, memory_within(&limits), |&number| draw(number));
    tests.into_iter().flatten().collect()
}

fn edge_case(limits: Limits, rng: &mut Rng) -> Option<Test> {
    let rows = one_of(limits.rows, rng);
    let cols = one_of(limits.cols, rng);
    let possible = limits.sharks.overlap(Span::new(0, rows * cols))?;
    let max = possible.high.min(possible.low + rng.pick(&MAX_SHARKS));
    let sharks = one_of(Span::new(possible.low, max), rng);
    let speed = match rng.below(6) {
        0 | 1 => Span::only(one_of(limits.speed, rng)),
        2 => Span::new(limits.speed.low, limits.speed.high.min(limits.speed.low + 3)),
        _ => limits.speed,
    };
    let [rows, cols, sharks] = [rows, cols, sharks].map(Span::only);
    let exact = Limits { rows, cols, sharks, speed, ..limits };
    let shape = rng.pick(&[Shape::Random, Shape::Walls, Shape::Periods, Shape::Pileup]);
    let (shape, case) = match draw(shape, exact, rng) {
        Some(case) => (shape, case),
        None => (Shape::Random, draw(Shape::Random, exact, rng)?),
    };
    let case = rearranged(&case, exact, rng)?;
    let name = format!("{}-{}x{}", shape.name(), case.rows(), case.cols());
    Some(Test::generated(name, case))
}

/// Returns a random value that is often at an end of the range, or near its start.
fn one_of(span: Span, rng: &mut Rng) -> u32 {
    match rng.below(6) {
        0 => span.low,
        1 => rng.within(Span::new(span.low, span.high.min(span.low + 4))),
        2 | 3 => span.high,
        _ => rng.within(span),
    }
}

/// Generates a case. Returns `None` if no case of this shape is within the limits.
pub fn draw(shape: Shape, limits: Limits, rng: &mut Rng) -> Option<Case> {
    let seed = u64::from(rng.below(u32::MAX)) << 32 | u64::from(rng.below(u32::MAX));
    Recipe::within(shape, limits)?.case(seed, 1).ok()
}

/// Changes a random case in ways that would almost never happen by chance.
fn rearranged(case: &Case, Limits { speed, size, .. }: Limits, rng: &mut Rng) -> Option<Case> {
    let mut sharks: Vec<Shark> = case.sharks().collect();
    if rng.below(4) == 0 {
        converge(&mut sharks, case.board(), speed, rng);
    }
    let count = sharks.len() as u32;
    // Sometimes the sizes are consecutive, starting at the lower limit or ending at the upper one.
    let min = rng.pick(&[None, Some(size.low), Some(size.high + 1 - count)]);
    if let Some(min) = min {
        for (shark, size) in sharks.iter_mut().zip(min..) {
            shark.size = size;
        }
    }
    if rng.below(2) == 0 {
        end_with_first_met(&mut sharks);
    }
    Case::new(case.rows(), case.cols(), sharks).ok()
}

/// Replaces sharks with as many as possible that end their first move in one cell.
fn converge(sharks: &mut Vec<Shark>, board: Board, speed: Span, rng: &mut Rng) {
    let row = one_of(Span::new(1, board.rows), rng);
    let col = one_of(Span::new(1, board.cols), rng);
    let mut pile = Vec::new();
    for speed in speed.values().take(2 * STATEMENT.rows.high as usize) {
        pile.extend(Direction::ALL.map(|from| arriving(board, (row, col), speed, from)));
    }
    rng.shuffle(&mut pile);
    let sizes: Vec<u32> = sharks.iter().map(|shark| shark.size).collect();
    let mut taken = HashSet::new();
    pile.append(sharks);
    pile.retain(|shark| taken.insert((shark.row, shark.col)));
    sharks.extend(pile.into_iter().zip(sizes).map(|(shark, size)| Shark { size, ..shark }));
    rng.shuffle(sharks);
}
