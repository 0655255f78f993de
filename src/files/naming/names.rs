//! What can be told about a file or a folder from its name alone. Letter case is ignored.

use std::ffi::{OsStr, OsString};
use std::path::Path;

pub use crate::files::volume::is_hidden;

fn ends_with(name: &OsStr, suffix: &str) -> bool {
    let name = name.as_encoded_bytes();
    let start = name.len().checked_sub(suffix.len());
    start.is_some_and(|start| name[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

pub fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a name has the extension of a program. A program may quote a case without being a test.
pub fn is_source_code(name: &OsStr) -> bool {
    const EXTENSIONS: &str = "c cc cpp cxx c++ h hh hpp java kt kts scala groovy py ipynb rs go js \
        mjs ts cs fs vb swift m rb php pl lua r jl hs ml d pas dart nim zig sh bash ps1 bat";
    let extension = Path::new(name).extension().unwrap_or_default();
    EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a name is that of a backup or a partial file, as editors and downloads leave them.
pub fn is_backup(name: &OsStr) -> bool {
    let ends = ["~", "#", ".bak", ".orig", ".old", ".save", ".swp", ".tmp", ".part", ".crdownload"];
    ends.iter().any(|end| ends_with(name, end))
}

/// Removes a final `.gz`, since `X.in.gz` is named like `X.in`.
pub fn without_gz(name: &OsStr) -> &OsStr {
    if ends_with(name, ".gz") { Path::new(name).file_stem().unwrap_or(name) } else { name }
}

/// Whether a file is an input because of its extension, wherever it lies and whatever it could pair
/// with.
pub fn has_input_extension(name: &OsStr) -> bool {
    ends_with(without_gz(name), ".in")
}

pub fn has_answer_extension(name: &OsStr) -> bool {
    let name = without_gz(name);
    [".out", ".ans", ".a"].iter().any(|suffix| ends_with(name, suffix))
}

/// Whether a name is an answer's. A walk never treats such a file as an input.
pub fn is_answer(name: &OsStr) -> bool {
    let start = name.as_encoded_bytes().get(..6).unwrap_or_default();
    has_answer_extension(name)
        || start.eq_ignore_ascii_case(b"output") && ends_with(without_gz(name), ".txt")
}

/// Given the name of a folder of inputs, returns the name of the sibling folder for their answers.
pub fn answer_folder_for(name: &OsStr) -> Option<&'static str> {
    let pairs = [("in", "out"), ("input", "output")];
    pairs.into_iter().find(|(input, _)| name.eq_ignore_ascii_case(input)).map(|(_, answer)| answer)
}

pub fn with_extension(name: &OsStr, extension: &str) -> OsString {
    Path::new(name).with_extension(extension).into()
}
