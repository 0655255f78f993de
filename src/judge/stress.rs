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
    sink.begin_timed(time, "stress");
    // A job returns `None` once the time is up.
    let job = |index: usize| -> Result<Option<(Test, Outcome)>> {
        if started.elapsed() >= time {
            return Ok(None);
        }
        let case = recipes[index % recipes.len()].case(seed, index as u64 + 1)?;
        let test = Test {
            number: index + 1,
            is_one_of_many: true,
            ..Test::generated("stress".into(), case)
        };
        let outcome = judge.try_case(&test.case, test.answer)?;
        sink.runs_so_far(started.elapsed(), runs.fetch_add(1, Relaxed) + 1);
        Ok(Some((test, outcome)))
    };
    // Results come in order, so the first failure is the same on any number of threads.
    let mut passed = 0;
    let mut ending = Ok(None);
    let deliver = |_, result: Result<Option<(Test, Outcome)>>| {
        if matches!(&result, Ok(Some((_, outcome))) if outcome.verdict == Verdict::Accepted) {
            passed += 1;
            return ControlFlow::Continue(());
        }
        ending = result;
        ControlFlow::Break(())
    };
    jobs::on_programs(u32::MAX as usize, job, deliver);
    sink.end();
    Ok((passed, ending?.map(|(test, outcome)| Failure { test, outcome })))
}
