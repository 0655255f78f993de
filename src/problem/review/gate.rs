//! The gate that a problem must pass to be exported.
//!
//! Each check reports an error to the gate, which is a `Sink`. It passes the error on, or makes it
//! a warning if its kind was allowed.

use parking_lot::Mutex;

use crate::console::report::{Concern, Fault, Notice, Remedy, Result, Sink};
use crate::files::find::{Found, Selection};
use crate::problem::{self, Problem, TESTS_FOLDER};
use crate::solver::error::ErrorKind;

/// Each kind of error, and the warning of the same name that it becomes.
pub const KINDS: [(ErrorKind, Concern); 7] = [
    (ErrorKind::StaleTests, Concern::StaleTests),
    (ErrorKind::UnreachedLimit, Concern::UnreachedLimit),
    (ErrorKind::OneAnswer, Concern::OneAnswer),
    (ErrorKind::StaleAnswer, Concern::StaleAnswer),
    (ErrorKind::UnpickedCase, Concern::UnpickedCase),
    (ErrorKind::SolutionFails, Concern::SolutionFails),
    (ErrorKind::Statement, Concern::Statement),
];

pub struct Gate<'a> {
    sink: &'a dyn Sink,
    allowed: Vec<ErrorKind>,
}

/// Keeps what a walk reports, until it is known whether that is about a problem.
#[derive(Default)]
struct Held {
    warnings: Mutex<Vec<Notice>>,
    errors: Mutex<Vec<Fault>>,
}

impl Sink for Held {
    fn warning(&self, notice: &Notice) {
        self.warnings.lock().push(notice.clone());
    }

    fn error(&self, fault: &Fault) {
        self.errors.lock().push(fault.clone());
    }
}

impl<'a> Gate<'a> {
    pub fn new(sink: &'a dyn Sink, allowed: Vec<ErrorKind>) -> Self {
        Gate { sink, allowed }
    }

    /// A gate that turns every finding into a warning.
    pub fn open(sink: &'a dyn Sink) -> Self {
        Gate::new(sink, KINDS.map(|(kind, _)| kind).into())
    }

    pub fn allows(&self, kind: ErrorKind) -> bool {
        self.allowed.contains(&kind)
    }

    /// As `problem::find`. A case that the walk passed over below `tests` is an error. If these are
    /// bare tests, everything is allowed from now on.
    pub fn find(&mut self, selection: &Selection) -> Result<(Found, Option<Problem>)> {
        let held = Held::default();
        let result = problem::find(selection, &held);
        let problem = result.as_ref().ok().and_then(|(_, problem)| problem.as_ref());
        let tests = problem.map(|problem| problem.root.path.join(TESTS_FOLDER));
        if problem.is_none() {
            self.allowed = KINDS.map(|(kind, _)| kind).into();
        }

        held.errors.into_inner().iter().for_each(|fault| self.error(fault));
        for notice in held.warnings.into_inner() {
            use Concern::{CaseAmongAnswers, UnopenedArchive, UnpickedCase};
            let is_case =
                matches!(notice.concern, UnpickedCase | CaseAmongAnswers | UnopenedArchive);
            let mut unpicked = notice.paths.clone();
            unpicked
                .retain(|path| is_case && tests.as_ref().is_some_and(|top| path.starts_with(top)));
            if unpicked.is_empty() || unpicked.len() < notice.paths.len() {
                self.warning(&notice);
            }
            for path in unpicked {
                let cause = match notice.concern {
                    UnopenedArchive => "its cases would not be packed; unpack it, or move it away",
                    _ => {
                        "it holds a case, but would not be packed; name it NAME.in, or move it away"
                    }
                };
                self.error(&Fault::new(ErrorKind::UnpickedCase, cause).in_file(&path));
            }
        }
        result
    }
}

impl Sink for Gate<'_> {
    fn error(&self, fault: &Fault) {
        let Some(&(kind, concern)) = KINDS.iter().find(|(kind, _)| *kind == fault.kind()) else {
            return self.sink.error(fault);
        };
        if self.allows(kind) {
            let paths = Vec::from_iter(fault.path.clone());
            self.sink.warning(&Notice { paths, ..Notice::new(concern, fault.to_string()) });
        } else {
            self.sink.error(&fault.clone().with_remedy(Remedy::Allow(concern.into())));
        }
    }

    fn warning(&self, notice: &Notice) {
        self.sink.warning(notice);
    }

    fn begin(&self, total: usize, units: &str) {
        self.sink.begin(total, units);
    }

    fn begin_files(&self, total: usize) {
        self.sink.begin_files(total);
    }

    fn advance(&self) {
        self.sink.advance();
    }

    fn second(&self, second: u32, of: u32) {
        self.sink.second(second, of);
    }

    fn end(&self) {
        self.sink.end();
    }
}
