//! Puts a generated input and its answer in place, so that the two never mismatch.

use std::fs;
use std::path::{Path, PathBuf};

use crate::case::Case;
use crate::error::{Error, Result};
use crate::files::answer::{self, Contents};
use crate::files::whole::{self, Standing, Status};
use crate::solver::{Solver, Watcher};

#[derive(Clone, Copy)]
pub struct Storing {
    pub answers: bool,
    pub force: bool,
    pub solver: Solver,
}

/// What became of each file, the input first.
pub type Outcomes = Vec<(PathBuf, Result<Status>)>;

impl Storing {
    /// `path` ends in `.in`.
    pub fn store(self, path: &Path, case: &Case, watcher: Watcher) -> Outcomes {
        let solve = || self.solver.solve(case, watcher).map_err(|error| error.in_file(path));
        let mut old_answers = vec![path.with_extension("ans"), path.with_extension("out")];
        old_answers.retain(|answer| answer.symlink_metadata().is_ok());
        let input = self.store_input(path, &case.to_bytes(), &old_answers, solve);
        let answer = (self.answers && input.is_ok()).then(solve);
        let mut outcomes = vec![(path.to_owned(), input)];
        if let Some(answer) = answer {
            for target in
                if old_answers.is_empty() { vec![path.with_extension("out")] } else { old_answers }
            {
                let outcome =
                    answer.clone().and_then(|answer| answer::write(&target, &[answer], self.force));
                outcomes.push((target, outcome));
            }
        }
        outcomes
    }

    fn store_input(
        self,
        path: &Path,
        text: &[u8],
        old_answers: &[PathBuf],
        solve: impl Fn() -> Result<u64>,
    ) -> Result<Status> {
        whole::put(path, text, self.force, |standing| {
            let mut stale = Vec::new();
            for old in old_answers {
                let contents = answer::read(old)?;
                // An answer that outlived its input may be the right one.
                if contents == Contents::Missing
                    || standing == Standing::Absent && contents.is_right(&[solve()?])
                {
                    continue;
                }
                if let Some(reason) = contents.protection(self.force) {
                    return Err(whole::kept(
                        old,
                        &format!("its input was not written, since {reason}"),
                    ));
                }
                stale.push(old);
            }
            stale.into_iter().try_for_each(|old| {
                fs::remove_file(old).map_err(|cause| Error::writing(old, &cause))
            })
        })
    }
}
