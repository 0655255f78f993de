//! Prints errors, warnings and the summary, and derives the exit code from the failures.

use std::fmt::Arguments;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use ::console::{StyledObject, style};

use super::cells::{or_blank, write_csv_row};
use super::json::Object;
use super::report::{Advice, CommandError, ProgressSink, Sink, Warning, path_text, show_path};
use super::{CANNOT_RUN, Console, STARTED};
use crate::solver::escape::counted;

const BAD_DATA: u8 = 1;
const MAX_FAILURES_NAMED: usize = 3;

impl Console {
    /// Prints why a file failed, and names it in the summary. The caller counts the failure.
    pub fn explain_failure(&self, reason: &Warning) {
        reason.paths.iter().for_each(|path| self.name_in_summary(path));
        let advice = advice_clause(reason.advice.as_ref());
        self.say(format_args!("{}{advice}", style(reason).for_stderr().red()));
    }

    /// Counts a failure that has already been printed as a result.
    pub fn count_failure(&self, blames_data: bool) {
        self.failures.fetch_add(1, Relaxed);
        self.exit_code.fetch_max(if blames_data { BAD_DATA } else { CANNOT_RUN }, Relaxed);
    }

    pub fn name_in_summary(&self, failed_file: &Path) {
        let mut names = self.failed_files.lock();
        let name = show_path(failed_file).into_owned();
        if names.len() < MAX_FAILURES_NAMED && !names.contains(&name) {
            names.push(name);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failures.load(Relaxed) > 0
    }

    /// Prints a line to stderr, unless `--quiet` was given.
    pub fn remark(&self, remark: Arguments) {
        if !self.is_quiet {
            self.say(remark);
        }
    }

    /// Prints the last line of a batch, with its rate and those of its `details` that are not 0.
    pub fn summary(&self, count: usize, noun: &str, details: &[(usize, &str)]) {
        let mut more = String::new();
        for (count, what) in details.iter().filter(|(count, _)| *count > 0) {
            more += &format!(", {count} {what}");
        }
        let rate = count as f64 / STARTED.elapsed().as_secs_f64();
        let digits = usize::from(rate < 100.0);
        self.closing_line(count, noun, &format!("{more}, {rate:.digits$} {noun}s/s"));
    }

    /// Prints the number of items, the number that failed, the text `more`, and the elapsed time.
    pub fn closing_line(&self, count: usize, noun: &str, more: &str) {
        self.progress.end();
        let failures = self.failures.load(Relaxed);
        let seconds = STARTED.elapsed().as_secs_f64();
        let names = self.failed_files.lock().clone();
        let named = match names.len() {
            0 => String::new(),
            shown if shown < failures => format!("; the first to fail: {}", names.join(", ")),
            _ => format!("; failed: {}", names.join(", ")),
        };
        let failed = format!("{failures} failed");
        let failed = if failures > 0 { alarming(failed).to_string() } else { failed };
        let items = counted(count, noun);
        self.remark(format_args!("{items}, {failed}{more}, in {seconds:.3} s{named}"));
        if self.is_dry_run() {
            self.remark(format_args!("this was a dry run, so nothing was changed"));
        }
    }

    /// Reports how far an interrupted run had come, and writes the pending results.
    pub fn interrupt(&self) {
        let how_far =
            self.progress.how_far().map_or(String::new(), |done| format!(" after {done}"));
        let seconds = STARTED.elapsed().as_secs_f64();
        self.progress.end();
        // This message goes before the results, since their reader may have stopped reading.
        self.say_now(format_args!("{}{how_far}, in {seconds:.1} s", alarming("interrupted")));
        self.name_undo_zips();
        self.flush();
    }

    /// Names the undo zips. `--quiet` does not hide these lines, because they are the only way
    /// back.
    fn name_undo_zips(&self) {
        for zip in std::mem::take(&mut *self.undo_zips.lock()) {
            self.say_now(format_args!("the old files are in {zip}"));
        }
    }

    /// Writes the pending results, and returns the exit code.
    pub fn finish(&self) -> u8 {
        self.progress.end();
        self.flush();
        self.name_undo_zips();
        self.exit_code.load(Relaxed)
    }
}

fn advice_clause(advice: Option<&Advice>) -> String {
    advice.map_or(String::new(), |advice| format!("; {advice}"))
}

fn alarming<T>(text: T) -> StyledObject<T> {
    style(text).for_stderr().red().bold()
}

impl Sink for Console {
    fn error(&self, error: &CommandError) {
        self.count_failure(error.blames_data());
        error.path.iter().for_each(|path| self.name_in_summary(path));
        let advice = advice_clause(error.advice.as_ref());
        if let Some((columns, path)) = self.columns.get().zip(error.path.as_ref()) {
            let row = columns.iter().map(|&column| match column {
                "path" => path_text(path).into_owned(),
                "case" => or_blank(error.cause.case),
                "error" => format!("{}{advice}", error.cause),
                _ => String::new(),
            });
            self.fill(|waiting| write_csv_row(waiting, row));
        }
        if self.is_json() {
            self.print_json(&Object::Error {
                path: error.path.as_deref().map(path_text),
                kind: error.kind.name,
                line: error.cause.place.map(|place| place.line),
                column: error.cause.place.map(|place| place.column),
                case: error.cause.case,
                message: format!("{}{advice}", error.cause.message()),
            });
        } else if let Some(place) = error.place() {
            self.say(format_args!("{}{}{advice}", alarming(place), error.cause));
        } else {
            self.say(format_args!("{} {error}{advice}", alarming("error:")));
        }
    }

    fn warning(&self, warning: &Warning) {
        let message = format!("{warning}{}", advice_clause(warning.advice.as_ref()));
        self.say(format_args!("{} {message}", style("warning:").for_stderr().yellow().bold()));
        if self.is_json() {
            let mut paths = warning.paths.iter().map(|path| path_text(path));
            self.print_json(&Object::Warning {
                kind: warning.kind.name,
                path: paths.next(),
                message,
                other_paths: paths.collect(),
            });
        }
    }

    /// At a terminal the run would otherwise seem to hang.
    fn reading_stdin(&self, what: &str) {
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            self.say(format_args!("waiting for {what} on standard input; end it with {end}"));
        }
    }

    fn saved_for_undo(&self, zip: &Path, files: usize) {
        self.undo_zips.lock().insert(show_path(zip).into_owned());
        if self.is_json() {
            self.print_json(&Object::Undo { path: path_text(zip), files });
        }
    }

    fn progress(&self) -> &dyn ProgressSink {
        &self.progress
    }
}
