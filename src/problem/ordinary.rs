//! Generates ordinary, partly filled boards, to expose mistakes that nobody has listed.
//!
//! A mistake shows only if it affects a shark that a catch depends on. So each board is the most
//! *sensitive* of several random ones, which means that it fails the most *probes*. A probe is a
//! known mistake that is active only in every third second. A probe counts for more if few tests
//! expose it so far. The boards are tall, wide and square in turn, since many mistakes depend on
//! the shape.
//!
//! As in `generate`, every random choice and every probe here must never change.

use super::mistakes::MISTAKES;
use super::mistakes::model::{Flaw, FlawedSolver};
use super::pool;
use crate::batch::estimate::memory_within;
use crate::batch::jobs;
use crate::batch::test_set::Test;
use crate::generate::{Rng, Shape};
use crate::solver::case::limits::{Limits, STATEMENT, Span};

/// An experiment that measures how well these boards expose mistakes.
#[cfg(test)]
#[path = "../../tests/experiments/unlisted.rs"]
mod unlisted;

/// The ranges of the rows and the columns of each board in turn, as percentages of the way through
/// their limits.
const OUTLINES: [[Span; 2]; 7] = [
    [Span::new(85, 100), Span::new(20, 30)],
    [Span::new(20, 30), Span::new(85, 100)],
    [Span::new(15, 80), Span::new(15, 80)],
    [Span::new(70, 100), Span::new(70, 100)],
    [Span::new(20, 80), Span::new(85, 100)],
    [Span::new(85, 100), Span::new(40, 85)],
    [Span::new(0, 35), Span::new(70, 100)],
];
/// The candidate boards for one test have about this many cells in total. A large board fails
/// nearly every probe, so one candidate is enough.
const CELLS_PER_TEST: u32 = 19_000;
/// The number of rows of `MISTAKES` that probes are made from.
const PROBED_MISTAKES: usize = 81;

/// Generates up to `count` tests for a group that already has the `required` tests.
pub fn tests(
    limits: Limits,
    seed: u64,
    count: usize,
    required: &[&Test],
    taken: &[Test],
) -> Vec<Test> {
    let choices = (CELLS_PER_TEST / (limits.rows.high * limits.cols.high)).clamp(1, 200);
    let probes = if choices > 1 && count > 0 { probes() } else { Vec::new() };
    let failed_by = |test: &Test| -> Vec<usize> {
        (0..probes.len()).filter(|&probe| probes[probe].fails(&test.case, test.answer)).collect()
    };
    let mut failures = vec![0_u32; probes.len()];
    for probe in required.iter().flat_map(|test| failed_by(test)) {
        failures[probe] += 1;
    }
    let mut chosen: Vec<Test> = Vec::new();
    for turn in 0..count {
        let candidate = |choice: u32| {
            let mut rng = Rng::new(seed, (turn as u64 + 1) << 32 | u64::from(choice));
            let test = board(limits, OUTLINES[turn % OUTLINES.len()], &mut rng)?;
            let is_new = pool::is_new(&test.case, taken) && pool::is_new(&test.case, &chosen);
            is_new.then(|| (failed_by(&test), test))
        };
        let numbers = Vec::from_iter(0..choices);
        let candidates = jobs::map(&numbers, memory_within(&limits), |&choice| candidate(choice));
        let worth = |probe: &usize| 1_000_000 / (1 + failures[*probe]).pow(2);
        let sensitivity = |(failed, _): &(Vec<usize>, Test)| failed.iter().map(worth).sum::<u32>();
        if let Some((failed, test)) = candidates.into_iter().flatten().max_by_key(sensitivity) {
            failed.into_iter().for_each(|probe| failures[probe] += 1);
            chosen.push(test);
        }
    }
    chosen
}

fn probes() -> Vec<FlawedSolver> {
    let conditions: [fn(i32) -> bool; 3] =
        [|second| second % 3 == 0, |second| second % 3 == 1, |second| second % 3 == 2];
    let mut probes = Vec::new();
    for mistake in &MISTAKES[..PROBED_MISTAKES] {
        let acts_once =
            matches!(mistake.flaw, Flaw::Drops(_) | Flaw::Misreads(_) | Flaw::Prints(_));
        if !acts_once && mistake.kind != "speed" {
            let flaw = mistake.flaw;
            probes.extend(conditions.map(|is_flawed_at| FlawedSolver {
                flaw,
                counts_steps: false,
                is_flawed_at,
            }));
        }
    }
    probes
}

fn board(limits: Limits, outline: [Span; 2], rng: &mut Rng) -> Option<Test> {
    let mut side = |span: Span, part: Span| {
        let side = span.low + ((span.high - span.low) * rng.within(part) + 50) / 100;
        // Under round limits the largest cases have even sides, so a long side is made odd here.
        if side > 10 { ((side - 1) | 1).max(span.low) } else { side }
    };
    let rows = side(limits.rows, outline[0]).max(limits.sharks.low.div_ceil(limits.cols.high));
    let cols = side(limits.cols, outline[1]).max(limits.sharks.low.div_ceil(rows));
    // These boards are for variety, so they stay small. The largest cases test the running time.
    let max = limits.sharks.high.min(rows * cols).min(STATEMENT.sharks.high);
    let sharks = rng.within(Span::new(max / 8, max)).max(limits.sharks.low);
    let [rows, cols, sharks] = [rows, cols, sharks].map(Span::only);
    let case = pool::draw(Shape::Random, Limits { rows, cols, sharks, ..limits }, rng)?;
    Some(Test::generated(format!("ordinary-{}x{}", case.rows(), case.cols()), case))
}
