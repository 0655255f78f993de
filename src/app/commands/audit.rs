//! Which of the known mistakes a test set exposes, and the few tests that expose as many.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::app::files::Entry;
use crate::app::mistakes::{MISTAKES, Mistake, model};
use crate::app::pipeline::batch::{self, Allowance, Attempt};
use crate::app::pipeline::solver::Solver;
use crate::app::pipeline::test_set::{self, Test};
use crate::app::pipeline::warnings::warn_of_skipped;
use crate::app::report::{Notice, Remedy, Result, Silent, Sink};
use crate::case::Case;
use crate::escape::counted;

pub struct Finding<'a> {
    pub mistake: &'static Mistake,
    /// The first input that exposes it.
    pub caught_by: Option<&'a Entry>,
    /// If none does, the first case of the suite that would.
    pub suite_case: Option<String>,
}

/// An input, and those of its cases that a judge could use, with their answers.
struct Candidate {
    index: usize,
    cases: Vec<(Case, u64)>,
}

pub struct Audit<'a> {
    inputs: &'a [Entry],
    suite: Vec<Test>,
    /// For each mistake, the index of the first input that exposes it.
    first_catchers: Vec<Option<usize>>,
    /// The inputs that `pick` chooses from: the first catchers, and those that hold a case of the suite.
    candidates: Vec<Candidate>,
}

pub fn exposes(case: &Case, answer: u64, mistake: &Mistake) -> bool {
    model::solve(case, answer, mistake.flaw) != Some(answer as i64)
}

impl Candidate {
    fn exposes(&self, mistake: &Mistake) -> bool {
        self.cases.iter().any(|(case, answer)| exposes(case, *answer, mistake))
    }
}

impl<'a> Audit<'a> {
    /// A bad file goes to the sink.
    pub fn run(inputs: &'a [Entry], solver: Solver, sink: &dyn Sink) -> Result<Self> {
        let suite = test_set::suite()?;
        // A mistake is tried only on inputs before the first that is known to expose it. In a large set
        // that leaves only the few that nothing exposes. `inputs.len()` is past every index.
        let earliest: Vec<AtomicUsize> =
            MISTAKES.iter().map(|_| AtomicUsize::new(inputs.len())).collect();
        let job = |index: usize, allowance: Allowance| -> Attempt<_> {
            let solved =
                Solver { keep_cases: true, ..solver }.solve(&inputs[index], allowance, &Silent)?;
            let cases = solved.cases.into_iter().zip(solved.answers.iter());
            let candidate = Candidate {
                index,
                cases: cases.filter(|(case, _)| case.beyond_statement().is_none()).collect(),
            };
            MISTAKES.par_iter().zip(&earliest).for_each(|(mistake, earliest)| {
                if index < earliest.load(Relaxed) && candidate.exposes(mistake) {
                    earliest.fetch_min(index, Relaxed);
                }
            });
            Ok((candidate, solved.beyond_statement, solved.skipped))
        };
        let mut candidates = Vec::new();
        let mut unusable = 0;
        // By the time that an input is delivered, every earlier one has been tried.
        batch::run_on_files(
            inputs.len(),
            sink,
            job,
            |index, (candidate, beyond_statement, skipped)| {
                warn_of_skipped(&inputs[index], &skipped, sink);
                unusable += beyond_statement;
                let is_first = earliest.iter().any(|earliest| earliest.load(Relaxed) == index);
                if is_first
                    || candidate
                        .cases
                        .iter()
                        .any(|(case, _)| suite.iter().any(|test| test.case == *case))
                {
                    candidates.push(candidate);
                }
                ControlFlow::Continue(())
            },
        );
        if unusable > 0 {
            let notice = Notice::new(format!(
                "passed over {} outside the statement's limits",
                counted(unusable, "case")
            ));
            sink.warning(&notice.with_remedy(Remedy::Validate));
        }
        let first_catchers = earliest
            .into_iter()
            .map(|index| Some(index.into_inner()).filter(|&index| index < inputs.len()))
            .collect();
        Ok(Audit { inputs, suite, first_catchers, candidates })
    }

    pub fn findings(&self) -> Vec<Finding<'a>> {
        let finding = |(mistake, first): (&'static Mistake, &Option<usize>)| {
            let mut suite = self.suite.iter().filter(|_| first.is_none());
            let suite_case =
                suite.find(|test| exposes(&test.case, test.answer, mistake)).map(Test::name);
            Finding { mistake, caught_by: first.map(|index| &self.inputs[index]), suite_case }
        };
        MISTAKES.par_iter().zip(&self.first_catchers).map(finding).collect()
    }

    /// Takes the input that exposes the most of what is left, until nothing is. They come in order.
    pub fn pick(&self) -> Vec<&'a Entry> {
        let mut left: Vec<usize> =
            (0..MISTAKES.len()).filter(|&mistake| self.first_catchers[mistake].is_some()).collect();
        let exposed_by = |candidate: &Candidate| {
            left.iter().copied().filter(|&mistake| candidate.exposes(&MISTAKES[mistake])).collect()
        };
        let exposed: Vec<Vec<usize>> = self.candidates.par_iter().map(exposed_by).collect();
        let mut picked = Vec::new();
        while !left.is_empty() {
            let gain = |candidate: usize| {
                exposed[candidate].iter().filter(|mistake| left.contains(mistake)).count()
            };
            let Some(best) =
                (0..exposed.len()).max_by_key(|&candidate| (gain(candidate), Reverse(candidate)))
            else {
                break;
            };
            left.retain(|mistake| !exposed[best].contains(mistake));
            picked.push(self.candidates[best].index);
        }
        picked.sort_unstable();
        picked.into_iter().map(|index| &self.inputs[index]).collect()
    }
}
