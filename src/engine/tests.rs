//! Every fast path against `reference`, and against each other where `reference` is too slow.

use std::sync::LazyLock;

use proptest::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::parallel::Tuning;
use super::*;
use crate::case::samples::SAMPLES;
use crate::case::{Direction, Shark};
use crate::testing::{Draw, Sizes, draws, seeded, shark_counts};

static POOLS: LazyLock<Vec<ThreadPool>> = LazyLock::new(|| {
    (1..=8).map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap()).collect()
});

fn in_parallel(case: &Case, threads: usize, tuning: Tuning, vectors: Vectors) -> u64 {
    POOLS[threads - 1].install(|| parallel::solve(case, tuning, vectors, &|_| ()))
}

/// The smallest sides, and those around the switch from byte lanes.
fn sides() -> BoxedStrategy<u32> {
    prop_oneof![3 => 1..=6_u32, 3 => 1..=40_u32, 1 => 99..=101_u32, 2 => 126..=131_u32, 1 => 255..=258_u32, 1 => 520..=600_u32].boxed()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn serial_equals_reference(draw in draws(sides(), shark_counts())) {
        let case = draw.case();
        let expected = solve(&case, Engine::Reference);
        for vectors in Vectors::available() {
            prop_assert_eq!(serial::solve(&case, vectors, &|_| ()), expected, "{}", vectors.name());
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Chunks of a few sharks make threads contend. A loss of 0 never scouts; one of 100 always does.
    #[test]
    fn parallel_equals_reference(
        draw in draws(sides(), shark_counts()),
        threads in 1..=8_usize,
        chunk in prop_oneof![1..=5_usize, Just(Tuning::MEASURED.chunk)],
        round_loss in proptest::sample::select(vec![0.0, Tuning::MEASURED.round_loss, 100.0]),
    ) {
        let case = draw.case();
        let expected = solve(&case, Engine::Reference);
        for vectors in Vectors::available() {
            prop_assert_eq!(in_parallel(&case, threads, Tuning { chunk, round_loss }, vectors), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_longest_sides_equal_reference(
        draw in draws(prop_oneof![1..=2_u32, 4999..=5000_u32].boxed(), 10..=20_u32),
        threads in 1..=8_usize,
    ) {
        // Slow sharks would take `reference` no time, but fast ones are what strain the lanes.
        let case = Draw { top_speed: 1_000_000_000, sharks: draw.sharks / 4, ..draw }.case();
        let expected = solve(&case, Engine::Reference);
        prop_assert_eq!(solve(&case, Engine::Serial), expected);
        prop_assert_eq!(in_parallel(&case, threads, Tuning::MEASURED, Vectors::chosen()), expected);
    }

    #[test]
    fn serial_equals_parallel_on_large_cases(
        draw in draws(prop_oneof![Just(128), 300..=700_u32, Just(5000)].boxed(), 20_000..=60_000_u32),
        threads in 1..=8_usize,
    ) {
        let case = Draw { cols: draw.cols.min(700), ..draw }.case();
        let vectors = Vectors::available().cycle().nth(threads).unwrap();
        prop_assert_eq!(in_parallel(&case, threads, Tuning::MEASURED, vectors), serial::solve(&case, vectors, &|_| ()));
    }
}

#[test]
fn every_engine_gives_the_official_answers() {
    for (text, answer) in SAMPLES.into_iter().zip([22, 0, 22, 4]) {
        for engine in Engine::ALL {
            assert_eq!(solve(&crate::parse(text).unwrap()[0], engine), answer, "{engine:?}");
        }
    }
}

#[test]
fn of_equal_sizes_the_later_shark_wins() {
    // They meet in column 2. The one heading right goes on to be caught in column 3.
    let right = Shark { row: 2, col: 1, speed: 1, direction: Direction::Right, size: 5 };
    let left = Shark { col: 3, direction: Direction::Left, ..right };
    let bait = |col| Shark { row: 1, col, speed: 0, size: 0, ..right };
    for engine in Engine::ALL {
        let answer = |pair: [Shark; 2]| {
            solve(&Case::new(2, 3, pair.into_iter().chain([bait(1), bait(2)])).unwrap(), engine)
        };
        assert_eq!((answer([left, right]), answer([right, left])), (5, 0), "{engine:?}");
    }
}

#[test]
fn a_total_may_pass_32_bits() {
    for cols in [100, 1000] {
        let sharks = (1..=cols).map(|col| Shark {
            row: 1,
            col,
            speed: 7,
            direction: Direction::Up,
            size: 1_000_000_000,
        });
        let case = Case::new(1, cols, sharks).unwrap();
        for engine in Engine::ALL {
            assert_eq!(solve(&case, engine), u64::from(cols) * 1_000_000_000);
        }
    }
}

#[test]
fn auto_is_parallel_only_for_large_cases_and_is_checked_by_another_engine() {
    let case = |side, sharks| {
        Draw { rows: side, cols: side, sharks, top_speed: 9, sizes: Sizes::Distinct(1), seed: 1 }
            .case()
    };
    let cases = [case(100, 10_000), case(5000, 2), case(5000, 5000)];
    let chosen = cases.each_ref().map(|case| POOLS[1].install(|| Engine::Auto.for_case(case)));
    assert_eq!(chosen, [Engine::Serial, Engine::Serial, Engine::Parallel]);
    for (case, engine) in cases.iter().flat_map(|case| Engine::ALL.map(|engine| (case, engine))) {
        assert_ne!(engine.second_opinion(case), engine.for_case(case));
    }
}
