//! The JSON objects of any command that replaces or removes answer files.

use serde::Serialize;

use crate::console::json::PathText;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object<'a> {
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
}

/// What an answer file has in an answer's position: a number, or some other text.
#[derive(Serialize)]
#[serde(untagged)]
pub enum FoundAnswer<'a> {
    Number(u64),
    Text(&'a str),
}
