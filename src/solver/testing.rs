//! Seeded random cases for the property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use super::case::{Case, Direction, Shark};

pub fn seeded(cases: u32) -> Config {
    // QEMU runs vector code some twenty times slower.
    let is_emulated = std::env::var_os("FISHKING_TEST_EMULATOR").is_some();
    Config {
        cases: if is_emulated { cases.div_ceil(4) } else { cases },
        rng_seed: RngSeed::Fixed(17143),
        failure_persistence: None,
        ..Config::default()
    }
}

/// How the sizes of a random case are chosen.
#[derive(Clone, Copy, Debug)]
pub enum Sizes {
    /// The sizes are all different, and this far apart.
    Distinct(u32),
    UpTo(u32),
}

/// The parameters of a random case. They are short enough to read when a test fails.
#[derive(Clone, Copy, Debug)]
pub struct CaseSpec {
    pub rows: u32,
    pub cols: u32,
    pub sharks: u32,
    pub top_speed: u32,
    pub sizes: Sizes,
    pub seed: u64,
}

impl CaseSpec {
    /// Slow sharks, many of which have equal sizes.
    pub fn slow(rows: u32, cols: u32, sharks: u32) -> Self {
        CaseSpec { rows, cols, sharks, top_speed: 9, sizes: Sizes::UpTo(50), seed: 1 }
    }

    pub fn case(self) -> Case {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut below = |bound: u32| rng.next_u32() % bound;
        let count = self.sharks.min(self.rows * self.cols);
        let mut taken = std::collections::HashSet::new();
        let mut ranks: Vec<u32> = (1..=count).collect();
        let mut sharks = Vec::new();
        while !ranks.is_empty() {
            let row = 1 + below(self.rows);
            let col = 1 + below(self.cols);
            if !taken.insert((row, col)) {
                continue;
            }
            let rank = ranks.swap_remove(below(ranks.len() as u32) as usize);
            let size = match self.sizes {
                Sizes::Distinct(gap) => rank * gap,
                Sizes::UpTo(max) => max - below(max + 1),
            };
            // Shifting gives numbers of every length.
            let speed =
                if below(2) == 0 { self.top_speed >> below(31) } else { below(self.top_speed + 1) };
            let direction = Direction::ALL[below(4) as usize];
            sharks.push(Shark { row, col, speed, direction, size });
        }
        Case::new(self.rows, self.cols, sharks).unwrap()
    }
}

/// Generates numbers of sharks, especially near the group widths and the limits of the ranking
/// methods.
pub fn shark_counts() -> impl Strategy<Value = u32> {
    prop_oneof![
        0..=9_u32,
        15..=17_u32,
        31..=33_u32,
        63..=65_u32,
        99..=102_u32,
        511..=513_u32,
        0..=1500_u32
    ]
}

pub fn case_specs(
    side: BoxedStrategy<u32>,
    sharks: impl Strategy<Value = u32>,
) -> impl Strategy<Value = CaseSpec> {
    let top_speed = proptest::sample::select(vec![0, 3, 1000, 99_999_999, 1_000_000_000]);
    let sizes = prop_oneof![
        proptest::sample::select(vec![1, 1, 2, 6, 127, 128, 2000, 7000]).prop_map(Sizes::Distinct),
        proptest::sample::select(vec![0, 2, 10_000, 99_999_999, 1_000_000_000])
            .prop_map(Sizes::UpTo),
    ];
    (side.clone(), side, sharks, top_speed, sizes, any::<u64>()).prop_map(
        |(rows, cols, sharks, top_speed, sizes, seed)| CaseSpec {
            rows,
            cols,
            sharks,
            top_speed,
            sizes,
            seed,
        },
    )
}
