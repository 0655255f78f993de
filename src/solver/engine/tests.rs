//! Tests every fast path against `reference`, or against another engine where that is too slow.

use std::sync::LazyLock;

use proptest::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::parallel::Tuning;
use super::*;
use crate::solver::case::samples::SAMPLES;
use crate::solver::case::{Direction, Shark};
use crate::solver::hardware::masks::GROUP;
use crate::solver::testing::{CaseSpec, Sizes, case_specs, seeded, shark_counts};

static POOLS: LazyLock<Vec<ThreadPool>> = LazyLock::new(|| {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    (1..=8).chain([64, 200]).map(pool).collect()
});

fn settings(set: InstructionSet, lazy: Policy) -> Settings<'static> {
    let threads = rayon::current_num_threads();
    Settings { set, lazy, makes_last_move: false, threads, on_second: &|_| () }
}

/// Returns the complete tally, and checks that the answer is the same without the last move.
fn with_and_without_last_move(set: InstructionSet, solve: impl Fn(Settings) -> Tally) -> Tally {
    let settings = settings(set, Policy::Never);
    let tally = solve(Settings { makes_last_move: true, ..settings });
    assert_eq!(solve(settings).total, tally.total);
    tally
}

fn in_parallel(case: &Case, threads: usize, tuning: Tuning, set: InstructionSet) -> Tally {
    let pool = POOLS.iter().find(|pool| pool.current_num_threads() == threads).unwrap();
    pool.install(|| with_and_without_last_move(set, |how| parallel::solve(case, tuning, how)))
}

fn in_series(case: &Case, set: InstructionSet) -> Tally {
    with_and_without_last_move(set, |settings| serial::solve(case, settings))
}

fn by_the_rules(case: &Case) -> Tally {
    reference::solve(case, &|_| ())
}

/// Generates the smallest sides, and those near the limit of the small-board engine.
fn sides() -> BoxedStrategy<u32> {
    let small = prop_oneof![1..=6_u32, 1..=40_u32];
    let edges = prop_oneof![1 => 99..=101_u32, 2 => 126..=131_u32, 1 => 255..=258_u32];
    prop_oneof![6 => small, 4 => edges, 1 => 520..=600_u32].boxed()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn serial_and_the_grid_equal_reference(spec in case_specs(sides(), shark_counts())) {
        let case = spec.case();
        let expected = by_the_rules(&case);
        prop_assert_eq!(grid::solve(&case), expected.total);
        for set in InstructionSet::available() {
            prop_assert_eq!(in_series(&case, set), expected, "{}", set.name());
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Chunks of a few sharks make threads contend. With a loss of 0 they never look ahead, and
    /// with one of 100 as soon as they can.
    #[test]
    fn parallel_equals_reference(
        spec in case_specs(sides(), shark_counts()),
        threads in prop_oneof![9 => 1..=8_usize, 1 => Just(64), 1 => Just(200)],
        shortest_chunk in prop_oneof![Just(GROUP), Just(Tuning::MEASURED.shortest_chunk)],
        round_loss in proptest::sample::select(vec![0.0, Tuning::MEASURED.round_loss, 100.0]),
        lookahead_loss in proptest::sample::select(vec![0.0, 100.0]),
        cells_held in proptest::sample::select(vec![50, Tuning::MEASURED.cells_held]),
    ) {
        let case = spec.case();
        let expected = by_the_rules(&case);
        // If barriers cost nothing, every thread takes part, even with fewer sharks than threads.
        let moves_per_barrier = 1e-9;
        let tuning =
            Tuning { moves_per_barrier, shortest_chunk, lookahead_loss, round_loss, cells_held,
                ..Tuning::MEASURED };
        for set in InstructionSet::available().into_iter().rev().take(8 / threads + 1) {
            prop_assert_eq!(in_parallel(&case, threads, tuning, set), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_longest_sides_equal_reference(
        spec in case_specs(prop_oneof![1..=2_u32, 4999..=5000_u32].boxed(), 10..=20_u32),
        threads in 1..=8_usize,
    ) {
        // Slow sharks would be quick for `reference`, but only fast ones can overflow the vector
        // lanes.
        let case = CaseSpec { top_speed: 1_000_000_000, sharks: spec.sharks / 4, ..spec }.case();
        let expected = by_the_rules(&case);
        let set = InstructionSet::chosen();
prop_assert_eq!(in_series(&case, set), expected);
        let lazy = settings(set, Policy::Forced { from: 1, allowance: u64::MAX });
        prop_assert_eq!(serial::solve(&case, lazy).total, expected.total);
        // If barriers cost nothing, even this small number of sharks gets every thread.
        let tuning = Tuning { moves_per_barrier: 1e-9, ..Tuning::MEASURED };
        prop_assert_eq!(in_parallel(&case, threads, tuning, set), expected);
    }

    #[test]
    fn serial_equals_parallel_on_large_cases(
        spec in case_specs(
            prop_oneof![Just(128), 300..=700_u32, Just(5000)].boxed(),
            20_000..=60_000_u32,
        ),
        threads in 1..=8_usize,
    ) {
        let case = CaseSpec { cols: spec.cols.min(700), ..spec }.case();
        let set = InstructionSet::available().into_iter().cycle().nth(threads).unwrap();
        prop_assert_eq!(in_parallel(&case, threads, Tuning::MEASURED, set), in_series(&case, set));
    }
}

#[test]
fn large_boards_in_flight_together_share_one_pool() {
    use rayon::prelude::*;
    let case = |seed| CaseSpec { top_speed: 999, seed, ..CaseSpec::slow(300, 200, 60_000) }.case();
    let cases: Vec<Case> = (0..12).map(case).collect();
    let expected: Vec<u64> = cases.iter().map(grid::solve).collect();
    for pool in [&POOLS[2], &POOLS[8], &POOLS[9]] {
        let answers = || cases.par_iter().map(|case| solve(case, Engine::Parallel)).collect();
        assert_eq!(pool.install::<_, Vec<u64>>(answers), expected);
    }
}

#[test]
fn the_second_opinion_is_always_another_engine() {
    let mut seen = std::collections::HashSet::new();
    for (side, sharks) in [(9, 30), (200, 300), (1000, 10_000)] {
        let case = CaseSpec::slow(side, side, sharks).case();
        for engine in Engine::ALL {
            for [first_threads, second_threads] in [[1, 1], [1, 2], [2, 1], [2, 2]] {
                let first = solve_on(&case, engine, first_threads, &|_| ());
                let (total, other) = second_opinion(&case, first.engine, second_threads, &|_| ());
                assert_eq!(total, first.total);
                assert_ne!(other, first.engine.name());
                seen.insert(other);
            }
        }
    }
    assert_eq!(seen, ["grid", "serial", "parallel"].into());
}

/// Keys with so long an index have room for only seven stamps.
#[test]
fn claiming_ends_when_the_stamps_run_out() {
    let tuning = Tuning { index_bits: 31, lookahead_loss: 0.0, ..Tuning::MEASURED };
    let case = CaseSpec::slow(40, 60, 2000).case();
    assert_eq!(in_parallel(&case, 2, tuning, InstructionSet::chosen()), by_the_rules(&case));
}

/// Two groups swim toward each other. After a long quiet period, every second has many collisions.
#[test]
fn a_round_that_is_cut_short_loses_no_second() {
    let shark = |cell: u32| {
        let col = cell % 100;
        let (col, direction) =
            if col < 50 { (col + 1, Direction::Right) } else { (col + 301, Direction::Left) };
        Shark { row: cell / 100 + 1, col, speed: 1, direction, size: cell * 7919 % 10_007 }
    };
    let case = Case::new(300, 401, (0..30_000).map(shark)).unwrap();
    let tuning = Tuning { round_loss: 100.0, ..Tuning::MEASURED };
    let set = InstructionSet::chosen();
    assert_eq!(in_parallel(&case, 3, tuning, set), in_series(&case, set));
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
fn the_counts_take_in_the_last_move() {
    // Nobody is caught in column 1, and one is in column 2. The other two meet after that.
    let still = Shark { row: 1, col: 2, speed: 0, direction: Direction::Down, size: 5 };
    let sharks = [still, Shark { row: 2, speed: 1, ..still }, Shark { row: 4, ..still }];
    let case = Case::new(4, 2, sharks).unwrap();
    for engine in Engine::ALL {
        let expected = Tally { total: 5, moves: 3 + 2, caught: 1, survivors: 1 };
        assert_eq!(count(&case, engine, 2, &|_| ()).0, expected, "{engine:?}");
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
        let first =
            Shark { row: 1, col: 1, speed: 7, direction: Direction::Up, size: 1_000_000_000 };
        let case = Case::new(1, cols, (1..=cols).map(|col| Shark { col, ..first })).unwrap();
        for engine in Engine::ALL {
            assert_eq!(solve(&case, engine), u64::from(cols) * 1_000_000_000);
        }
    }
}

#[test]
fn auto_is_parallel_only_for_large_cases_on_several_threads() {
    let case = |side, sharks| CaseSpec::slow(side, side, sharks).case();
    let cases = [case(100, 10_000), case(5000, 2), case(5000, 5000)];
    let chosen = cases.each_ref().map(|case| Engine::Auto.for_case(case, 2));
    assert_eq!(chosen, [Engine::Serial, Engine::Serial, Engine::Parallel]);
    let crowded = case(1000, 300_000);
    let on = |threads: usize| Engine::Auto.for_case(&crowded, threads);
    assert_eq!([1, 2, 8].map(on), [Engine::Serial, Engine::Serial, Engine::Parallel]);
    assert_eq!(Engine::Auto.for_case(&cases[2], 1), Engine::Serial);
}

/// Returns the answers of both engines, forced to switch to the lazy search at move `from`.
fn switched(case: &Case, set: InstructionSet, from: u32, allowance: u64) -> [u64; 2] {
    let settings = settings(set, Policy::Forced { from, allowance });
    let a_round_a_second = Tuning { round_loss: 0.0, lookahead_loss: 1.0, ..Tuning::MEASURED };
    [serial::solve(case, settings), parallel::solve(case, a_round_a_second, settings)]
        .map(|tally| tally.total)
}

/// Makes most sharks motionless, or makes them jump between mirrored cells, so that few collide.
/// One shark in `rovers` is left as it was.
fn calmed(case: &Case, rovers: usize) -> Case {
    let calm = |(id, shark): (usize, Shark)| {
        let half_trip = case.board().round_trip(Direction::Right) / 2;
        let speed = if shark.row % 3 == 0 { 0 } else { half_trip };
        if id % rovers == 0 { shark } else { Shark { speed, direction: Direction::Right, ..shark } }
    };
    Case::new(case.rows(), case.cols(), case.sharks().enumerate().map(calm)).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The cases include equal sizes. A small allowance makes the search give up part of the way.
    #[test]
    fn the_lazy_search_equals_reference_from_every_second(
        spec in case_specs(prop_oneof![4 => 1..=24_u32, 1 => Just(129)].boxed(), 0..=400_u32),
        rovers in 1..=12_usize,
        allowance in proptest::sample::select(vec![u64::MAX, u64::MAX, 300]),
    ) {
        let case = calmed(&spec.case(), rovers);
        let expected = by_the_rules(&case).total;
        let sets = InstructionSet::available();
        for from in 1..case.cols() {
            let set = sets[from as usize % sets.len()];
            prop_assert_eq!(switched(&case, set, from, allowance), [expected; 2], "from {}", from);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Speeds that are a third or a quarter of a round trip bring the whole board back soon.
    #[test]
    fn the_lazy_search_equals_reference_on_boards_that_repeat(
        spec in case_specs(proptest::sample::select(vec![3, 7, 13, 37]).boxed(), 0..=200_u32),
        parts in proptest::sample::select(vec![2, 3, 4, 6]),
    ) {
        let case = spec.case();
        let periodic = |shark: Shark| {
            let part = case.board().round_trip(shark.direction) / parts;
            Shark { speed: shark.speed % parts * part, ..shark }
        };
        let case = Case::new(case.rows(), case.cols(), case.sharks().map(periodic)).unwrap();
        let lazy = switched(&case, InstructionSet::chosen(), 1, u64::MAX);
        prop_assert_eq!(lazy, [solve(&case, Engine::Reference); 2]);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The sizes are dense, spread or repeated, so that both ways of ranking are used.
    #[test]
    fn crowded_large_boards_equal_reference(
        spec in case_specs((129..=150_u32).boxed(), Just(0)),
        short_side in 1..=40_u32,
        is_tall: bool,
    ) {
        let (rows, cols) = if is_tall { (spec.rows, short_side) } else { (short_side, spec.cols) };
        let case = CaseSpec { rows, cols, sharks: rows * cols * 9 / 10, ..spec }.case();
        let expected = by_the_rules(&case);
        for set in InstructionSet::available() {
            prop_assert_eq!(in_series(&case, set), expected);
            prop_assert_eq!(in_parallel(&case, 3, Tuning::MEASURED, set), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    /// The marks of these boards are folded, from the start or once enough sharks have died. They
    /// last over 255 seconds, so the stamps run out, and many cells share a slot.
    #[test]
    fn sparse_large_boards_equal_reference(
        spec in case_specs((300..=520_u32).boxed(), 200..=5000_u32),
    ) {
        let case = CaseSpec { top_speed: spec.top_speed.max(3), ..spec }.case();
        let expected = by_the_rules(&case);
        for set in InstructionSet::available() {
            prop_assert_eq!(in_series(&case, set), expected, "{}", set.name());
        }
    }
}

#[test]
fn auto_equals_serial_on_calm_boards_and_makes_its_own_switch() {
    for (side, rovers) in [(100, 1000), (100, 16), (100, 3), (200, 50), (400, 100), (400, 4)] {
        let sizes = Sizes::UpTo(10_000);
        let spec = CaseSpec::slow(side, side, side * side * 9 / 10);
        let case = calmed(&CaseSpec { top_speed: 999, sizes, seed: 3, ..spec }.case(), rovers);
        assert_eq!(solve(&case, Engine::Auto), solve(&case, Engine::Serial), "{side} {rovers}");
    }
    let would_try = |alive_after: usize| {
        let board = Board { rows: 100, cols: 100 };
        let mut switch = lazy::Switch::new(Policy::WhenCheaper, board, lazy::RANKED_SETUP);
        let line = |index: usize| [0, motion::VERTICAL][index % 2];
        let path = |index: usize| motion::SharkPath { phase: 0, step: 1, line: line(index) };
        assert!(switch.attempt(1, 10_000, path).is_none());
        switch.attempt(2, alive_after, path).is_some()
    };
    assert_eq!([9_999, 6_300].map(would_try), [true, false]);
}

/// The answers would be the same without the search, so this counts the searches that finish.
#[test]
fn auto_answers_a_calm_board_by_the_lazy_search_and_no_other_engine_does() {
    for (rows, cols, rovers) in [(100, 100, 1000), (500, 500, 1000), (20, 2500, usize::MAX)] {
        let sizes = Sizes::Distinct(1);
        let spec =
            CaseSpec { rows, cols, sharks: rows * cols * 2 / 3, top_speed: 0, sizes, seed: 1 };
        let case = calmed(&spec.case(), rovers);
        let searches = |engine| {
            POOLS[1].install(|| {
                let before = lazy::FINISHED_SEARCHES.get();
                solve(&case, engine);
                lazy::FINISHED_SEARCHES.get() - before
            })
        };
        assert_eq!([Engine::Auto, Engine::Serial, Engine::Parallel].map(searches), [1, 0, 0]);
    }
}

#[test]
fn a_caught_shark_eats_nobody_later() {
    // The 9 would eat the 5 in column 3 after two moves, but is caught in column 2 after one.
    let eater = Shark { row: 1, col: 1, speed: 1, direction: Direction::Right, size: 9 };
    let prey = Shark { col: 3, speed: 0, size: 5, ..eater };
    let bait = |col| Shark { row: 1, col, speed: 0, size: 0, ..eater };
    let sunk = |shark| Shark { row: 2, ..shark };
    let caught = Case::new(2, 4, [sunk(eater), sunk(prey), bait(1)]).unwrap();
    let spared = Case::new(2, 4, [sunk(eater), sunk(prey), bait(1), bait(2)]).unwrap();
    for from in 1..4 {
        let answers =
            [&caught, &spared].map(|case| switched(case, InstructionSet::chosen(), from, u64::MAX));
        assert_eq!(answers, [[14; 2], [9; 2]]);
    }
}

/// A chain of sharks, each of which meets the next larger one a second before it meets the next
/// smaller, and meets no other. The smallest lies still in the last column. Bait fills the first
/// row.
fn chain_of_eaters(length: u32) -> (Board, Vec<Shark>, Vec<Shark>) {
    let board = Board { rows: 3000, cols: length + 2 };
    let still = |row, col, size| Shark { row, col, speed: 0, direction: Direction::Up, size };
    let bait = (1..board.cols).map(|col| still(1, col, 0)).collect();
    let mut cell = [1500, board.cols - 1];
    let mut chain = vec![still(cell[0] + 1, cell[1] + 1, 1)];
    let mut visited: std::collections::HashSet<_> =
        (0..=length).map(|moves| (moves, cell)).collect();
    let mut guess = 1_u32;
    for link in 1..length {
        // It is in `cell` after this many moves, and meets the next link one move earlier.
        let meets_at = length + 1 - link;
        let axis = link as usize % 2;
        let forward = [Direction::Down, Direction::Right][axis];
        let period = board.round_trip(forward);
        let (shark, track) = loop {
            guess = guess.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let speed = (guess >> 8) % period;
            let phase =
                |moves: u32| (cell[axis] + (period - speed) * meets_at + speed * moves) % period;
            let cell_at = |moves: u32| {
                let mut at = cell;
                at[axis] = phase(moves).min(period - phase(moves));
                (moves, at)
            };
            let track: Vec<_> = (0..meets_at).map(cell_at).collect();
            let is_clear = |step: (u32, [u32; 2])| step.1[0] > 0 && !visited.contains(&step);
            let keeps_clear =
                (0..board.cols).all(|moves| moves == meets_at || is_clear(cell_at(moves)));
            if keeps_clear && cell_at(board.cols - 1).1[1] != board.cols - 1 {
                let direction = if 2 * phase(0) < period { forward } else { forward.reversed() };
                let [row, col] = track[0].1.map(|place| place + 1);
                break (Shark { row, col, speed, direction, size: link + 1 }, track);
            }
        };
        cell = track[track.len() - 1].1;
        visited.extend(track);
        chain.push(shark);
    }
    (board, bait, chain)
}

#[test]
fn a_long_chain_of_eaters_needs_no_call_stack() {
    let (board, bait, chain) = chain_of_eaters(1200);
    // The largest lives and eats the second, so the third lives, and so on down to the catch.
    for (length, caught) in [(1200, 0), (1199, 1)] {
        let sharks = bait.iter().chain(&chain[..length]).copied();
        let case = Case::new(board.rows, board.cols, sharks).unwrap();
        let lazy =
            settings(InstructionSet::chosen(), Policy::Forced { from: 1, allowance: u64::MAX });
        let small_stack = std::thread::Builder::new().stack_size(64 << 10);
        let answer = std::thread::scope(|scope| {
            let solve = || serial::solve(&case, lazy).total;
            small_stack.spawn_scoped(scope, solve).unwrap().join().unwrap()
        });
        assert_eq!((answer, solve(&case, Engine::Parallel)), (caught, caught));
    }
}
