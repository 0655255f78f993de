//! Tests that each shape has the property that it is named for, and that a seed keeps giving the
//! same case.

use std::hash::Hasher;

use strum::VariantArray;

use super::*;
use crate::solver::engine::reference::Simulation;

fn ranges(rows: u32, cols: u32) -> Ranges {
    Ranges { rows: Some(Span::only(rows)), cols: Some(Span::only(cols)), ..Ranges::default() }
}

fn cases(shape: Shape, asked: Ranges, count: u64) -> Vec<Case> {
    let recipe = Recipe::new(shape, asked).unwrap();
    (1..=count).map(|number| recipe.case(7, number).unwrap()).collect()
}

/// Returns the number of sharks in each collision of the first `seconds`.
fn meetings(case: &Case, seconds: u32) -> Vec<usize> {
    let mut simulation = Simulation::new(case);
    let second = |col| {
        simulation.catch(col);
        simulation.move_all()
    };
    (1..=seconds).flat_map(second).map(|meal| meal.eaten.len() + 1).collect()
}

fn is_true_to(shape: Shape, case: &Case) -> bool {
    let board = case.board();
    let count = case.sharks().len() as u32;
    let mut sharks = case.sharks();
    match shape {
        Shape::Random => true,
        Shape::Full => count == board.cells(),
        Shape::Tiny => board.rows <= 5 && board.cols <= 5,
        Shape::Sparse => 20 * count <= board.cells(),
        Shape::Tall => board.rows > board.cols,
        Shape::Wide => board.cols > board.rows,
        Shape::Walls => {
            count > 0
                && sharks.all(|shark| match shark.direction.is_vertical() {
                    true => shark.row == 1 || shark.row == board.rows,
                    false => shark.col == 1 || shark.col == board.cols,
                })
        }
        Shape::Periods => {
            count > 0
                && sharks.all(|shark| (shark.speed + 1) % board.round_trip(shark.direction) <= 2)
        }
        Shape::Pileup => meetings(case, 1).iter().any(|&sharks| sharks >= 3),
        Shape::Survivors => {
            count == board.cells()
                && sharks.all(|shark| shark.speed >= 950)
                && meetings(case, board.cols).is_empty()
        }
    }
}

#[test]
fn each_shape_is_what_it_says_and_obeys_the_statement() {
    for &shape in Shape::VARIANTS {
        for case in cases(shape, Ranges::default(), if shape == Shape::Survivors { 2 } else { 25 })
        {
            assert!(is_true_to(shape, &case) && case.beyond(&STATEMENT).is_none(), "{shape:?}");
        }
    }
    assert_eq!(cases(Shape::Full, Ranges::default(), 1)[0].sharks().len(), 10_000);
}

#[test]
fn any_options_are_either_met_or_refused() {
    let mut rng = Rng::new(1, 1);
    let mut met = 0;
    for _ in 0..1500 {
        let shape = rng.pick(Shape::VARIANTS);
        let mut span = |lows: &[u32], widths: &[u32]| {
            let low = rng.pick(lows);
            Span::new(low, low + rng.pick(widths))
        };
        let [rows, cols] = [(); 2].map(|()| span(&[1, 2, 3, 4, 7, 13], &[0, 0, 2, 9]));
        let sharks = span(&[0, 1, 3, 9, 40], &[0, 3, 500]);
        let speed = span(&[0, 1, 5, 960, 999_999_000], &[0, 1, 40, 1000]);
        let asked =
            Ranges { rows: Some(rows), cols: Some(cols), sharks: Some(sharks), speed: Some(speed) };
        let Ok(recipe) = Recipe::new(shape, asked) else { continue };
        let case = recipe.case(3, met).unwrap();
        assert!(
            rows.holds(case.rows())
                && cols.holds(case.cols())
                && sharks.holds(case.sharks().len() as u32)
        );
        assert!(case.sharks().all(|shark| speed.holds(shark.speed)));
        assert!(shape == Shape::Tiny || is_true_to(shape, &case), "{shape:?}\n{case}");
        met += 1;
    }
    assert!((600..1400).contains(&met), "{met}");
}

#[test]
fn random_cases_reach_both_ends_of_every_range() {
    let span = Some(Span::new(2, 4));
    let cases =
        cases(Shape::Random, Ranges { rows: span, cols: span, sharks: span, speed: span }, 200);
    for end in [2, 4] {
        assert!(
            cases.iter().any(|case| case.rows() == end)
                && cases.iter().any(|case| case.cols() == end)
        );
        assert!(cases.iter().any(|case| case.sharks().len() as u32 == end));
        assert!(cases.iter().flat_map(Case::sharks).any(|shark| shark.speed == end));
    }
}

#[test]
fn few_and_many_distinct_numbers_start_alike() {
    assert_eq!(
        Rng::new(5, 5).distinct(100, 10_000),
        Rng::new(5, 5).distinct(10_000, 10_000)[..100]
    );
}

/// These hashes are a promise to users. If one fails, the change is wrong, not the hash.
#[test]
fn a_seed_keeps_its_bytes() {
    let hash = |shape, asked| {
        let mut fnv = fnv::FnvHasher::default();
        cases(shape, asked, 3).iter().for_each(|case| fnv.write(&case.to_bytes()));
        fnv.finish()
    };
    let fast = Some(Span::new(0, 1_000_000_000));
    let by_default =
        Vec::from_iter(Shape::VARIANTS.iter().map(|&shape| hash(shape, Ranges::default())));
    let on_a_long_board =
        [Shape::Full, Shape::Walls, Shape::Periods, Shape::Pileup, Shape::Survivors]
            .map(|shape| hash(shape, ranges(130, 90)));
    let with_ranges = [
        hash(
            Shape::Sparse,
            Ranges { sharks: Some(Span::new(10, 500)), speed: fast, ..ranges(5000, 5000) },
        ),
        hash(Shape::Full, Ranges { sharks: Some(Span::new(50, 60)), ..Ranges::default() }),
    ];
    assert_eq!([&by_default[..], &on_a_long_board, &with_ranges].concat(), PINNED);
}

const PINNED: [u64; 17] = [
    0x55ac_b45e_56f7_1496,
    0x8b3b_c3cf_e2f6_c7ac,
    0xedfa_35b6_a88a_42e4,
    0x44f3_1e50_3dc4_f4d9,
    0xa741_8a99_3cf0_eecf,
    0xc732_5f34_1803_f8d3,
    0x7e45_b4c0_1961_85e2,
    0xa923_6d6d_5ebf_d1b7,
    0x1465_7f73_efbd_984d,
    0x6b9c_5d0e_4161_5eac,
    0x0b02_0f43_2677_b4b8,
    0xf732_1242_eb99_89f9,
    0x376a_78fc_e228_0906,
    0xeb5b_23f0_1567_0505,
    0xe301_f9fd_b180_ebd4,
    0xcb00_2ad3_b154_c599,
    0xe515_8092_ae9e_262a,
];
