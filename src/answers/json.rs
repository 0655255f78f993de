//! The JSON objects of `solve`, `check` and `validate`.

use serde::Serialize;

use crate::batch::json::FoundAnswer;
use crate::batch::solving::CaseHeader;
use crate::console::json::PathText;

/// One line of JSON output. The variant's name is its `type`.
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
    Valid {
        path: PathText<'a>,
    },
    Fixed {
        path: PathText<'a>,
        message: String,
    },
}

/// The keys that `--stats` adds to an `answer` object.
#[derive(Serialize)]
pub struct StatsKeys<'a> {
    pub caught: u32,
    pub eaten: u32,
    pub survivors: u32,
    pub moves: u64,
    pub duplicate_of: Option<PathText<'a>>,
}
