//! How work below the command line tells of its progress and its troubles.
//!
//! Each command's own results are typed events, which it hands to a callback.

use std::path::Path;
use std::time::Duration;

mod counts;
pub mod error;
mod kind;
pub mod warning;
mod wording;

pub use counts::Counts;
pub use error::{CommandError, Result};
pub use kind::{Advice, Kind};
pub use warning::Warning;
pub use wording::{listed, path_text, shell_word, show_path};

/// By default everything is ignored.
pub trait Sink: Sync {
    /// A failure after which the work goes on.
    fn error(&self, _: &CommandError) {}
    fn warning(&self, _: &Warning) {}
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
