//! The failing case that a student's report shows.
//!
//! A private test gives itself away by anything that a program says about it, and a shrunk case
//! keeps some of its numbers. So an example never starts from one. It starts from a public test
//! that failed, or else from a case that is drawn afresh.

use std::time::{Duration, Instant};

use crate::batch::test_set::Test;
use crate::console::report::Silent;
use crate::generate::assorted::recipes;
use crate::judge::explain::{Explanation, explain};
use crate::judge::hint;
use crate::judge::record::Failure;
use crate::runner::languages::Language;
use crate::runner::verdict::Judge;
use crate::solver::case::Case;

/// No seed that a teacher would type, so that fresh cases are not the teacher's own.
const SEED: u64 = 0x9e37_79b9_7f4a_7c15;
/// A program that fails on every case is shown one, however little time there is.
const MIN_TRIES: usize = 3;
const MAX_TRIES: usize = 600;

pub struct Example {
    pub failure: Failure,
    pub explanation: Explanation,
}

pub struct Search<'a> {
    pub judge: &'a Judge,
    pub language: &'a Language,
    pub private: &'a [&'a Case],
    /// For drawing, and as much again for shrinking.
    pub time: Duration,
}

impl Search<'_> {
    pub fn explain(&self, failure: Failure) -> Example {
        let hint = hint::find(self.judge, &failure, Some(self.language));
        let mut explanation = explain(self.judge, &failure, hint, self.time, &Silent);
        // A very small private test can be hit upon by chance.
        explanation.shrunk.take_if(|(shrunk, _)| self.private.contains(&&shrunk.case));
        Example { failure, explanation }
    }

    pub fn fresh_failure(&self) -> Option<Failure> {
        let recipes = recipes(self.judge.case_limits);
        let started = Instant::now();
        for (recipe, number) in recipes.iter().cycle().zip(1..=MAX_TRIES) {
            if number > MIN_TRIES && started.elapsed() > self.time {
                break;
            }
            let case = recipe.case(SEED, number as u64).ok()?;
            if self.private.contains(&&case) {
                continue;
            }
            let test = Test::generated("a new case".into(), case);
            let outcome = self.judge.try_case(&test.case, test.answer).ok()?;
            if outcome.verdict.is_worth_shrinking() {
                return Some(Failure { test, outcome });
            }
        }
        None
    }
}
