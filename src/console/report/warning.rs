//! Something that the user should know, which is no error.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Advice, Kind, listed, show_path};
use crate::solver::escape::counted;

/// The most paths that a message names. JSON has them all.
const MOST_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub kind: Kind,
    /// The files that it is about.
    pub paths: Vec<PathBuf>,
    pub message: String,
    pub advice: Option<Advice>,
}

impl Notice {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Notice { kind, paths: Vec::new(), message: message.into(), advice: None }
    }

    pub fn about(kind: Kind, path: &Path, message: impl fmt::Display) -> Self {
        Notice::new(kind, format!("{}: {message}", show_path(path))).with_path(path)
    }

    /// "passed over 2 NOUNs WHY: a, b". `None` if there are no paths.
    pub fn passed_over(
        kind: Kind,
        noun: &str,
        why: &str,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Option<Self> {
        let paths: Vec<PathBuf> = paths.into_iter().collect();
        let names = listed(paths.iter().map(|path| show_path(path)), MOST_NAMED);
        let message = format!("passed over {} {why}: {names}", counted(paths.len(), noun));
        (!paths.is_empty()).then_some(Notice { kind, paths, message, advice: None })
    }

    pub fn with_path(self, path: &Path) -> Self {
        Notice { paths: vec![path.to_owned()], ..self }
    }

    pub fn with_advice(self, advice: Advice) -> Self {
        Notice { advice: Some(advice), ..self }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
