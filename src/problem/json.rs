//! The JSON objects of `export`, `audit` and the check of a problem's own solutions.

use serde::Serialize;

use super::export::packing::PackedName;
use super::review::solution_result::GroupResult;
use crate::console::json::PathText;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object<'a> {
    Archive {
        path: PathText<'a>,
        judge: &'a str,
        status: &'a str,
        tests: usize,
        samples: usize,
        notes: &'a [String],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        names: &'a [PackedName],
        #[serde(skip_serializing_if = "Option::is_none")]
        names_path: Option<PathText<'a>>,
    },
    Mistake {
        name: &'a str,
        kind: &'a str,
        description: &'a str,
        caught_by: Option<PathText<'a>>,
        suite_case: Option<&'a str>,
    },
    Coverage {
        subtask: &'a str,
        exposed: usize,
        can_show: usize,
        missed: Vec<&'a str>,
    },
    Solution {
        path: PathText<'a>,
        points: u32,
        expected_points: u32,
        as_expected: bool,
        compile_error: Option<&'a str>,
        subtasks: &'a [GroupResult],
    },
    TimeLimit {
        seconds: f64,
        slowest_seconds: f64,
    },
    Pick {
        path: PathText<'a>,
    },
}
