//! From a failure to what will help most: a simple cause, a small case, or what makes the case
//! heavy.

use std::time::{Duration, Instant};

use super::hint::{self, Hint};
use super::shrink::{MOST_RUNS, Shrunk, shrink};
use super::tally::Failure;
use super::verdict::{Judge, Outcome, Verdict};
use crate::app::report::Sink;
use crate::case::Case;
use crate::engine::reference::Simulation;
use crate::engine::{Engine, solve};

pub enum Explanation {
    Hint(Hint),
    /// With the program's outcome on the shrunk case.
    Shrunk(Box<(Shrunk, Outcome)>),
    Heavy(Load),
    None,
}

/// The work that a case asks of a solution.
pub struct Load {
    pub survivors: usize,
    /// One for each living shark in each second.
    pub moves: u64,
    /// The cells that those moves cross.
    pub steps: u64,
}

pub fn explain(
    judge: &Judge,
    failure: &Failure,
    shrink_limit: Duration,
    sink: &dyn Sink,
) -> Explanation {
    let Failure { test, outcome } = failure;
    let can_have_hint = matches!(
        outcome.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::TimeLimit
    );
    if let Some(hint) = can_have_hint.then(|| hint::find(judge, failure)).flatten() {
        return Explanation::Hint(hint);
    }
    if outcome.verdict == Verdict::TimeLimit && test.case.beyond_statement().is_none() {
        return Explanation::Heavy(load(&test.case));
    }
    if !outcome.verdict.is_worth_shrinking() {
        return Explanation::None;
    }
    let started = Instant::now();
    let mut runs = 0;
    let mut last_failure = outcome.clone();
    sink.begin_timed(shrink_limit, &format!("shrinking, at most {MOST_RUNS} runs"));
    let still_fails = |case: &Case| {
        runs += 1;
        sink.runs_so_far(started.elapsed(), runs);
        match judge.try_case(case, solve(case, Engine::Auto)) {
            // A case on which only the form of the output is wrong would hide the wrong answer.
            Ok(now)
                if now.verdict == outcome.verdict
                    && (outcome.has_printed_answer || !now.has_printed_answer) =>
            {
                last_failure = now;
                true
            }
            _ => false,
        }
    };
    let shrunk = shrink(test.case.clone(), started + shrink_limit, still_fails);
    sink.end();
    Explanation::Shrunk(Box::new((shrunk, last_failure)))
}

impl Explanation {
    /// The smallest case that is known to fail.
    pub fn case<'a>(&'a self, failure: &'a Failure) -> &'a Case {
        match self {
            Explanation::Shrunk(shrunk) => &shrunk.0.case,
            _ => &failure.test.case,
        }
    }
}

fn load(case: &Case) -> Load {
    let mut simulation = Simulation::new(case);
    let mut moves = 0;
    let mut steps = 0;
    for col in 1..=case.cols() {
        simulation.catch(col);
        for swimmer in simulation.swimmers() {
            moves += 1;
            steps += u64::from(swimmer.shark.speed);
        }
        simulation.move_all();
    }
    Load { survivors: simulation.swimmers().count(), moves, steps }
}
