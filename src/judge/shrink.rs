//! Shrinks a failing case: first fewer sharks, then a smaller board, then lower speeds and sizes.
//!
//! A candidate is kept only if it is smaller and still fails. Once the case is within the problem's
//! limits, it stays within them.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use crate::generate::{Rng, arriving};
use crate::solver::case::limits::{Limits, Span};
use crate::solver::case::{Board, Case, Direction, Shark};
use crate::solver::error::Error;

/// At most this many candidates are tried, however quick the program is.
pub const MAX_RUNS: usize = 4000;
/// Passes that try something for each shark run only once at most this many sharks are left.
const FEW: usize = 24;
/// The number of random attempts to reproduce the failure on a small board.
const FRESH_PLACINGS: u32 = 900;

/// The smallest failing case that was found.
pub struct Shrunk {
    pub case: Case,
    pub runs: usize,
    /// Whether the budget ran out before shrinking had finished.
    pub cut_short: bool,
    /// The limit that the case still breaks, if any.
    pub breach: Option<Error>,
}

pub fn shrink(
    case: Case,
    limits: Limits,
    deadline: Instant,
    still_fails: impl FnMut(&Case) -> bool,
) -> Shrunk {
    let mut shrinker = Shrinker {
        best: case,
        limits,
        still_fails,
        deadline,
        tried: HashSet::new(),
        hasher: RandomState::new(),
    };
    shrinker.reduce();
    shrinker.place_afresh();
    shrinker.reduce();
    Shrunk {
        runs: shrinker.tried.len(),
        cut_short: shrinker.is_spent(),
        breach: shrinker.best.beyond(&limits),
        case: shrinker.best,
    }
}

/// Defines "smaller". The most important measure comes first.
fn weight(case: &Case, limits: &Limits) -> (bool, usize, u32, u64, u64) {
    let sum = |part: fn(Shark) -> u32| case.sharks().map(|shark| u64::from(part(shark))).sum();
    (
        case.beyond(limits).is_some(),
        case.sharks().len(),
        case.board().cells(),
        sum(|shark| shark.speed),
        sum(|shark| shark.size),
    )
}

struct Shrinker<F> {
    best: Case,
    limits: Limits,
    still_fails: F,
    deadline: Instant,
    tried: HashSet<u64>,
    hasher: RandomState,
}

impl<F: FnMut(&Case) -> bool> Shrinker<F> {
    fn is_spent(&self) -> bool {
        self.tried.len() >= MAX_RUNS || Instant::now() >= self.deadline
    }

    fn sharks(&self) -> Vec<Shark> {
        self.best.sharks().collect()
    }

    /// Tries a candidate, and returns whether it became the new best.
    fn offer(&mut self, board: Board, sharks: impl IntoIterator<Item = Shark>) -> bool {
        if self.is_spent() {
            return false;
        }
        let Ok(case) = Case::new(board.rows, board.cols, sharks) else { return false };
        if weight(&case, &self.limits) >= weight(&self.best, &self.limits) {
            return false;
        }
        let is_new = self.tried.insert(self.hasher.hash_one(case.to_bytes()));
        if !is_new || !(self.still_fails)(&case) {
            return false;
        }
        self.best = case;
        true
    }

    /// Repeats the passes until none makes progress.
    fn reduce(&mut self) {
        loop {
            let before = weight(&self.best, &self.limits);
            self.obey_the_limits();
            self.drop_sharks();
            while self.crop() {}
            self.rank_sizes();
            if self.best.sharks().len() <= FEW {
                self.lower_values();
            }
            if weight(&self.best, &self.limits) == before {
                return;
            }
        }
    }

    fn obey_the_limits(&mut self) {
        let clamp = |side: u32, span: Span| side.clamp(span.low, span.high);
        let rows = clamp(self.best.rows(), self.limits.rows);
        let cols = clamp(self.best.cols(), self.limits.cols);
        let board = Board { rows, cols };
        let mut sharks = self.sharks();
        sharks.retain(|shark| shark.row <= rows && shark.col <= cols);
        for shark in &mut sharks {
            shark.speed %= board.round_trip(shark.direction);
        }
        self.offer(board, ranked(sharks, self.limits.size));
    }

    /// Drops halves, then quarters, and so on down to single sharks.
    fn drop_sharks(&mut self) {
        let mut run = self.best.sharks().len();
        while run > 0 {
            let mut first = 0;
            while first < self.best.sharks().len() && !self.is_spent() {
                let mut sharks = self.sharks();
                sharks.drain(first..sharks.len().min(first + run));
                if !self.offer(self.best.board(), sharks) {
                    first += run;
                }
            }
            run = if run == 1 { 0 } else { run.div_ceil(2).min(self.best.sharks().len()) };
        }
    }

    /// Removes a band of rows or columns, trying the widest first. Its sharks move to its edge, or
    /// are dropped.
    fn crop(&mut self) -> bool {
        let Board { rows, cols } = self.best.board();
        let sharks = self.sharks();
        for (vertical, side, span) in
            [(true, rows, self.limits.rows), (false, cols, self.limits.cols)]
        {
            let spare = side.saturating_sub(span.low);
            let widths = std::iter::successors(Some(spare), |width| Some(width / 2))
                .take_while(|&width| width > 0);
            for (width, after) in widths
                .flat_map(|width| [side - width, 0, (side - width) / 2].map(|after| (width, after)))
            {
                let board = if vertical {
                    Board { rows: rows - width, cols }
                } else {
                    Board { rows, cols: cols - width }
                };
                let squeeze = |place: u32| {
                    if place <= after {
                        place
                    } else {
                        place.saturating_sub(width).max(after).max(1)
                    }
                };
                let mut taken = HashSet::new();
                let moved = sharks.iter().map(|&shark| match vertical {
                    true => Shark { row: squeeze(shark.row), ..shark },
                    false => Shark { col: squeeze(shark.col), ..shark },
                });
                if self.offer(board, moved.filter(|shark| taken.insert((shark.row, shark.col)))) {
                    return true;
                }
            }
        }
        false
    }

    fn rank_sizes(&mut self) {
        self.offer(self.best.board(), ranked(self.sharks(), self.limits.size));
    }

    fn lower_values(&mut self) {
        let board = self.best.board();
        for index in 0..self.best.arrays().len() {
            loop {
                let sharks = self.sharks();
                let shark @ Shark { speed, size, .. } = sharks[index];
                let lap = board.round_trip(shark.direction);
                let lower = |old: u32| {
                    [0, 1, 2, old / 2, old - old / 4, old - old / 16, old.saturating_sub(1)]
                };
                let speeds = [speed % lap, speed % lap + lap]
                    .into_iter()
                    .chain(lower(speed))
                    .chain(speed.checked_sub(lap));
                let mut changes = speeds
                    .map(|speed| Shark { speed, ..shark })
                    .chain(lower(size).map(|size| Shark { size, ..shark }));
                let with =
                    |changed: Shark| [&sharks[..index], &[changed], &sharks[index + 1..]].concat();
                if !changes.any(|changed| self.offer(board, with(changed))) {
                    break;
                }
            }
        }
    }

    /// Places a few of the sharks anew on small boards. They get their own speeds or low ones, and
    /// start anywhere or head for one cell.
    ///
    /// This is needed because cropping changes every bounce, and so seldom preserves a collision.
    /// Some sharks also remain only to keep the angler busy.
    fn place_afresh(&mut self) {
        let mut rng = Rng::new(0, 0);
        for attempt in 0..FRESH_PLACINGS {
            let mut sharks = self.sharks();
            let sides = Span::new(2, 4 + 4 * attempt / FRESH_PLACINGS);
            if sharks.len() <= 2 && self.best.board().cells() <= 12 || self.is_spent() {
                return;
            }
            let board = Board { rows: rng.within(sides), cols: rng.within(sides) };
            rng.shuffle(&mut sharks);
            sharks.truncate(rng.within(Span::new(2, 6)) as usize);
            let any_cell = |rng: &mut Rng| (1 + rng.below(board.rows), 1 + rng.below(board.cols));
            let meeting_place = any_cell(&mut rng);
            for shark in &mut sharks {
                let speed = if attempt % 2 == 0 { shark.speed } else { rng.below(2 * sides.high) };
                let cell = if attempt % 3 == 0 { any_cell(&mut rng) } else { meeting_place };
                *shark = Shark {
                    size: shark.size,
                    ..arriving(board, cell, speed, rng.pick(&Direction::ALL))
                };
            }
            if self.offer(board, sharks) {
                self.drop_sharks();
            }
        }
    }
}

/// Gives the sharks the lowest sizes with which every collision has the same winner.
fn ranked(mut sharks: Vec<Shark>, sizes: Span) -> Vec<Shark> {
    let mut by_size: Vec<&mut Shark> = sharks.iter_mut().collect();
    by_size.sort_by_key(|shark| shark.size);
    for (shark, rank) in by_size.into_iter().zip(sizes.low..) {
        shark.size = rank;
    }
    sharks
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rayon::prelude::*;

    use super::*;
    use crate::batch::test_set::Test;
    use crate::generate::{Ranges, Recipe, Shape, suite};
    use crate::problem::mistakes::MISTAKES;
    use crate::solver::case::limits::STATEMENT;

    fn far_off() -> Instant {
        Instant::now() + Duration::from_secs(3600)
    }

    #[test]
    fn every_mistake_that_a_few_sharks_can_show_comes_down_to_six() {
        let beyond_a_few =
            ["a-hundred-at-most", "holds-9999-sharks", "total-in-16-bits", "total-in-19-bits"];
        let full = Recipe::new(Shape::Full, Ranges::default()).unwrap().case(1, 1).unwrap();
        let cases: Vec<Case> = (0..suite::COUNT).map(|index| suite::case(index).unwrap()).collect();
        let too_large = MISTAKES
            .par_iter()
            .filter(|mistake| mistake.kind != "speed" && !beyond_a_few.contains(&mistake.name))
            .flat_map_iter(|mistake| {
                let fails = move |case: &Case| {
                    mistake.is_exposed_by(&Test::generated(String::new(), case.clone()))
                };
                // Start from the first case of the suite that fails, and from the largest case that
                // fails.
                let starts = [
                    cases.iter().find(|case| fails(case)),
                    cases[..38].iter().chain([&full]).rfind(|case| fails(case)),
                ];
                starts.map(|start| {
                    let Shrunk { case, .. } =
                        shrink(start.unwrap().clone(), STATEMENT, far_off(), fails);
                    assert!(fails(&case) && case.beyond(&STATEMENT).is_none());
                    (mistake.name, case.sharks().len())
                })
            });
        assert_eq!(too_large.filter(|&(_, sharks)| sharks > 6).collect::<Vec<_>>(), []);
    }

    #[test]
    fn a_case_beyond_the_statement_comes_within_it() {
        let case = crate::parse("1 300 2\n1 7 5000 3 0\n1 9 1 1 0\n").unwrap().remove(0);
        let shrunk = shrink(case, STATEMENT, far_off(), |case| case.sharks().len() > 0).case;
        assert_eq!(
            (shrunk.board().cells(), shrunk.sharks().len(), shrunk.beyond(&STATEMENT)),
            (4, 1, None)
        );
    }

    #[test]
    fn the_budget_holds() {
        let full = suite::case(34).unwrap();
        let late = shrink(full.clone(), STATEMENT, Instant::now(), |_| true);
        assert!(late.cut_short && late.runs == 0);
        let mut runs = 0;
        let stubborn = shrink(suite::case(30).unwrap(), STATEMENT, far_off(), |_| {
            runs += 1;
            false
        });
        assert!(stubborn.cut_short && runs == MAX_RUNS);
    }
}
