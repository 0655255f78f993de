//! Records a program's verdicts, and the failure that is most worth explaining.

use crate::batch::test_set::Test;
use crate::console::report::Counts;
use crate::runner::verdict::{Outcome, Verdict};

/// A test that a program failed, and how it failed.
#[derive(Clone)]
pub struct Failure {
    pub test: Test,
    pub outcome: Outcome,
}

/// A program's verdicts so far.
#[derive(Default)]
pub struct Record {
    pub counts: Counts<Verdict>,
    /// Whether each test passed, in the order of the runs.
    pub passed: Vec<bool>,
    /// The first failure that is worth shrinking, or else the first failure.
    pub to_explain: Option<Failure>,
}

impl Record {
    /// Records a verdict. Returns whether it is now the failure to explain.
    pub fn add(&mut self, test: &Test, outcome: &Outcome) -> bool {
        self.counts.add(outcome.verdict);
        self.passed.push(outcome.verdict == Verdict::Accepted);
        let outranks = |first: &Failure| {
            outcome.verdict.is_worth_shrinking() && !first.outcome.verdict.is_worth_shrinking()
        };
        let is_chosen =
            outcome.verdict != Verdict::Accepted && self.to_explain.as_ref().is_none_or(outranks);
        if is_chosen {
            self.to_explain = Some(Failure { test: test.clone(), outcome: outcome.clone() });
        }
        is_chosen
    }
}
