//! Boards up to 128×128: phases are bytes, and a byte a cell holds the last second it was taken.

use std::cell::Cell;

use super::rank::Ranker;
use crate::case::Case;
use crate::engine::bits::mark_survivors;
use crate::engine::lanes::{Group, Kernels, LANES, Pair, Shoal, Survivors, room};
use crate::engine::motion::{Motion, VERTICAL, first_catch};

/// Any `u16` indexes it, so the hot loop needs no bounds check. A case clears only its own cells.
type Stamps = [u8; 1 << 16];

/// Kept from case to case, since allocating would take longer than solving a small one.
struct Workspace {
    stamps: Box<Stamps>,
    shoal: Shoal,
    survivors: Vec<Survivors>,
    ranker: Ranker,
    /// Each shark's phases and lags in one word, in the order given and then ranked.
    given: Vec<u32>,
    ranked: Vec<u32>,
}

thread_local! {
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn solve(case: &Case, kernels: impl Kernels) -> u64 {
    let mut workspace = WORKSPACE.take().unwrap_or_else(Workspace::new);
    let motion = Motion::new(case.board());
    let periods: Pair = [motion.down.period as u8, motion.across.period as u8];
    let first_catch = first_catch(case.store(), 0..case.sharks().len());
    workspace.launch(case, motion, periods, first_catch, kernels);
    let Workspace { stamps, shoal, survivors, .. } = &mut *workspace;
    stamps[..case.board().cells() as usize].fill(0);
    let mut total = first_catch.map_or(0, |id| case.store().size[id].into());
    for moves in 1..case.cols() {
        let stamp = moves as u8;
        let survivors = room(survivors, shoal.len.div_ceil(LANES));
        kernels.advance(shoal, periods, case.rows() as u8);
        claim(shoal, stamps, stamp, survivors);
        if let Some(caught) = nearest(motion.column(moves), stamps, stamp, shoal, kernels) {
            total += u64::from(case.store().size[usize::from(shoal.id[caught])]);
            survivors[caught / LANES] &= !(1 << (caught % LANES));
        }
        shoal.len = kernels.compact([&mut shoal.phase, &mut shoal.lag, &mut shoal.id], survivors);
    }
    WORKSPACE.set(Some(workspace));
    total
}

impl Workspace {
    fn new() -> Box<Self> {
        Box::new(Workspace {
            stamps: bytemuck::zeroed_box(),
            shoal: Shoal::default(),
            survivors: Vec::new(),
            ranker: Ranker::default(),
            given: Vec::new(),
            ranked: Vec::new(),
        })
    }

    /// Fills the shoal with every shark but the one already `caught`, largest first.
    #[inline(always)]
    fn launch(
        &mut self,
        case: &Case,
        motion: Motion,
        periods: Pair,
        caught: Option<usize>,
        kernels: impl Kernels,
    ) {
        let (shoal, len) = (&mut self.shoal, case.sharks().len());
        shoal.len = len;
        // These arrays first hold the sharks' courses, in the order given.
        let [phase, lag, cell] = [&mut shoal.phase, &mut shoal.lag, &mut shoal.cell].map(|array| {
            array.groups(len);
            &mut array[..len]
        });
        motion.launch(case.store(), 0, [phase, lag, cell]);

        let [down, across] = periods.map(u16::from);
        let given = room(&mut self.given, len);
        for (packed, ((&phase, &step), &line)) in
            given.iter_mut().zip(phase.iter().zip(&*lag).zip(&*cell))
        {
            let vertical = line & VERTICAL != 0;
            let phases = if vertical { line << 8 | phase } else { phase << 8 | line };
            let lags =
                if vertical { across << 8 | (down - step) } else { (across - step) << 8 | down };
            *packed = u32::from(lags) << 16 | u32::from(phases);
        }

        self.ranker.rank(&case.store().size, &mut shoal.id, kernels);
        if let Some(rank) =
            caught.and_then(|id| first_with(id as u16, shoal.id.groups(len), kernels))
        {
            shoal.id.copy_within(rank + 1..len, rank);
            shoal.len -= 1;
        }
        let ranked = room(&mut self.ranked, shoal.len);
        for (packed, &id) in ranked.iter_mut().zip(&*shoal.id) {
            *packed = given[usize::from(id)];
        }
        for ((phase, lag), &packed) in phase.iter_mut().zip(lag).zip(&*ranked) {
            (*phase, *lag) = (packed as u16, (packed >> 16) as u16);
        }
    }
}

/// Each shark stamps its cell, and survives if the stamp there was an older one.
#[inline(always)]
fn claim(shoal: &Shoal, stamps: &mut Stamps, stamp: u8, survivors: &mut [Survivors]) {
    mark_survivors(
        &shoal.cell[..shoal.len],
        survivors,
        #[inline(always)]
        |&cell| {
            let slot = &mut stamps[usize::from(cell)];
            let free = *slot < stamp;
            *slot = stamp;
            free
        },
    );
}

/// The largest shark of the first cell in `column` that is taken.
#[inline(always)]
fn nearest(
    column: std::ops::Range<u32>,
    stamps: &Stamps,
    stamp: u8,
    shoal: &mut Shoal,
    kernels: impl Kernels,
) -> Option<usize> {
    let cell =
        column.start + kernels.position(stamps[column.start as usize..].first_chunk()?, stamp);
    (cell < column.end).then_some(())?;
    first_with(cell as u16, shoal.cell.groups(shoal.len), kernels)
}

/// Where a value that is known to be there first stands.
#[inline(always)]
fn first_with(value: u16, groups: &[Group], kernels: impl Kernels) -> Option<usize> {
    for (number, group) in groups.iter().enumerate() {
        let found = kernels.matches(group, value);
        if found != 0 {
            return Some(number * LANES + found.trailing_zeros() as usize);
        }
    }
    None
}
