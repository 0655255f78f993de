//! The vector kernel for lines whose speed or size has nine or ten digits.
//!
//! Such a line does not fit the two 16-byte loads of `vector`. So it gets three: the line's start,
//! the 16 bytes that end with the direction, and the 16 that end with the line end. The places of
//! the spaces give each field's length, and the lengths pick two shuffles, which fill in different
//! bytes of the result:
//!
//! ```text
//! the line   "12 7 987654321 3 1000000000\n"
//!             r    d s  s    s      c    \n z z    z
//! shuffled   0012 0309 8765 4321 | 0007 \n010 0000 0000
//! ```
//!
//! Every byte is checked, as in `vector`. A byte that is none of the four spaces lands in the
//! result, where it must be a digit or the line end.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u8x16, u8x32, u16x8, u32x4, u32x8};

use super::scalar::LineEnd;
use super::shuffles::{Shuffle, ZERO};
use super::vector::{BATCH, Digits, weights};
use crate::solver::case::SharksMut;
use crate::solver::case::limits::SOLVER;

/// The places of the direction and of the line end among the aligned bytes.
const DIRECTION: usize = 5;
const LINE_END: usize = 20;
/// How many bytes before a line's start are loaded with it.
const LEAD: usize = 16;

const EMPTY: Shuffle = Shuffle { shuffle: [ZERO; 32], min: [0; 32] };

/// The shuffles for the row and the column, indexed by 4 × (row digits − 1) + (column digits − 1).
static PLACES: [Shuffle; 16] = {
    let mut layouts = [EMPTY; 16];
    let mut number = 0;
    while number < 16 {
        let row_digits = number / 4 + 1;
        add_field(&mut layouts[number], 0, row_digits, 4);
        add_field(&mut layouts[number], row_digits + 1, number % 4 + 1, 20);
        number += 1;
    }
    layouts
};

/// The shuffles for the other fields, indexed by 16 × (speed digits − 1) + (size digits − 1).
static NUMBERS: [Shuffle; 256] = {
    // No digit reaches this minimum, so a field of over ten digits is refused.
    let mut layouts = [Shuffle { min: [10; 32], ..EMPTY }; 256];
    let mut number = 0;
    while number < 256 {
        let speed_digits = number / 16 + 1;
        let size_digits = number % 16 + 1;
        if speed_digits <= 10 && size_digits <= 10 {
            let mut layout = EMPTY;
            add_field(&mut layout, 14 - speed_digits, speed_digits, 16);
            add_field(&mut layout, 15 - size_digits, size_digits, 32);
            layout.shuffle[DIRECTION] = 15;
            layout.shuffle[LINE_END] = 15;
            layouts[number] = layout;
        }
        number += 1;
    }
    layouts
};

/// Sends `digits` bytes from `source` on to the aligned bytes before `end`.
const fn add_field(layout: &mut Shuffle, source: usize, digits: usize, end: usize) {
    layout.min[end - digits] = (digits > 1) as u8;
    let mut offset = 0;
    while offset < digits {
        layout.shuffle[end - digits + offset] = (source + offset) as u8;
        offset += 1;
    }
}

/// Writes each line as eight 16-bit groups, and says whether all were well formed. The lines begin
/// `LEAD` bytes into `text`, and `ends` are the places of their line feeds from there.
#[inline(always)]
pub fn convert<S: Simd>(
    simd: S,
    text: &[u8],
    ends: &[u16],
    line_end: LineEnd,
    groups: &mut [[u32; 4]],
) -> bool {
    let carriage_return = line_end.bytes().len() - 1;
    let mut digits = Digits::new(simd, LINE_END);
    let mut errors = 0;
    let mut start = 0;
    let pairs = groups.as_flattened_mut().as_chunks_mut::<8>().0;
    for (two_ends, pair) in ends.as_chunks::<2>().0.iter().zip(pairs) {
        let mut lines = [u32x8::splat(simd, 0); 2];
        for (line, &feed) in lines.iter_mut().zip(two_ends) {
            let Some(bytes) = text.get(start..start + 80) else { return false };
            let length = usize::from(feed).wrapping_sub(start + carriage_return);
            *line = convert_line(simd, bytes, length, &mut digits, &mut errors);
            start = usize::from(feed) + 1;
        }
        lines[0].relaxed_narrow(lines[1]).bitcast::<u32x8<S>>().store_slice(pair);
    }
    errors == 0 && digits.are_valid(line_end)
}

/// Converts one line. It sets a bit of `errors` if a field has a length that no shuffle handles.
#[inline(always)]
fn convert_line<S: Simd>(
    simd: S,
    bytes: &[u8],
    length: usize,
    digits: &mut Digits<S>,
    errors: &mut usize,
) -> u32x8<S> {
    let head = u8x32::from_slice(simd, &bytes[LEAD..LEAD + 32]);
    let mut spaces = head.simd_eq(b' ').to_bitmask() as u32;
    let [after_row, after_col, after_speed, after_direction] = [(); 4].map(|()| {
        let place = spaces.trailing_zeros() as usize;
        spaces &= spaces.wrapping_sub(1);
        place
    });
    // Each of these is a field's length minus 1, so that an empty field wraps round to a huge
    // number.
    let row = after_row.wrapping_sub(1);
    let col = after_col.wrapping_sub(after_row + 2);
    let speed = after_speed.wrapping_sub(after_col + 2);
    let direction = after_direction.wrapping_sub(after_speed + 2);
    let size = length.wrapping_sub(after_direction + 2);
    *errors |= direction | (row | col) >> 2 | (speed | size) >> 4;

    let places = &PLACES[row.wrapping_mul(4).wrapping_add(col) % 16];
    let numbers = &NUMBERS[speed.wrapping_mul(16).wrapping_add(size) % 256];
    let up_to = |last: usize| u8x16::from_slice(simd, &bytes[LEAD + last - 15..][..16]);
    let starts = u8x32::block_splat(head.split().0) - b'0';
    let ends = up_to(after_speed + 1).combine(up_to(length % 64)) - b'0';
    let aligned = starts.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &places.shuffle))
        | ends.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &numbers.shuffle));
    let minimum = u8x32::from_slice(simd, &places.min) | u8x32::from_slice(simd, &numbers.min);

    // A weight of 256 keeps the direction apart from the speed's first two digits.
    let mut weights = [[100, 1]; 8];
    weights[DIRECTION / 4] = [256, 1];
    let weights = i16x16::from_slice(simd, weights.as_flattened());
    digits.pairs(aligned, minimum).pairwise_dot_product(weights).bitcast()
}

/// Turns the groups into an array for each field. It fails if a speed or a size is too large.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, groups: &[[u32; 4]], sharks: &mut SharksMut) -> Option<()> {
    for (number, batch) in groups.as_chunks::<BATCH>().0.iter().enumerate() {
        let (front, back) = batch.as_flattened().split_at(16);
        let front = u32x4::load_four_interleaved(simd, front);
        let back = u32x4::load_four_interleaved(simd, back);
        // Each 32-bit lane holds two groups: (r, d and s), (s, s), (c, z) and (z, z).
        let direction: u16x8<S> = (front[0] >> 24).relaxed_narrow(back[0] >> 24);
        let speed = joined(front[0].combine(back[0]), front[1].combine(back[1]));
        let size = joined(front[2].combine(back[2]), front[3].combine(back[3]));

        let ids = number * BATCH..(number + 1) * BATCH;
        (front[0] & 0xffff)
            .relaxed_narrow(back[0] & 0xffff)
            .store_slice(&mut sharks.row[ids.clone()]);
        (front[2] & 0xffff)
            .relaxed_narrow(back[2] & 0xffff)
            .store_slice(&mut sharks.col[ids.clone()]);
        speed.store_slice(&mut sharks.speed[ids.clone()]);
        size.store_slice(&mut sharks.size[ids.clone()]);
        sharks.direction[ids]
            .copy_from_slice(&direction.relaxed_narrow(direction).as_slice()[..BATCH]);
    }
    (SOLVER.speed.contains_all(sharks.speed) && SOLVER.size.contains_all(sharks.size)).then_some(())
}

/// Joins a number's first two digits, in the third byte of `high`, with its last two groups of
/// four.
#[inline(always)]
fn joined<S: Simd>(high: u32x8<S>, low: u32x8<S>) -> u32x8<S> {
    let simd = high.simd;
    // Anything above 10 is out of range, and capping it keeps the product from wrapping.
    let first_digits = ((high >> 16) & 0xff).min(u32x8::splat(simd, 11));
    let rest = low.bitcast::<i16x16<S>>().pairwise_dot_product(weights(simd, 10_000, 1));
    first_digits * 100_000_000 + rest.bitcast::<u32x8<S>>()
}
