//! The points that a judge would give: a subtask's points only if all of its tests pass.

use crate::app::pipeline::test_set::Test;
use crate::app::problem::Group;
use serde::Serialize;

use super::Problem;

#[derive(Clone, Serialize)]
pub struct SubtaskScore {
    pub name: String,
    pub points: u32,
    pub max_points: u32,
    pub passed: usize,
    pub total: usize,
}

#[derive(Clone, Serialize)]
pub struct Score {
    pub points: u32,
    pub max_points: u32,
    pub subtasks: Vec<SubtaskScore>,
}

impl Score {
    /// `passed` says which of the first tests passed. The others were not run.
    pub fn new(problem: &Problem, tests: &[Test], passed: &[bool]) -> Score {
        let mut subtasks = Vec::new();
        for (index, subtask) in problem.settings.subtasks.iter().enumerate() {
            let folder = problem.folder_of(Group::Subtask(index));
            let is_own = |test: &Test| test.path.starts_with(&folder);
            let total = tests.iter().filter(|test| is_own(test)).count();
            let results = tests.iter().zip(passed);
            let passed = results.filter(|&(test, &passed)| passed && is_own(test)).count();
            subtasks.push(SubtaskScore {
                name: subtask.name.clone(),
                points: if passed == total { subtask.points } else { 0 },
                max_points: subtask.points,
                passed,
                total,
            });
        }
        let points = subtasks.iter().map(|subtask| subtask.points).sum();
        Score { points, max_points: problem.settings.total_points(), subtasks }
    }
}
