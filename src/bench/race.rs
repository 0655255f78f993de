//! Times someone's program on a workload's files, with one process per case.

use std::fs::File;
use std::ops::ControlFlow;

use crate::batch::jobs;
use crate::batch::solving::{Solved, Solver};
use crate::batch::task::Task;
use crate::console::report::{CommandError, Kind, Result};
use crate::files::Entry;
use crate::runner::verdict::{Judge, Outcome, Verdict};

/// Runs the files in parallel on the current pool, and stops at the first case that fails.
pub fn race(
    judge: &Judge,
    files: &[(&Entry, &Solved)],
    on_progress: impl Fn() + Sync,
) -> Result<()> {
    let job = |index: usize| run_file(judge, files[index]).inspect(|()| on_progress());
    jobs::on_programs(files.len(), job, |_, ()| ControlFlow::Continue(()))
}

fn run_file(judge: &Judge, (input, solved): (&Entry, &Solved)) -> Result<()> {
    let accept = |outcome: Outcome| match outcome.verdict {
        Verdict::Accepted => Ok(()),
        verdict => {
            let cause = format!("the command got {}: {}", verdict.name(), outcome.cause);
            Err(CommandError::new(Kind::WRONG_ANSWER, cause).in_file(&input.path))
        }
    };
    // A canonical file is given to the program directly, so that our own reading is not counted in
    // its time.
    if let Some(answer) = solved.answers.iter().next()
        && solved.issues.canonical
        && input.is_plain_file()
    {
        let open =
            || File::open(&input.path).map_err(|cause| CommandError::reading(&input.path, &cause));
        return accept(judge.try_input(open, answer)?);
    }
    let cases = Solver { may_map: false, ..Solver::default() }.read(Task::open(input))?.output;
    for (case, answer) in cases.iter().zip(solved.answers.iter()) {
        accept(judge.try_case(case, answer)?)?;
    }
    Ok(())
}
