//! Finds the failing case that a student's report shows.
//!
//! Anything that a program prints about a private test could reveal it, and a shrunk case keeps
//! some of its numbers. So an example never starts from a private test. It starts from a public
//! test that failed, or else from a newly generated case.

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

/// No teacher would type this seed, so the generated cases are not the teacher's own tests.
const SEED: u64 = 0x9e37_79b9_7f4a_7c15;
/// This many cases are always tried, so a program that fails on every case gets an example however
/// short the time is.
const MIN_TRIES: usize = 3;
const MAX_TRIES: usize = 600;

/// A failing case that a student may see, and its explanation.
pub struct Example {
    pub failure: Failure,
    pub explanation: Explanation,
}

/// The search for one student's example.
pub struct Search<'a> {
    pub judge: &'a Judge,
    pub language: &'a Language,
    pub private: &'a [&'a Case],
    /// The time allowed for generating cases. Shrinking gets the same again.
    pub time: Duration,
}

impl Search<'_> {
    pub fn explain(&self, failure: Failure) -> Example {
        let hint = hint::find(self.judge, &failure, Some(self.language));
        let mut explanation = explain(self.judge, &failure, hint, self.time, &Silent);
        // Shrinking can arrive at a very small private test by chance.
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
