//! Splits a stream into cases as it arrives, without parsing their numbers.
//!
//! A header says how many lines follow it, so counting line feeds finds the end of each case. Text
//! that is clearly not a case ends the stream at once, since its remaining lines may never come.

use std::ops::Range;

use crate::batch::estimate::{memory_for, work_for};
use crate::batch::solving::{Solved, Solver};
use crate::console::report::CommandError;
use crate::solver::case::Board;
use crate::solver::case::limits::{Field, Limits, SOLVER};
use crate::solver::error::{Error, ErrorKind, Place};
use crate::solver::escape::excerpt;
use crate::solver::hardware::memory::reserve;

/// This is far longer than five numbers need. It limits the memory that an endless line can use.
const LONGEST_LINE: usize = 256;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// Some cases that have arrived completely.
#[derive(Default)]
pub struct Block {
    pub text: Vec<u8>,
    pub spans: Vec<CaseSpan>,
    /// The error that ends the stream after these cases, if there is one.
    pub error: Option<CommandError>,
}

impl Block {
    /// Estimates the block's memory. Its cases are solved in turn, so the largest one decides.
    pub fn memory(&self) -> u64 {
        let texts = self.spans.iter().map(|span| &self.text[span.bytes.clone()]);
        texts.map(|text| memory_for(text, text.len() as u64)).max().unwrap_or(0)
    }

    pub fn work(&self) -> u64 {
        let texts = self.spans.iter().map(|span| &self.text[span.bytes.clone()]);
        texts.map(|text| work_for(text, text.len() as u64)).sum()
    }

    /// Solves the cases up to the first error.
    pub fn solve(self, solver: Solver, threads: usize) -> (Solved, Option<CommandError>) {
        let mut all = Solved::default();
        for span in &self.spans {
            let text = &self.text[span.bytes.clone()];
            let solved = solver.solve_piece(text, threads);
            // The lenient reader accepts notes and several cases in one text, but a piece of a
            // stream may have neither.
            let is_one_case =
                |solved: &Solved| solved.issues.skipped.is_empty() && solved.answers.count() == 1;
            let bad_line =
                if solved.as_ref().is_ok_and(is_one_case) { None } else { first_bad_line(text) };
            match bad_line.map_or(solved, |error| Err(error.into())) {
                Ok(solved) => all.append(solved),
                Err(error) => return (all, Some(in_stream(error, span.line - 1, span.case))),
            }
        }
        (all, self.error)
    }
}

/// The position of one case in its block, and in the stream.
pub struct CaseSpan {
    pub bytes: Range<usize>,
    pub case: usize,
    pub line: usize,
}

/// The state of splitting one stream.
#[derive(Default)]
pub struct Splitter {
    /// The problem's own limits, if they must be enforced.
    strict_limits: Option<Limits>,
    /// The text of the case that is still arriving, after any cases that `feed` has just completed.
    text: Vec<u8>,
    start: usize,
    scanned: usize,
    /// The number of lines that the arriving case still needs, once its header is known.
    lines_left: Option<usize>,
    lines_in_case: usize,
    lines_before: usize,
    cases_before: usize,
}

impl Splitter {
    pub fn new(solver: Solver) -> Self {
        Splitter { strict_limits: solver.strict.then_some(solver.limits), ..Splitter::default() }
    }

    /// Returns how many lines follow a header. For a header that the reader will refuse it returns
    /// 0, so that the error is reported at once.
    fn lines_after(&self, [rows, cols, sharks]: [u64; 3]) -> Option<u32> {
        let limits = self.strict_limits.unwrap_or(SOLVER);
        let rows = limits.admit(Field::Rows, rows, Board::default())?;
        let cols = limits.admit(Field::Cols, cols, Board::default())?;
        limits.admit(Field::Count, sharks, Board { rows, cols })
    }
    /// Adds bytes, and returns the cases that they complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Block {
        reserve(&mut self.text, bytes.len());
        self.text.extend_from_slice(bytes);
        let mut spans = Vec::new();
        while self.take_header() && self.take_sharks() {
            self.cases_before += 1;
            let bytes = self.start..self.scanned;
            spans.push(CaseSpan { bytes, case: self.cases_before, line: self.lines_before + 1 });
            self.lines_before += self.lines_in_case;
            self.start = self.scanned;
            self.lines_left = None;
        }
        if self.start == 0 {
            return Block::default();
        }
        let rest = self.text[self.start..].to_vec();
        self.scanned -= std::mem::take(&mut self.start);
        Block { text: std::mem::replace(&mut self.text, rest), spans, error: None }
    }

    /// Skips blank lines and reads a header. Returns `false` if it has not arrived, or is not a
    /// header.
    fn take_header(&mut self) -> bool {
        while self.lines_left.is_none() {
            if self.text[self.start..].starts_with(BOM) {
                self.start += BOM.len();
            }
            self.scanned = self.start;
            let rest = &self.text[self.start..];
            let Some(feed) = memchr::memchr(b'\n', rest) else { return false };
            if rest[..feed].trim_ascii().is_empty() {
                self.start += feed + 1;
                self.lines_before += 1;
                continue;
            }
            let Some(header) = numbers(&rest[..feed]) else { return false };
            let sharks = self.lines_after(header).unwrap_or(0);
            self.scanned += feed + 1;
            self.lines_in_case = 1 + sharks as usize;
            self.lines_left = Some(sharks as usize);
        }
        true
    }

    /// Advances over the sharks' lines. Returns `false` if some of them have not arrived.
    fn take_sharks(&mut self) -> bool {
        let Some(left) = &mut self.lines_left else { return false };
        while *left > 0 && self.scanned < self.text.len() {
            // Counting line feeds is many times faster than finding each one, and a line has more
            // than 8 bytes.
            let rest = &self.text[self.scanned..];
            let stretch = &rest[..rest.len().min(8 * *left + 32)];
            let feeds = memchr::memchr_iter(b'\n', stretch).count();
            let last = if feeds < *left {
                None
            } else {
                memchr::memchr_iter(b'\n', stretch).nth(*left - 1)
            };
            self.scanned += last.map_or(stretch.len(), |feed| feed + 1);
            *left = left.saturating_sub(feeds);
        }
        *left == 0
    }

    /// Returns an error if the latest lines show that the arriving text cannot become a case.
    pub fn error_so_far(&self) -> Option<CommandError> {
        let mut lines = self.text.rsplit(|&byte| byte == b'\n');
        let unfinished = lines.next()?;
        let lines_come = self.lines_left.map_or(0, |left| self.lines_in_case - left);
        let looks_right = match lines.next() {
            Some(last) if lines_come > 1 => numbers::<5>(last).is_some(),
            Some(_) => lines_come == 1,
            None => true,
        };
        let is_short =
            unfinished.len() <= LONGEST_LINE && self.text.len() <= (lines_come + 1) * LONGEST_LINE;
        if looks_right && is_short { None } else { self.error_at_end() }
    }

    /// Returns an error if the stream must not end at this point.
    pub fn error_at_end(&self) -> Option<CommandError> {
        if self.text.trim_ascii().is_empty() && self.text.len() <= LONGEST_LINE {
            return None;
        }
        let error = first_bad_line(&self.text).unwrap_or_else(|| {
            let expected = self.lines_in_case - 1;
            let found = expected - self.lines_left.unwrap_or(0);
            let cause =
                format!("too few sharks: M is {expected}, but the input ends after {found}");
            Error::new(ErrorKind::TooFewSharks, cause).at(Place { line: found + 1, column: 1 })
        });
        Some(in_stream(error.into(), self.lines_before, self.cases_before + 1))
    }
}

fn numbers<const COUNT: usize>(line: &[u8]) -> Option<[u64; COUNT]> {
    let mut words = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let mut values = [0; COUNT];
    for value in &mut values {
        *value = words.next()?.parse().ok()?;
    }
    (words.next().is_none() && line.len() < LONGEST_LINE).then_some(values)
}

/// Finds the first line of a case that is neither its header nor a shark, or that has no line end.
fn first_bad_line(text: &[u8]) -> Option<Error> {
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let (fits, expected) = match number {
            1 => (numbers::<3>(line).is_some(), "a case's R C M"),
            _ => (numbers::<5>(line).is_some(), "a shark's five numbers"),
        };
        if fits && line.ends_with(b"\n") {
            continue;
        }
        let found = excerpt(line.trim_ascii_end());
        let is_numeric =
            line.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
        let error = if is_numeric && !line.ends_with(b"\n") && line.len() <= LONGEST_LINE {
            let cause = format!("the input is cut off: its last line, `{found}`, has no newline");
            Error::new(ErrorKind::TooFewSharks, cause)
        } else {
            let kind = if is_numeric { ErrorKind::FieldCount } else { ErrorKind::NotANumber };
            Error::new(kind, format!("expected {expected}, found `{found}`"))
        };
        return Some(error.at(Place { line: number, column: 1 }));
    }
    None
}

/// Gives an error in one case's text its place in the whole stream.
fn in_stream(mut error: CommandError, lines_before: usize, case: usize) -> CommandError {
    error.cause.skip_lines(lines_before);
    error.cause.case = Some(case);
    error
}
