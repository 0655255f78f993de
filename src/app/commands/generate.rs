//! Puts generated inputs and their answers in place, so that the two never mismatch.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::app::files::Entry;
use crate::app::files::naming::plan::{Destination, Planner, Targets};
use crate::app::files::write::atomic::{self, Decision, Existing, Written};
use crate::app::files::write::output::OutputKind;
use crate::app::pipeline::answer_file::{self, Contents};
use crate::app::pipeline::answers::Answers;
use crate::app::pipeline::batch::{self, Allowance, Attempt};
use crate::app::pipeline::solver::{self, Solver};
use crate::app::report::{Fault, Notice, Result, Sink};
use crate::app::system::within_memory;
use crate::case::Case;

/// Planning a share at a time keeps the memory of a vast count bounded.
const PLANNED_AT_ONCE: usize = 1 << 14;

pub struct CaseWriter<'a> {
    pub dir: &'a Path,
    pub with_answers: bool,
    pub force: bool,
    pub solver: Solver,
    pub sink: &'a dyn Sink,
}

/// The cases to write, by their index.
pub struct Cases<Name, Make> {
    pub count: usize,
    /// The file's stem.
    pub name: Name,
    pub make: Make,
    /// About the most memory that one takes.
    pub most_bytes: u64,
}

impl CaseWriter<'_> {
    /// `on_file` hears what became of each file, an input before its answers.
    pub fn write<Name, Make>(
        &self,
        cases: &Cases<Name, Make>,
        mut on_file: impl FnMut(&Path, &Written) + Send,
    ) -> Result<()>
    where
        Name: Fn(usize) -> String + Sync,
        Make: Fn(usize) -> Result<Case> + Sync,
    {
        fs::create_dir_all(self.dir).map_err(|cause| Fault::writing(self.dir, &cause))?;
        // Two runs at once could each pair its answer with the other's input, so they take turns.
        // Where a directory cannot be locked, as on Windows, they must not overlap.
        let _lock = File::open(self.dir).and_then(|dir| dir.lock().map(|()| dir));
        let destination = Destination::default();
        let mut planner = Planner::new(&destination);
        self.sink.begin_files(cases.count);
        for first in (0..cases.count).step_by(PLANNED_AT_ONCE) {
            let plan = |index: usize| {
                let input = Entry::named(self.dir.join((cases.name)(index) + ".in"));
                (planner.targets(&input), input.path)
            };
            let plan: Vec<(Targets, PathBuf)> =
                (first..cases.count.min(first + PLANNED_AT_ONCE)).map(plan).collect();
            let job = |offset: usize, allowance: Allowance| -> Attempt<_> {
                allowance.ask(cases.most_bytes)?;
                let (targets, path) = &plan[offset];
                solver::note_large_input(path);
                let store = || {
                    Ok(self.store(
                        path,
                        targets.as_deref().map_err(Clone::clone)?,
                        &(cases.make)(first + offset)?,
                    ))
                };
                Ok(within_memory(store).map_err(|error: Fault| error.in_file(path))?)
            };
            let deliver = |_, outcomes: Result<Vec<(PathBuf, Result<Written>)>>| {
                for (path, outcome) in
                    outcomes.unwrap_or_else(|error| vec![(PathBuf::new(), Err(error))])
                {
                    match outcome {
                        Ok(written) => on_file(&path, &written),
                        Err(error) => self.sink.error(&error),
                    }
                }
                ControlFlow::Continue(())
            };
            batch::run(plan.len(), batch::Stride::Many, job, || self.sink.advance(), deliver);
        }
        self.sink.end();
        Ok(())
    }

    fn store(
        &self,
        path: &Path,
        targets: &[Entry],
        case: &Case,
    ) -> Vec<(PathBuf, Result<Written>)> {
        let solve = || {
            self.solver
                .solve_case(case, self.sink)
                .map(Answers::one)
                .map_err(|error| error.in_file(path))
        };
        let input = self.store_input(path, &case.to_bytes(), targets, solve);
        // A kept answer can hold back its input, and is then the file to name.
        if let Ok(Written::Kept(Notice { path: Some(kept), .. })) = &input {
            return vec![(kept.clone(), input)];
        }
        let answers = (self.with_answers && input.is_ok()).then(solve);
        let mut outcomes = vec![(path.to_owned(), input)];
        if let Some(answers) = answers {
            for target in targets {
                let outcome = answers
                    .clone()
                    .and_then(|answers| answer_file::write(target, &answers, self.force));
                outcomes.push((target.path.clone(), outcome));
            }
        }
        outcomes
    }

    fn store_input(
        &self,
        path: &Path,
        text: &[u8],
        targets: &[Entry],
        solve: impl Fn() -> Result<Answers>,
    ) -> Result<Written> {
        if atomic::inspect(path, text)? == Existing::Absent
            && let Some(kept) =
                self.clear_old_answers(targets, |contents| Ok(contents.is_right(&solve()?)))?
        {
            return Ok(Written::Kept(kept));
        }
        atomic::write(path, text, || {
            if !OutputKind::Case.fits(path) {
                return Ok(Decision::Keep(atomic::kept(
                    path,
                    "it holds something other than a case, which is never replaced",
                )));
            }
            match Decision::if_forced(path, self.force) {
                Decision::Replace => Ok(self
                    .clear_old_answers(targets, |_| Ok(false))?
                    .map_or(Decision::Replace, Decision::Keep)),
                other => Ok(other),
            }
        })
    }

    /// Removes all the answers that would not match the new input, or none and says why. An answer
    /// that outlived its input may still be right.
    fn clear_old_answers(
        &self,
        targets: &[Entry],
        is_right: impl Fn(&Contents) -> Result<bool>,
    ) -> Result<Option<Notice>> {
        let mut stale = Vec::new();
        for old in targets {
            let contents = answer_file::read(old, 1)?;
            if contents == Contents::Missing || is_right(&contents)? {
                continue;
            }
            if let Some(kept) =
                contents.protection(&old.path, self.force, "its input was not written, since")
            {
                return Ok(Some(kept));
            }
            stale.push(&old.path);
        }
        for old in stale {
            fs::remove_file(old).map_err(|cause| Fault::writing(old, &cause))?;
        }
        Ok(None)
    }
}
