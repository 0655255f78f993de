//! Explains a failure with a hint, a small case, or both.

use std::time::{Duration, Instant};

use super::hint::Hint;
use super::record::Failure;
use super::shrink::{MAX_RUNS, Shrunk, shrink};
use crate::console::report::Sink;
use crate::runner::verdict::{Judge, Outcome};
use crate::solver::case::Case;
use crate::solver::engine::{Engine, solve};

/// What could be found out about a failure.
pub struct Explanation {
    pub hint: Option<Hint>,
    /// The shrunk case, with the program's outcome on it.
    pub shrunk: Option<(Shrunk, Outcome)>,
}

pub fn explain(
    judge: &Judge,
    failure: &Failure,
    hint: Option<Hint>,
    shrink_limit: Duration,
    sink: &dyn Sink,
) -> Explanation {
    let Failure { test, outcome } = failure;
    let is_explained = hint.as_ref().is_some_and(|hint| hint.is_whole_cause);
    if is_explained || shrink_limit.is_zero() || !outcome.verdict.is_worth_shrinking() {
        return Explanation { hint, shrunk: None };
    }
    let started = Instant::now();
    let mut runs = 0;
    let mut last_failure = outcome.clone();
    sink.progress().begin_timed(shrink_limit, &format!("shrinking, at most {MAX_RUNS} runs"));
    let still_fails = |case: &Case| {
        runs += 1;
        sink.progress().runs_so_far(started.elapsed(), runs);
        match judge.try_case(case, solve(case, Engine::Auto)) {
            // A case on which only the output's format is wrong would hide the wrong answer.
            Ok(now)
                if now.verdict == outcome.verdict
                    && (outcome.has_printed_answer
                        || !now.has_printed_answer
                        || now.stdout.trim().parse::<u64>().is_ok()) =>
            {
                last_failure = now;
                true
            }
            _ => false,
        }
    };
    let shrunk = shrink(test.case.clone(), judge.case_limits, started + shrink_limit, still_fails);
    sink.progress().end();
    Explanation { hint, shrunk: Some((shrunk, last_failure)) }
}

impl Explanation {
    /// Returns the smallest case that is known to fail.
    pub fn case<'a>(&'a self, failure: &'a Failure) -> &'a Case {
        self.shrunk.as_ref().map_or(&failure.test.case, |(shrunk, _)| &shrunk.case)
    }
}
