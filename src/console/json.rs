//! JSON output, and the objects that every command can print.
//!
//! Each feature folder has a `json.rs` for its own objects. Their types and keys are promised to
//! users, so add keys but never rename one. `docs/commands.md` says what each key means.

use std::borrow::Cow;

use serde::Serialize;

/// A path, as `path_text` returns it.
pub type PathText<'a> = Cow<'a, str>;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object<'a> {
    Error {
        path: Option<PathText<'a>>,
        kind: &'a str,
        line: Option<usize>,
        column: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<usize>,
        message: String,
    },
    Warning {
        kind: &'a str,
        path: Option<PathText<'a>>,
        message: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        other_paths: Vec<PathText<'a>>,
    },
    Undo {
        path: PathText<'a>,
        files: usize,
    },
}

/// Appends an object and a line feed. In a dry run, the object gains the key `dry_run`.
pub fn write_line(text: &mut Vec<u8>, object: &impl Serialize, is_dry_run: bool) {
    #[derive(Serialize)]
    struct DryRun<T> {
        #[serde(flatten)]
        object: T,
        dry_run: bool,
    }
    // Neither writing to memory nor serialising any of our objects can fail.
    let _ = match is_dry_run {
        true => serde_json::to_writer(&mut *text, &DryRun { object, dry_run: true }),
        false => serde_json::to_writer(&mut *text, object),
    };
    text.push(b'\n');
}
