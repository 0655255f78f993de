//! The byte-lane kernels with AVX-512, where a group is one vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Group, Kernels, LANES, Pair, Shoal, Survivors, untouched_groups};
use crate::cpu::Avx512;

impl Kernels for Avx512 {
    #[inline(always)]
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8) {
        // SAFETY: an `Avx512` proves that the processor has these instructions.
        unsafe {
            let periods = _mm512_set1_epi16(i16::from_le_bytes(periods));
            let strides = _mm512_set1_epi16(i16::from_le_bytes([1, rows]));
            for ((phase, lag), cell) in shoal.moving_parts() {
                let (before, lag) = (cast(*phase), cast(*lag));
                let back = _mm512_sub_epi8(before, lag);
                let after =
                    _mm512_mask_add_epi8(back, _mm512_cmplt_epu8_mask(before, lag), back, periods);
                let places = _mm512_min_epu8(after, _mm512_sub_epi8(periods, after));
                (*phase, *cell) = (cast(after), cast(_mm512_maddubs_epi16(strides, places)));
            }
        }
    }

    #[inline(always)]
    fn compact<const N: usize>(self, arrays: [&mut [u16]; N], survivors: &[Survivors]) -> usize {
        let starts = arrays.map(|array| array[..survivors.len() * LANES].as_mut_ptr());
        let untouched = untouched_groups(survivors);
        let (mut kept, mut next) = (untouched * LANES, untouched * LANES);
        for &staying in &survivors[untouched..] {
            for start in starts {
                // SAFETY: an `Avx512` proves that the processor has these instructions. `kept` is
                // at most `next`, and every array holds the group from `next` on.
                unsafe {
                    let group = _mm512_loadu_si512(start.add(next).cast());
                    let packed = _mm512_mask_compress_epi16(group, staying, group);
                    _mm512_storeu_si512(start.add(kept).cast(), packed);
                }
            }
            kept += staying.count_ones() as usize;
            next += LANES;
        }
        kept
    }

    #[inline(always)]
    fn matches(self, group: &Group, wanted: u16) -> u32 {
        // SAFETY: an `Avx512` proves that the processor has these instructions.
        unsafe { _mm512_cmpeq_epi16_mask(cast(*group), _mm512_set1_epi16(wanted as i16)) }
    }

    #[inline(always)]
    fn position(self, bytes: &[u8; 128], wanted: u8) -> u32 {
        let [low, high]: [__m512i; 2] = cast(*bytes);
        // SAFETY: an `Avx512` proves that the processor has these instructions.
        let (low, high) = unsafe {
            let wanted = _mm512_set1_epi8(wanted as i8);
            (_mm512_cmpeq_epi8_mask(low, wanted), _mm512_cmpeq_epi8_mask(high, wanted))
        };
        (u128::from(high) << 64 | u128::from(low)).trailing_zeros()
    }
}
