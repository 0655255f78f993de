//! Inputs against their answer files.

use std::ops::ControlFlow;
use std::path::Path;

use strum::IntoStaticStr;

use crate::app::files::find::Found;
use crate::app::files::naming::plan::Planner;
use crate::app::pipeline::answer_file::{self, Contents};
use crate::app::pipeline::answers::Answers;
use crate::app::pipeline::batch::{self, Allowance};
use crate::app::pipeline::bulk::{Bulk, refuse_stdin};
use crate::app::pipeline::orphans::orphans;
use crate::app::pipeline::warnings::InputWarnings;
use crate::app::report::Result;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Right,
    Wrong,
    Missing,
    Orphan,
}

/// One case against one answer file, or one orphan.
pub struct Finding<'a> {
    pub status: Status,
    pub path: &'a Path,
    pub answer_path: &'a Path,
    /// From 1; `None` for an orphan.
    pub case: Option<usize>,
    pub cases_in_file: usize,
    pub answer: Option<u64>,
    pub found: Option<&'a str>,
}

impl Bulk<'_> {
    /// Returns how many inputs there were.
    pub fn check(&self, found: Found, mut on_finding: impl FnMut(Finding) + Send) -> Result<usize> {
        refuse_stdin(&found)?;
        let mut planner = Planner::new(&self.destination);
        let plan = planner.plan(&found.inputs);
        let orphans = orphans(&found, &plan, &self.destination, &mut planner);
        drop((planner, found.answers));

        let work = self.share(found.inputs, plan);
        let mut warnings = InputWarnings::default();
        let job = |index: usize, allowance: Allowance| {
            let (input, targets) = &work[index];
            let targets = targets.as_deref().map_err(Clone::clone)?;
            let solved = self.solver.solve(input, allowance, self.sink)?;
            let read =
                targets.iter().map(|target| answer_file::read(target, solved.answers.count()));
            Ok((targets, read.collect::<Result<Vec<_>>>()?, solved))
        };
        batch::run_on_files(work.len(), self.sink, job, |index, (targets, contents, solved)| {
            let input = &work[index].0;
            warnings.add(input, &solved, self.sink);
            for (target, contents) in targets.iter().zip(&contents) {
                compare(&input.path, &target.path, &solved.answers, contents, &mut on_finding);
            }
            ControlFlow::Continue(())
        });
        for orphan in orphans.iter().filter(|orphan| self.is_in_shard(&orphan.file)) {
            let path = orphan.file.path.as_path();
            let found = Some(orphan.first_number.as_str());
            on_finding(Finding {
                status: Status::Orphan,
                path,
                answer_path: path,
                case: None,
                cases_in_file: 0,
                answer: None,
                found,
            });
        }
        warnings.warn_of_limits_and_form(self.sink);
        Ok(work.len())
    }
}

/// A finding for each case, and one more if the file goes on past the last.
fn compare(
    path: &Path,
    answer_path: &Path,
    answers: &Answers,
    contents: &Contents,
    on_finding: &mut impl FnMut(Finding),
) {
    let cases_in_file = answers.count();
    let mut expected = answers.text().lines();
    let mut found = contents.lines().lines();
    for case in 1..=cases_in_file + 1 {
        let answer = expected.next();
        let found = found.next();
        let status = match contents {
            _ if answer.is_none() && found.is_none() => return,
            Contents::Missing => Status::Missing,
            _ if answer == found => Status::Right,
            _ => Status::Wrong,
        };
        let answer = answer.and_then(|answer| answer.parse().ok());
        on_finding(Finding {
            status,
            path,
            answer_path,
            case: Some(case),
            cases_in_file,
            answer,
            found,
        });
    }
}
