//! Finds the cases to trace: those of a file, or a case of the suite by the name that `judge`
//! prints.

use std::path::PathBuf;

use crate::batch::solving::Solver;
use crate::batch::task::Task;
use crate::batch::warnings::warn_of_skipped;
use crate::console::report::{CommandError, Result, Sink, show_path};
use crate::files::find::Selection;
use crate::generate::suite;
use crate::solver::case::Case;
use crate::solver::escape::counted;

/// Returns the cases, and the file on disk that they came from.
pub fn cases(selection: &Selection, sink: &dyn Sink) -> Result<(Vec<Case>, PathBuf)> {
    let path = &selection.paths[0];
    if let Some(index) = path.to_str().filter(|_| !path.exists()).and_then(suite::index_of) {
        return Ok((vec![suite::case(index)?], path.to_owned()));
    }
    let inputs = selection.inputs(sink)?;
    let [input] = inputs.as_slice() else {
        let example = inputs.first().map(|input| show_path(&input.path)).unwrap_or_default();
        let count = counted(inputs.len(), "input");
        let cause = format!("it contains {count}; name one, such as {example}");
        return Err(CommandError::usage(cause).in_file(path));
    };
    let solver = Solver { may_map: false, ..Solver::default() };
    let parsed = solver.read(Task::open(input))?;
    warn_of_skipped(input, &parsed.skipped, sink);
    Ok((parsed.output, input.file().to_owned()))
}
