//! Inputs to their answers, or to their answer files.

use std::ops::ControlFlow;
use std::path::Path;

use crate::app::files::Entry;
use crate::app::files::find::Found;
use crate::app::files::naming::plan::Planner;
use crate::app::files::write::atomic::Written;
use crate::app::pipeline::answer_file;
use crate::app::pipeline::answers::Answers;
use crate::app::pipeline::batch::{self, Allowance};
use crate::app::pipeline::bulk::{Bulk, refuse_stdin};
use crate::app::pipeline::warnings::InputWarnings;
use crate::app::report::{Fault, Remedy, Result};

/// An input's answers, and what became of each of its answer files that could be written to.
pub struct Stored<'a> {
    pub input: &'a Entry,
    pub answers: &'a Answers,
    pub files: Vec<(&'a Path, Written)>,
}

impl Bulk<'_> {
    /// Returns how many inputs there were, or `None` if `on_solved` broke off.
    pub fn solve(
        &self,
        found: Found,
        mut on_solved: impl FnMut(&Entry, &Answers) -> ControlFlow<()> + Send,
    ) -> Option<usize> {
        let mut inputs = found.inputs;
        inputs.retain(|input| self.is_in_shard(input));
        let mut warnings = InputWarnings::default();
        let mut flow = ControlFlow::Continue(());
        let job = |index: usize, allowance: Allowance| {
            self.solver.solve(&inputs[index], allowance, self.sink)
        };
        batch::run_on_files(inputs.len(), self.sink, job, |index, solved| {
            warnings.add(&inputs[index], &solved, self.sink);
            flow = on_solved(&inputs[index], &solved.answers);
            flow
        });
        flow.continue_value()?;
        warnings.warn_of_limits(self.sink);
        Some(inputs.len())
    }

    /// Returns how many inputs there were.
    pub fn write(
        &self,
        found: Found,
        force: bool,
        mut on_stored: impl FnMut(Stored) + Send,
    ) -> Result<usize> {
        refuse_stdin(&found)?;
        if let Some(member) = found
            .inputs
            .iter()
            .find(|input| input.is_in_archive() && self.destination.out_dir.is_none())
        {
            let error = Fault::usage("answers are not written into a zip archive");
            return Err(error.in_file(member.file()).with_remedy(Remedy::OutDir));
        }
        let Found { inputs, answers, passed_over, .. } = found;
        drop((answers, passed_over));
        let mut planner = Planner::new(&self.destination);
        let plan = planner.plan(&inputs);
        let mixed_extensions = planner.mixed_extensions();
        drop(planner);

        let work = self.share(inputs, plan);
        let mut warnings = InputWarnings::default();
        let job = |index: usize, allowance: Allowance| {
            let (input, targets) = &work[index];
            let targets = targets.as_deref().map_err(Clone::clone)?;
            let solved = self.solver.solve(input, allowance, self.sink)?;
            let write = |target| (target, answer_file::write(target, &solved.answers, force));
            Ok((targets.iter().map(write).collect::<Vec<(&Entry, Result<Written>)>>(), solved))
        };
        batch::run_on_files(work.len(), self.sink, job, |index, (outcomes, solved)| {
            let mut stored =
                Stored { input: &work[index].0, answers: &solved.answers, files: Vec::new() };
            warnings.add(stored.input, &solved, self.sink);
            for (target, outcome) in outcomes {
                match outcome {
                    Ok(written) => stored.files.push((&target.path, written)),
                    Err(error) => self.sink.error(&error),
                }
            }
            on_stored(stored);
            ControlFlow::Continue(())
        });
        warnings.warn_of_limits_and_form(self.sink);
        if let Some(notice) = mixed_extensions {
            self.sink.warning(&notice);
        }
        Ok(work.len())
    }
}
