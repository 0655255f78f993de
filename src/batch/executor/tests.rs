//! Tests the scheduler against its rules, with jobs that end only when the test allows it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::solver::testing::seeded;

const BUDGET: u64 = 100;
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether a free thread could start one of the jobs that have not begun. Jobs far ahead do not
/// count, because they may not have been opened yet.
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
            (index, 0)
        };
        let mut delivered = Vec::new();
        let mut deliver = |index, result| {
            delivered.push([index, result]);
            ControlFlow::Continue(())
        };
        let resources = Resources { threads, budget: BUDGET, max_chunk: 1, max_backlog: 1 << 20 };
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
                    // The jobs of this size that fit in the budget together must share all the
                    // threads.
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

    /// One item stalls, in its job or in its delivery, until the other workers have run dry.
    #[test]
    fn the_backlog_stays_bounded_behind_a_stalled_job_or_consumer(
        weights in prop::collection::vec(prop_oneof![9 => Just(0), 1 => 1..150_u64], 600..1200),
        threads in 1..5_usize,
        max_chunk in 1..33_usize,
        stalled in 0..50_usize,
        stalls_in_delivery: bool,
    ) {
        const RESULT_BYTES: usize = 1000;
        const MAX_RESULTS: usize = 20;
        let finished = AtomicUsize::new(0);
        let finished_after_stall = AtomicUsize::new(0);
        let stall = || {
            let mut seen = usize::MAX;
            while seen != finished.load(SeqCst) {
                seen = finished.load(SeqCst);
                std::thread::sleep(Duration::from_millis(2));
            }
            finished_after_stall.store(seen, SeqCst);
        };
        let open = |index: usize| {
            let bytes = weights[index];
            ((), (bytes > 0).then_some(Weight { bytes, work: bytes * 7 % 50, work_after: 99 }))
        };
        let run = |index: usize, (), _| {
            if index == stalled && !stalls_in_delivery {
                stall();
            }
            finished.fetch_add(1, SeqCst);
            (index, RESULT_BYTES)
        };
        let mut delivered = Vec::new();
        let mut deliver = |index, result| {
            if index == stalled && stalls_in_delivery {
                stall();
            }
            delivered.push(result);
            ControlFlow::Continue(())
        };
        let max_backlog = MAX_RESULTS * RESULT_BYTES;
        let resources = Resources { threads, budget: BUDGET, max_chunk, max_backlog };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Batch::new(resources, &open, &run, &mut deliver).run(weights.len()));
        prop_assert_eq!(delivered, Vec::from_iter(0..weights.len()));
        prop_assert!(finished_after_stall.into_inner() <= stalled + 3 * MAX_RESULTS + 3 * threads);
    }

    /// Each pipe can be opened only after the one before it has been read.
    #[test]
    fn pipes_that_one_writer_fills_in_turn_are_all_read(
        pipes in prop::collection::btree_set(0..300_usize, 2..8),
        threads in 1..5_usize,
        max_chunk in 1..33_usize,
        bytes in 1..150_u64,
    ) {
        let pipes_read = Mutex::new(0);
        let was_read = parking_lot::Condvar::new();
        let open = |index: usize| {
            let Some(turn) = pipes.iter().position(|&pipe| pipe == index) else {
                return (false, None);
            };
            let waited =
                was_read.wait_while_for(&mut pipes_read.lock(), |read| *read < turn, PATIENCE);
            assert!(!waited.timed_out(), "pipe {index} was never written");
            (true, Some(Weight { bytes, ..Weight::default() }))
        };
        let run = |_, is_pipe: bool, _| {
            *pipes_read.lock() += usize::from(is_pipe);
            was_read.notify_all();
            ((), 0)
        };
        let mut deliver = |_, ()| ControlFlow::Continue(());
        let resources = Resources { threads, budget: BUDGET, max_chunk, max_backlog: 1 << 20 };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Batch::new(resources, &open, &run, &mut deliver).run(2000));
        prop_assert_eq!(pipes_read.into_inner(), pipes.len());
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
    let resources = Resources { threads: 8, budget: BUDGET, max_chunk: 32, max_backlog: 1 << 12 };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| {
        Batch::new(resources, &open, &|index, (), _| (index, 0), &mut deliver).run(1 << 40)
    });
    assert_eq!(delivered, Vec::from_iter(0..=5000));
}
