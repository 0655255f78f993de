//! Every JSON object that the commands print. Their types and keys are promised: add, but never
//! rename.
//!
//! `docs/commands.md` says what each key means.

use std::borrow::Cow;

use serde::Serialize;

use crate::batch::solving::CaseHeader;
use crate::bench::results::{BenchScore, Machine, Race, Timing};
use crate::problem::export::packing::PackedName;
use crate::problem::review::solution_run::GroupResult;
use crate::problem::score::Score;

/// A path, as `path_text` gives it.
type PathText<'a> = Cow<'a, str>;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object<'a> {
    Answer {
        path: PathText<'a>,
        case: usize,
        answer: u64,
        #[serde(flatten)]
        header: CaseHeader,
        #[serde(flatten)]
        stats: Option<StatsKeys<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        answer_path: Option<PathText<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<&'a str>,
    },
    Check {
        path: PathText<'a>,
        status: &'a str,
        answer: Option<u64>,
        found: Option<FoundAnswer<'a>>,
        case: Option<usize>,
        answer_path: PathText<'a>,
    },
    Removed {
        path: PathText<'a>,
        reason: &'a str,
        input: Option<PathText<'a>>,
        held: Vec<FoundAnswer<'a>>,
    },
    Replaced {
        path: PathText<'a>,
        held: Vec<FoundAnswer<'a>>,
    },
    Undo {
        path: PathText<'a>,
        files: usize,
    },
    Warning {
        kind: &'a str,
        path: Option<PathText<'a>>,
        message: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        other_paths: Vec<PathText<'a>>,
    },
    Valid {
        path: PathText<'a>,
    },
    Fixed {
        path: PathText<'a>,
        message: String,
    },
    File {
        path: PathText<'a>,
        status: &'a str,
    },
    Case {
        input: String,
    },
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
    Verdict {
        #[serde(flatten)]
        run: RunKeys<'a>,
        seconds: f64,
        cpu_seconds: f64,
        peak_bytes: u64,
        near_limit: bool,
    },
    Stress {
        passed: usize,
        seed: u64,
    },
    Shrunk {
        #[serde(flatten)]
        run: RunKeys<'a>,
        input: String,
        runs: usize,
        cut_short: bool,
    },
    Hint {
        kind: &'a str,
        message: &'a str,
    },
    Second {
        case: usize,
        second: u32,
        caught: Option<usize>,
        eaten: Vec<usize>,
        total: u64,
        meals: Vec<MealKeys>,
    },
    Grade {
        path: PathText<'a>,
        student: &'a str,
        language: Option<&'a str>,
        hint: Option<&'a str>,
        verdict: &'a str,
        passed: usize,
        total: usize,
        not_run: usize,
        first_failure: Option<&'a str>,
        cause: &'a str,
        seconds: f64,
        peak_bytes: u64,
        #[serde(flatten)]
        score: Option<&'a Score>,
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
    Points(&'a Score),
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
    Machine(&'a Machine),
    Timing(&'a Timing),
    Race(&'a Race),
    Score {
        /// Whose it is, in a comparison.
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<PathText<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pooled: Option<usize>,
        /// Null for a row that has no place.
        #[serde(skip_serializing_if = "Option::is_none")]
        rank: Option<Option<usize>>,
        #[serde(flatten)]
        score: BenchScore,
    },
    Comparison {
        path: PathText<'a>,
        label: &'a str,
        pooled: usize,
        workload: &'a str,
        threads: usize,
        files_per_second: f64,
        megabytes_per_second: f64,
        version: &'a str,
        engine: &'a str,
        vectors: &'a str,
    },
    Error {
        path: Option<PathText<'a>>,
        kind: &'a str,
        line: Option<usize>,
        column: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<usize>,
        message: String,
    },
}

#[derive(Serialize)]
pub struct StatsKeys<'a> {
    pub caught: u32,
    pub eaten: u32,
    pub survivors: u32,
    pub moves: u64,
    pub duplicate_of: Option<PathText<'a>>,
}

/// What stands in an answer's place.
#[derive(Serialize)]
#[serde(untagged)]
pub enum FoundAnswer<'a> {
    Number(u64),
    Text(&'a str),
}

/// A program on one case. For a build that failed there is no case, and `stderr` is the compiler's.
#[derive(Serialize)]
pub struct RunKeys<'a> {
    pub path: PathText<'a>,
    pub case: Option<usize>,
    pub verdict: &'a str,
    pub answer: Option<u64>,
    pub printed: &'a str,
    pub stdout: &'a str,
    pub cause: &'a str,
    pub stderr: &'a str,
}

#[derive(Serialize)]
pub struct MealKeys {
    pub row: u32,
    pub column: u32,
    pub eater: usize,
    pub eaten: Vec<usize>,
}

impl Object<'_> {
    /// Appends the object and a line feed.
    pub fn write_line(&self, text: &mut Vec<u8>) {
        write_line(self, text);
    }

    /// As `write_line`, with the mark of a run that changes nothing.
    pub fn write_dry_line(&self, text: &mut Vec<u8>) {
        #[derive(Serialize)]
        struct Marked<'a> {
            #[serde(flatten)]
            object: &'a Object<'a>,
            dry_run: bool,
        }
        write_line(&Marked { object: self, dry_run: true }, text);
    }
}

fn write_line(object: &impl Serialize, text: &mut Vec<u8>) {
    // Neither writing to memory nor any of these types can fail.
    let _ = serde_json::to_writer(&mut *text, object);
    text.push(b'\n');
}
