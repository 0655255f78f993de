//! The byte-lane kernels in plain Rust.

use super::shoal::{Kernels, LANES, Pair, Shoal, Survivors};

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernels for Portable {
    fn advance(self, shoal: &mut Shoal, periods: Pair, rows: u8) {
        let sharks = shoal.phase[..shoal.len].iter_mut().zip(&shoal.lag).zip(&mut shoal.cell);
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
        let mut kept = 0;
        for (group, &(mut staying)) in survivors.iter().enumerate() {
            if staying == Survivors::MAX && kept == group * LANES {
                kept += LANES;
                continue;
            }
            while staying != 0 {
                let index = group * LANES + staying.trailing_zeros() as usize;
                arrays.iter_mut().for_each(|array| array[kept] = array[index]);
                staying &= staying - 1;
                kept += 1;
            }
        }
        kept
    }

    fn matches(self, values: &[u16; LANES], wanted: u16) -> u16 {
        values
            .iter()
            .zip(0..)
            .fold(0, |bits, (&value, lane)| bits | u16::from(value == wanted) << lane)
    }
}
