//! Reports what happened to the files that a command wrote.

use std::path::Path;

use serde::Serialize;

use super::write::atomic::{FileStatus, Written};
use crate::console::Console;
use crate::console::json::PathText;
use crate::console::report::{Counts, path_text};

#[derive(Serialize)]
#[serde(tag = "type", rename = "file")]
struct FileObject<'a> {
    path: PathText<'a>,
    status: &'a str,
}

pub fn print_file_json(console: &Console, path: &Path, status: &str) {
    console.print_json(&FileObject { path: path_text(path), status });
}

/// Counts the outcomes of some files that succeed or fail together. The reason why a file was kept
/// goes to stderr in every format, since the JSON results give only its status.
pub fn count_written<'a>(
    console: &Console,
    files: impl IntoIterator<Item = &'a Written>,
    counts: &mut Counts<FileStatus>,
) {
    let mut has_failed = false;
    for written in files {
        counts.add(written.status());
        if let Written::Kept(reason) = written {
            has_failed = true;
            console.explain_failure(reason);
        }
    }
    if has_failed {
        console.count_failure(true);
    }
}
