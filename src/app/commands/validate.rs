//! Inputs against the statement.

use std::ops::ControlFlow;

use crate::app::files::Entry;
use crate::app::pipeline::batch::{self, Allowance};
use crate::app::pipeline::solver::Solver;
use crate::app::report::Sink;

/// `reader` must be strict. An input that is not valid goes to the sink as an error.
pub fn validate(
    inputs: &[Entry],
    reader: Solver,
    sink: &dyn Sink,
    mut on_valid: impl FnMut(&Entry) + Send,
) {
    let job = |index: usize, allowance: Allowance| reader.read(&inputs[index], allowance).map(drop);
    batch::run_on_files(inputs, &[], sink, job, |index, ()| {
        on_valid(&inputs[index]);
        ControlFlow::Continue(())
    });
}
