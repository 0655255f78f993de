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
        /// In a comparison, the file that the score came from.
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<PathText<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pooled: Option<usize>,
        /// The rank, which is null for a row that cannot be ranked.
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
}
