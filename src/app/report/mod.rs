//! How work below the command line tells of its progress and its troubles.
//!
//! Each command's own results are typed events, which it hands to a callback.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

mod counts;
mod fault;
mod wording;

pub use counts::Counts;
pub use fault::{Fault, Result};
pub use wording::{listed, path_text, show_path};

/// What the user could do about a fault or a warning. Only `cli::advice` knows the flags for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    Force,
    ReadWithoutMapping,
    /// Pick inputs by a pattern, such as this one.
    Glob(String),
    /// Give new answer files this extension.
    Extension(&'static str),
    OutDir,
    OtherRanges,
    Validate,
    ShorterTimeLimit,
}

/// Something that the user should know, which is no error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub path: Option<PathBuf>,
    pub message: String,
    pub remedy: Option<Remedy>,
}

impl Notice {
    pub fn new(message: impl Into<String>) -> Self {
        Notice { path: None, message: message.into(), remedy: None }
    }

    pub fn about(path: &Path, message: impl Into<String>) -> Self {
        Notice { path: Some(path.to_owned()), ..Notice::new(message) }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Notice { remedy: Some(remedy), ..self }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", show_path(path))?;
        }
        f.write_str(&self.message)
    }
}

/// By default everything is ignored.
pub trait Sink: Sync {
    /// A failure after which the work goes on.
    fn error(&self, _: &Fault) {}
    fn warning(&self, _: &Notice) {}

    /// Starts counting `total` things, whose plural is `units`.
    fn begin(&self, _total: usize, _units: &str) {}
    /// As `begin`. For one file, it is the seconds of its case that are counted.
    fn begin_files(&self, _total: usize) {}
    fn advance(&self) {}
    /// How far a long case has come.
    fn second(&self, _second: u32, _of: u32) {}
    /// Starts an activity that ends after `time` at the latest.
    fn begin_timed(&self, _time: Duration, _activity: &str) {}
    fn runs_so_far(&self, _elapsed: Duration, _runs: usize) {}
    fn end(&self) {}
}

pub struct Silent;

impl Sink for Silent {}
