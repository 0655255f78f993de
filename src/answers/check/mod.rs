//! Compares the answer files with the inputs' real answers.

pub mod command;
mod print;

use std::ops::ControlFlow;
use std::path::Path;

use strum::IntoStaticStr;

use super::orphans::StaleAnswer;
use super::plan::BulkRun;
use crate::batch::answer_file::{self, Contents};
use crate::batch::jobs;
use crate::batch::solving::{InputIssues, Solved};
use crate::batch::task::Task;
use crate::batch::warnings::{InputWarnings, Occurrences, warning_kinds_of};
use crate::console::report::{Advice, Kind, Result};
use crate::console::system::leak_until_exit;
use crate::files::Entry;
use crate::files::find::Found;

/// The result of checking one answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Right,
    Wrong,
    Missing,
    Orphan,
}

/// The comparison of one case with one answer file, or an orphaned answer file.
pub struct Finding<'a> {
    pub status: Status,
    pub path: &'a Path,
    pub answer_path: &'a Path,
    /// The case's number, from 1. It is `None` for an orphan.
    pub case: Option<usize>,
    pub cases_in_file: usize,
    pub answer: Option<u64>,
    pub found: Option<&'a str>,
    pub warning_kinds: Vec<Kind>,
}

/// The comparison of one input with all of its answer files.
enum Compared<'a> {
    /// All the answers were right. This is their number.
    Right(usize),
    InFull(Box<(&'a [Entry], Vec<Contents>, Solved)>),
}

/// The totals of a run of `check`.
pub struct Checked {
    /// The number of inputs and orphans.
    pub files: usize,
    /// The number of right answers that were counted but not reported one by one.
    pub unlisted: usize,
}

/// Calls `on_file` with the findings of each input, and then with those of each orphan. Unless
/// `lists_right` is set, an input whose answers are all right is only counted.
pub fn check(
    bulk: &BulkRun,
    found: Found,
    lists_right: bool,
    mut on_file: impl FnMut(&mut dyn Iterator<Item = Finding>) + Send,
) -> Result<Checked> {
    let work = bulk.plan(&found, true)?;
    let (inputs, targets) = work.share();
    let orphans = &work.orphans;
    let mut warnings = InputWarnings::default();
    let mut unlisted = 0;
    let mut odd_forms = Occurrences::default();
    let job = |index: usize, task: Task| {
        let targets = targets[index].as_deref().map_err(Clone::clone)?;
        let solved = bulk.solver.solve(task, bulk.sink)?;
        let read = targets.iter().map(|target| answer_file::read_against(target, &solved.answers));
        let contents = read.collect::<Result<Vec<_>>>()?;
        // Results are delivered by one thread at a time, so the common case is settled here, in
        // parallel.
        let is_plainly_right =
            |own: &Contents| own.odd_form().is_none() && own.is_right(&solved.answers);
        if !lists_right && contents.iter().all(is_plainly_right) {
            return Ok((solved.issues, Compared::Right(solved.answers.count() * targets.len())));
        }
        Ok((solved.issues.clone(), Compared::InFull(Box::new((targets, contents, solved)))))
    };
    let heap_bytes = |(_, compared): &(InputIssues, Compared)| match compared {
        Compared::Right(_) => 0,
        Compared::InFull(all) => size_of_val(&**all) + 2 * all.2.heap_bytes(),
    };
    jobs::on_files(&inputs, &targets, bulk.sink, job, heap_bytes, |index, (issues, compared)| {
        let input = &inputs[index];
        warnings.add(input, &issues, bulk.sink);
        let (targets, contents, solved) = match compared {
            Compared::InFull(all) => *all,
            Compared::Right(answers) => {
                unlisted += answers;
                return ControlFlow::Continue(());
            }
        };
        let files = || targets.iter().zip(&contents);
        for (target, contents) in files() {
            odd_forms.add(contents.odd_form().is_some().into(), &target.path);
        }
        on_file(
            &mut files().flat_map(|(target, contents)| {
                compare(&input.path, &target.path, &solved, contents)
            }),
        );
        ControlFlow::Continue(())
    });
    for StaleAnswer { file, held, .. } in orphans {
        let path = file.path.as_path();
        let found = held.lines().next();
        on_file(&mut std::iter::once(Finding {
            status: Status::Orphan,
            path,
            answer_path: path,
            case: None,
            cases_in_file: 0,
            answer: None,
            found,
            warning_kinds: Vec::new(),
        }));
    }
    warnings.warn_of_limits(bulk.sink);
    warnings.warn_of_cuts(bulk.sink);
    warnings.warn_of_form(bulk.sink);
    let problem = "not plain digits, so a judge would fail right programs";
    odd_forms.warn(bulk.sink, Kind::ANSWER_FORM, "answer file", problem, |_| Advice::REWRITE);
    let files = inputs.len() + orphans.len();
    leak_until_exit((inputs, targets));
    leak_until_exit(work);
    leak_until_exit(found);
    Ok(Checked { files, unlisted })
}

/// Returns a finding for each case, and one more if the file has extra answers.
fn compare<'a>(
    path: &'a Path,
    answer_path: &'a Path,
    solved: &'a Solved,
    contents: &'a Contents,
) -> impl Iterator<Item = Finding<'a>> {
    let answers = &solved.answers;
    let cases_in_file = answers.count();
    let refused_form = contents.odd_form();
    let mut expected = answers.text().lines();
    let mut found = contents.lines().lines();
    (1..=cases_in_file + 1).map_while(move |case| {
        let answer = expected.next();
        let found = found.next().map(|number| refused_form.unwrap_or(number));
        let status = match contents {
            _ if answer.is_none() && found.is_none() => return None,
            Contents::Missing => Status::Missing,
            Contents::Foreign(_) => Status::Wrong,
            _ if answer == found && refused_form.is_none() => Status::Right,
            _ => Status::Wrong,
        };
        let answer = answer.and_then(|answer| answer.parse().ok());
        let mut warning_kinds = warning_kinds_of(solved, case - 1, true);
        warning_kinds.extend(refused_form.map(|_| Kind::ANSWER_FORM));
        let case = Some(case);
        Some(Finding {
            status,
            path,
            answer_path,
            case,
            cases_in_file,
            answer,
            found,
            warning_kinds,
        })
    })
}
