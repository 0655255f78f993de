//! The byte-lane kernels in plain Rust.

use super::{Group, Kernels, LANES, Pair, Shoal, Survivors, untouched_groups};

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernels for Portable {
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8) {
        let sharks = shoal.phase[..shoal.len].iter_mut().zip(&*shoal.lag).zip(&mut *shoal.cell);
        let [down, across] = periods.map(u16::from);
        let back = |phase: u16, lag: u16, period: u16| {
            let phase = phase.wrapping_sub(lag);
            phase.min(phase.wrapping_add(period))
        };
        for ((phase, lag), cell) in sharks {
            let (row, col) =
                (back(*phase & 0xff, lag & 0xff, down), back(*phase >> 8, lag >> 8, across));
            *phase = col << 8 | row;
            *cell = col.min(across - col) * u16::from(rows) + row.min(down - row);
        }
    }

    fn compact<const N: usize>(
        self,
        mut arrays: [&mut [u16]; N],
        survivors: &[Survivors],
    ) -> usize {
        let untouched = untouched_groups(survivors);
        let mut kept = untouched * LANES;
        for (group, &(mut staying)) in survivors.iter().enumerate().skip(untouched) {
            while staying != 0 {
                let index = group * LANES + staying.trailing_zeros() as usize;
                arrays.iter_mut().for_each(|array| array[kept] = array[index]);
                staying &= staying - 1;
                kept += 1;
            }
        }
        kept
    }

    fn matches(self, group: &Group, wanted: u16) -> u32 {
        group
            .0
            .iter()
            .zip(0..)
            .fold(0, |bits, (&value, lane)| bits | u32::from(value == wanted) << lane)
    }

    fn position(self, bytes: &[u8; 128], wanted: u8) -> u32 {
        bytes.iter().take_while(|&&byte| byte != wanted).count() as u32
    }
}
