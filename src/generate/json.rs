//! The JSON objects of `gen`.

use serde::Serialize;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object {
    Case { input: String },
}
