//! Canonical lines with AVX-512, two to a vector. No table is needed: compressing the places of the
//! separators gives the permutation that lines the digits up.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

use super::SHORTEST_LINE;
use super::windows::{GROUP, Kernels, SLOTS, WINDOW, groups};
use crate::case::SharksMut;
use crate::cpu::Avx512;

const VECTOR: usize = 64;
/// The line ends of a block are stored as one vector of this many, junk included.
const ENDS_PER_STORE: usize = 8;

/// An array that is worked out at compile time from each entry's index.
macro_rules! table {
    ($len:expr, |$index:ident| $entry:expr) => {{
        let (mut table, mut $index) = ([0; $len], 0);
        while $index < $len {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

const PLACES: [u8; VECTOR] = table!(VECTOR, |place| place as u8);

/// For each of a pair's ten fields: its most digits, and its separator less `b'0'`.
const MOST_DIGITS: [u8; VECTOR] = table!(VECTOR, |field| SLOTS[field % 5].1 as u8);
const SEPARATORS: [u8; VECTOR] = table!(VECTOR, |field| b"    \n"[field % 5].wrapping_sub(b'0'));

/// For each byte of the aligned digits: its field, and how far before that field's separator it
/// lies. An unused byte lies further back than its field may be long.
const FIELDS: [u8; VECTOR] = table!(VECTOR, |byte| (byte / 32 * 5 + slot_of(byte % 32)) as u8);
const DISTANCES: [u8; VECTOR] =
    table!(VECTOR, |byte| (SLOTS[slot_of(byte % 32)].0 - byte % 32) as u8);

/// From a group's packed quads, its rows, columns and directions; and its speeds and sizes.
const SHORT_FIELDS: [u16; 32] = table!(32, |word| packed_at(word % 8, [0, 1, 5, 5][word / 8]));
const LONG_FIELDS: [u16; 32] =
    table!(32, |word| packed_at(word / 2 % 8, [2, 6][word / 16] + word % 2));

const fn slot_of(byte: usize) -> usize {
    let mut slot = 0;
    while SLOTS[slot].0 <= byte {
        slot += 1;
    }
    slot
}

/// Where packing four vectors into two leaves a line's quad.
const fn packed_at(line: usize, quad: usize) -> u16 {
    (line / 4 * 32 + line % 2 * 16 + line / 2 % 2 * 4 + quad / 4 * 8 + quad % 4) as u16
}

pub struct Reader {
    _proof: Avx512,
    /// Where lines start within the window. Each start but the first is the end of the line before.
    starts: [u16; 1 + WINDOW / SHORTEST_LINE + 2 * ENDS_PER_STORE],
}

impl Reader {
    pub fn new(proof: Avx512) -> Self {
        Reader { _proof: proof, starts: [0; _] }
    }
}

impl Kernels for Reader {
    #[inline(always)]
    fn find_lines(&mut self, text: &[u8]) -> Option<usize> {
        // SAFETY: an `Avx512` proves that the processor has the kernel's features.
        Some(unsafe { find_lines(text, &mut self.starts) }? / GROUP * GROUP)
    }

    #[inline(always)]
    fn convert(&mut self, text: &[u8], sharks: &mut SharksMut) -> Option<usize> {
        let starts = &self.starts[..=sharks.len()];
        // SAFETY: an `Avx512` proves that the processor has the kernel's features.
        unsafe { convert(text, starts, sharks) }.then(|| starts[starts.len() - 1].into())
    }
}

/// The places of the set bits, in order. Each later byte holds its own place, which no field can
/// end at. Zeroing those instead makes AMD's processors wait for the register's last use.
#[inline]
#[target_feature(enable = "avx512vbmi2")]
fn places_of(bits: u64) -> __m512i {
    _mm512_mask_compress_epi8(cast(PLACES), bits, cast(PLACES))
}

/// Counts the lines that end in the first window of `text`, and at least a vector before its end.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi2,popcnt")]
fn find_lines(text: &[u8], starts: &mut [u16]) -> Option<usize> {
    let window = &text[..text.len().saturating_sub(VECTOR).min(WINDOW)];
    let (mut lines, mut offset) = (0, _mm_set1_epi16(1));
    for block in window.as_chunks::<VECTOR>().0 {
        let ends = _mm512_cmpeq_epi8_mask(cast(*block), _mm512_set1_epi8(b'\n' as i8));
        let places = _mm512_castsi512_si128(places_of(ends));
        *starts.get_mut(lines + 1..)?.first_chunk_mut::<ENDS_PER_STORE>()? =
            cast(_mm_add_epi16(_mm_cvtepu8_epi16(places), offset));
        (ends.count_ones() as usize <= ENDS_PER_STORE).then_some(())?;
        lines += ends.count_ones() as usize;
        offset = _mm_add_epi16(offset, _mm_set1_epi16(VECTOR as i16));
    }
    Some(lines)
}

/// What has been wrong with any pair of lines so far, gathered without branches.
struct Faults {
    /// Bits where the ten separators were not `"    \n    \n"`.
    separators: __m512i,
    /// The most digits that each field has had, less one; 255 if it has had none.
    lengths: __m512i,
    /// A multi-digit field must not start with 0.
    least_leading: __m512i,
}

/// Converts the lines between `starts`, and says whether all were well formed.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2")]
fn convert(text: &[u8], starts: &[u16], sharks: &mut SharksMut) -> bool {
    let zero = _mm512_setzero_si512();
    let mut faults = Faults { separators: zero, lengths: zero, least_leading: _mm512_set1_epi8(1) };
    for (starts, (row, col, speed, direction, size)) in
        starts.as_chunks::<GROUP>().0.iter().zip(groups(sharks))
    {
        // The next window comes from main memory, and can be on its way meanwhile.
        for line in [0, 3, 6] {
            _mm_prefetch::<_MM_HINT_T0>(
                text.as_ptr().wrapping_add(usize::from(starts[line]) + WINDOW).cast(),
            );
        }
        let mut pair = |line: usize| {
            let start = usize::from(starts[line]);
            quads(pod_read_unaligned(&text[start..start + VECTOR]), &mut faults)
        };
        let (a, b, c, d) = (pair(0), pair(2), pair(4), pair(6));
        let (front, back) = (_mm512_packus_epi32(a, b), _mm512_packus_epi32(c, d));
        let short = _mm512_permutex2var_epi16(front, cast(SHORT_FIELDS), back);
        let long = _mm512_permutex2var_epi16(front, cast(LONG_FIELDS), back);
        let [rows, cols, directions, _]: [__m128i; 4] = cast(short);
        (*row, *col) = (cast(rows), cast(cols));
        *direction = _mm_cvtsi128_si64(_mm_packus_epi16(directions, directions)).to_le_bytes();
        [*speed, *size] = cast(_mm512_madd_epi16(long, _mm512_set1_epi32(1 << 16 | 10_000)));
    }
    const TEN_FIELDS: u64 = (1 << 10) - 1;
    let too_long = _mm512_cmpge_epu8_mask(faults.lengths, cast(MOST_DIGITS));
    (_mm512_test_epi8_mask(faults.separators, faults.separators) | too_long) & TEN_FIELDS == 0
        && _mm512_testn_epi8_mask(faults.least_leading, faults.least_leading) & TEN_FIELDS == 0
}

/// The two lines that `text` starts with, each as the values of eight groups of four digits:
/// `r c s s 0 d z z`.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2")]
fn quads(text: __m512i, faults: &mut Faults) -> __m512i {
    let splat = _mm512_set1_epi8;
    let digits = _mm512_sub_epi8(text, splat(b'0' as i8));
    let ends = places_of(_mm512_cmpgt_epu8_mask(digits, splat(9)));
    let starts = _mm512_maskz_add_epi8(!1, _mm512_bslli_epi128::<1>(ends), splat(1));

    let unexpected = _mm512_xor_si512(_mm512_permutexvar_epi8(ends, digits), cast(SEPARATORS));
    faults.separators = _mm512_or_si512(faults.separators, unexpected);
    let more_digits = _mm512_sub_epi8(_mm512_sub_epi8(ends, starts), splat(1));
    faults.lengths = _mm512_max_epu8(faults.lengths, more_digits);
    let leading = _mm512_permutexvar_epi8(starts, digits);
    let several = _mm512_test_epi8_mask(more_digits, more_digits);
    faults.least_leading =
        _mm512_mask_min_epu8(faults.least_leading, several, faults.least_leading, leading);

    let (fields, distances) = (cast(FIELDS), cast(DISTANCES));
    let sources = _mm512_sub_epi8(_mm512_permutexvar_epi8(fields, ends), distances);
    let inside = _mm512_cmpge_epi8_mask(sources, _mm512_permutexvar_epi8(fields, starts));
    let aligned = _mm512_maskz_permutexvar_epi8(inside, sources, digits);
    let pairs = _mm512_maddubs_epi16(aligned, _mm512_set1_epi16(1 << 8 | 10));
    _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100))
}
