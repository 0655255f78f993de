//! Stress-tests a program with generated cases, until one fails or the time is up.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::record::Failure;
use crate::batch::jobs;
use crate::batch::test_set::Test;
use crate::console::report::{Result, Sink};
use crate::generate::assorted::recipes;
use crate::runner::verdict::{Judge, Outcome, Verdict};

/// Returns the number of cases that passed, and the first one that failed.
pub fn stress(
    judge: &Judge,
    seed: u64,
    time: Duration,
    sink: &dyn Sink,
) -> Result<(usize, Option<Failure>)> {
    let recipes = recipes(judge.case_limits);
    let started = Instant::now();
    let runs = AtomicUsize::new(0);
    sink.progress().begin_timed(time, "stress");
    // A job returns `None` once the time is up.
    let job = |index: usize| -> Result<Option<(Test, Outcome)>> {
        if started.elapsed() >= time {
            return Ok(None);
        }
        let case = recipes[index % recipes.len()].case(seed, index as u64 + 1)?;
        let mut test = Test::generated("stress".into(), case);
        test.number = index + 1;
        test.is_one_of_many = true;
        let outcome = judge.try_case(&test.case, test.answer)?;
        sink.progress().runs_so_far(started.elapsed(), runs.fetch_add(1, Relaxed) + 1);
        Ok(Some((test, outcome)))
    };
    // Results come in order, so the first failure is the same on any number of threads.
    let mut passed = 0;
    let mut failure = None;
    let ended = jobs::on_programs(u32::MAX as usize, job, |_, run| {
        if run.as_ref().is_some_and(|(_, outcome)| outcome.verdict == Verdict::Accepted) {
            passed += 1;
            return ControlFlow::Continue(());
        }
        failure = run.map(|(test, outcome)| Failure { test, outcome });
        ControlFlow::Break(())
    });
    sink.progress().end();
    ended.map(|()| (passed, failure))
}
