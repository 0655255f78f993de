//! Generated cases until one fails or the time is up.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::{Judge, Outcome, Verdict};
use crate::batch::{self, Attempt};
use crate::case::Case;
use crate::case::limits::Span;
use crate::engine::{Engine, solve};
use crate::error::Result;
use crate::generate::{Ranges, Recipe, Shape};

#[derive(Default)]
pub struct Stressed {
    pub passed: usize,
    /// The first case that failed, which is number `passed + 1`.
    pub failure: Option<(Case, Outcome)>,
}

/// Every shape once, and twice more on small boards, which are quick and show as much.
fn recipes() -> Result<Vec<Recipe>> {
    let small = |speed: Option<Span>| Ranges {
        rows: Some(Span::new(2, 9)),
        cols: Some(Span::new(2, 9)),
        sharks: None,
        speed,
    };
    let mut recipes = Vec::new();
    for ranges in [small(Some(Span::new(0, 20))), small(None), Ranges::default()] {
        let shapes = Shape::ALL
            .into_iter()
            .filter(|&shape| shape != Shape::Survivors || ranges.speed.is_none());
        recipes.extend(shapes.map(|shape| Recipe::new(shape, ranges)).collect::<Result<Vec<_>>>()?);
    }
    Ok(recipes)
}

pub fn stress(
    judge: &Judge,
    seed: u64,
    deadline: Instant,
    on_case: impl Fn() + Sync,
) -> Result<Stressed> {
    let recipes = recipes()?;
    let first_failure = AtomicUsize::new(usize::MAX);
    let job = |index: usize, _| -> Attempt<Option<(Case, Outcome)>> {
        if index > first_failure.load(Relaxed) || Instant::now() >= deadline {
            return Ok(None);
        }
        let case = recipes[index % recipes.len()].case(seed, index as u64 + 1)?;
        let outcome = judge.try_case(&case, solve(&case, Engine::Auto))?;
        if outcome.verdict != Verdict::Accepted {
            first_failure.fetch_min(index, Relaxed);
        }
        on_case();
        Ok(Some((case, outcome)))
    };
    let (mut stressed, mut first) = (Stressed::default(), 0);
    // A round is short enough for its cases to go out one at a time, and so in order.
    let round = 16 * rayon::current_num_threads();
    while stressed.failure.is_none() && Instant::now() < deadline {
        let mut error = None;
        let deliver = |_, result: Result<Option<(Case, Outcome)>>| {
            match result {
                Ok(Some((_, outcome))) if outcome.verdict == Verdict::Accepted => {
                    stressed.passed += 1
                }
                Ok(failure) => stressed.failure = failure,
                Err(cause) => error = Some(cause),
            }
            if stressed.failure.is_some() || error.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        batch::run(round, |offset, allowance| job(first + offset, allowance), || (), deliver);
        error.map_or(Ok(()), Err)?;
        first += round;
    }
    Ok(stressed)
}
