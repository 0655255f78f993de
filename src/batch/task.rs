//! Opens an input, estimates its weight, and records how many threads it gets.

use std::time::Instant;

use super::estimate::{memory_for, work_for};
use super::schedule::Weight;
use crate::console::report::{Result, show_path};
use crate::console::system::within_memory;
use crate::files::Entry;
use crate::files::read::{self, Opened};
use crate::solver::hardware::stages::Stage;

/// An input that has been opened, and is waiting to be solved.
pub struct Task<'a> {
    pub input: &'a Entry,
    pub threads: usize,
    /// This is `None` if the input was closed again while it waited.
    opened: Option<Result<Opened<'a>>>,
    /// The time at which the task began to wait, if that is to be logged.
    deferred_at: Option<Instant>,
}

impl<'a> Task<'a> {
    /// Opens an input. The task has one thread, until `on` gives it more.
    pub fn open(input: &'a Entry) -> Self {
        let opened = Stage::Read.of(|| within_memory(|| read::open(input)));
        Task { input, threads: 1, opened: Some(opened), deferred_at: None }
    }

    /// Estimates the task's memory and work. Returns `None` if the input could not be opened.
    pub fn weight(&self) -> Option<Weight> {
        let opened = self.opened.as_ref()?.as_ref().ok()?;
        let length = opened.expected_length();
        // A stream's length is unknown until it is read, so assume the most that is kept in memory.
        let bytes = memory_for(opened.start(), length.unwrap_or(read::stream::MAX_HELD as u64));
        let work = work_for(opened.start(), opened.length().or(length).unwrap_or(bytes));
        Some(Weight { bytes, work, work_after: 0 })
    }

    /// Closes the input while the task waits, unless it could not be opened a second time.
    pub fn defer(&mut self) {
        self.opened.take_if(|opened| opened.as_ref().is_ok_and(Opened::is_open_file));
        self.deferred_at = log::log_enabled!(log::Level::Debug).then(Instant::now);
    }

    pub fn on(self, threads: usize) -> Self {
        if let Some(waited) = self.deferred_at.map(|start| start.elapsed()) {
            log::debug!(
                "{}: heavy, and waited {waited:.1?} for memory or a thread",
                show_path(&self.input.path)
            );
        }
        Task { threads, ..self }
    }

    pub fn opened(self) -> Result<Opened<'a>> {
        self.opened.unwrap_or_else(|| read::open(self.input))
    }
}
