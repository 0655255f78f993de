//! The JSON objects of `judge` and `grade`.

use serde::Serialize;

use crate::console::json::PathText;
use crate::problem::score::Score;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object<'a> {
    Verdict {
        #[serde(flatten)]
        run: RunKeys<'a>,
        #[serde(flatten)]
        usage: UsageKeys,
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
    Points(&'a Score),
}

/// The keys that say what a run used.
#[derive(Default, Serialize)]
pub struct UsageKeys {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub near_limit: bool,
}

/// The keys that describe one run of a program. For a failed build there is no case, and `stderr`
/// is the compiler's.
#[derive(Default, Serialize)]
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
