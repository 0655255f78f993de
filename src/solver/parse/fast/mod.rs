//! The fast reader, for plain text. It checks every byte and value, and gives up without a reason
//! if anything is unusual.
//!
//! *Plain* text is a series of canonical cases, as a program or an editor saves them. It may have a
//! BOM, CRLF line ends, no final newline, the number of cases on its first line, and blank lines
//! between cases. A header has three numbers and a shark has five, so a long text can be split at
//! headers, and its cases read in parallel.

mod case;
mod long_lines;
mod scalar;
pub mod shuffles;
mod vector;

use super::Visitor;
use crate::solver::case::Case;
use crate::solver::hardware::crew;
use crate::solver::hardware::simd::InstructionSet;
use crate::solver::hardware::stages::Stage;
use case::{Header, next_line};
use scalar::LineEnd;

pub use case::{LONGEST_LINE, first_header};

/// The length of "1 1 0 1 1\n".
pub const SHORTEST_LINE: usize = 10;
/// A full 100×100 board fits in one piece.
pub const PIECE_BYTES: usize = 1 << 18;
/// With this many sections the threads finish together, and finding the sections' starts stays
/// cheap.
const SECTIONS_PER_THREAD: usize = 32;

/// The settings of the fast reader.
#[derive(Clone, Copy)]
pub struct Reader {
    pub set: InstructionSet,
    /// The smallest amount of text that is worth giving to another thread.
    pub piece_bytes: usize,
    pub threads: usize,
}

/// The visitor's output for a whole text.
#[derive(Default)]
pub struct Visited<Output> {
    pub output: Output,
    cases: u64,
    /// Whether the text was one case in the canonical form.
    pub canonical: bool,
}

impl Reader {
    pub fn new(threads: usize) -> Self {
        Reader { set: InstructionSet::chosen(), piece_bytes: PIECE_BYTES, threads }
    }

    /// Returns the case, if the text is exactly one case in the canonical form.
    pub fn canonical_case(self, text: &[u8]) -> Option<Case> {
        let mut rest = text;
        let header = Header::take(&mut rest)?;
        let case = case::take(&mut rest, header, self)?;
        (rest.is_empty() && header.line_end == LineEnd::Lf && text.ends_with(b"\n")).then_some(case)
    }

    /// Visits every case. Returns `None` if the text is not plain, by which time the visitor may
    /// have seen some cases.
    pub fn read<V: Visitor>(self, text: &[u8], visitor: &V) -> Option<Visited<V::Output>> {
        let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let count = take_count(&mut rest);
        let starts_with_header = rest.len() == text.len();
        let mut visited = Visited::default();
        // The first case is usually the only one. Large cases are read one at a time, each on all
        // threads.
        while !rest.is_empty() {
            let header = Header::take(&mut &*rest)?;
            if visited.cases > 0 && !header.is_large(self) && self.threads > 1 {
                break;
            }
            let is_last_byte = self.visit_next(&mut rest, visitor, &mut visited)?;
            visited.canonical = visited.cases == 1
                && starts_with_header
                && is_last_byte
                && header.line_end == LineEnd::Lf
                && text.ends_with(b"\n");
        }
        if !rest.is_empty() {
            let sections = self.sections(rest);
            let threads = (self.threads / sections.len()).max(1);
            let read = |section| Reader { threads, ..self }.read_section(section, visitor);
            for section in crew::map(self.threads, Stage::Parse, sections, read) {
                let section = section?;
                V::append(&mut visited.output, section.output);
                visited.cases += section.cases;
            }
        }
        (visited.cases > 0 && count.is_none_or(|count| count == visited.cases)).then_some(visited)
    }

    /// Reads a case and the blank lines after it. Returns whether the case itself ended the text.
    fn visit_next<V: Visitor>(
        self,
        text: &mut &[u8],
        visitor: &V,
        visited: &mut Visited<V::Output>,
    ) -> Option<bool> {
        let header = Header::take(text)?;
        let case = case::take(text, header, self)?;
        let ends_text = text.is_empty();
        skip_blank_lines(text);
        // Check what follows a large case before solving it. If the lenient reader had to take over
        // afterwards, the case would be solved twice.
        if header.is_large(self) && !text.is_empty() {
            Header::take(&mut &**text)?;
        }
        visitor.visit(&mut visited.output, case, self.threads);
        visited.cases += 1;
        Some(ends_text)
    }

    fn read_section<V: Visitor>(
        self,
        mut section: &[u8],
        visitor: &V,
    ) -> Option<Visited<V::Output>> {
        let mut visited = Visited::default();
        while !section.is_empty() {
            self.visit_next(&mut section, visitor, &mut visited)?;
        }
        Some(visited)
    }

    /// Splits `text` into sections of whole cases. It is divided equally, and each section starts
    /// at the first header of its part.
    fn sections(self, text: &[u8]) -> Vec<&[u8]> {
        let share = self.piece_bytes.max(text.len() / SECTIONS_PER_THREAD / self.threads);
        let header_in = |number: usize| {
            let mut line = next_line(text, number * share);
            while line < text.len() && line <= (number + 1) * share {
                let next = next_line(text, line);
                // Counting the spaces is a cheaper way to rule out a shark's line than parsing it.
                if text[line..next].iter().filter(|&&byte| byte == b' ').count() == 2 {
                    return Some(line);
                }
                line = next;
            }
            None
        };
        let mut starts = vec![0];
        let later = crew::map(self.threads, Stage::Parse, 1..text.len().div_ceil(share), header_in);
        starts.extend(later.into_iter().flatten());
        starts.push(text.len());
        starts.array_windows().map(|&[start, end]| &text[start..end]).collect()
    }
}

/// Reads a first line that has a single number, and the blank lines after it.
fn take_count(text: &mut &[u8]) -> Option<u64> {
    let mut rest = *text;
    let [count] = scalar::numbers(&mut rest)?;
    LineEnd::take(&mut rest)?;
    skip_blank_lines(&mut rest);
    *text = rest;
    Some(count)
}

fn skip_blank_lines(text: &mut &[u8]) {
    while let [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] = *text {
        *text = rest;
    }
}
