//! Rewrites inputs in the canonical form, after saving their old bytes in the undo.

use crate::batch::jobs;
use crate::batch::solving::Solver;
use crate::batch::task::Task;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::Entry;
use crate::files::naming::names;
use crate::files::write::atomic::{self, Written};
use crate::files::write::undo::Undo;
use crate::problem::Problem;
use crate::solver::case::Case;
use crate::solver::error::{Cause, ErrorKind};

/// What `fix` found, or did.
pub enum FixEvent<'a> {
    Valid(&'a Entry),
    /// The input was rewritten, or would be in a dry run. The error is the first that it had.
    Fixed(&'a Entry, &'a Cause),
}

/// The settings of one run of `validate --fix`.
pub struct Fixer<'a> {
    pub problem: Option<&'a Problem>,
    /// The solver that checks each input. It must be in strict mode.
    pub validator: Solver,
    pub is_dry_run: bool,
    pub sink: &'a dyn Sink,
}

impl Fixer<'_> {
    /// An input that cannot be fixed goes to the sink as an error, and is left alone.
    pub fn fix(&self, inputs: &[Entry], mut on_event: impl FnMut(FixEvent) + Send) -> Result<()> {
        if let Some(stream) = inputs.iter().find(|input| input.is_stream()) {
            let cause = "only files can be rewritten, so name files or directories";
            return Err(CommandError::usage(cause).in_file(&stream.path));
        }
        let mut fixable = Vec::new();
        let mut errors = Vec::new();
        let examine = |_, task: Task| self.examine(task);
        jobs::for_each_file(inputs, self.sink, examine, |index, error| match error {
            None => on_event(FixEvent::Valid(&inputs[index])),
            Some(error) => {
                fixable.push(inputs[index].clone());
                errors.push(error);
            }
        });
        let mut report = |index: usize| on_event(FixEvent::Fixed(&fixable[index], &errors[index]));
        if self.is_dry_run {
            Undo::check(&fixable)?;
            (0..fixable.len()).for_each(report);
            return Ok(());
        }

        // Each case is read a second time here, so that they need not all stay in memory.
        let undo = Undo::save(&fixable, self.sink)?;
        let rewrite = |index: usize, task: Task| {
            let text = self.only_case(task)?.to_bytes();
            match undo.replace(&fixable[index], &text)? {
                Written::Kept(_) => Err(left_alone(Kind::READ, "it changed during this run")),
                _ => Ok(()),
            }
        };
        jobs::for_each_file(&fixable, self.sink, rewrite, |index, ()| report(index));
        Ok(())
    }

    /// Returns `None` for a valid input, and the validator's error for one that can be fixed.
    fn examine(&self, task: Task) -> Result<Option<Box<Cause>>> {
        let input = task.input;
        let error = match self.validator.read(task) {
            Ok(parsed) => return self.check_limits(input, &parsed.output[0]).map(|()| None),
            Err(error) if error.blames_data() => error,
            Err(error) => return Err(error),
        };
        self.only_case(Task::open(input))?;
        let obstacle = if !input.is_plain_file() {
            "it is in an archive"
        } else if input.path.is_symlink() {
            "it is a symbolic link"
        } else if names::is_source_code(input.name()) {
            "it is source code"
        } else {
            return atomic::check_replaceable(&input.path).map(|()| Some(error.cause));
        };
        Err(error.and(&format!("not rewritten, since {obstacle}")))
    }

    /// Returns the input's only case, if rewriting the input would lose nothing and make it valid.
    fn only_case(&self, task: Task) -> Result<Case> {
        let input = task.input;
        let mut parsed = Solver { strict: false, ..self.validator }.read(task)?;
        if parsed.output.len() > 1 {
            let reason = format!("it contains {} cases", parsed.output.len());
            return Err(left_alone(ErrorKind::CaseCount, &reason));
        }
        if !parsed.skipped.is_empty() {
            let reason = format!("reading it {}", parsed.skipped);
            return Err(left_alone(ErrorKind::NotCanonical, &reason));
        }
        let case = parsed.output.remove(0);
        self.check_limits(input, &case)?;
        Ok(case)
    }

    fn check_limits(&self, input: &Entry, case: &Case) -> Result<()> {
        if let Some(error) = case.beyond(&self.validator.limits) {
            return Err(error.into());
        }
        self.problem.map_or(Ok(()), |problem| problem.check_limits(&input.path, case))
    }
}

fn left_alone(kind: impl Into<Kind>, reason: &str) -> CommandError {
    CommandError::new(kind, format!("not rewritten, since {reason}"))
}
