//! What a name alone says of a file or a folder. The fixed parts match in any letter case.

use std::ffi::{OsStr, OsString};
use std::path::Path;

fn ends_with(name: &OsStr, suffix: &str) -> bool {
    let name = name.as_encoded_bytes();
    let start = name.len().checked_sub(suffix.len());
    start.is_some_and(|start| name[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

pub fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// This includes what macOS and Windows leave in a folder.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || is_one_of(name, &["__MACOSX", "desktop.ini", "Thumbs.db", "ehthumbs.db", "Icon\r"])
        || ends_with(name, "Zone.Identifier")
}

/// What an editor or a download leaves beside a file.
pub fn is_backup(name: &OsStr) -> bool {
    let ends = ["~", "#", ".bak", ".orig", ".old", ".save", ".swp", ".tmp", ".part", ".crdownload"];
    ends.iter().any(|end| ends_with(name, end))
}

/// `X.in.gz` goes by the name `X.in`.
pub fn without_gz(name: &OsStr) -> &OsStr {
    if ends_with(name, ".gz") { Path::new(name).file_stem().unwrap_or(name) } else { name }
}

/// Such a file is an input wherever it lies, and whatever it could be paired with.
pub fn has_input_extension(name: &OsStr) -> bool {
    ends_with(without_gz(name), ".in")
}

pub fn has_answer_extension(name: &OsStr) -> bool {
    let name = without_gz(name);
    [".out", ".ans", ".a"].iter().any(|suffix| ends_with(name, suffix))
}

/// A walk never takes such a file for an input.
pub fn is_answer(name: &OsStr) -> bool {
    let start = name.as_encoded_bytes().get(..6).unwrap_or_default();
    has_answer_extension(name)
        || start.eq_ignore_ascii_case(b"output") && ends_with(without_gz(name), ".txt")
}

pub fn with_extension(name: &OsStr, extension: &str) -> OsString {
    Path::new(name).with_extension(extension).into()
}
