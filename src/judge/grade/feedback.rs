//! Writes a report for each failing solution, in a folder that mirrors the class's.
//!
//! Students read these reports, so they give only the name and the verdict of a private test.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::class::Submission;
use super::example::Example;
use super::{FailedTest, Grade};
use crate::console::report::{CommandError, Result, Sink, show_path};
use crate::files::Entry;
use crate::files::write::output::{OutputFile, OutputKind};
use crate::files::write::undo::Undo;
use crate::judge::failure_report;
use crate::runner::verdict::Verdict;

const TITLE: &str = "fishking's report on";
const FORMAT: OutputKind = OutputKind::StartsWith(TITLE, "one of fishking's reports");

/// The folder of reports.
pub struct Feedback<'a> {
    folder: &'a Path,
    /// Whether two solutions have the same path below their given folders.
    needs_whole_paths: bool,
}

impl<'a> Feedback<'a> {
    pub fn new(folder: &'a Path, submissions: &[Submission]) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|cause| CommandError::writing(folder, &cause))?;
        let names: HashSet<&Path> =
            submissions.iter().map(|submission| submission.entry.below_root()).collect();
        Ok(Feedback { folder, needs_whole_paths: names.len() < submissions.len() })
    }

    fn path_for(&self, solution: &Entry) -> PathBuf {
        let mut path = self.folder.to_owned();
        let own = if self.needs_whole_paths { &solution.path } else { solution.below_root() };
        for part in own.components() {
            match part {
                Component::Normal(name) => path.push(name),
                Component::ParentDir => path.push("_"),
                _ => {}
            }
        }
        path.with_added_extension("txt")
    }

    /// Writes the reports. If a solution passes, its report from an earlier run is removed, since
    /// it would no longer be true.
    pub fn write(
        &self,
        grades: &[(&Submission, Grade)],
        examples: &[Option<Example>],
        sink: &dyn Sink,
    ) -> Result<()> {
        let mut reports = Vec::new();
        let mut replaced = Vec::new();
        let mut outdated = Vec::new();
        for ((solution, grade), example) in grades.iter().zip(examples) {
            let path = self.path_for(&solution.entry);
            if grade.verdict == Verdict::Accepted {
                if path.is_file() && FORMAT.fits(&path) {
                    outdated.push(Entry::named(path).below(self.folder));
                }
                continue;
            }
            let text = report(&solution.entry, grade, example.as_ref()).join("\n") + "\n";
            match OutputFile::new(&path, FORMAT, []) {
                Ok(file) => {
                    replaced
                        .extend(file.at_risk(text.as_bytes()).map(|old| old.below(self.folder)));
                    reports.push((file, text));
                }
                Err(error) => sink.error(&error),
            }
        }
        let undo = Undo::save(replaced.iter().chain(&outdated), sink)?;
        let removals = outdated.iter().map(|file| undo.remove(file).map(drop));
        let writes = reports.iter().map(|(file, text)| file.write(text.as_bytes()));
        for error in removals.chain(writes).filter_map(Result::err) {
            sink.error(&error);
        }
        Ok(())
    }
}

/// Returns a report's lines. The cause comes first, and the list of failed tests last.
fn report(solution: &Entry, grade: &Grade, example: Option<&Example>) -> Vec<String> {
    const WIDTH: usize = 100;
    let Grade { verdict, passed, total, not_run, .. } = grade;
    let mut lines = vec![
        format!("{TITLE} {}", show_path(&solution.path)),
        format!("{}: {passed} of {total} tests passed", verdict.name()),
    ];
    if let Some(score) = &grade.score {
        lines[1] += &format!(", for {} of {} points", score.points, score.max_points);
    }
    let has = |verdict: Verdict| grade.failed_tests.iter().any(|test| test.verdict == verdict);
    if let Some(limits) = grade.limits {
        if has(Verdict::TimeLimit) {
            lines.push(format!("The time limit is {} s for each test.", limits.time.as_secs_f64()));
        }
        if let Some(bytes) = limits.memory_bytes.filter(|_| has(Verdict::MemoryLimit)) {
            lines.push(format!("The memory limit is {} MB.", bytes >> 20));
        }
    }
    if let Some(Example { failure, explanation }) = example {
        if explanation.hint.is_some() {
            lines.push(String::new());
            lines.extend(failure_report::of_hint(explanation.hint.as_ref(), WIDTH));
        }
        lines.extend(failure_report::of_failure(failure, explanation, WIDTH));
    }
    lines.push(String::new());
    for FailedTest { name, verdict, cause } in &grade.failed_tests {
        let cause = cause.as_ref().map_or(String::new(), |cause| format!(": {cause}"));
        lines.push(format!("{:<3} {name}{cause}", verdict.name()));
    }
    if let Some(error) = &grade.compile_error {
        lines.extend(failure_report::of_compile_error(error));
    } else if *verdict == Verdict::NoSubmission {
        lines.push(grade.cause.clone());
    } else if *not_run > 0 {
        lines.push(format!("It seems never to end, so the other {not_run} tests were not run."));
    }
    lines
}
