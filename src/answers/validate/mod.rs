//! Checks inputs against the statement's limits, and against those of their subtasks.

pub mod command;
pub mod fix;

use crate::batch::jobs;
use crate::batch::solving::Solver;
use crate::batch::task::Task;
use crate::console::report::Sink;
use crate::files::Entry;
use crate::problem::Problem;

/// Validates the inputs with `reader`, which must be in strict mode. An invalid input is reported
/// to the sink as an error.
pub fn validate(
    inputs: &[Entry],
    problem: Option<&Problem>,
    reader: Solver,
    sink: &dyn Sink,
    mut on_valid: impl FnMut(&Entry) + Send,
) {
    let job = |index: usize, task: Task| {
        let cases = reader.read(task)?.output;
        if let Some(problem) = problem {
            for case in &cases {
                problem.check_limits(&inputs[index].path, case)?;
            }
        }
        Ok(())
    };
    jobs::for_each_file(inputs, sink, job, |index, ()| on_valid(&inputs[index]));
}
