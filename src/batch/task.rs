//! An input on its way to the solver: opened, weighed, and given its threads.

use std::time::Instant;

use super::estimate::{memory_for, work_for};
use super::schedule::Weight;
use crate::console::report::{Result, show_path};
use crate::console::system::within_memory;
use crate::files::Entry;
use crate::files::read::{self, Opened};
use crate::solver::hardware::stages::Stage;

pub struct Task<'a> {
    pub input: &'a Entry,
    pub threads: usize,
    /// `None` once it has been closed again.
    opened: Option<Result<Opened<'a>>>,
    /// When it began to wait, if that is to be logged.
    deferred_at: Option<Instant>,
}

impl<'a> Task<'a> {
    /// It has one thread, until it is put `on` more.
    pub fn open(input: &'a Entry) -> Self {
        let opened = Stage::Read.of(|| within_memory(|| read::open(input)));
        Task { input, threads: 1, opened: Some(opened), deferred_at: None }
    }

    /// `None` if it could not be opened.
    pub fn weight(&self) -> Option<Weight> {
        let opened = self.opened.as_ref()?.as_ref().ok()?;
        let length = opened.expected_length();
        // Any stream may be large. It is not read yet, so the most that it holds in memory stands
        // in.
        let bytes = memory_for(opened.start(), length.unwrap_or(read::stream::MAX_HELD as u64));
        let work = work_for(opened.start(), opened.length().or(length).unwrap_or(bytes));
        Some(Weight { bytes, work, work_after: 0 })
    }

    /// Gives back its descriptor, unless it could not be opened again.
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
