//! The batch path as every command uses it: under the progress bar, with failures reported in turn.

use std::ops::ControlFlow;

use super::console::Console;
use crate::batch::{self, Allowance, Attempt};
use crate::error::{ErrorKind, Result};
use crate::files::whole::Status;
use crate::solver::Watcher;

pub fn run_on_files<T: Send>(
    console: &Console,
    count: usize,
    job: impl Fn(usize, Allowance, Watcher) -> Attempt<T> + Sync,
    mut deliver: impl FnMut(usize, T) -> ControlFlow<()> + Send,
) {
    let progress = &console.progress;
    progress.begin_files(count);
    batch::run(
        count,
        |index, allowance| job(index, allowance, &|second, of| progress.second(second, of)),
        || progress.advance(),
        |index, result| match result {
            Ok(value) => deliver(index, value),
            Err(error) => {
                console.fail(&error);
                ControlFlow::Continue(())
            }
        },
    );
    progress.clear();
}

/// What became of the files that a command wrote.
#[derive(Default)]
pub struct Writes([usize; 4]);

impl Writes {
    /// Counts an outcome and reports a failure. `None` if the file could not be written.
    pub fn record(&mut self, console: &Console, outcome: &Result<Status>) -> Option<Status> {
        let status = match outcome {
            Ok(status) => *status,
            Err(error) if error.kind() == ErrorKind::Differs => {
                console.fail_aside(error);
                Status::Kept
            }
            Err(error) => {
                console.fail(error);
                return None;
            }
        };
        self.0[status as usize] += 1;
        Some(status)
    }

    pub fn details(&self) -> [(usize, &'static str); 4] {
        [Status::Written, Status::Replaced, Status::Unchanged, Status::Kept]
            .map(|status| (self.0[status as usize], status.name()))
    }
}
