//! Draws a problem's tests from its seed.
//!
//! Each group first gets its largest cases, and the fewest others that expose every known mistake
//! that can show within it. Then come a test for any limit that those leave unreached, and ordinary
//! boards for the mistakes that nobody listed. A seed's tests keep their names and bytes in every
//! release, so a new kind of test may only be added at the end.

use std::slice;

use rayon::prelude::*;

use super::mistakes::{self, Mistake};
use super::pool::{self, is_new};
use super::{Group, Problem, ordinary};
use crate::batch::test_set::{self, Test};
use crate::console::report::{Kind, Notice, Result, Sink};
use crate::generate::{Rng, suite};
use crate::solver::case::Case;
use crate::solver::case::limits::{Limits, Span};

/// The seed of the public cases that define which mistakes can show.
const WITNESS_SEED: u64 = 17143;
/// As it is first set up, Hydro takes 99 files: these tests, their settings and a picture.
const MOST_TESTS: usize = 48;
/// A problem with more subtasks than the default may have so many tests for each.
const TESTS_PER_SUBTASK: usize = 12;
const MOST_TESTS_IN_A_GROUP: usize = 30;

/// A mistake, and a case within some limits that exposes it.
pub struct Witness {
    pub mistake: &'static Mistake,
    pub test: Test,
}

/// The official samples that are within the limits, by their numbers, or else one that is drawn.
pub fn samples(limits: Limits) -> Result<Vec<(String, Test)>> {
    let numbered = (1..).map(|number: u32| number.to_string()).zip(test_set::official_samples()?);
    let mut samples: Vec<_> =
        numbered.filter(|(_, test)| test.case.beyond(&limits).is_none()).collect();
    if samples.is_empty() {
        let thin = pool::at_the_edges(limits, 0).into_iter();
        let is_dull = |test: &Test| test.case.sharks().len() < 3 || test.answer == 0;
        let plainest = thin.min_by_key(|test| (is_dull(test), test.case.to_bytes().len()));
        samples.extend(plainest.map(|test| ("small".to_owned(), test)));
    }
    Ok(samples)
}

/// The tests of each judged group, in order. None repeats another or a sample, which judges refuse.
pub fn tests(problem: &Problem, seed: u64, sink: &dyn Sink) -> Result<Vec<Vec<Test>>> {
    let groups = problem.judged_groups();
    let seed_of = |index: usize| seed.wrapping_add((index as u64) << 32);
    let suite = suite::tests()?;
    let mut taken = test_set::official_samples()?;
    taken.extend(samples(problem.settings.limits)?.into_iter().map(|(_, test)| test));
    let mut drawn: Vec<Vec<Test>> = Vec::new();
    let mut left_over = Vec::new();
    sink.begin(3 * groups.len(), "steps of drawing");
    for (index, &group) in groups.iter().enumerate() {
        let (tests, left) =
            for_known_mistakes(problem.limits_in(group), seed_of(index), &suite, &taken);
        drawn.push(tests);
        left_over.push(left);
        taken.extend_from_slice(&drawn[index]);
        sink.advance();
    }
    for (index, &group) in groups.iter().enumerate() {
        let limits = problem.limits_in(group);
        let mut rng = Rng::new(seed_of(index), u64::MAX);
        // A solution may fit its arrays to one subtask, so each must reach its own upper limits.
        let greatest = to_reach(limits, |span| span.high, &drawn[index], &mut rng);
        let least = to_reach(limits, |span| span.low, &taken, &mut rng);
        for (name, case) in [("greatest", greatest), ("least", least)] {
            if let Some(case) = case.filter(|case| is_new(case, &taken)) {
                taken.push(Test::generated(name.into(), case));
                drawn[index].extend(taken.last().cloned());
            }
        }
    }
    for (index, count) in share_out_room(problem, &drawn).into_iter().enumerate() {
        let needed = problem.needs_of(groups[index]).iter().flat_map(|&other| &drawn[other]);
        let guards: Vec<&Test> = needed.chain(&drawn[index]).collect();
        let limits = problem.limits_in(groups[index]);
        let added = ordinary::tests(limits, seed_of(index), count, &guards, &taken);
        taken.extend_from_slice(&added);
        drawn[index].extend(added);
        sink.advance();
    }

    // A public case that would expose a mistake may have gone to an earlier group.
    for (index, &group) in groups.iter().enumerate() {
        let limits = problem.limits_in(group);
        let needed = problem.needs_of(group).iter().flat_map(|&other| &drawn[other]);
        let guards: Vec<Test> = needed.chain(&drawn[index]).cloned().collect();
        let mut missed = std::mem::take(&mut left_over[index]);
        missed.retain(|mistake| !mistake.is_exposed_by_any(&guards));
        for Witness { test, .. } in witnesses(limits, &missed, &suite, &taken) {
            if is_new(&test.case, &taken) {
                taken.push(test.clone());
                drawn[index].push(test);
            }
        }
        sink.advance();
    }
    sink.end();
    Ok(drawn)
}

/// A warning, if a group allows boards that are too hard to draw.
pub fn untested_load(problem: &Problem, group: Group) -> Option<Notice> {
    let limits = problem.limits_in(group);
    let moves = pool::most_moves(limits);
    let message = format!(
        "its limits allow a board of {moves} moves, on which no shark dies, but no `survivors` \
         test is drawn past {}, since a simulation would run out of time; lower `sharks` or \
         `cols`, or promise random tests in the statement",
        pool::MOST_SURVIVORS_MOVES
    );
    let is_too_hard = moves > pool::MOST_SURVIVORS_MOVES && limits.speed.high > 0;
    is_too_hard.then(|| Notice::about(Kind::UNREACHED_LIMIT, &problem.folder_of(group), message))
}

/// Whether some case within the limits has another answer, as far as a fixed search finds.
pub fn allows_other_answer(limits: Limits, answer: u64) -> bool {
    pool::at_the_edges(limits, WITNESS_SEED).iter().any(|test| test.answer != answer)
        || pool::largest(limits, WITNESS_SEED).iter().any(|test| test.answer != answer)
}

/// The known mistakes that none of the tests exposes.
pub fn unexposed(limits: &Limits, tests: &[Test]) -> Vec<&'static Mistake> {
    let all = mistakes::under(limits).into_par_iter().with_max_len(1);
    all.filter(|mistake| !mistake.is_exposed_by_any(tests)).collect()
}

/// Those of the mistakes that can show within the limits, as far as a fixed search finds. No
/// test may repeat another, so a case that is `taken` cannot show one.
pub fn witnesses(
    limits: Limits,
    mistakes: &[&'static Mistake],
    suite: &[Test],
    taken: &[Test],
) -> Vec<Witness> {
    if mistakes.is_empty() {
        return Vec::new();
    }
    let mut public = suite.to_vec();
    public.retain(|test| test.case.beyond(&limits).is_none());
    public.extend(pool::largest(limits, WITNESS_SEED));
    public.extend(pool::at_the_edges(limits, WITNESS_SEED));
    public.retain(|test| is_new(&test.case, taken));
    public.sort_by_key(|test| test.case.sharks().len());
    let witness = |&mistake: &&'static Mistake| {
        let test = public.iter().find(|test| mistake.is_exposed_by(test))?;
        Some(Witness { mistake, test: test.clone() })
    };
    mistakes.par_iter().with_max_len(1).filter_map(witness).collect()
}

/// The tests, smallest first, and the mistakes that they leave unexposed.
fn for_known_mistakes(
    limits: Limits,
    seed: u64,
    suite: &[Test],
    taken: &[Test],
) -> (Vec<Test>, Vec<&'static Mistake>) {
    let mut chosen = pool::largest(limits, seed);
    chosen.retain(|test| is_new(&test.case, taken));
    let witnesses = witnesses(limits, &unexposed(&limits, &chosen), suite, &[]);
    let mut left: Vec<&Mistake> = witnesses.iter().map(|witness| witness.mistake).collect();
    // Should this seed's cases miss a mistake that can show, a public case stands in.
    let public = witnesses.into_iter().map(|witness| witness.test).collect();
    for mut candidates in [pool::at_the_edges(limits, seed), public] {
        candidates.retain(|test| is_new(&test.case, taken));
        let exposed: Vec<Vec<&str>> = candidates
            .par_iter()
            .map(|test| mistakes::exposed_by(&left, slice::from_ref(test)))
            .collect();
        left.retain(|mistake| !exposed.iter().any(|names| names.contains(&mistake.name)));
        chosen.extend(mistakes::cover(exposed).into_iter().map(|index| candidates[index].clone()));
    }
    chosen.sort_by_key(|test| test.case.sharks().len());
    (chosen, left)
}

/// A case at this `end` of every limit, unless the tests reach each of those already.
fn to_reach(limits: Limits, end: fn(Span) -> u32, tests: &[Test], rng: &mut Rng) -> Option<Case> {
    let reached = |case: &Case| {
        [
            case.rows() == end(limits.rows),
            case.cols() == end(limits.cols),
            case.sharks().len() as u32 == end(limits.sharks),
            case.arrays().speed.contains(&end(limits.speed)),
            case.arrays().size.contains(&end(limits.size)),
        ]
    };
    let case = pool::extreme(limits, end, rng)?;
    let mut is_new = reached(&case);
    for test in tests {
        for (is_new, is_reached) in is_new.iter_mut().zip(reached(&test.case)) {
            *is_new &= !is_reached;
        }
    }
    is_new.contains(&true).then_some(case)
}

/// How many ordinary boards each group gets. The next always goes where the need for each is most.
fn share_out_room(problem: &Problem, drawn: &[Vec<Test>]) -> Vec<usize> {
    // Only the ratios of these weights matter. To change one would change the tests of a seed.
    const WHERE_NONE_MOVES: f64 = 2.9;
    const ON_SMALL_BOARDS: f64 = 6.6;
    const BEHIND_OTHER_SUBTASKS: f64 = 0.9;
    const USUAL: f64 = 3.4;
    let need = |group: Group| match problem.limits_in(group) {
        limits if limits.speed.high == 0 => WHERE_NONE_MOVES,
        // A small board has few catches, so most mistakes pass most of its tests.
        limits if limits.cols.high <= 20 => ON_SMALL_BOARDS,
        _ if problem.needs_of(group).len() > 1 => BEHIND_OTHER_SUBTASKS,
        _ => USUAL,
    };
    let needs: Vec<f64> = problem.judged_groups().into_iter().map(need).collect();
    let most = MOST_TESTS.max(TESTS_PER_SUBTASK * drawn.len());
    let mut counts = vec![0; drawn.len()];
    for _ in drawn.iter().flatten().count()..most {
        let has_room = |&index: &usize| drawn[index].len() + counts[index] < MOST_TESTS_IN_A_GROUP;
        let claim = |&index: &usize| needs[index] / (counts[index] + 1) as f64;
        let open = (0..drawn.len()).filter(has_room);
        let Some(neediest) = open.max_by(|a, b| claim(a).total_cmp(&claim(b))) else { break };
        counts[neediest] += 1;
    }
    counts
}
