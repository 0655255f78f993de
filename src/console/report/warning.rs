//! Warnings: things that the user should know, but that are not errors.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Advice, Kind, listed, show_path};
use crate::solver::escape::counted;

/// A message names at most this many paths. JSON output has all of them.
const MAX_NAMED: usize = 8;

/// A warning, with the files that it is about and what would help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub kind: Kind,
    /// The files that the warning is about.
    pub paths: Vec<PathBuf>,
    pub message: String,
    pub advice: Option<Advice>,
}

impl Warning {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Warning { kind, paths: Vec::new(), message: message.into(), advice: None }
    }

    pub fn about(kind: Kind, path: &Path, message: impl fmt::Display) -> Self {
        Warning::new(kind, format!("{}: {message}", show_path(path))).with_path(path)
    }

    /// Builds the warning "skipped 2 NOUNs WHY: a, b". Returns `None` if there are no paths.
    pub fn skipped(kind: Kind, noun: &str, why: &str, paths: Vec<PathBuf>) -> Option<Self> {
        let names = listed(paths.iter().map(|path| show_path(path)), MAX_NAMED);
        let message = format!("skipped {} {why}: {names}", counted(paths.len(), noun));
        (!paths.is_empty()).then_some(Warning { kind, paths, message, advice: None })
    }

    pub fn with_path(self, path: &Path) -> Self {
        Warning { paths: vec![path.to_owned()], ..self }
    }

    pub fn with_advice(self, advice: Advice) -> Self {
        Warning { advice: Some(advice), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
