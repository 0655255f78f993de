//! Which of the known mistakes a test set exposes, and the few tests that expose as many.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::app::files::Entry;
use crate::app::mistakes::{MISTAKES, Mistake};
use crate::app::pipeline::batch::{self, Allowance, Attempt};
use crate::app::pipeline::solver::{Solved, Solver};
use crate::app::pipeline::test_set::{self, Test};
use crate::app::pipeline::warnings::warn_of_skipped;
use crate::app::problem::settings::Subtask;
use crate::app::problem::{Group, Problem, draw};
use crate::app::report::{Concern, Notice, Remedy, Result, Silent, Sink};
use crate::escape::counted;

pub struct Exposure<'a> {
    pub mistake: &'static Mistake,
    /// The first input that exposes it.
    pub caught_by: Option<&'a Entry>,
    /// If none does, the first case of the suite that would.
    pub suite_case: Option<String>,
}

pub struct Audit<'a> {
    inputs: &'a [Entry],
    suite: Vec<Test>,
    /// For each mistake, the index of the first input that exposes it.
    first_catchers: Vec<Option<usize>>,
    /// The inputs that `pick` chooses from: the first catchers, and those that hold a case of the
    /// suite. Each is known by its index, and has those of its tests that a judge could use.
    candidates: BTreeMap<usize, Vec<Test>>,
}

fn any_exposes(tests: &[Test], mistake: &Mistake) -> bool {
    tests.iter().any(|test| test.exposes(mistake))
}

impl<'a> Audit<'a> {
    /// A bad file goes to the sink.
    pub fn run(inputs: &'a [Entry], solver: Solver, sink: &dyn Sink) -> Result<Self> {
        let suite = test_set::suite()?;
        // A mistake is tried only on inputs before the first that is known to expose it. In a large
        // set that leaves only the few that nothing exposes. `inputs.len()` is past every index.
        let earliest: Vec<AtomicUsize> =
            MISTAKES.iter().map(|_| AtomicUsize::new(inputs.len())).collect();
        let solver = Solver { keep_cases: true, ..solver };
        let job = |index: usize, allowance: Allowance| -> Attempt<(Vec<Test>, Solved)> {
            let mut solved = solver.solve(&inputs[index], allowance, &Silent)?;
            let mut tests = test_set::take_tests(&inputs[index], &mut solved);
            tests.retain(|test| test.case.beyond_statement().is_none());
            MISTAKES.par_iter().zip(&earliest).for_each(|(mistake, earliest)| {
                if index < earliest.load(Relaxed) && any_exposes(&tests, mistake) {
                    earliest.fetch_min(index, Relaxed);
                }
            });
            Ok((tests, solved))
        };
        let is_in_suite = |test: &Test| suite.iter().any(|known| known.case == test.case);
        let mut candidates = BTreeMap::new();
        let mut unusable = 0;
        // By the time that an input is delivered, every earlier one has been tried.
        batch::run_on_files(inputs, &[], sink, job, |index, (tests, solved)| {
            warn_of_skipped(&inputs[index], &solved.skipped, sink);
            unusable += solved.beyond_statement;
            let is_first = earliest.iter().any(|earliest| earliest.load(Relaxed) == index);
            if is_first || tests.iter().any(is_in_suite) {
                candidates.insert(index, tests);
            }
            ControlFlow::Continue(())
        });
        if unusable > 0 {
            let notice = Notice::new(
                Concern::BeyondStatement,
                format!("passed over {} outside the statement's limits", counted(unusable, "case")),
            );
            sink.warning(&notice.with_remedy(Remedy::Validate));
        }
        let first_catchers = earliest
            .into_iter()
            .map(|index| Some(index.into_inner()).filter(|&index| index < inputs.len()))
            .collect();
        Ok(Audit { inputs, suite, first_catchers, candidates })
    }

    pub fn findings(&self) -> Vec<Exposure<'a>> {
        let finding = |(mistake, first): (&'static Mistake, &Option<usize>)| {
            let mut suite = self.suite.iter().filter(|_| first.is_none());
            let suite_case = suite.find(|test| test.exposes(mistake)).map(Test::name);
            Exposure { mistake, caught_by: first.map(|index| &self.inputs[index]), suite_case }
        };
        MISTAKES.par_iter().zip(&self.first_catchers).map(finding).collect()
    }

    /// Takes the input that exposes the most of what is left, until nothing is. They come in order.
    pub fn pick(&self) -> Vec<&'a Entry> {
        let mut left: Vec<usize> =
            (0..MISTAKES.len()).filter(|&mistake| self.first_catchers[mistake].is_some()).collect();
        let exposed_by = |(&index, tests): (&usize, &Vec<Test>)| {
            let mut exposed = left.clone();
            exposed.retain(|&mistake| any_exposes(tests, &MISTAKES[mistake]));
            (index, exposed)
        };
        let exposed: BTreeMap<usize, Vec<usize>> =
            self.candidates.par_iter().map(exposed_by).collect();
        let mut picked = BTreeSet::new();
        while !left.is_empty() {
            let gain = |index: usize| {
                exposed[&index].iter().filter(|mistake| left.contains(mistake)).count()
            };
            let Some(&best) = exposed.keys().max_by_key(|&&index| (gain(index), Reverse(index)))
            else {
                break;
            };
            left.retain(|mistake| !exposed[&best].contains(mistake));
            picked.insert(best);
        }
        picked.into_iter().map(|index| &self.inputs[index]).collect()
    }
}

/// How well a subtask's own tests guard its points.
pub struct Coverage<'a> {
    pub subtask: &'a Subtask,
    pub exposed: usize,
    /// The mistakes that can show within its limits, and that none of its tests exposes.
    pub missed: Vec<&'static Mistake>,
}

pub fn audit_subtasks<'a>(problem: &'a Problem, inputs: &[Entry]) -> Result<Vec<Coverage<'a>>> {
    // The audit of the whole set has reported any bad file already.
    let tests = test_set::read_all(inputs, &Silent);
    let mut coverages = Vec::new();
    for (index, subtask) in problem.settings.subtasks.iter().enumerate() {
        let is_own = |test: &&Test| {
            problem.group_of(&test.path) == Some(Group::Subtask(index))
                && test.case.beyond_statement().is_none()
        };
        let own: Vec<Test> = tests.iter().filter(is_own).cloned().collect();
        let unexposed = draw::unexposed(&own);
        let witnesses = draw::witnesses(subtask.limits, &unexposed)?;
        let missed = witnesses.iter().map(|witness| witness.mistake).collect();
        coverages.push(Coverage { subtask, exposed: MISTAKES.len() - unexposed.len(), missed });
    }
    Ok(coverages)
}
