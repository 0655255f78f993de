//! The `audit` command, which finds the known mistakes that a test set exposes, and a few tests
//! that expose as many.

pub mod command;
pub mod print;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::mistakes::{self, Mistake};
use super::{Group, Problem, test_generation};
use crate::batch::estimate::memory_within;
use crate::batch::jobs;
use crate::batch::solving::Solver;
use crate::batch::task::Task;
use crate::batch::test_set::{self, Test};
use crate::batch::warnings::warn_of_skipped;
use crate::console::report::{Advice, Kind, Result, Silent, Sink, Warning};
use crate::files::Entry;
use crate::generate::suite;
use crate::solver::escape::counted;

/// Whether the tests expose one mistake.
pub struct Exposure<'a> {
    pub mistake: &'static Mistake,
    /// The first input that exposes the mistake.
    pub caught_by: Option<&'a Entry>,
    /// If no input exposes it, the first case of the suite that would.
    pub suite_case: Option<String>,
}

impl Exposure<'_> {
    pub fn can_show_in(&self, groups: &[Coverage]) -> bool {
        let mut missed = groups.iter().flat_map(|group| &group.missed);
        self.caught_by.is_some() || missed.any(|mistake| mistake.name == self.mistake.name)
    }
}

/// The result of running every known mistake on a test set.
pub struct Audit<'a> {
    inputs: &'a [Entry],
    mistakes: Vec<&'static Mistake>,
    /// The cases of the suite that are within the limits.
    suite: Vec<Test>,
    /// For each mistake, the index of the first input that exposes it.
    first_catchers: Vec<Option<usize>>,
    /// The inputs that `pick` chooses from: the first to expose each mistake, and those that
    /// contain a case of the suite. Each is keyed by its index, and has those of its tests that a
    /// judge could use.
    candidates: BTreeMap<usize, Vec<Test>>,
    /// The most memory that trying one mistake on one test needs.
    bytes: u64,
}

impl<'a> Audit<'a> {
    /// Audits the inputs. A bad file is reported to the sink.
    pub fn run(inputs: &'a [Entry], solver: Solver, sink: &dyn Sink) -> Result<Self> {
        let mistakes = mistakes::under(&solver.limits);
        let mut suite = suite::tests()?;
        suite.retain(|test| test.case.beyond(&solver.limits).is_none());
        // A mistake is tried only on inputs before the first one that is known to expose it. In a
        // large set, that soon leaves only the few mistakes that nothing exposes. `inputs.len()`
        // means "none yet".
        let earliest: Vec<AtomicUsize> =
            mistakes.iter().map(|_| AtomicUsize::new(inputs.len())).collect();
        let searches = Vec::from_iter(mistakes.iter().zip(&earliest));
        let bytes = memory_within(&solver.limits);
        let solver = Solver { keep_cases: true, ..solver };
        let job = |index: usize, task: Task| {
            let mut solved = solver.solve(task, &Silent)?;
            let mut tests = test_set::take_tests(&inputs[index], &mut solved);
            tests.retain(|test| test.case.beyond(&solver.limits).is_none());
            jobs::map(&searches, bytes, |&(mistake, earliest)| {
                if index < earliest.load(Relaxed) && mistake.is_exposed_by_any(&tests) {
                    earliest.fetch_min(index, Relaxed);
                }
            });
            Ok((tests, solved))
        };
        let is_in_suite = |test: &Test| suite.iter().any(|known| known.case == test.case);
        let mut candidates = BTreeMap::new();
        let mut unusable = 0;
        let mut first_unusable = None;
        let heap_bytes =
            |(tests, _): &(Vec<Test>, _)| tests.iter().map(|test| test.case.heap_bytes()).sum();
        // By the time that an input is delivered, every earlier one has been tried.
        jobs::on_files(inputs, &[], sink, job, heap_bytes, |index, (tests, solved)| {
            warn_of_skipped(&inputs[index], &solved.issues.skipped, sink);
            unusable += solved.issues.beyond_statement;
            if solved.issues.beyond_statement > 0 {
                first_unusable.get_or_insert(index);
            }
            let is_first = earliest.iter().any(|earliest| earliest.load(Relaxed) == index);
            if is_first || tests.iter().any(is_in_suite) {
                candidates.insert(index, tests);
            }
            ControlFlow::Continue(())
        });
        if let Some(first) = first_unusable {
            let warning = Warning::new(
                Kind::BEYOND_STATEMENT,
                format!("skipped {} outside the statement's limits", counted(unusable, "case")),
            );
            sink.warning(&warning.with_advice(Advice::validate(&inputs[first].path)));
        }
        let first_catchers = earliest
            .into_iter()
            .map(|index| Some(index.into_inner()).filter(|&index| index < inputs.len()))
            .collect();
        Ok(Audit { inputs, mistakes, suite, first_catchers, candidates, bytes })
    }

    pub fn findings(&self) -> Vec<Exposure<'a>> {
        let finding = |&(&mistake, first): &(&&'static Mistake, &Option<usize>)| {
            let mut suite = self.suite.iter().filter(|_| first.is_none());
            let suite_case = suite.find(|test| mistake.is_exposed_by(test)).map(Test::name);
            Exposure { mistake, caught_by: first.map(|index| &self.inputs[index]), suite_case }
        };
        let all = Vec::from_iter(self.mistakes.iter().zip(&self.first_catchers));
        jobs::map(&all, self.bytes, finding)
    }

    /// Picks inputs greedily, each time the one that exposes the most remaining mistakes. Returns
    /// them in input order.
    pub fn pick(&self) -> Vec<&'a Entry> {
        let all = self.mistakes.iter().zip(&self.first_catchers);
        let exposed: Vec<&Mistake> =
            all.filter_map(|(&mistake, first)| first.map(|_| mistake)).collect();
        // Among equal candidates `cover` takes the last, so reversing the list makes it prefer the
        // earliest input.
        let candidates: Vec<(&usize, &Vec<Test>)> = self.candidates.iter().rev().collect();
        let sets =
            jobs::map(&candidates, self.bytes, |(_, tests)| mistakes::exposed_by(&exposed, tests));
        let mut picked = mistakes::cover(sets);
        picked.sort_unstable();
        picked.into_iter().rev().map(|index| &self.inputs[*candidates[index].0]).collect()
    }

    /// Reports how many mistakes each group of a problem's tests exposes.
    pub fn coverage(&self, problem: &'a Problem) -> Vec<Coverage<'a>> {
        // `run` has already reported any bad file.
        let declared = problem.settings.declared;
        let mut tests = test_set::read_all(self.inputs, declared, &Silent);
        tests.retain(|test| test.case.beyond(&declared).is_none());
        let mut taken = test_set::official_samples().unwrap_or_default();
        taken.extend_from_slice(&tests);
        let coverage = |group: Group| {
            let is_guard = |test: &&Test| match problem.group_of(&test.path) {
                Some(Group::Subtask(index)) if problem.needs_of(group).contains(&index) => true,
                own => own == Some(group),
            };
            let required: Vec<Test> = tests.iter().filter(is_guard).cloned().collect();
            let limits = problem.limits_in(group);
            let unexposed = test_generation::unexposed(&limits, &required);
            let witnesses = test_generation::witnesses(limits, &unexposed, &self.suite, &taken);
            Coverage {
                group: problem.name_of(group),
                exposed: mistakes::under(&limits).len() - unexposed.len(),
                missed: witnesses.iter().map(|witness| witness.mistake).collect(),
            }
        };
        problem.judged_groups().into_iter().map(coverage).collect()
    }
}

/// How many of the mistakes that are possible in a subtask its tests expose, together with the
/// tests of the subtasks that it needs.
pub struct Coverage<'a> {
    pub group: &'a str,
    pub exposed: usize,
    pub missed: Vec<&'static Mistake>,
}
