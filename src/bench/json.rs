//! The JSON objects of `bench`.

use serde::Serialize;

use super::results::{BenchScore, Machine, Race, Timing};
use crate::console::json::PathText;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object<'a> {
    Machine(&'a Machine),
    Timing(&'a Timing),
    Race(&'a Race),
    Score {
        #[serde(flatten)]
        row: Option<RowKeys<'a>>,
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
}

/// The keys that a comparison adds to a score.
#[derive(Serialize)]
pub struct RowKeys<'a> {
    /// The file that the score came from.
    pub path: PathText<'a>,
    pub label: &'a str,
    pub pooled: usize,
    /// The rank, which is null for a row that cannot be ranked.
    pub rank: Option<usize>,
}
