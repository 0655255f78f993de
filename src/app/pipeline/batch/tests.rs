//! The scheduler against its rules, with jobs that end only when the test lets them.

use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const BUDGET: u64 = 100;
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether a thread that is free could start one of the jobs that have not begun. The later ones
/// need not have been opened.
fn could_start(weights: &[u64], has_begun: &[bool], running: &[usize], threads: usize) -> bool {
    let Some(first) = has_begun.iter().position(|has_begun| !has_begun) else { return false };
    let taken: u64 = running.iter().map(|&index| weights[index]).sum();
    let fits = |bytes: u64| bytes == 0 || taken == 0 || taken + bytes <= BUDGET;
    let mut near =
        (first..weights.len().min(first + threads + 1)).filter(|&index| !has_begun[index]);
    running.len() < threads && near.any(|index| fits(weights[index]))
}

proptest! {
    #![proptest_config(seeded(150))]

    /// A weight of 0 is a light job. The time-out only turns a hang into a failure.
    #[test]
    fn no_thread_idles_while_a_job_fits_and_none_starts_that_does_not(
        weights in prop::collection::vec(prop_oneof![Just(0), 1..40_u64, 40..150_u64], 1..40),
        threads in 1..9_usize,
        choices in prop::collection::vec(any::<prop::sample::Index>(), 40),
    ) {
        let (began, beginnings) = mpsc::channel();
        let open = |index: usize| {
            let bytes = weights[index];
            (index, (bytes > 0).then_some(Weight { bytes, work: 1, work_after: 99 }))
        };
        let run = |_, index: usize, given: usize| {
            let (end, ended) = mpsc::channel::<()>();
            let _ = began.send((index, given, end));
            let _ = ended.recv();
            index
        };
        let mut delivered = Vec::new();
        let mut deliver = |index, result| {
            delivered.push([index, result]);
            ControlFlow::Continue(())
        };
        let resources = Resources { threads, budget: BUDGET, largest_chunk: 1 };
        let batch = Batch::new(resources, &open, &run, &mut deliver);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| pool.install(|| batch.run(weights.len())));
            // If an assertion fails, dropping these lets every job end.
            let beginnings = beginnings;
            let mut ends = Vec::new();
            let mut has_begun = vec![false; weights.len()];
            let mut running = Vec::new();
            for choice in &choices[..weights.len()] {
                while could_start(&weights, &has_begun, &running, threads) {
                    let (index, given, end) = beginnings.recv_timeout(PATIENCE).unwrap();
                    assert!(!std::mem::replace(&mut has_begun[index], true), "{index} ran twice");
                    running.push(index);
                    ends.push(end);
                    let heavy = running.iter().map(|&own| weights[own]).filter(|&own| own > 0);
                    assert!(heavy.clone().count() <= 1 || heavy.sum::<u64>() <= BUDGET);
                    // As many such jobs as fit at once must have all the threads between them.
                    let at_once = BUDGET.checked_div(weights[index]).unwrap_or(BUDGET).max(1);
                    assert!(given <= threads && given * at_once as usize >= threads);
                }
                let place = choice.index(running.len());
                running.remove(place);
                ends.remove(place);
            }
        });
        drop(batch);
        prop_assert_eq!(delivered, Vec::from_iter((0..weights.len()).map(|index| [index; 2])));
    }
}

#[test]
fn chunks_of_light_and_heavy_items_come_in_order_until_the_consumer_breaks() {
    let open =
        |index: usize| ((), (index % 7 == 3).then_some(Weight { bytes: 60, ..Weight::default() }));
    let mut delivered = Vec::new();
    let mut deliver = |_, result: usize| {
        delivered.push(result);
        if result < 5000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let resources = Resources { threads: 8, budget: BUDGET, largest_chunk: 32 };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| Batch::new(resources, &open, &|index, (), _| index, &mut deliver).run(1 << 40));
    assert_eq!(delivered, Vec::from_iter(0..=5000));
}
