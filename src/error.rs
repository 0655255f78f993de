//! The one error type: a stable kind, a place, and a message that names the cause.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::escape::show_path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Usage,
    Read,
    Write,
    Start,
    SharedAnswer,
    TooLarge,
    Encoding,
    NoCase,
    CaseCount,
    TooFewSharks,
    StrayNumbers,
    FieldCount,
    NotANumber,
    OutOfRange,
    SharedCell,
    EqualSizes,
    NotCanonical,
    Differs,
    WrongAnswer,
    Disagreement,
}

impl Kind {
    /// The `kind` of a JSON error. These names are promised.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Usage => "usage",
            Kind::Read => "read",
            Kind::Write => "write",
            Kind::Start => "start",
            Kind::SharedAnswer => "shared_answer",
            Kind::TooLarge => "too_large",
            Kind::Encoding => "encoding",
            Kind::NoCase => "no_case",
            Kind::CaseCount => "case_count",
            Kind::TooFewSharks => "too_few_sharks",
            Kind::StrayNumbers => "stray_numbers",
            Kind::FieldCount => "field_count",
            Kind::NotANumber => "not_a_number",
            Kind::OutOfRange => "out_of_range",
            Kind::SharedCell => "shared_cell",
            Kind::EqualSizes => "equal_sizes",
            Kind::NotCanonical => "not_canonical",
            Kind::Differs => "differs",
            Kind::WrongAnswer => "wrong_answer",
            Kind::Disagreement => "disagreement",
        }
    }

    /// Whether the data or the judged program is at fault, rather than the usage or the system.
    pub fn blames_data(self) -> bool {
        !matches!(self, Kind::Usage | Kind::Read | Kind::Write | Kind::Start | Kind::SharedAnswer)
    }
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Why a case could not be built or read.
///
/// It displays as `line:column: cause`, or as the cause alone where there is no place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: Kind,
    path: Option<PathBuf>,
    place: Option<Place>,
    message: String,
}

impl Error {
    /// The line of the text at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.map(|place| place.line)
    }

    /// The column of the text at fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.map(|place| place.column)
    }

    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Self {
        Error(Box::new(Details { kind, path: None, place: None, message: message.into() }))
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Error::new(Kind::Usage, message)
    }

    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Self {
        Error::new(Kind::Read, format!("cannot read: {cause}")).in_file(path)
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        Error::new(Kind::Write, format!("cannot write: {cause}")).in_file(path)
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }

    pub(crate) fn kind(&self) -> Kind {
        self.0.kind
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { path, place, message, .. } = &*self.0;
        if let Some(path) = path {
            write!(f, "{}:", show_path(path))?;
        }
        if let Some(Place { line, column }) = place {
            write!(f, "{line}:{column}:")?;
        }
        let gap = if path.is_some() || place.is_some() { " " } else { "" };
        write!(f, "{gap}{message}")
    }
}

impl std::error::Error for Error {}
