//! The `export` command, which packs verified cases into a judge's archive.

mod archive;
pub mod command;
mod entry_point;
mod hydro;
mod kattis;
pub mod layouts;
pub mod package;
pub mod packing;
pub mod print;
mod qduoj;
mod sites;
pub mod solution_check;
mod solutions;

use std::path::Path;

use super::{Problem, limits_of};
use crate::batch::solving::Solver;
use crate::batch::task::Task;
use crate::batch::test_set::{Test, take_tests};
use crate::batch::warnings::InputWarnings;
use crate::batch::{answer_file, jobs};
use crate::console::report::{CommandError, Kind, Result, Sink, shell_word};
use crate::files::find::Found;
use crate::files::naming::candidates::Naming;
use crate::files::naming::owners::Owners;
use crate::solver::case::limits::STATEMENT;
use layouts::{JudgeLayout, Platform};
use package::Package;
use packing::Packing;

/// Solves and verifies every case. An input that is bad, or outside the limits of the statement or
/// of its subtask, is reported to the sink as an error.
pub fn read_tests(
    found: &Found,
    problem: Option<&Problem>,
    naming: &Naming,
    solver: Solver,
    sink: &dyn Sink,
) -> Vec<Test> {
    let inputs = &found.walked.inputs;
    let owners = Owners::new(naming, &found.folders, inputs, &[]);
    let solver = Solver { limits: limits_of(problem), verify: true, keep_cases: true, ..solver };
    let job = |index: usize, task: Task| {
        let mut solved = solver.solve(task, sink)?;
        let tests = take_tests(&inputs[index], &mut solved);
        for Test { path, number, case, .. } in &tests {
            if let Some(problem) = problem {
                problem
                    .check_limits(path, case)
                    .map_err(|error| error.with_advice(problem.advice_for(path)))?;
            } else if let Some(breach) = case.beyond(&STATEMENT) {
                let cause = format!("case {number} is outside the statement's limits: {breach}");
                return Err(CommandError::new(breach.kind(), cause).in_file(path));
            }
        }
        Ok((tests, answer_file::stale(&owners.targets[index], &solved.answers), solved))
    };
    let mut all = Vec::new();
    let mut warnings = InputWarnings::default();
    jobs::for_each_file(inputs, sink, job, |index, (tests, stale, solved)| {
        warnings.add(&inputs[index], &solved.issues, sink);
        for file in stale {
            let cause = format!(
                "this is not its input's answer, which is {}; correct the input, or run \
                 `fishking solve {} --write --force`",
                answer_file::first_few(solved.answers.text()),
                shell_word(&inputs[index].path)
            );
            sink.error(&CommandError::new(Kind::STALE_ANSWER, cause).in_file(&file.path));
        }
        all.extend(tests);
    });
    warnings.warn_of_cuts(sink);
    all
}

/// Collects everything that goes into the archive at `zip`.
pub fn pack<'a>(
    package: &'a Package,
    layout: &'static JudgeLayout,
    zip: &Path,
    sink: &'a dyn Sink,
) -> Result<Packing<'a>> {
    if !zip.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        let message =
            "this will be a zip archive, whatever its name; a judge will expect it to end in .zip";
        sink.warn_about(Kind::ARCHIVE_NAME, zip, &message);
    }
    let mut packing = Packing::new(package, layout, sink);
    match layout.platform {
        Platform::Kattis if !package.is_bare() => kattis::pack_in_markdown(&mut packing)?,
        Platform::Kattis | Platform::Bapctools => kattis::pack_for_bapctools(&mut packing)?,
        Platform::KattisLegacy => kattis::pack_legacy(&mut packing)?,
        Platform::DomJudge => kattis::pack_for_domjudge(&mut packing)?,
        Platform::Dmoj => sites::pack_for_dmoj(&mut packing)?,
        Platform::Hydro => hydro::pack(&mut packing)?,
        Platform::Qduoj if !package.is_bare() => qduoj::pack(&mut packing),
        Platform::Cms => sites::pack_for_cms(&mut packing)?,
        Platform::Plain | Platform::Polygon | Platform::HackerRank | Platform::Qduoj => {
            sites::pack_tests_only(&mut packing)
        }
    }
    let name = &package.settings.name;
    if layout.is_named_by_its_folder() && zip.file_stem().is_none_or(|stem| *stem != **name) {
        let message = format!(
            "the package's folder is `{name}`, which may contain only a-z and 0-9; name the zip \
             {name}.zip to match"
        );
        sink.warn(Kind::ARCHIVE_NAME, &message);
    }
    Ok(packing)
}
