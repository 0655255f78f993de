//! What the judges' layouts call inputs and answers. The fixed parts match in any letter case.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::app::files::disk::openable;
use crate::app::files::is_gz;

/// A folder whose name says what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderRole {
    In,
    Input,
    Out,
    Output,
    Other,
}

impl FolderRole {
    pub fn from_name(name: &OsStr) -> FolderRole {
        let named = [FolderRole::In, FolderRole::Input, FolderRole::Out, FolderRole::Output];
        named
            .into_iter()
            .find(|folder| name.eq_ignore_ascii_case(folder.name()))
            .unwrap_or(FolderRole::Other)
    }

    /// Also for `.` and `..`, which do not show their names.
    pub fn at(path: &Path) -> FolderRole {
        match path.file_name() {
            Some(name) => FolderRole::from_name(name),
            None => openable(path)
                .canonicalize()
                .ok()
                .and_then(|real| real.file_name().map(FolderRole::from_name))
                .unwrap_or(FolderRole::Other),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            FolderRole::In => "in",
            FolderRole::Input => "input",
            FolderRole::Out => "out",
            FolderRole::Output => "output",
            FolderRole::Other => "",
        }
    }

    pub fn holds_inputs(self) -> bool {
        matches!(self, FolderRole::In | FolderRole::Input)
    }

    pub fn may_hold_answers(self) -> bool {
        matches!(self, FolderRole::Out | FolderRole::Output)
    }
}

fn without_suffix<'a>(name: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (rest, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix.as_bytes()).then_some(rest)
}

/// The X of `{prefix}X.txt`.
fn inside_txt<'a>(name: &'a OsStr, prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) =
        without_suffix(name.as_encoded_bytes(), ".txt")?.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// The N, perhaps empty, of `{prefix}N.txt`.
fn number_in_txt<'a>(name: &'a OsStr, prefix: &str) -> Option<&'a str> {
    str::from_utf8(inside_txt(name, prefix).filter(|number| number.iter().all(u8::is_ascii_digit))?)
        .ok()
}

fn ends_with(name: &OsStr, suffix: &str) -> bool {
    without_suffix(name.as_encoded_bytes(), suffix).is_some()
}

fn is_digits(name: &OsStr) -> bool {
    !name.is_empty() && name.as_encoded_bytes().iter().all(u8::is_ascii_digit)
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("__MACOSX")
}

/// `X.in.gz` goes by the name `X.in`.
pub fn without_gz(name: &OsStr) -> &OsStr {
    if is_gz(name) { Path::new(name).file_stem().unwrap_or(name) } else { name }
}

/// Such a file is an input wherever it lies, and whatever it could be paired with.
pub fn has_input_extension(name: &OsStr) -> bool {
    ends_with(without_gz(name), ".in")
}

/// A Kattis package keeps what its validators must refuse in `data/invalid_input` and the like.
pub fn holds_invalid_tests(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"invalid_"))
        && folder.parent().is_some_and(|parent| match parent.file_name() {
            Some(name) => name == "data",
            None => openable(parent).canonicalize().is_ok_and(|real| real.ends_with("data")),
        })
}

pub fn is_answer(name: &OsStr) -> bool {
    let name = without_gz(name);
    [".out", ".ans", ".a"].iter().any(|suffix| ends_with(name, suffix))
        || inside_txt(name, "output").is_some()
}

pub fn is_input(name: &OsStr, folder: FolderRole) -> bool {
    let name = without_gz(name);
    folder == FolderRole::In
        || ends_with(name, ".in")
        || number_in_txt(name, "input").is_some()
        || is_digits(name)
}

pub struct AnswerName {
    /// The folder beside the input's that it goes in, if not the input's own.
    pub sibling: Option<FolderRole>,
    pub name: OsString,
    /// Whether it ends in `.out`, for which the user may ask for something else.
    pub has_free_extension: bool,
}

/// The usual name of a new answer file. The first layout that fits decides.
pub fn answer_to(input: &OsStr, folder: FolderRole) -> AnswerName {
    let input = without_gz(input);
    let with_out = || Path::new(input).with_extension("out").into_os_string();
    let (sibling, name, has_free_extension) = match (folder, number_in_txt(input, "input")) {
        (FolderRole::In, _) if ends_with(input, ".in") => (Some(FolderRole::Out), with_out(), true),
        (FolderRole::In, _) => (Some(FolderRole::Out), input.to_owned(), false),
        (_, Some(number)) => {
            let sibling =
                (folder == FolderRole::Input && !number.is_empty()).then_some(FolderRole::Output);
            (sibling, format!("output{number}.txt").into(), false)
        }
        _ if ends_with(input, ".in") => (None, with_out(), true),
        _ if is_digits(input) => (None, Path::new(input).with_extension("a").into(), false),
        _ => (None, with_out(), true),
    };
    AnswerName { sibling, name, has_free_extension }
}
