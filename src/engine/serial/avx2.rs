//! The byte-lane kernels with AVX2, sixteen sharks at a time.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::shoal::{Kernels, LANES, Pair, Shoal, Survivors};
use crate::cpu::Avx2;

impl Kernels for Avx2 {
    #[inline(always)]
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8) {
        // SAFETY: an `Avx2` exists only where the kernel's features were detected.
        unsafe { advance(shoal, periods, rows) }
    }

    #[inline(always)]
    fn compact<const N: usize>(self, arrays: [&mut [u16]; N], survivors: &[Survivors]) -> usize {
        // SAFETY: as above.
        unsafe { compact(arrays, survivors) }
    }

    #[inline(always)]
    fn matches(self, values: &[u16; LANES], wanted: u16) -> u16 {
        // SAFETY: as above.
        unsafe { matches(values, wanted) }
    }
}

/// The whole vectors that cover the first `len` sharks.
fn vectors(array: &mut [u16], len: usize) -> &mut [[u16; LANES]] {
    &mut array.as_chunks_mut().0[..len.div_ceil(LANES)]
}

#[target_feature(enable = "avx2")]
fn advance(shoal: &mut Shoal, periods: Pair, rows: u8) {
    let Shoal { len, phase, lag, cell, .. } = shoal;
    let periods = _mm256_set1_epi16(i16::from_le_bytes(periods));
    let strides = _mm256_set1_epi16(i16::from_le_bytes([1, rows]));
    for ((phase, lag), cell) in
        vectors(phase, *len).iter_mut().zip(vectors(lag, *len)).zip(vectors(cell, *len))
    {
        let (before, lag): (__m256i, __m256i) = (cast(*phase), cast(*lag));
        let unwrapped = _mm256_cmpeq_epi8(_mm256_max_epu8(before, lag), before);
        let after =
            _mm256_add_epi8(_mm256_sub_epi8(before, lag), _mm256_andnot_si256(unwrapped, periods));
        let places = _mm256_min_epu8(after, _mm256_sub_epi8(periods, after));
        *phase = cast(after);
        *cell = cast(_mm256_maddubs_epi16(strides, places));
    }
}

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

#[target_feature(enable = "avx2,popcnt")]
fn compact<const N: usize>(arrays: [&mut [u16]; N], survivors: &[Survivors]) -> usize {
    let starts = arrays.map(|array| array[..survivors.len() * LANES].as_mut_ptr());
    let untouched = survivors.iter().take_while(|&&staying| staying == Survivors::MAX).count();
    let mut kept = untouched * LANES;
    for (group, staying) in survivors.iter().enumerate().skip(untouched) {
        let [low, high] = staying.to_le_bytes();
        let shuffles: [__m128i; 2] = [low, high].map(|half| cast(PACK[usize::from(half)]));
        let middle = kept + low.count_ones() as usize;
        for start in starts {
            // SAFETY: `kept` is at most `group * LANES` and `middle` at most 8 more, so the load
            // and both stores end within this group, and every array holds all the groups.
            unsafe {
                let [lower, upper] =
                    start.add(group * LANES).cast::<[__m128i; 2]>().read_unaligned();
                _mm_storeu_si128(start.add(kept).cast(), _mm_shuffle_epi8(lower, shuffles[0]));
                _mm_storeu_si128(start.add(middle).cast(), _mm_shuffle_epi8(upper, shuffles[1]));
            }
        }
        kept = middle + high.count_ones() as usize;
    }
    kept
}

#[inline]
#[target_feature(enable = "avx2")]
fn matches(values: &[u16; LANES], wanted: u16) -> u16 {
    let [low, high] = cast(_mm256_cmpeq_epi16(cast(*values), _mm256_set1_epi16(wanted as i16)));
    _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u16
}
