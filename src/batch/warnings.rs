//! Warnings about inputs that were accepted, although a judge would not accept them as they are.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::solving::{InputIssues, Solved};
use crate::console::report::{Advice, Kind, Sink, Warning, show_path};
use crate::files::Entry;
use crate::solver::escape::counted;
use crate::solver::parse::Skipped;

/// Collects the warnings about a run's inputs.
#[derive(Default)]
pub struct InputWarnings {
    beyond_statement: Occurrences,
    not_canonical: Occurrences,
    may_be_cut: Occurrences,
}

/// Counts how often something was seen, for a single warning at the end.
#[derive(Default)]
pub struct Occurrences {
    count: usize,
    paths: Vec<PathBuf>,
}

fn name_of(path: &Path) -> Cow<'_, str> {
    if path == "-" { "standard input".into() } else { show_path(path) }
}

pub fn warn_of_skipped(input: &Entry, skipped: &Skipped, sink: &dyn Sink) {
    if !skipped.is_empty() {
        let message = format!("{}: {skipped}", name_of(&input.path));
        sink.warning(&Warning::new(Kind::SKIPPED_LINES, message).with_path(&input.path));
    }
}

/// Returns the warnings that apply to one of an input's cases, counted from 0. The case's header
/// must have been kept. `minds_form` says whether the run calls `warn_of_form`.
pub fn warning_kinds_of(solved: &Solved, index: usize, minds_form: bool) -> Vec<Kind> {
    let is_beyond_limits = solved.headers.get(index).is_some_and(|case| case.is_beyond_limits);
    let is_last = index + 1 == solved.headers.len();
    let issues = &solved.issues;
    let all = [
        (Kind::SKIPPED_LINES, !issues.skipped.is_empty()),
        (Kind::BEYOND_STATEMENT, is_beyond_limits),
        (Kind::NO_FINAL_NEWLINE, issues.may_be_cut && is_last),
        (Kind::NOT_CANONICAL, minds_form && !issues.canonical && !issues.may_be_cut),
    ];
    all.into_iter().filter(|&(_, applies)| applies).map(|(kind, _)| kind).collect()
}

impl Occurrences {
    pub fn add(&mut self, count: usize, path: &Path) {
        if count > 0 && self.paths.last().is_none_or(|last| last != path) {
            self.paths.push(path.to_owned());
        }
        self.count += count;
    }

    /// Warns that "2 NOUNs are PROBLEM (the first in FILE)". JSON output names every file. `advice`
    /// is given the first file.
    pub fn warn(
        &self,
        sink: &dyn Sink,
        kind: Kind,
        noun: &str,
        problem: &str,
        advice: fn(&Path) -> Advice,
    ) {
        let verb = if self.count == 1 { "is" } else { "are" };
        let place = if self.count == 1 { "in" } else { "the first in" };
        if let Some(first) = self.paths.first() {
            let subject = counted(self.count, noun);
            let message = format!("{subject} {verb} {problem} ({place} {})", name_of(first));
            let paths = self.paths.clone();
            sink.warning(&Warning { kind, paths, message, advice: Some(advice(first)) });
        }
    }
}

impl InputWarnings {
    /// Records an input's issues. Skipped lines get a warning at once, and the rest are counted for
    /// later.
    pub fn add(&mut self, input: &Entry, issues: &InputIssues, sink: &dyn Sink) {
        let InputIssues { canonical, may_be_cut, beyond_statement, .. } = *issues;
        warn_of_skipped(input, &issues.skipped, sink);
        self.beyond_statement.add(beyond_statement, &input.path);
        self.not_canonical.add(usize::from(!canonical && !may_be_cut), &input.path);
        self.may_be_cut.add(usize::from(may_be_cut), &input.path);
    }

    pub fn warn_of_limits(&self, sink: &dyn Sink) {
        let problem = "outside the statement's limits";
        self.beyond_statement.warn(sink, Kind::BEYOND_STATEMENT, "case", problem, Advice::validate);
    }

    pub fn warn_of_cuts(&self, sink: &dyn Sink) {
        let problem = "without a final newline, and so may be cut short";
        self.may_be_cut.warn(sink, Kind::NO_FINAL_NEWLINE, "input", problem, Advice::fix);
    }

    /// Warns about inputs that are not canonical. That matters only if contestants' programs will
    /// read them.
    pub fn warn_of_form(&self, sink: &dyn Sink) {
        let problem = "not canonical, which contestants' programs may misread";
        self.not_canonical.warn(sink, Kind::NOT_CANONICAL, "input", problem, Advice::fix);
    }
}
