//! The samples and tests that `init` generates for a seed and a problem's current settings.

use super::{Group, Problem, lock_file, test_generation};
use crate::console::report::{Result, Sink};
use crate::solver::case::Case;

/// One generated test, and where it belongs.
pub struct Generated {
    pub group: Group,
    pub stem: String,
    /// The test's path below `tests`, as the lock file records it.
    pub name: String,
    pub hash: String,
    pub case: Case,
}

pub fn all(problem: &Problem, seed: u64, sink: &dyn Sink) -> Result<Vec<Generated>> {
    let mut all = Vec::new();
    let mut add = |group: Group, stem: String, case: Case| {
        let name = format!("{}/{stem}.in", problem.name_of(group));
        all.push(Generated { group, stem, name, hash: lock_file::hash(&case.to_bytes()), case });
    };
    for (stem, test) in test_generation::samples(problem.settings.limits)? {
        add(Group::Sample, stem, test.case);
    }
    let groups = problem.judged_groups().into_iter();
    for (group, tests) in groups.zip(test_generation::tests(problem, seed, sink)?) {
        for (test, number) in tests.into_iter().zip(1..) {
            add(group, format!("{number:02}-{}", test.name()), test.case);
        }
    }
    Ok(all)
}
