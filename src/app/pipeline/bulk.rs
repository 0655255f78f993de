//! What `solve` and `check` have in common.

use super::orphans::{self, Orphan};
use super::solver::Solver;
use crate::app::files::Entry;
use crate::app::files::find::Found;
use crate::app::files::find::shard::Shard;
use crate::app::files::naming::plan::{Naming, Planner, Targets};
use crate::app::report::{Fault, Notice, Result, Sink};
use crate::app::system::leave_to_exit;

pub struct Bulk<'a> {
    pub solver: Solver,
    pub naming: &'a Naming,
    pub shard: Option<Shard>,
    pub sink: &'a dyn Sink,
}

/// This shard's inputs with their answer files, and its orphans if they were asked for.
pub struct Work {
    pub inputs: Vec<Entry>,
    pub targets: Vec<Targets>,
    pub orphans: Vec<Orphan>,
    /// Whether every given path and folder could be looked at. If not, an orphan may have an input.
    pub is_complete: bool,
    /// What to say once new answer files have been written.
    pub mixed_extensions: Option<Notice>,
}

impl Bulk<'_> {
    pub fn is_in_shard(&self, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.holds(entry))
    }

    pub fn plan(&self, mut found: Found, with_orphans: bool) -> Result<Work> {
        let inputs = &found.walked.inputs;
        if inputs.iter().any(Entry::is_stdin) {
            return Err(Fault::usage(
                "standard input has no answer file, so name files or directories",
            ));
        }
        // Every shard plans all inputs, so that they agree on which would clash.
        let planner = Planner::new(self.naming, &found.folders);
        let plan = planner.plan(inputs);
        let mixed_extensions = planner.mixed_extensions();
        if let Some(notice) = planner.ambiguities() {
            self.sink.warning(&notice);
        }
        let mut orphans = Vec::new();
        let mut is_complete = false;
        if with_orphans {
            orphans = orphans::find(&found, &plan, self.naming, &planner, self.sink);
            // A mistyped directory looks like a file that is absent.
            let is_there =
                |input: &Entry| input.is_regular || input.is_in_archive() || input.path.exists();
            is_complete =
                found.failures == 0 && !found.folders.has_failed() && inputs.iter().all(is_there);
        }
        orphans.retain(|orphan| self.is_in_shard(&orphan.file));
        let mut targets = plan.targets;
        let mut inputs = std::mem::take(&mut found.walked.inputs);
        leave_to_exit(found);
        let mut is_kept = inputs.iter().map(|input| self.is_in_shard(input));
        targets.retain(|_| is_kept.next() == Some(true));
        inputs.retain(|input| self.is_in_shard(input));
        Ok(Work { inputs, targets, orphans, is_complete, mixed_extensions })
    }
}
