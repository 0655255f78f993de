//! How the logic of a command reports its progress, errors and warnings without printing them.
//!
//! A command's own results are typed events, which its logic passes to a callback.

use std::fmt::Display;
use std::path::{Path, PathBuf};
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

/// Receives errors, warnings and progress. By default it ignores them.
pub trait Sink: Sync {
    /// Reports a failure after which the work continues.
    fn error(&self, _: &CommandError) {}
    fn warning(&self, _: &Warning) {}
    /// Reports that the run is about to read `what` from standard input.
    fn reading_stdin(&self, _what: &str) {}
    /// Reports that this zip now contains the old contents of some files.
    fn saved_for_undo(&self, _zip: &Path, _files: usize) {}

    fn progress(&self) -> &dyn ProgressSink {
        &Silent
    }

    fn warn(&self, kind: Kind, message: &str) {
        self.warning(&Warning::new(kind, message));
    }

    fn warn_about(&self, kind: Kind, path: &Path, message: &dyn Display) {
        self.warning(&Warning::about(kind, path, message));
    }

    /// Warns "skipped 2 NOUNs WHY: a, b", unless there are no paths.
    fn warn_of_skipped(&self, kind: Kind, noun: &str, why: &str, paths: Vec<PathBuf>) {
        Warning::skipped(kind, noun, why, paths).inspect(|warning| self.warning(warning));
    }
}

/// Receives the progress of one activity at a time. By default it ignores it.
pub trait ProgressSink: Sync {
    /// Starts counting `total` items. `units` is the plural noun for them.
    fn begin(&self, _total: usize, _units: &str) {}
    /// Starts counting files. For a single file, the seconds of its case are counted instead.
    fn begin_files(&self, _total: usize) {}
    fn advance(&self) {}
    /// Reports how far a long case has come.
    fn second(&self, _second: u32, _of: u32) {}
    /// Starts an activity that ends after `time` at the latest.
    fn begin_timed(&self, _time: Duration, _activity: &str) {}
    fn runs_so_far(&self, _elapsed: Duration, _runs: usize) {}
    fn end(&self) {}
}

/// A sink that ignores everything.
pub struct Silent;

impl Sink for Silent {}

impl ProgressSink for Silent {}
