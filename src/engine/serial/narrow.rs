//! Boards up to 128×128: phases are bytes, and a byte a cell holds the last second it was taken.

use std::cell::RefCell;

use super::rank;
use super::shoal::{Kernels, LANES, Pair, Shoal, Survivors};
use crate::case::Case;
use crate::engine::motion::{Motion, VERTICAL};

/// Any `u16` indexes it, so the hot loop needs no bounds check. A case clears only its own cells.
type Stamps = [u8; 1 << 16];

thread_local! {
    static STAMPS: RefCell<Option<Box<Stamps>>> = const { RefCell::new(None) };
}

#[inline(always)]
pub fn solve(case: &Case, kernels: impl Kernels) -> u64 {
    let mut stamps = STAMPS.take().unwrap_or_else(bytemuck::zeroed_box);
    stamps[..case.board().cells() as usize].fill(0);
    let motion = Motion::new(case.board());
    let periods: Pair = [motion.down.period as u8, motion.across.period as u8];
    let mut shoal = launch(case, motion, periods, kernels);
    let mut survivors: Vec<Survivors> = vec![0; shoal.len.div_ceil(LANES)];
    let mut total = 0;
    for moves in 0..case.cols() {
        let stamp = moves as u8 + 1;
        let survivors = &mut survivors[..shoal.len.div_ceil(LANES)];
        kernels.advance(&mut shoal, periods, case.rows() as u8);
        claim(&mut shoal, &mut stamps, stamp, survivors);
        if let Some(caught) = nearest_cell(motion.column(moves), &stamps, stamp).and_then(
            #[inline(always)]
            |cell| first_in(cell, &shoal, kernels),
        ) {
            total += u64::from(case.store().size[usize::from(shoal.id[caught])]);
            survivors[caught / LANES] &= !(1 << (caught % LANES));
        }
        shoal.len = kernels.compact([&mut shoal.phase, &mut shoal.lag, &mut shoal.id], survivors);
    }
    STAMPS.set(Some(stamps));
    total
}

/// Ranks the sharks, and sets each one move before its start, so that every second begins alike.
#[inline(always)]
fn launch(case: &Case, motion: Motion, periods: Pair, kernels: impl Kernels) -> Shoal {
    let len = case.sharks().len();
    let padded = len.next_multiple_of(LANES);
    let [mut phase, mut lag, mut cell] = [(); 3].map(|()| vec![0; padded]);
    // These arrays hold the courses in the order given until `packed` is filled.
    let courses = [&mut phase[..len], &mut lag[..len], &mut cell[..len]];
    motion.launch(case.store(), 0, courses);

    let [down, across] = periods.map(u16::from);
    let mut packed = vec![0_u32; len];
    for (packed, ((&phase, &step), &line)) in
        packed.iter_mut().zip(phase.iter().zip(&lag).zip(&cell))
    {
        let vertical = line & VERTICAL != 0;
        let period = if vertical { down } else { across };
        let lag = period - step;
        let before = (phase + lag).min((phase + lag).wrapping_sub(period));
        let phases = if vertical { line << 8 | before } else { before << 8 | line };
        let lags = if vertical { across << 8 | lag } else { lag << 8 | down };
        *packed = u32::from(lags) << 16 | u32::from(phases);
    }

    let mut id = rank::narrow_ids(&case.store().size, kernels);
    let ranked: Vec<u32> = id.iter().map(|&id| packed[usize::from(id)]).collect();
    for ((phase, lag), packed) in phase.iter_mut().zip(&mut lag).zip(ranked) {
        (*phase, *lag) = (packed as u16, (packed >> 16) as u16);
    }
    id.resize(padded, 0);
    Shoal { len, phase, lag, id, cell }
}

/// Each shark stamps its cell, and survives if the stamp there was an older one.
///
/// The outcomes are gathered in a register: the scattered store is what limits this loop, and a
/// second store for each shark would halve its speed.
#[inline(always)]
fn claim(shoal: &mut Shoal, stamps: &mut Stamps, stamp: u8, survivors: &mut [Survivors]) {
    let cells = &mut shoal.cell[..survivors.len() * LANES];
    // The padding goes where the largest shark is, and so never survives.
    if let Some(&taken) = cells.first() {
        cells[shoal.len..].fill(taken);
    }
    for (cells, survivors) in cells.as_chunks::<LANES>().0.iter().zip(survivors) {
        let mut staying = 0_u32;
        for &cell in cells {
            let before = std::mem::replace(&mut stamps[usize::from(cell)], stamp);
            staying = staying + staying + u32::from(before < stamp);
        }
        *survivors = (staying as u16).reverse_bits();
    }
}

#[inline(always)]
fn nearest_cell(mut column: std::ops::Range<u32>, stamps: &Stamps, stamp: u8) -> Option<u16> {
    column.find(|&cell| stamps[usize::from(cell as u16)] == stamp).map(|cell| cell as u16)
}

#[inline(always)]
fn first_in(cell: u16, shoal: &Shoal, kernels: impl Kernels) -> Option<usize> {
    for (group, cells) in shoal.cell.as_chunks().0.iter().enumerate() {
        let found = kernels.matches(cells, cell);
        if found != 0 {
            return Some(group * LANES + found.trailing_zeros() as usize);
        }
    }
    None
}
