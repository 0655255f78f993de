//! Generates a problem's tests from its seed.
//!
//! Each group first gets its largest cases, and a few others that together expose every known
//! mistake that is possible within it. Next comes a test for any limit that is still unreached, and
//! then ordinary boards for the mistakes that nobody listed. A seed's tests keep their names and
//! bytes in every release, so a new kind of test may only be added at the end.

use std::slice;

use super::mistakes::{self, Mistake};
use super::pool::{self, is_new};
use super::{Group, Problem, ordinary};
use crate::batch::estimate::memory_within;
use crate::batch::jobs;
use crate::batch::test_set::{self, Test};
use crate::console::report::{Kind, Result, Sink, Warning};
use crate::generate::{Rng, suite};
use crate::solver::case::Case;
use crate::solver::case::limits::{Limits, Span};

/// The seed of the public cases that define which mistakes are possible.
const WITNESS_SEED: u64 = 17143;
/// A default Hydro installation accepts 99 files: these tests, their settings and an image.
const MAX_TESTS: usize = 48;
/// A problem with more subtasks than the default may have this many tests for each.
const TESTS_PER_SUBTASK: usize = 12;
const MAX_TESTS_IN_A_GROUP: usize = 30;

/// A mistake, and a case within some limits that exposes it.
pub struct Witness {
    pub mistake: &'static Mistake,
    pub test: Test,
}

/// Returns the official samples that are within the limits, named by their numbers. If there is
/// none, it generates one.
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

/// A problem's tests while they are being generated.
struct Generation<'a> {
    problem: &'a Problem,
    seed: u64,
    groups: Vec<Group>,
    suite: Vec<Test>,
    /// The tests of each group so far.
    tests: Vec<Vec<Test>>,
    /// Every test and sample so far. Judges refuse a test that repeats one of them.
    taken: Vec<Test>,
}

/// Generates the tests of each judged group, in order.
pub fn tests(problem: &Problem, seed: u64, sink: &dyn Sink) -> Result<Vec<Vec<Test>>> {
    let groups = problem.judged_groups();
    let count = groups.len();
    let mut taken = test_set::official_samples()?;
    taken.extend(samples(problem.settings.limits)?.into_iter().map(|(_, test)| test));
    let tests = vec![Vec::new(); count];
    let mut generation = Generation { problem, seed, groups, suite: suite::tests()?, tests, taken };
    let mut unexposed = Vec::new();
    sink.progress().begin(3 * count, "steps");
    for index in 0..count {
        unexposed.push(generation.add_for_known_mistakes(index));
        sink.progress().advance();
    }
    for index in 0..count {
        generation.add_for_unreached_limits(index);
    }
    for (index, room) in share_out_room(problem, &generation.tests).into_iter().enumerate() {
        generation.add_ordinary(index, room);
        sink.progress().advance();
    }
    for (index, mistakes) in unexposed.into_iter().enumerate() {
        generation.add_for_missed_mistakes(index, mistakes);
        sink.progress().advance();
    }
    sink.progress().end();
    Ok(generation.tests)
}

impl Generation<'_> {
    fn limits(&self, index: usize) -> Limits {
        self.problem.limits_in(self.groups[index])
    }

    fn seed(&self, index: usize) -> u64 {
        self.seed.wrapping_add((index as u64) << 32)
    }

    /// The tests that a solution must pass to score in a group: those of the groups that it needs,
    /// and its own.
    fn required(&self, index: usize) -> impl Iterator<Item = &Test> {
        let needed = self.problem.needs_of(self.groups[index]).iter();
        needed.flat_map(|&other| &self.tests[other]).chain(&self.tests[index])
    }

    fn add(&mut self, index: usize, tests: Vec<Test>) {
        self.taken.extend_from_slice(&tests);
        self.tests[index].extend(tests);
    }

    /// Returns the mistakes that the new tests leave unexposed.
    fn add_for_known_mistakes(&mut self, index: usize) -> Vec<&'static Mistake> {
        let (tests, unexposed) =
            for_known_mistakes(self.limits(index), self.seed(index), &self.suite, &self.taken);
        self.add(index, tests);
        unexposed
    }

    /// A solution may fit its arrays to one subtask, so each group must reach its own upper limits.
    /// For a lower limit, any group will do.
    fn add_for_unreached_limits(&mut self, index: usize) {
        let limits = self.limits(index);
        let mut rng = Rng::new(self.seed(index), u64::MAX);
        let greatest = to_reach(limits, |span| span.high, &self.tests[index], &mut rng);
        let min = to_reach(limits, |span| span.low, &self.taken, &mut rng);
        for (name, case) in [("greatest", greatest), ("least", min)] {
            if let Some(case) = case.filter(|case| is_new(case, &self.taken)) {
                self.add(index, vec![Test::generated(name.into(), case)]);
            }
        }
    }

    fn add_ordinary(&mut self, index: usize, count: usize) {
        let required: Vec<&Test> = self.required(index).collect();
        let limits = self.limits(index);
        let added = ordinary::tests(limits, self.seed(index), count, &required, &self.taken);
        self.add(index, added);
    }

    /// The public case that would have exposed a mistake may have gone to an earlier group, so this
    /// looks for another.
    fn add_for_missed_mistakes(&mut self, index: usize, mut missed: Vec<&'static Mistake>) {
        let required: Vec<Test> = self.required(index).cloned().collect();
        missed.retain(|mistake| !mistake.is_exposed_by_any(&required));
        let found = witnesses(self.limits(index), &missed, &self.suite, &self.taken);
        for Witness { test, .. } in found {
            if is_new(&test.case, &self.taken) {
                self.add(index, vec![test]);
            }
        }
    }
}

/// Returns a warning if a group allows boards that are too slow to be used as tests.
pub fn untested_load(problem: &Problem, group: Group) -> Option<Warning> {
    let limits = problem.limits_in(group);
    let moves = pool::max_moves(limits);
    let message = format!(
        "its limits allow a board of {moves} moves, on which no shark dies, but no `survivors` \
         test is generated past {}, since a simulation would run out of time; lower `sharks` or \
         `cols`, or promise random tests in the statement",
        pool::MAX_SURVIVORS_MOVES
    );
    let is_too_hard = moves > pool::MAX_SURVIVORS_MOVES && limits.speed.high > 0;
    is_too_hard.then(|| Warning::about(Kind::UNREACHED_LIMIT, &problem.folder_of(group), message))
}

/// Whether some case within the limits has another answer, as far as a fixed search finds.
pub fn allows_other_answer(limits: Limits, answer: u64) -> bool {
    pool::at_the_edges(limits, WITNESS_SEED).iter().any(|test| test.answer != answer)
        || pool::largest(limits, WITNESS_SEED).iter().any(|test| test.answer != answer)
}

/// Returns the known mistakes that none of the tests exposes.
pub fn unexposed(limits: &Limits, tests: &[Test]) -> Vec<&'static Mistake> {
    let all = mistakes::under(limits);
    let if_unexposed = |&mistake: &&'static Mistake| {
        Some(mistake).filter(|mistake| !mistake.is_exposed_by_any(tests))
    };
    jobs::map(&all, memory_within(limits), if_unexposed).into_iter().flatten().collect()
}

/// Finds a case for each of the mistakes that is possible within the limits, as far as a fixed
/// search can tell. No test may repeat another, so a case that is already `taken` cannot be used.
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
    jobs::map(mistakes, memory_within(&limits), witness).into_iter().flatten().collect()
}

/// Returns the tests, smallest first, and the mistakes that they leave unexposed.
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
    // If this seed's cases miss a possible mistake, a public case is used instead.
    let public = witnesses.into_iter().map(|witness| witness.test).collect();
    for mut candidates in [pool::at_the_edges(limits, seed), public] {
        candidates.retain(|test| is_new(&test.case, taken));
        let exposed_by = |test: &Test| mistakes::exposed_by(&left, slice::from_ref(test));
        let exposed = jobs::map(&candidates, memory_within(&limits), exposed_by);
        left.retain(|mistake| !exposed.iter().any(|names| names.contains(&mistake.name)));
        chosen.extend(mistakes::cover(exposed).into_iter().map(|index| candidates[index].clone()));
    }
    chosen.sort_by_key(|test| test.case.sharks().len());
    (chosen, left)
}

/// Generates a case at this `end` of every limit, unless the tests already reach all of them.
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

/// Decides how many ordinary boards each group gets. Each board goes to the group with the greatest
/// need per test.
fn share_out_room(problem: &Problem, generated_tests: &[Vec<Test>]) -> Vec<usize> {
    // Only the ratios of these weights matter. Changing one would change the tests of a seed.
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
    let max = MAX_TESTS.max(TESTS_PER_SUBTASK * generated_tests.len());
    let mut counts = vec![0; generated_tests.len()];
    for _ in generated_tests.iter().flatten().count()..max {
        let has_room =
            |&index: &usize| generated_tests[index].len() + counts[index] < MAX_TESTS_IN_A_GROUP;
        let claim = |&index: &usize| needs[index] / (counts[index] + 1) as f64;
        let open = (0..generated_tests.len()).filter(has_room);
        let Some(neediest) = open.max_by(|a, b| claim(a).total_cmp(&claim(b))) else { break };
        counts[neediest] += 1;
    }
    counts
}
