//! Canonical lines with AVX2: find the line ends in a window, then convert a line in one vector.

use std::arch::x86_64::*;
use std::cell::Cell;

use bytemuck::{cast, pod_read_unaligned};

use super::windows::{GROUP, Kernels, WINDOW, groups};
use super::{SHORTEST_LINE, shapes};
use crate::case::SharksMut;
use crate::cpu::Avx2;

const VECTOR: usize = 32;
const BLOCK: usize = 64;
const LINES_PER_BLOCK: usize = BLOCK.div_ceil(SHORTEST_LINE);

/// Where lines start within a window. Each start but the first is the end of the line before.
type Starts = [u16; 1 + (WINDOW / BLOCK + 1) * LINES_PER_BLOCK];

thread_local! {
    /// A window's lines between `convert` and `transpose`.
    static PAIRS: Cell<Vec<__m256>> = const { Cell::new(Vec::new()) };
}

pub struct Reader {
    _proof: Avx2,
    starts: Starts,
}

impl Reader {
    pub fn new(proof: Avx2) -> Self {
        Reader { _proof: proof, starts: [0; _] }
    }
}

impl Kernels for Reader {
    #[inline(always)]
    fn find_lines(&mut self, text: &[u8]) -> Option<usize> {
        // SAFETY: an `Avx2` proves that the processor has the kernel's features.
        Some(unsafe { find_lines(text, &mut self.starts) }? / GROUP * GROUP)
    }

    #[inline(always)]
    fn convert(&mut self, text: &[u8], sharks: &mut SharksMut) -> Option<usize> {
        let starts = &self.starts[..=sharks.len()];
        let mut pairs = PAIRS.take();
        // SAFETY: an `Avx2` proves that the processor has the kernels' features.
        let converted =
            unsafe { convert(text, starts, &mut pairs).then(|| transpose(&pairs, sharks)) };
        PAIRS.set(pairs);
        converted.and(starts.last()).map(|&end| end.into())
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
    for (&[a, b, c, d], (row, col, speed, direction, size)) in
        pairs.as_chunks().0.iter().zip(groups(sharks))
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
