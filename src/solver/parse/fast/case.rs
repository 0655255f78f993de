//! Reads one case from the front of a text. A large case is split at line ends, and read in
//! parallel.

use super::scalar::{self, LineEnd};
use super::{Reader, SHORTEST_LINE, vector};
use crate::solver::case::limits::{Field, SOLVER};
use crate::solver::case::{Board, Case, SharkArrays, SharksMut};
use crate::solver::hardware::crew;
use crate::solver::hardware::simd::{InstructionSet, with_simd};
use crate::solver::hardware::stages::Stage;

/// The length of "5000 5000 1000000000 1 1000000000\r\n".
pub const LONGEST_LINE: usize = 35;
/// With fewer sharks than this, setting up the vector reader costs more than it saves.
const VECTORS_FROM_SHARKS: usize = 24;

/// A case's first line, `R C M`, and the kind of line end that it has.
#[derive(Clone, Copy)]
pub struct Header {
    board: Board,
    pub count: usize,
    pub line_end: LineEnd,
}

impl Header {
    pub fn take(text: &mut &[u8]) -> Option<Header> {
        let [rows, cols, count] = scalar::numbers(text)?;
        let line_end = LineEnd::take(text)?;
        let side = |field: Field, value: u64| SOLVER.admit(field, value, Board::default());
        let board = Board { rows: side(Field::Rows, rows)?, cols: side(Field::Cols, cols)? };
        Some(Header { board, count: SOLVER.admit(Field::Count, count, board)? as usize, line_end })
    }

    /// Whether the case is large enough to read on several threads.
    pub fn is_large(self, reader: Reader) -> bool {
        self.count * SHORTEST_LINE > reader.piece_bytes
    }
}

/// The board and the number of sharks of the case with which a plain text starts.
pub fn first_header(text: &[u8]) -> Option<(Board, usize)> {
    let header = Header::take(&mut text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text))?;
    Some((header.board, header.count))
}

/// Reads the sharks that follow `header`, and advances `text` past them.
pub fn take(text: &mut &[u8], header: Header, reader: Reader) -> Option<Case> {
    // A header must not cause a large allocation unless the text is long enough to match it.
    if header.count * SHORTEST_LINE > text.len() + 1 {
        return None;
    }
    let mut sharks = SharkArrays::unfilled(header.count);
    if header.is_large(reader) && reader.threads > 1 {
        fill_in_pieces(text, sharks.as_mut(), header, reader)?;
    } else {
        fill(text, sharks.as_mut(), header, reader.set)?;
    }
    Case::from_checked(header.board, sharks, reader.set, reader.threads).ok()
}

/// Reads the sharks in parallel. It first counts the lines of each piece, which tells every piece
/// where its sharks belong.
fn fill_in_pieces(
    text: &mut &[u8],
    mut sharks: SharksMut,
    header: Header,
    reader: Reader,
) -> Option<()> {
    let pieces = text.len().min(header.count * LONGEST_LINE).div_ceil(reader.piece_bytes);
    let start = |number: usize| match number {
        0 => 0,
        _ => next_line(text, number * reader.piece_bytes - 1),
    };
    // Each thread finds the ends of its own pieces, because the first access to a mapped page is
    // slow.
    let piece = |number: usize| &text[start(number)..start(number + 1)];
    let count = |number: usize| count_lines(piece(number));
    let mut chunks = Vec::new();
    for lines in crew::map(reader.threads, Stage::Parse, 0..pieces, count) {
        if sharks.len() > 0 {
            chunks.push(sharks.split_off_front(lines.min(sharks.len()))?);
        }
    }
    let read = |(number, chunk): (usize, SharksMut)| {
        let mut rest = piece(number);
        fill(&mut rest, chunk, header, reader.set)?;
        Some(start(number + 1) - rest.len())
    };
    let ends = crew::map(reader.threads, Stage::Parse, chunks.into_iter().enumerate(), read);
    let ends: Vec<usize> = ends.into_iter().collect::<Option<_>>()?;
    if sharks.len() > 0 {
        return None;
    }
    *text = &text[*ends.last()?..];
    Some(())
}

/// Returns the start of the first line after `offset`, or the end of the text.
pub fn next_line(text: &[u8], offset: usize) -> usize {
    let feed = text.get(offset..).and_then(|rest| memchr::memchr(b'\n', rest));
    feed.map_or(text.len(), |feed| offset + feed + 1)
}

fn count_lines(piece: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', piece).count()
        + usize::from(piece.last().is_some_and(|&last| last != b'\n'))
}

fn fill(
    text: &mut &[u8],
    mut sharks: SharksMut,
    header: Header,
    set: InstructionSet,
) -> Option<()> {
    let Header { board, line_end, .. } = header;
    if sharks.len() >= VECTORS_FROM_SHARKS && !matches!(set, InstructionSet::Portable(_)) {
        with_simd!(set, simd => vector::fill_most(simd, text, &mut sharks, board, line_end))?;
    }
    scalar::fill(text, &mut sharks, board, line_end)
}
