//! The command's error: the library's, with the file that it is about and what would help.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::{Remedy, show_path};
use crate::solver::error::{Error, ErrorKind};

/// The result of work that can end in a `Fault`.
pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub error: Error,
    pub path: Option<PathBuf>,
    pub remedy: Option<Box<Remedy>>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault { error, path: None, remedy: None }
    }
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> Fault {
        Fault::from(self).in_file(path)
    }
}

impl Fault {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error::new(kind, message).into()
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Fault::new(ErrorKind::Usage, message)
    }

    pub fn out_of_memory() -> Self {
        Error::out_of_memory().into()
    }

    pub fn reading(path: &Path, cause: &io::Error) -> Self {
        if cause.kind() == io::ErrorKind::OutOfMemory {
            return Fault::out_of_memory().in_file(path);
        }
        Fault::new(ErrorKind::Read, format!("cannot read: {cause}")).in_file(path)
    }

    pub fn writing(path: &Path, cause: &io::Error) -> Self {
        Fault::new(ErrorKind::Write, format!("cannot write: {cause}")).in_file(path)
    }

    pub fn in_file(self, path: &Path) -> Self {
        Fault { path: Some(path.to_owned()), ..self }
    }

    /// As `in_file`, unless it is about some file already.
    pub fn or_in_file(self, path: &Path) -> Self {
        if self.path.is_some() { self } else { self.in_file(path) }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Fault { remedy: Some(Box::new(remedy)), ..self }
    }

    /// Its path, as that stands before the error.
    pub fn place(&self) -> Option<String> {
        let gap = if self.error.line().is_some() { "" } else { " " };
        Some(format!("{}:{gap}", show_path(self.path.as_ref()?)))
    }

    pub fn kind(&self) -> ErrorKind {
        self.error.kind()
    }

    /// Whether the data or the judged program is at fault, rather than the usage or the system.
    pub fn blames_data(&self) -> bool {
        use ErrorKind::{OutOfMemory, Read, SharedAnswer, Start, Usage, Write};
        !matches!(self.kind(), Usage | Read | Write | Start | SharedAnswer | OutOfMemory)
    }
}

/// `path:line:column: cause`, less the parts that it lacks.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place().unwrap_or_default(), self.error)
    }
}
