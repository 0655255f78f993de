//! Verified cases to a judge's archive.

mod archive;
pub mod bare;
mod caps;
pub mod hosted;
pub mod layouts;
pub mod packing;

use crate::app::problem::Problem;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use rayon::prelude::*;
use uuid::Uuid;

use crate::app::files::find::Found;
use crate::app::files::naming::plan::{Naming, Planner};
use crate::app::pipeline::answer_file;
use crate::app::pipeline::batch::{self, Allowance, Attempt};
use crate::app::pipeline::solver::Solver;
use crate::app::pipeline::test_set::{Test, take_tests};
use crate::app::pipeline::warnings::InputWarnings;
use crate::app::report::{Concern, Fault, Notice, Sink};
use crate::escape::counted;

/// Solves and verifies every case. An input that is bad, or outside the limits of the statement or
/// of its subtask, goes to the sink as an error.
pub fn read_tests(
    found: &Found,
    problem: Option<&Problem>,
    naming: &Naming,
    solver: Solver,
    sink: &dyn Sink,
) -> Vec<Test> {
    let inputs = &found.walked.inputs;
    let planner = Planner::new(naming, &found.folders);
    let solver = Solver { verify: true, keep_cases: true, ..solver };
    let job = |index: usize, allowance: Allowance| -> Attempt<_> {
        let mut solved = solver.solve(&inputs[index], allowance, sink)?;
        let tests = take_tests(&inputs[index], &mut solved);
        for Test { path, number, case, .. } in &tests {
            if let Some(breach) = case.beyond_statement() {
                let cause = format!("case {number} is outside the statement's limits: {breach}");
                return Err(Fault::new(breach.kind(), cause).in_file(path).into());
            }
            if let Some(problem) = problem {
                problem.check_limits(path, case)?;
            }
        }
        Ok((tests, answer_file::stale(&inputs[index], &solved.answers, &planner), solved))
    };
    let mut all = Vec::new();
    let mut warnings = InputWarnings::default();
    batch::run_on_files(inputs, &[], sink, job, |index, (tests, stale, solved)| {
        warnings.add(&inputs[index], &solved, sink);
        for file in stale {
            let message = "this is not its input's answer, so a fresh one is packed in its place";
            sink.warning(&Notice::about(Concern::StaleAnswer, &file.path, message));
        }
        all.extend(tests);
        ControlFlow::Continue(())
    });
    warnings.warn_of_cuts(sink);
    all
}

pub fn warn_of_name(zip: &Path, sink: &dyn Sink) {
    if !zip.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        let message =
            "this will be a zip archive, whatever its name; a judge will expect it to end in .zip";
        sink.warning(&Notice::about(Concern::ArchiveName, zip, message));
    }
}

type Digest = [u8; 16];

/// Returns the digests by which it told the cases apart.
fn warn_of_duplicates(tests: &[&Test], sink: &dyn Sink) -> Vec<Digest> {
    let digest =
        |test: &&Test| Uuid::new_v5(&Uuid::NAMESPACE_OID, &test.case.to_bytes()).into_bytes();
    let digests: Vec<Digest> = tests.par_iter().map(digest).collect();
    let mut seen = HashMap::new();
    let mut repeats = Vec::new();
    for (test, digest) in tests.iter().zip(&digests) {
        if let Some(earlier) = seen.insert(digest, test) {
            repeats.push((earlier.name(), test.name()));
        }
    }
    if let Some((earlier, later)) = repeats.first() {
        let count = counted(repeats.len(), "duplicate case");
        let more = if repeats.len() > 1 { ", and so on" } else { "" };
        let message = format!("{count}: {later} is the same as {earlier}{more}");
        sink.warning(&Notice::new(Concern::DuplicateCase, message));
    }
    digests
}
