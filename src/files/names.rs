//! What the judges' layouts call inputs and answers. The fixed parts match in any letter case.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::openable;

/// A folder whose name says what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folder {
    In,
    Input,
    Out,
    Output,
    Other,
}

impl Folder {
    pub fn from_name(name: &OsStr) -> Folder {
        let named = [Folder::In, Folder::Input, Folder::Out, Folder::Output];
        named
            .into_iter()
            .find(|folder| name.eq_ignore_ascii_case(folder.name()))
            .unwrap_or(Folder::Other)
    }

    /// Also for `.` and `..`, which do not show their names.
    pub fn at(path: &Path) -> Folder {
        match path.file_name() {
            Some(name) => Folder::from_name(name),
            None => openable(path)
                .canonicalize()
                .ok()
                .and_then(|real| real.file_name().map(Folder::from_name))
                .unwrap_or(Folder::Other),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Folder::In => "in",
            Folder::Input => "input",
            Folder::Out => "out",
            Folder::Output => "output",
            Folder::Other => "",
        }
    }

    pub fn holds_inputs(self) -> bool {
        matches!(self, Folder::In | Folder::Input)
    }

    pub fn may_hold_answers(self) -> bool {
        matches!(self, Folder::Out | Folder::Output)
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

pub fn is_answer(name: &OsStr) -> bool {
    [".out", ".ans", ".a"].iter().any(|suffix| ends_with(name, suffix))
        || inside_txt(name, "output").is_some()
}

pub fn is_input(name: &OsStr, folder: Folder) -> bool {
    folder == Folder::In
        || ends_with(name, ".in")
        || number_in_txt(name, "input").is_some()
        || is_digits(name)
}

pub struct AnswerName {
    /// The folder beside the input's that it goes in, if not the input's own.
    pub sibling: Option<Folder>,
    pub name: OsString,
    pub extension: Extension,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    /// The layout leaves no choice.
    Fixed,
    /// `.out`, unless another is asked for.
    Out,
    /// As `Out`, and an `.ans` or `.out` that exists is kept right too.
    OutOrAns,
}

/// The first layout that fits decides.
pub fn answer_to(input: &OsStr, folder: Folder) -> AnswerName {
    let with_out = || Path::new(input).with_extension("out").into_os_string();
    let (sibling, name, extension) = match (folder, number_in_txt(input, "input")) {
        (Folder::In, _) if ends_with(input, ".in") => {
            (Some(Folder::Out), with_out(), Extension::Out)
        }
        (Folder::In, _) => (Some(Folder::Out), input.to_owned(), Extension::Fixed),
        (_, Some(number)) => {
            let sibling = (folder == Folder::Input && !number.is_empty()).then_some(Folder::Output);
            (sibling, format!("output{number}.txt").into(), Extension::Fixed)
        }
        _ if ends_with(input, ".in") => (None, with_out(), Extension::OutOrAns),
        _ if is_digits(input) => {
            (None, Path::new(input).with_extension("a").into(), Extension::Fixed)
        }
        _ => (None, with_out(), Extension::Out),
    };
    AnswerName { sibling, name, extension }
}

/// An existing answer file or folder's name, with its fixed parts as `answer_to` spells them.
pub fn usual_spelling(name: &OsStr) -> Option<OsString> {
    if Folder::from_name(name).may_hold_answers() || number_in_txt(name, "output").is_some() {
        return Some(name.to_ascii_lowercase());
    }
    let extension = Path::new(name).extension().filter(|_| is_answer(name))?;
    Some(Path::new(name).with_extension(extension.to_ascii_lowercase()).into())
}
