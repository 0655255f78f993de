//! The byte-lane kernels with AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut};

use super::{Group, Kernels, LANES, Pair, Shoal, Survivors, untouched_groups};
use crate::cpu::Avx2;

/// For each set of survivors among eight sharks, the shuffle that packs their 16-bit lanes.
static PACK: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut survivors = 0;
    while survivors < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            shuffles[survivors][2 * kept] = 2 * lane;
            shuffles[survivors][2 * kept + 1] = 2 * lane + 1;
            kept += survivors >> lane & 1;
            lane += 1;
        }
        survivors += 1;
    }
    shuffles
};

impl Kernels for Avx2 {
    #[inline(always)]
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8) {
        // SAFETY: an `Avx2` proves that the processor has these instructions.
        unsafe {
            let periods = _mm256_set1_epi16(i16::from_le_bytes(periods));
            let strides = _mm256_set1_epi16(i16::from_le_bytes([1, rows]));
            for ((phases, lags), cells) in shoal.moving_parts() {
                let [phases, lags, cells] =
                    [phases, lags, cells].map(cast_mut::<Group, [__m256i; 2]>);
                for ((phase, &mut lag), cell) in phases.iter_mut().zip(lags).zip(cells) {
                    let unwrapped = _mm256_cmpeq_epi8(_mm256_max_epu8(*phase, lag), *phase);
                    *phase = _mm256_add_epi8(
                        _mm256_sub_epi8(*phase, lag),
                        _mm256_andnot_si256(unwrapped, periods),
                    );
                    let places = _mm256_min_epu8(*phase, _mm256_sub_epi8(periods, *phase));
                    *cell = _mm256_maddubs_epi16(strides, places);
                }
            }
        }
    }

    #[inline(always)]
    fn compact<const N: usize>(self, arrays: [&mut [u16]; N], survivors: &[Survivors]) -> usize {
        let starts = arrays.map(|array| array[..survivors.len() * LANES].as_mut_ptr());
        let untouched = untouched_groups(survivors);
        let (mut kept, mut next) = (untouched * LANES, untouched * LANES);
        for group in &survivors[untouched..] {
            for eight in group.to_le_bytes() {
                let shuffle: __m128i = cast(PACK[usize::from(eight)]);
                for start in starts {
                    // SAFETY: an `Avx2` proves that the processor has these instructions. `kept` is
                    // at most `next`, and every array holds the eight values from `next` on.
                    unsafe {
                        let packed =
                            _mm_shuffle_epi8(_mm_loadu_si128(start.add(next).cast()), shuffle);
                        _mm_storeu_si128(start.add(kept).cast(), packed);
                    }
                }
                kept += eight.count_ones() as usize;
                next += 8;
            }
        }
        kept
    }

    #[inline(always)]
    fn matches(self, group: &Group, wanted: u16) -> u32 {
        let [low, high]: [__m256i; 2] = cast(*group);
        // SAFETY: an `Avx2` proves that the processor has these instructions.
        unsafe {
            let wanted = _mm256_set1_epi16(wanted as i16);
            let interleaved = _mm256_packs_epi16(
                _mm256_cmpeq_epi16(low, wanted),
                _mm256_cmpeq_epi16(high, wanted),
            );
            _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(interleaved)) as u32
        }
    }

    #[inline(always)]
    fn position(self, bytes: &[u8; 128], wanted: u8) -> u32 {
        let mut found = 0;
        for quarter in cast::<_, [__m256i; 4]>(*bytes).into_iter().rev() {
            // SAFETY: an `Avx2` proves that the processor has these instructions.
            let equal = unsafe {
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(quarter, _mm256_set1_epi8(wanted as i8)))
            };
            found = found << 32 | u128::from(equal as u32);
        }
        found.trailing_zeros()
    }
}
