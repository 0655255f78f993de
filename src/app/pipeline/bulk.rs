//! Solving, checking and validating many files. Each hands its results to a callback, in order.

use super::solver::Solver;
use crate::app::files::Entry;
use crate::app::files::find::Found;
use crate::app::files::find::shard::Shard;
use crate::app::files::naming::plan::{Destination, Targets};
use crate::app::report::{Fault, Result, Sink};

/// What `solve` and `check` have in common.
pub struct Bulk<'a> {
    pub solver: Solver,
    pub destination: Destination,
    pub shard: Option<Shard>,
    pub sink: &'a dyn Sink,
}

impl Bulk<'_> {
    pub fn is_in_shard(&self, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.holds(entry))
    }

    /// This shard's inputs, with their answer files. All were planned, so that shards agree on
    /// clashes.
    pub fn share(&self, inputs: Vec<Entry>, plan: Vec<Targets>) -> Vec<(Entry, Targets)> {
        inputs.into_iter().zip(plan).filter(|(input, _)| self.is_in_shard(input)).collect()
    }
}

pub fn refuse_stdin(found: &Found) -> Result<()> {
    if found.inputs.iter().any(Entry::is_stdin) {
        return Err(Fault::usage(
            "standard input has no answer file, so name files or directories",
        ));
    }
    Ok(())
}
