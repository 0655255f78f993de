//! Parses sharks' lines with vector instructions, one window of text at a time.
//!
//! 1. Find the window's line ends, 64 bytes at a time.
//! 2. For each line, the positions of its spaces select a shuffle from `shuffles`. It moves the
//!    digits to fixed positions, and two multiplies turn each group of four digits into a number.
//! 3. Transpose the lines, eight at a time, into one array per field.
//!
//! ```text
//! the line   "12 7 54321 3 980"
//!             r    c    -    s      s    d    z    z
//! shuffled   0012 0007 0000 0005 | 4321 0003 0000 0980
//! groups       12    7    0    5 | 4321    3    0  980      s = 5 × 10,000 + 4,321
//! ```
//!
//! A shuffle reaches only 16 bytes. So the left half is taken from the line's first 16 bytes, and
//! the right half from its last 16.
//!
//! A window that has a speed or a size of nine or ten digits goes to `long_lines` instead.
//!
//! Every byte is checked. A line's spaces and length must match its shuffle, every other byte must
//! be a digit, and no number may have a leading zero. The checks do not branch: errors are
//! accumulated, and tested once per window.

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, i16x16, u8x16, u8x32, u8x64, u16x8, u16x16, u32x4, u32x8};

use super::scalar::{self, LineEnd};
use super::{SHORTEST_LINE, long_lines, shuffles};
use crate::solver::case::limits::{Field, SOLVER};
use crate::solver::case::{Board, SharksMut};

/// A window is small enough that its text and its results stay in the L1 cache.
const WINDOW: usize = 4096;
const BLOCK: usize = 64;
/// The number of bytes that are loaded for each line.
const LINE_BYTES: usize = 32;
const LINES_PER_BLOCK: usize = BLOCK.div_ceil(SHORTEST_LINE);
const MAX_LINES: usize = WINDOW / BLOCK * LINES_PER_BLOCK;
/// The number of lines that are transposed together.
pub const BATCH: usize = 8;

// Eight digits cannot break these limits, so speeds and sizes need no check of their range.
const _: () = assert!(SOLVER.speed.low == 0 && SOLVER.speed.high >= 99_999_999);
const _: () = assert!(SOLVER.size.low == 0 && SOLVER.size.high >= 99_999_999);

/// Reads lines from `text` into the front of `sharks`. It leaves the last few to the scalar reader.
#[inline(always)]
pub fn fill_most<S: Simd>(
    simd: S,
    text: &mut &[u8],
    sharks: &mut SharksMut,
    board: Board,
    line_end: LineEnd,
) -> Option<()> {
    // A load can start 16 bytes before its line, so the first two lines are read by the scalar
    // reader.
    let whole = *text;
    scalar::fill(text, &mut sharks.split_off_front(2)?, board, line_end)?;
    let mut ends = [0; MAX_LINES];
    let mut groups = [[0; 4]; MAX_LINES];
    let mut has_long_numbers = false;
    while sharks.len() >= BATCH {
        // In a file of many small cases, most of a full window would belong to the next case.
        let window =
            text.len().saturating_sub(LINE_BYTES).min(WINDOW).min(sharks.len() * LINE_BYTES);
        let lines = find_ends(simd, &text[..window], &mut ends).min(sharks.len()) / BATCH * BATCH;
        if lines == 0 {
            break;
        }
        let mut chunk = sharks.split_off_front(lines)?;
        let first = whole.len() - text.len();
        let ends = &ends[..lines];
        // SAFETY: `find_ends` notes the line feeds in rising order.
        if !has_long_numbers && unsafe { convert(simd, whole, first, ends, line_end, &mut groups) }
        {
            transpose(simd, &groups[..lines], &mut chunk);
        } else if long_lines::convert(simd, &whole[first - 16..], ends, line_end, &mut groups) {
            // More such lines are likely to follow, so the short kernel is not tried on them.
            has_long_numbers = true;
            long_lines::transpose(simd, &groups[..lines], &mut chunk)?;
        } else {
            scalar::fill(text, &mut chunk, board, line_end)?;
            continue;
        }
        if !is_on_board(&chunk, board) {
            return None;
        }
        *text = &text[usize::from(ends[lines - 1]) + 1..];
    }
    Some(())
}

/// Records the positions of the line feeds, and returns their number. It stops at lines that are
/// too short to be sharks.
#[inline(always)]
fn find_ends<S: Simd>(simd: S, window: &[u8], ends: &mut [u16; MAX_LINES]) -> usize {
    /// Always writing this many positions avoids mispredicted branches. The extra ones are
    /// overwritten.
    const USUAL: usize = 5;
    let mut lines = 0;
    for (number, block) in window.as_chunks::<BLOCK>().0.iter().enumerate() {
        let mut feeds = u8x64::from_slice(simd, block).simd_eq(b'\n').to_bitmask();
        let found = feeds.count_ones() as usize;
        let mut note = |slots: &mut [u16]| {
            for slot in slots {
                *slot = (number * BLOCK) as u16 + feeds.trailing_zeros() as u16;
                feeds &= feeds.wrapping_sub(1);
            }
        };
        let (usual, rare) = ends[lines..][..LINES_PER_BLOCK].split_at_mut(USUAL);
        note(usual);
        if found > usual.len() {
            if found > LINES_PER_BLOCK {
                break;
            }
            note(rare);
        }
        lines += found;
    }
    lines
}

/// What the checks have accumulated over the lines of a window.
struct Seen<S: Simd> {
    /// This is not 0 if some line's spaces did not match its shuffle.
    key_bits: u32,
    length_bits: u32,
    digits: Digits<S>,
}

/// Turns aligned digits into numbers, and remembers enough of them to check them all at the end.
pub struct Digits<S: Simd> {
    /// The place of the line end among the aligned bytes.
    line_end: usize,
    /// For each aligned byte minus `b'0'`: its greatest value so far, and its least excess over its
    /// minimum.
    max: i8x32<S>,
    min: i8x32<S>,
}

impl<S: Simd> Digits<S> {
    #[inline(always)]
    pub fn new(simd: S, line_end: usize) -> Self {
        Digits { line_end, max: i8x32::splat(simd, i8::MIN), min: i8x32::splat(simd, i8::MAX) }
    }

    /// Returns the value of each pair of digits. `minimum` is 1 where a 0 would be a leading zero.
    #[inline(always)]
    pub fn pairs(&mut self, digits: u8x32<S>, minimum: u8x32<S>) -> i16x16<S> {
        let digits: i8x32<S> = digits.bitcast();
        self.max = self.max.max(digits);
        self.min = self.min.min(digits.saturating_sub(minimum.bitcast::<i8x32<S>>()));
        // Two digits a and b are the bytes of a + 256 b. After multiplying by 2,561, the high byte
        // is 10 a + b. The line end is the first byte of its pair, and a factor of 1 leaves it out.
        let mut factors = [2561; 16];
        factors[self.line_end / 2] = 1;
        ((digits.bitcast::<u16x16<S>>() * u16x16::from_slice(digits.simd, &factors)) >> 8).bitcast()
    }

    /// Whether every byte so far was a digit that may stand there, or the right line end.
    #[inline(always)]
    pub fn are_valid(&self, line_end: LineEnd) -> bool {
        let simd = self.max.simd;
        let mut min = [0; 32];
        let mut max = [9; 32];
        min[self.line_end] = line_end.bytes()[0] as i8 - b'0' as i8;
        max[self.line_end] = min[self.line_end];
        let in_range = self.min.simd_ge(i8x32::from_slice(simd, &min))
            & self.max.simd_le(i8x32::from_slice(simd, &max));
        in_range.all_true()
    }
}

/// Writes each line as eight 16-bit groups, and says whether all were well formed. The lines begin
/// at `text[first]`, and `ends` are the places of their line feeds from there.
///
/// # Safety
///
/// `ends` must rise strictly.
#[inline(always)]
unsafe fn convert<S: Simd>(
    simd: S,
    text: &[u8],
    first: usize,
    ends: &[u16],
    line_end: LineEnd,
    groups: &mut [[u32; 4]],
) -> bool {
    // A line's tail starts this far before its line feed.
    let lead = line_end.bytes().len() + 14;
    let last = usize::from(ends[ends.len() - 1]);
    if first + usize::from(ends[0]) < lead || first + last + LINE_BYTES > text.len() {
        return false;
    }
    let digits = Digits::new(simd, shuffles::LINE_END);
    let mut seen = Seen { key_bits: 0, length_bits: 0, digits };
    let mut start = 0;
    let pairs = groups.as_flattened_mut().as_chunks_mut::<8>().0;
    for (two_ends, pair) in ends.as_chunks::<2>().0.iter().zip(pairs) {
        let mut lines = [u32x8::splat(simd, 0); 2];
        for (line, &feed) in lines.iter_mut().zip(two_ends) {
            let feed = usize::from(feed);
            debug_assert!(start <= feed && usize::from(ends[0]) <= feed && feed <= last);
            // SAFETY: `ends` rise, so `start` and `feed` are at most `last`, and `feed` is at least
            // `ends[0]`. The check above puts both ranges within `text`. `ends` is our own array,
            // so a mapped file that changes meanwhile cannot move them.
            let (head, tail) = unsafe {
                let head = first + start;
                let tail = first + feed - lead;
                (text.get_unchecked(head..head + LINE_BYTES), text.get_unchecked(tail..tail + 16))
            };
            let length = (feed + 15).wrapping_sub(lead + start) as u32;
            *line = convert_line(simd, head, tail, length, &mut seen);
            start = feed + 1;
        }
        lines[0].relaxed_narrow(lines[1]).bitcast::<u32x8<S>>().store_slice(pair);
    }

    let has_known_layouts = seen.key_bits == 0 && (seen.length_bits as usize) < LINE_BYTES;
    has_known_layouts && seen.digits.are_valid(line_end)
}

#[inline(always)]
fn convert_line<S: Simd>(
    simd: S,
    head: &[u8],
    tail: &[u8],
    length: u32,
    seen: &mut Seen<S>,
) -> u32x8<S> {
    let head = u8x32::from_slice(simd, head);
    let key = shuffles::key(head.simd_eq(b' ').to_bitmask() as u32, length);
    let (layout, its_key) = shuffles::candidate(key);
    seen.key_bits |= key ^ its_key;
    seen.length_bits |= length;

    let halves = head.split().0.combine(u8x16::from_slice(simd, tail)) - b'0';
    let digits = halves.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &layout.shuffle));
    let pairs = seen.digits.pairs(digits, u8x32::from_slice(simd, &layout.min));
    pairs.pairwise_dot_product(weights(simd, 100, 1)).bitcast()
}

#[inline(always)]
pub fn weights<S: Simd>(simd: S, first: u32, second: u32) -> i16x16<S> {
    u32x8::splat(simd, second << 16 | first).bitcast()
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, groups: &[[u32; 4]], sharks: &mut SharksMut) {
    for (number, batch) in groups.as_chunks::<BATCH>().0.iter().enumerate() {
        let (front, back) = batch.as_flattened().split_at(16);
        let front = u32x4::load_four_interleaved(simd, front);
        let back = u32x4::load_four_interleaved(simd, back);
        // Each 32-bit lane holds two groups: (r, c), (0, s), (s, d) and (z, z).
        let speed_high: i16x16<S> = front[1].combine(back[1]).bitcast();
        let speed_high: u32x8<S> =
            speed_high.pairwise_dot_product(weights(simd, 0, 10_000)).bitcast();
        let size: i16x16<S> = front[3].combine(back[3]).bitcast();
        let size: u32x8<S> = size.pairwise_dot_product(weights(simd, 10_000, 1)).bitcast();
        let direction: u16x8<S> = (front[2] >> 16).relaxed_narrow(back[2] >> 16);

        let ids = number * BATCH..(number + 1) * BATCH;
        (front[0] & 0xffff)
            .relaxed_narrow(back[0] & 0xffff)
            .store_slice(&mut sharks.row[ids.clone()]);
        (front[0] >> 16).relaxed_narrow(back[0] >> 16).store_slice(&mut sharks.col[ids.clone()]);
        (speed_high + (front[2].combine(back[2]) & 0xffff))
            .store_slice(&mut sharks.speed[ids.clone()]);
        size.store_slice(&mut sharks.size[ids.clone()]);
        sharks.direction[ids]
            .copy_from_slice(&direction.relaxed_narrow(direction).as_slice()[..BATCH]);
    }
}

#[inline(always)]
fn is_on_board(sharks: &SharksMut, board: Board) -> bool {
    SOLVER.span(Field::Row, board).contains_all(sharks.row)
        && SOLVER.span(Field::Col, board).contains_all(sharks.col)
        && SOLVER.span(Field::Direction, board).contains_all(sharks.direction)
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;
    use crate::solver::case::SharkArrays;
    use crate::solver::hardware::simd::{InstructionSet, with_simd};

    /// Converts sixteen copies of a line with the kernel that should take it.
    fn converted(set: InstructionSet, line: &str, line_end: LineEnd, is_long: bool) -> SharkArrays {
        let text = [line.as_bytes(), line_end.bytes()].concat().repeat(40);
        let first = text.len() / 20;
        let mut ends = [0; MAX_LINES];
        let mut groups = [[0; 4]; MAX_LINES];
        let mut sharks = SharkArrays::unfilled(16);
        with_simd!(set, simd => {
            assert!(find_ends(simd, &text[first..], &mut ends) >= 16);
            let ends = &ends[..16];
            if is_long {
                let text = &text[first - 16..];
                assert!(long_lines::convert(simd, text, ends, line_end, &mut groups));
                long_lines::transpose(simd, &groups[..16], &mut sharks.as_mut()).unwrap();
            } else {
                // SAFETY: `find_ends` notes the line feeds in rising order.
                assert!(unsafe { convert(simd, &text, first, ends, line_end, &mut groups) });
                transpose(simd, &groups[..16], &mut sharks.as_mut());
            }
        });
        sharks
    }

    /// The fallback to the scalar reader would hide a kernel that never converts anything.
    #[test]
    fn each_kernel_converts_all_of_its_layouts_itself() {
        let number = |digits: u32| match digits {
            10 => 1_000_000_000,
            _ => 987_654_321 / 10_u32.pow(9 - digits),
        };
        for set in InstructionSet::available().into_iter().skip(1) {
            for (layout, line_end) in (0..1600).flat_map(|n| [(n, LineEnd::Lf), (n, LineEnd::CrLf)])
            {
                let lengths = [layout % 4, layout / 4 % 4, layout / 16 % 10, layout / 160];
                let [row, col, speed, size] = lengths.map(|length| number(length + 1));
                let line = format!("{row} {col} {speed} 3 {size}");
                let expected =
                    SharkArrays::from_numbers([[row, col, speed, 3, size]; 16].into_iter());
                assert_eq!(converted(set, &line, line_end, true), expected);
                if speed.max(size) < 100_000_000 {
                    assert_eq!(converted(set, &line, line_end, false), expected);
                }
            }
        }
    }
}
