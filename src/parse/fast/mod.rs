//! The reader for canonical text. It checks every byte and value, and gives up without a reason.
//!
//! It accepts exactly the canonical cases within the solver's limits, so giving up also tells
//! the caller that a text is not canonical.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(target_arch = "x86_64")]
mod shapes;
#[cfg(target_arch = "x86_64")]
mod windows;

use rayon::prelude::*;

use crate::case::limits::{Field, SOLVER};
use crate::case::{Board, Case, Sharks, SharksMut};
use crate::cpu::Vectors;

/// The text that one thread takes at a time. A full 100×100 board fits in one piece.
const PIECE_BYTES: usize = 1 << 18;
/// "1 1 0 1 1\n"
const SHORTEST_LINE: usize = 10;

pub fn read(text: &[u8], vectors: Vectors) -> Option<Case> {
    read_in_pieces(text, PIECE_BYTES, vectors)
}

pub fn read_in_pieces(text: &[u8], piece_bytes: usize, vectors: Vectors) -> Option<Case> {
    let mut body = text;
    let [rows, cols, count] = portable::line(&mut body)?;
    let side = |field: Field, value: u64| SOLVER.admit(field, value, Board::default());
    let board = Board { rows: side(Field::Rows, rows)?, cols: side(Field::Cols, cols)? };
    let count = SOLVER.admit(Field::Count, count, board)? as usize;
    // The header alone never decides how much is allocated.
    (count * SHORTEST_LINE <= body.len()).then_some(())?;
    let sharks = if body.len() <= piece_bytes {
        read_whole(body, count, board, vectors)?
    } else {
        read_side_by_side(&split(body, piece_bytes), count, board, vectors)?
    };
    Case::from_checked(board, sharks, vectors).ok()
}

fn read_whole(body: &[u8], count: usize, board: Board, vectors: Vectors) -> Option<Sharks> {
    let mut sharks = Sharks::zeroed(count);
    fill(body, sharks.as_mut(), board, vectors)?;
    Some(sharks)
}

fn read_side_by_side(
    pieces: &[&[u8]],
    count: usize,
    board: Board,
    vectors: Vectors,
) -> Option<Sharks> {
    let lines: Vec<usize> = pieces
        .par_iter()
        .map(|piece| {
            vectors.run(
                #[inline(always)]
                || count_lines(piece),
            )
        })
        .collect();
    let mut sharks = (lines.iter().sum::<usize>() == count).then(|| Sharks::zeroed(count))?;
    let mut rest = sharks.as_mut();
    let runs: Vec<SharksMut> =
        lines.iter().map(|&lines| rest.take(lines)).collect::<Option<_>>()?;
    pieces.par_iter().zip(runs).try_for_each(|(piece, run)| fill(piece, run, board, vectors))?;
    Some(sharks)
}

/// Cuts `body` after the first line end past every `piece_bytes`.
fn split(mut body: &[u8], piece_bytes: usize) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !body.is_empty() {
        let beyond = body.iter().skip(piece_bytes).position(|&byte| byte == b'\n');
        let (piece, rest) = body.split_at(beyond.map_or(body.len(), |end| piece_bytes + end + 1));
        pieces.push(piece);
        body = rest;
    }
    pieces
}

#[inline(always)]
fn count_lines(text: &[u8]) -> usize {
    // Counting in bytes, as long as none can overflow, fills the vector lanes.
    let (blocks, tail) = text.as_chunks::<128>();
    let count =
        |block: &[u8]| block.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>() as usize;
    blocks.iter().map(|block| count(block)).sum::<usize>() + count(tail)
}

/// Reads `text`, which must be exactly one line for each of `sharks`.
fn fill(mut text: &[u8], mut sharks: SharksMut, board: Board, vectors: Vectors) -> Option<()> {
    match vectors {
        Vectors::Portable => {}
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2(proof) => proof.run(
            #[inline(always)]
            || windows::fill_most(avx2::Reader::new(proof), &mut text, &mut sharks, board),
        )?,
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx512(proof) => proof.run(
            #[inline(always)]
            || windows::fill_most(avx512::Reader::new(proof), &mut text, &mut sharks, board),
        )?,
    }
    portable::fill(&mut text, &mut sharks, board)?;
    text.is_empty().then_some(())
}
