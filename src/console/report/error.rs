//! The command's error: a cause, with the file that it is about and what would help.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::{Advice, Kind, show_path};
use crate::solver::error::{Cause, Error, ErrorKind, Place};
use crate::solver::hardware::memory::OutOfMemory;

/// The result of work that can end in a `CommandError`.
pub type Result<T> = std::result::Result<T, CommandError>;

/// Any error of the command. The library's `Error` converts into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandError {
    pub kind: Kind,
    pub cause: Box<Cause>,
    pub path: Option<PathBuf>,
    pub advice: Option<Advice>,
}

impl From<Error> for CommandError {
    fn from(error: Error) -> Self {
        CommandError { kind: error.kind().into(), cause: error.cause, path: None, advice: None }
    }
}

impl From<OutOfMemory> for CommandError {
    fn from(_: OutOfMemory) -> Self {
        CommandError::out_of_memory()
    }
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> CommandError {
        CommandError::from(self).in_file(path)
    }
}

impl CommandError {
    pub fn new(kind: impl Into<Kind>, message: impl Into<String>) -> Self {
        CommandError { kind: kind.into(), cause: Cause::new(message), path: None, advice: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        CommandError::new(Kind::USAGE, message)
    }

    pub fn out_of_memory() -> Self {
        CommandError::new(Kind::OUT_OF_MEMORY, "out of memory")
    }

    pub fn reading(path: &Path, cause: &io::Error) -> Self {
        if cause.kind() == io::ErrorKind::OutOfMemory {
            return CommandError::out_of_memory().in_file(path);
        }
        CommandError::new(Kind::READ, format!("cannot read: {cause}")).in_file(path)
    }

    pub fn writing(path: &Path, cause: &io::Error) -> Self {
        CommandError::new(Kind::WRITE, format!("cannot write: {cause}")).in_file(path)
    }

    pub fn at(mut self, place: Place) -> Self {
        self.cause.place = Some(place);
        self
    }

    /// Adds a clause to the end of the message.
    pub fn and(mut self, clause: &str) -> Self {
        self.cause.append(clause);
        self
    }

    pub fn in_file(self, path: &Path) -> Self {
        CommandError { path: Some(path.to_owned()), ..self }
    }

    /// Like `in_file`, but an error that already names a file keeps it.
    pub fn or_in_file(self, path: &Path) -> Self {
        if self.path.is_some() { self } else { self.in_file(path) }
    }

    pub fn with_advice(self, advice: Advice) -> Self {
        CommandError { advice: Some(advice), ..self }
    }

    /// The file's path as it is printed before the cause.
    pub fn place(&self) -> Option<String> {
        let gap = if self.cause.place.is_some() { "" } else { " " };
        Some(format!("{}:{gap}", show_path(self.path.as_ref()?)))
    }

    pub fn blames_data(&self) -> bool {
        self.kind.blames_data
    }

    /// Whether the text is only too large, and so may be a valid case for some other solver.
    pub fn is_past_our_limits(&self) -> bool {
        self.cause.is_too_large || self.kind == ErrorKind::TooLarge.into()
    }
}

/// Prints `path:line:column: cause`, without the parts that are unknown.
impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place().unwrap_or_default(), self.cause)
    }
}
