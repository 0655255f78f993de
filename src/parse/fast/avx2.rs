//! Canonical lines with AVX2: find the line ends in a window, then convert a line in one vector.
//!
//! A line's bytes are checked and converted from the same load, and no address depends on a
//! second look at them, so a mapped file that changes meanwhile cannot lead it astray.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

use super::{SHORTEST_LINE, portable, shapes};
use crate::case::limits::{Field, SOLVER};
use crate::case::{Board, SharksMut};
use crate::cpu::Avx2;

const VECTOR: usize = 32;
const BLOCK: usize = 64;
const WINDOW: usize = 64 * BLOCK;
const LINES_PER_BLOCK: usize = BLOCK.div_ceil(SHORTEST_LINE);
/// Lines are converted eight at a time, which fills a vector of each field.
const GROUP: usize = 8;

/// Where lines start within a window. Each start but the first is the end of the line before.
type Starts = [u16; 1 + (WINDOW / BLOCK + 1) * LINES_PER_BLOCK];

/// Takes whole lines off `text` into the front of `sharks`, and leaves the last few.
pub fn fill_most(_: Avx2, text: &mut &[u8], sharks: &mut SharksMut, board: Board) -> Option<()> {
    // SAFETY: an `Avx2` exists only where these features were detected.
    unsafe { fill_windows(text, sharks, board) }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn fill_windows(text: &mut &[u8], sharks: &mut SharksMut, board: Board) -> Option<()> {
    let mut starts: Starts = [0; _];
    let mut pairs = Vec::new();
    loop {
        let lines = find_lines(text, &mut starts)? / GROUP * GROUP;
        if lines == 0 {
            return Some(());
        }
        let mut run = sharks.take(lines)?;
        if convert(text, &starts[..=lines], &mut pairs) {
            transpose(&pairs, &mut run);
            within_limits(&run, board).then_some(())?;
            *text = &text[starts[lines].into()..];
        } else {
            // Either a value has nine or ten digits, or the text is bad.
            portable::fill(text, &mut run, board)?;
        }
    }
}

/// Counts the lines that end in the first window of `text`, and at least a vector before its end.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn find_lines(text: &[u8], starts: &mut Starts) -> Option<usize> {
    let window = &text[..text.len().saturating_sub(VECTOR).min(WINDOW)];
    let mut lines = 0;
    for (index, block) in window.as_chunks::<BLOCK>().0.iter().enumerate() {
        let [low, high] = pod_read_unaligned::<[__m256i; 2]>(block).map(|half| places(half, b'\n'));
        let mut ends = u64::from(low) | u64::from(high) << 32;
        let found = ends.count_ones() as usize;
        // Writing a fixed number, some of them junk to be overwritten, costs no branch misses.
        let mut note = |slots: &mut [u16]| {
            for slot in slots {
                *slot = (index * BLOCK + 1) as u16 + ends.trailing_zeros() as u16;
                ends &= ends.wrapping_sub(1);
            }
        };
        let (usual, rare) = starts[lines + 1..][..LINES_PER_BLOCK].split_at_mut(5);
        note(usual);
        if found > usual.len() {
            (found <= LINES_PER_BLOCK).then_some(())?;
            note(rare);
        }
        lines += found;
    }
    Some(lines)
}

#[target_feature(enable = "avx2")]
fn places(bytes: __m256i, wanted: u8) -> u32 {
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted as i8))) as u32
}

/// What has been wrong with any line so far, gathered without branches.
struct Faults {
    shape: u32,
    largest_digit: __m256i,
    leading_zero: __m256i,
}

/// Converts the lines between `starts`, two to a vector, and says whether all were well formed.
#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn convert(text: &[u8], starts: &[u16], pairs: &mut Vec<__m256>) -> bool {
    let zero = _mm256_setzero_si256();
    let mut faults = Faults { shape: 0, largest_digit: zero, leading_zero: zero };
    let mut start = 0;
    let ends = starts[1..].as_chunks().0;
    pairs.resize(ends.len(), cast(zero));
    for (&[middle, end], pair) in ends.iter().zip(pairs) {
        // The next window comes from main memory, and can be on its way meanwhile.
        _mm_prefetch::<_MM_HINT_T0>(text.as_ptr().wrapping_add(usize::from(start) + WINDOW).cast());
        let (first, second) =
            (quads(text, start, middle, &mut faults), quads(text, middle, end, &mut faults));
        *pair = cast(join_quads(first, second));
        start = end;
    }
    let not_a_digit = _mm256_subs_epu8(faults.largest_digit, _mm256_set1_epi8(9));
    let bad_bytes = _mm256_or_si256(not_a_digit, faults.leading_zero);
    faults.shape == 0 && _mm256_testz_si256(bad_bytes, bad_bytes) == 1
}

/// From pairs of lines to an array for each field.
#[target_feature(enable = "avx2")]
fn transpose(pairs: &[__m256], sharks: &mut SharksMut) {
    fn groups<T>(field: &mut [T]) -> impl Iterator<Item = &mut [T; GROUP]> {
        field.as_chunks_mut().0.iter_mut()
    }
    let SharksMut { row, col, speed, direction, size } = sharks;
    let fields =
        groups(row).zip(groups(col)).zip(groups(speed)).zip(groups(direction)).zip(groups(size));
    for (&[a, b, c, d], ((((row, col), speed), direction), size)) in
        pairs.as_chunks().0.iter().zip(fields)
    {
        let (cells, directions) =
            halves(_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0x88>(c, d));
        (*speed, *size) = halves(_mm256_shuffle_ps::<0xdd>(a, b), _mm256_shuffle_ps::<0xdd>(c, d));
        *row = cells.map(|cell| cell as u16);
        *col = cells.map(|cell| (cell >> 16) as u16);
        *direction = directions.map(|direction| direction as u8);
    }
}

/// One line as the values of eight groups of four digits: `r c s s | 0 d z z`.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn quads(text: &[u8], start: u16, next: u16, faults: &mut Faults) -> __m256i {
    let bytes: __m256i = pod_read_unaligned(&text[start.into()..usize::from(start) + VECTOR]);
    let length = u32::from(next) - u32::from(start) - 1;
    let key = shapes::key(places(bytes, b' '), length);
    let shape = shapes::candidate(key);
    faults.shape |= (shape.key ^ key) | (length / VECTOR as u32);

    let digits = _mm256_sub_epi8(bytes, _mm256_set1_epi8(b'0' as i8));
    let swapped = _mm256_permute2x128_si256::<1>(digits, digits);
    let aligned = _mm256_or_si256(
        _mm256_shuffle_epi8(digits, cast(shape.near)),
        _mm256_shuffle_epi8(swapped, cast(shape.far)),
    );
    faults.largest_digit = _mm256_max_epu8(faults.largest_digit, aligned);
    faults.leading_zero =
        _mm256_or_si256(faults.leading_zero, _mm256_subs_epu8(cast(shape.floor), aligned));

    let pairs = _mm256_maddubs_epi16(aligned, _mm256_set1_epi16(1 << 8 | 10));
    _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100))
}

/// Two lines as `rc s rc s | d z d z`, where `rc` holds the row and the column as 16 bits each.
#[target_feature(enable = "avx2")]
fn join_quads(first: __m256i, second: __m256i) -> __m256i {
    let packed = _mm256_packus_epi32(first, second);
    let joined = _mm256_madd_epi16(packed, _mm256_set1_epi32(1 << 16 | 10_000));
    _mm256_blend_epi32::<0b0000_0101>(joined, packed)
}

/// The low halves of two vectors, and their high halves.
#[target_feature(enable = "avx2")]
fn halves(first: __m256, second: __m256) -> ([u32; GROUP], [u32; GROUP]) {
    (
        cast(_mm256_permute2f128_ps::<0x20>(first, second)),
        cast(_mm256_permute2f128_ps::<0x31>(first, second)),
    )
}

#[target_feature(enable = "avx2")]
fn within_limits(sharks: &SharksMut, board: Board) -> bool {
    let span = |field: Field| SOLVER.span(field, board);
    span(Field::Row).holds_all(sharks.row)
        && span(Field::Col).holds_all(sharks.col)
        && span(Field::Speed).holds_all(sharks.speed)
        && span(Field::Direction).holds_all(sharks.direction)
        && span(Field::Size).holds_all(sharks.size)
}
