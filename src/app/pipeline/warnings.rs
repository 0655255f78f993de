//! Warnings about inputs that were solved although they are not as a judge would want them.

use super::solver::Solved;
use crate::app::files::Entry;
use crate::app::report::{Notice, Remedy, Sink, show_path};
use crate::escape::counted;
use crate::parse::Skipped;

#[derive(Default)]
pub struct InputWarnings {
    beyond_statement: Occurrences,
    not_canonical: Occurrences,
}

#[derive(Default)]
struct Occurrences {
    count: usize,
    first: String,
}

fn name_of(input: &Entry) -> String {
    if input.is_stdin() { "standard input".into() } else { show_path(&input.path).into() }
}

pub fn warn_of_skipped(input: &Entry, skipped: &Skipped, sink: &dyn Sink) {
    if !skipped.is_empty() {
        sink.warning(&Notice::new(format!("{}: {skipped}", name_of(input))));
    }
}

impl Occurrences {
    fn add(&mut self, count: usize, input: &Entry) {
        if self.count == 0 && count > 0 {
            self.first = name_of(input);
        }
        self.count += count;
    }

    fn warn(&self, sink: &dyn Sink, noun: &str, fault: &str) {
        let Occurrences { count, first } = self;
        if *count > 0 {
            let (verb, place) = if *count == 1 { ("is", "in") } else { ("are", "the first in") };
            let notice =
                Notice::new(format!("{} {verb} {fault} ({place} {first})", counted(*count, noun)));
            sink.warning(&notice.with_remedy(Remedy::Validate));
        }
    }
}

impl InputWarnings {
    /// Lines that were passed over get a warning at once. The rest is counted for one at the end.
    pub fn add(&mut self, input: &Entry, solved: &Solved, sink: &dyn Sink) {
        warn_of_skipped(input, &solved.skipped, sink);
        self.beyond_statement.add(solved.beyond_statement, input);
        self.not_canonical.add(usize::from(!solved.canonical), input);
    }

    pub fn warn_of_limits(&self, sink: &dyn Sink) {
        self.beyond_statement.warn(sink, "case", "outside the statement's limits");
    }

    /// The form of an input matters only where contestants' programs will read it.
    pub fn warn_of_limits_and_form(&self, sink: &dyn Sink) {
        self.warn_of_limits(sink);
        self.not_canonical.warn(
            sink,
            "input",
            "not canonical, which contestants' programs may misread",
        );
    }
}
