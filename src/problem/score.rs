//! Computes the points that a judge would give. A subtask scores only if all of its tests pass, and
//! also those of the subtasks that it needs.

use serde::Serialize;

use super::{Group, Problem};
use crate::batch::test_set::Test;

/// The points that a solution earned in one subtask.
#[derive(Clone, Serialize)]
pub struct SubtaskScore {
    pub name: String,
    pub points: u32,
    pub max_points: u32,
    pub passed: usize,
    pub total: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_needs: Vec<String>,
}

/// The points that a solution earned in a whole problem.
#[derive(Clone, Serialize)]
pub struct Score {
    pub points: u32,
    pub max_points: u32,
    pub subtasks: Vec<SubtaskScore>,
}

impl Score {
    /// Computes a score. `passed` has the results of the first tests, and the remaining tests were
    /// not run. Returns `None` for a pass-or-fail problem.
    pub fn new(problem: &Problem, tests: &[Test], passed: &[bool]) -> Option<Score> {
        let mut subtasks: Vec<SubtaskScore> = Vec::new();
        for (index, subtask) in problem.settings.subtasks.iter().enumerate() {
            let folder = problem.folder_of(Group::Subtask(index));
            let is_own = |test: &Test| test.path.starts_with(&folder);
            let total = tests.iter().filter(|test| is_own(test)).count();
            let results = tests.iter().zip(passed);
            let passed = results.filter(|&(test, &passed)| passed && is_own(test)).count();
            let needed = subtask.needs.iter().map(|&index| &subtasks[index]);
            let failed = needed.filter(|needed| needed.passed < needed.total);
            let failed_needs: Vec<String> = failed.map(|needed| needed.name.clone()).collect();
            subtasks.push(SubtaskScore {
                name: subtask.name.clone(),
                points: if passed == total && failed_needs.is_empty() { subtask.points } else { 0 },
                max_points: subtask.points,
                passed,
                total,
                failed_needs,
            });
        }
        let points = subtasks.iter().map(|subtask| subtask.points).sum();
        let max_points = problem.settings.total_points();
        (!subtasks.is_empty()).then_some(Score { points, max_points, subtasks })
    }
}
