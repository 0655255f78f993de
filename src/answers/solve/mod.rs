//! Solves inputs, and passes their answers to the caller in order.

pub mod command;
pub mod print_stats;
pub mod splitter;
pub mod stats;
pub mod stream;
pub mod table;
pub mod write_answers;

use std::ops::ControlFlow;

use super::plan::BulkRun;
use crate::batch::jobs;
use crate::batch::solving::{InputIssues, Solved};
use crate::batch::task::Task;
use crate::batch::warnings::InputWarnings;
use crate::console::system::leak_until_exit;
use crate::files::Entry;
use crate::files::find::Found;

/// Returns the number of inputs, or `None` if `on_solved` stopped the run. Both callbacks are given
/// the inputs and an index. `prepare` runs on the thread that solved the input, and `on_solved`
/// receives its results in input order.
pub fn solve<T: Send>(
    bulk: &BulkRun,
    mut found: Found,
    warns_of_cuts: bool,
    prepare: impl Fn(&[Entry], usize, Solved) -> T + Sync,
    heap_bytes: impl Fn(&T) -> usize + Sync,
    mut on_solved: impl FnMut(&[Entry], usize, T) -> ControlFlow<()> + Send,
) -> Option<usize> {
    let inputs = &mut found.walked.inputs;
    inputs.retain(|input| bulk.is_in_shard(input));
    let mut warnings = InputWarnings::default();
    let mut flow = ControlFlow::Continue(());
    let job = |index: usize, task: Task| {
        let solved = bulk.solver.solve(task, bulk.sink)?;
        // Freeing the answers is fastest on the thread that allocated them.
        Ok((solved.issues.clone(), prepare(inputs, index, solved)))
    };
    let heap_bytes = |(_, prepared): &(InputIssues, T)| heap_bytes(prepared);
    jobs::on_files(inputs, &[], bulk.sink, job, heap_bytes, |index, (issues, prepared)| {
        warnings.add(&inputs[index], &issues, bulk.sink);
        flow = on_solved(inputs, index, prepared);
        flow
    });
    flow.continue_value()?;
    warnings.warn_of_limits(bulk.sink);
    if warns_of_cuts {
        warnings.warn_of_cuts(bulk.sink);
    }
    let count = inputs.len();
    leak_until_exit(found);
    Some(count)
}
