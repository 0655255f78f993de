//! The reader for plain text. It checks every byte and value, and gives up without a reason.
//!
//! *Plain* text is canonical cases, one after another, as a program or an editor saves them:
//! perhaps with a BOM, CRLF, no final newline, their count on the first line, and blank lines
//! between them. A header has three numbers and a shark five, so a long text can be cut at headers,
//! and its cases read side by side.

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

/// "1 1 0 1 1\n"
pub const SHORTEST_LINE: usize = 10;
/// A full 100×100 board fits in one piece.
pub const PIECE_BYTES: usize = 1 << 18;
/// Enough sections that threads finish together, and few enough that finding their starts is cheap.
const SECTIONS_PER_THREAD: usize = 32;

#[derive(Clone, Copy)]
pub struct Reader {
    pub set: InstructionSet,
    /// The least text that is worth handing to another thread.
    pub piece_bytes: usize,
    pub threads: usize,
}

/// What the visitor made of the cases.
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

    /// The one case of a canonical text.
    pub fn canonical_case(self, text: &[u8]) -> Option<Case> {
        let mut rest = text;
        let header = Header::take(&mut rest)?;
        let case = case::take(&mut rest, header, self)?;
        (rest.is_empty() && header.line_end == LineEnd::Lf && text.ends_with(b"\n")).then_some(case)
    }

    /// `None` if the text is not plain. The visitor may have seen some of its cases by then.
    pub fn read<V: Visitor>(self, text: &[u8], visitor: &V) -> Option<Visited<V::Output>> {
        let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let count = take_count(&mut rest);
        let starts_with_header = rest.len() == text.len();
        let mut visited = Visited { output: V::Output::default(), cases: 0, canonical: false };
        // The first case is usually the only one. Large ones follow it in turn, on every thread.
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

    /// Takes a case and the blank lines after it, and says whether the case itself ended the text.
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
        // A note after a large case must not cost the time to solve it twice.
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
        let mut visited = Visited { output: V::Output::default(), cases: 0, canonical: false };
        while !section.is_empty() {
            self.visit_next(&mut section, visitor, &mut visited)?;
        }
        Some(visited)
    }

    /// Cuts `text` into chunks of whole cases: each starts at the first header of an equal share.
    fn sections(self, text: &[u8]) -> Vec<&[u8]> {
        let share = self.piece_bytes.max(text.len() / SECTIONS_PER_THREAD / self.threads);
        let header_in = |number: usize| {
            let mut line = next_line(text, number * share);
            while line < text.len() && line <= (number + 1) * share {
                let next = next_line(text, line);
                // The spaces rule out a shark's line more cheaply than reading it would.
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

/// Takes a first line that holds one number, and the blank lines after it.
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
