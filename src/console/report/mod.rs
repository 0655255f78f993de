//! How work below the command line tells of its progress and its troubles.
//!
//! Each command's own results are typed events, which it hands to a callback.

use std::path::{Path, PathBuf};
use std::time::Duration;

mod counts;
pub mod error;
pub mod warning;
mod wording;

pub use counts::Counts;
pub use error::{Fault, Result};
pub use warning::{Concern, Notice};
pub use wording::{listed, path_text, shell_word, show_path};

/// What the user could do about a fault or a warning. Only `cli::advice` knows the flags for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    Force,
    WaitForFiles,
    /// Give the inputs with these two extensions separate answer files.
    PairExtensions([String; 2]),
    Rename,
    /// Name this file on the command line.
    NameIt(PathBuf),
    Root,
    Prune,
    Rewrite,
    /// Write this input's answer files again.
    Solve(PathBuf),
    /// Give new answer files this extension.
    Extension(&'static str),
    OutDir,
    OtherRanges,
    Validate(PathBuf),
    /// Rewrite this input in the canonical form.
    Fix(PathBuf),
    ShorterTimeLimit,
    MoreRuns,
    AcceptUnconfined,
    /// Generate the tests of this problem again.
    Redraw(PathBuf),
    MoveOrDelete,
    /// Make this kind of error a warning.
    Allow(&'static str),
}

/// By default everything is ignored.
pub trait Sink: Sync {
    /// A failure after which the work goes on.
    fn error(&self, _: &Fault) {}
    fn warning(&self, _: &Notice) {}
    /// This zip now holds the old bytes of so many files.
    fn saved_for_undo(&self, _zip: &Path, _files: usize) {}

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
