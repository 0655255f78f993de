//! The gate that a problem must pass to be exported.
//!
//! Each check reports an error to the gate, which is a `Sink`. It passes the error on, or makes it
//! a warning if its kind was allowed.

use parking_lot::Mutex;

use crate::console::report::{Advice, CommandError, Kind, ProgressSink, Result, Sink, Warning};
use crate::files::find::{Found, Selection};
use crate::problem::{self, Problem, TESTS_FOLDER};

/// The kinds of error that can be allowed, and then become warnings.
pub const KINDS: [Kind; 7] = [
    Kind::STALE_TESTS,
    Kind::UNREACHED_LIMIT,
    Kind::ONE_ANSWER,
    Kind::STALE_ANSWER,
    Kind::UNPICKED_CASE,
    Kind::SOLUTION_FAILS,
    Kind::STATEMENT,
];

/// A sink that turns the allowed kinds of error into warnings.
pub struct Gate<'a> {
    sink: &'a dyn Sink,
    allowed: Vec<Kind>,
}

/// Buffers what a walk reports, until it is known whether the walk found a problem.
struct Held<'a> {
    sink: &'a dyn Sink,
    warnings: Mutex<Vec<Warning>>,
    errors: Mutex<Vec<CommandError>>,
}

impl Sink for Held<'_> {
    fn reading_stdin(&self, what: &str) {
        self.sink.reading_stdin(what);
    }

    fn warning(&self, warning: &Warning) {
        self.warnings.lock().push(warning.clone());
    }

    fn error(&self, error: &CommandError) {
        self.errors.lock().push(error.clone());
    }
}

impl<'a> Gate<'a> {
    pub fn new(sink: &'a dyn Sink, allowed: Vec<Kind>) -> Self {
        Gate { sink, allowed }
    }

    /// Creates a gate that turns every finding into a warning.
    pub fn open(sink: &'a dyn Sink) -> Self {
        Gate::new(sink, KINDS.into())
    }

    pub fn allows(&self, kind: Kind) -> bool {
        self.allowed.contains(&kind)
    }

    /// Like `problem::find`, but a case that the walk skipped below `tests` is an error. If the
    /// inputs are plain tests, every kind is allowed from then on.
    pub fn find(&mut self, selection: &Selection) -> Result<(Found, Option<Problem>)> {
        let held = Held { sink: self.sink, warnings: Mutex::default(), errors: Mutex::default() };
        let result = problem::find(selection, &held);
        let problem = result.as_ref().ok().and_then(|(_, problem)| problem.as_ref());
        let tests = problem.map(|problem| problem.root.path.join(TESTS_FOLDER));
        if problem.is_none() {
            self.allowed = KINDS.into();
        }

        held.errors.into_inner().iter().for_each(|error| self.error(error));
        for warning in held.warnings.into_inner() {
            let is_case = [Kind::UNPICKED_CASE, Kind::CASE_AMONG_ANSWERS, Kind::UNOPENED_ARCHIVE]
                .contains(&warning.kind);
            let mut unpicked = warning.paths.clone();
            unpicked
                .retain(|path| is_case && tests.as_ref().is_some_and(|top| path.starts_with(top)));
            if unpicked.is_empty() || unpicked.len() < warning.paths.len() {
                self.warning(&warning);
            }
            for path in unpicked {
                let cause = match warning.kind {
                    Kind::UNOPENED_ARCHIVE => {
                        "its cases would not be packed; unpack it, or move it away"
                    }
                    _ => "it contains a case, but would not be packed; name it NAME.in, or move it",
                };
                self.error(&CommandError::new(Kind::UNPICKED_CASE, cause).in_file(&path));
            }
        }
        result
    }
}

impl Sink for Gate<'_> {
    fn error(&self, error: &CommandError) {
        let kind = error.kind;
        if !KINDS.contains(&kind) {
            return self.sink.error(error);
        }
        if self.allows(kind) {
            let paths = Vec::from_iter(error.path.clone());
            self.sink.warning(&Warning { paths, ..Warning::new(kind, error.to_string()) });
        } else {
            self.sink.error(&error.clone().with_advice(Advice::allow(kind)));
        }
    }

    fn warning(&self, warning: &Warning) {
        self.sink.warning(warning);
    }

    fn progress(&self) -> &dyn ProgressSink {
        self.sink.progress()
    }
}
