//! What the vector readers share: they take a window of text at a time, whole lines only, and
//! leave to the portable reader whatever they cannot convert.

use super::portable;
use crate::case::limits::{Field, SOLVER};
use crate::case::{Board, SharksMut};

/// Small enough that a window's text and results stay in the nearest cache.
pub const WINDOW: usize = 4096;
/// Lines are stored eight at a time.
pub const GROUP: usize = 8;
/// Where the digits of `r c s d z` are right-aligned in 32 bytes, as (end, most digits):
/// `rrrr cccc ssssssss .......d zzzzzzzz`.
pub const SLOTS: [(usize, usize); 5] = [(4, 4), (8, 4), (16, 8), (24, 1), (32, 8)];

/// A reader of windows. Where it checks a byte it converts it from the same load, and no address
/// depends on a second look, so a mapped file that changes meanwhile cannot lead it astray.
pub trait Kernels {
    /// Counts the lines at the front of `text` that `convert` should take next.
    fn find_lines(&mut self, text: &[u8]) -> Option<usize>;

    /// Converts those lines, and returns their length. `None` if one is malformed, or has a
    /// value of more than eight digits.
    fn convert(&mut self, text: &[u8], sharks: &mut SharksMut) -> Option<usize>;
}

/// Takes whole lines off `text` into the front of `sharks`, and may leave the last few.
#[inline(always)]
pub fn fill_most(
    mut kernels: impl Kernels,
    text: &mut &[u8],
    sharks: &mut SharksMut,
    board: Board,
) -> Option<()> {
    while let lines @ 1.. = kernels.find_lines(text)? {
        let mut run = sharks.take(lines)?;
        match kernels.convert(text, &mut run) {
            Some(length) => *text = text.get(length..).filter(|_| within_limits(&run, board))?,
            None => portable::fill(text, &mut run, board)?,
        }
    }
    Some(())
}

#[inline(always)]
fn within_limits(sharks: &SharksMut, board: Board) -> bool {
    let span = |field: Field| SOLVER.span(field, board);
    span(Field::Row).holds_all(sharks.row)
        && span(Field::Col).holds_all(sharks.col)
        && span(Field::Speed).holds_all(sharks.speed)
        && span(Field::Direction).holds_all(sharks.direction)
        && span(Field::Size).holds_all(sharks.size)
}

type Group<'a> = (
    &'a mut [u16; GROUP],
    &'a mut [u16; GROUP],
    &'a mut [u32; GROUP],
    &'a mut [u8; GROUP],
    &'a mut [u32; GROUP],
);

/// The rows, columns, speeds, directions and sizes of each whole group of sharks.
#[inline(always)]
pub fn groups<'a>(sharks: &'a mut SharksMut) -> impl Iterator<Item = Group<'a>> {
    fn cut<T>(field: &mut [T]) -> impl Iterator<Item = &mut [T; GROUP]> {
        field.as_chunks_mut().0.iter_mut()
    }
    let SharksMut { row, col, speed, direction, size } = sharks;
    let fields = cut(row).zip(cut(col)).zip(cut(speed)).zip(cut(direction)).zip(cut(size));
    fields.map(|((((row, col), speed), direction), size)| (row, col, speed, direction, size))
}

#[cfg(test)]
mod tests {
    use super::super::{avx2, avx512};
    use super::*;
    use crate::case::Sharks;
    use crate::cpu::Vectors;

    /// Falling back on the portable reader would hide a kernel that never converts anything.
    fn converts_every_shape(mut kernels: impl Kernels) {
        for shape in 0..1024 {
            let [row, col, speed, size] = [shape % 4, shape / 4 % 4, shape / 16 % 8, shape / 128]
                .map(|digits| 98_765_432 / 10_u32.pow(7 - digits));
            let text = format!("{row} {col} {speed} 3 {size}\n").repeat(40);
            let lines = kernels.find_lines(text.as_bytes()).unwrap();
            let mut sharks = Sharks::zeroed(lines);
            assert_eq!(
                kernels.convert(text.as_bytes(), &mut sharks.as_mut()),
                Some(text.len() / 40 * lines)
            );
            assert!(
                lines >= GROUP
                    && (0..lines).all(|id| sharks.get(id).numbers() == [row, col, speed, 3, size])
            );
        }
    }

    #[test]
    fn the_kernels_convert_every_shape_themselves() {
        for vectors in Vectors::available() {
            match vectors {
                Vectors::Portable => {}
                Vectors::Avx2(proof) => converts_every_shape(avx2::Reader::new(proof)),
                Vectors::Avx512(proof) => converts_every_shape(avx512::Reader::new(proof)),
            }
        }
    }
}
