//! The store cut into runs, each of which one thread at a time fills, moves and compacts.
//!
//! A run's survivors stay at its own start. So an index still ranks a shark among all the others as
//! its id does, and no run has to wait for the length of those before it.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::claims::{BATCH, Claims};
use crate::case::Case;
use crate::engine::motion::{Motion, Paths, first_catch};
use crate::engine::shoal::{self, Fields, Shoal, Sizes};
use crate::hardware::crew::lock;
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, SMALL_PAGE, collected, zeros};
use crate::hardware::simd::{InstructionSet, with_simd};

/// With several runs each, threads finish together although the runs thin out unevenly.
const RUNS_PER_THREAD: usize = 8;

pub struct Runs<'a> {
    case: &'a Case,
    motion: Motion,
    set: InstructionSet,
    runs: Vec<Mutex<Run<'a>>>,
    /// By index, the sharks that were eaten or caught since their run was last compacted.
    gone: Array<AtomicBool>,
    eaten: AtomicUsize,
    /// The least `row << 32 | id`, among the sharks that start in the first column.
    first_catch: AtomicU64,
}

struct Run<'a> {
    /// The indices of its sharks.
    alive: Range<usize>,
    fields: Fields<'a>,
}

impl<'a> Runs<'a> {
    pub fn new(
        shoal: &'a mut Shoal,
        case: &'a Case,
        threads: usize,
        shortest: usize,
        set: InstructionSet,
    ) -> Self {
        let count = shoal.len;
        let length =
            count.div_ceil(RUNS_PER_THREAD * threads).max(shortest).next_multiple_of(GROUP);
        let mut rests = shoal.fields();
        let mut runs = Vec::new();
        for first in (0..count).step_by(length) {
            let alive = first..count.min(first + length);
            let padded = alive.len().next_multiple_of(GROUP);
            let fields =
                rests.each_mut().map(|rest| rest.split_off_mut(..padded).unwrap_or_default());
            runs.push(Mutex::new(Run { alive, fields }));
        }
        Runs {
            case,
            motion: Motion::new(case.board()),
            set,
            runs,
            gone: zeros(count.next_multiple_of(GROUP)),
            eaten: AtomicUsize::new(0),
            first_catch: AtomicU64::new(u64::MAX),
        }
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    pub fn gone(&self) -> &[AtomicBool] {
        &self.gone
    }

    pub fn fill(&self, number: usize) {
        let Run { alive, fields } = &mut *lock(&self.runs[number]);
        let sharks = self.case.store();
        let fields = fields.each_mut().map(|field| &mut field[..alive.len()]);
        let nearest = with_simd!(self.set, simd => {
            shoal::fill(simd, fields, self.motion, sharks, alive.start);
            first_catch(sharks, alive.clone())
        });
        if let Some(id) = nearest {
            self.first_catch.fetch_min(u64::from(sharks.row[id]) << 32 | id as u64, Relaxed);
        }
        // A page that is read before it is written would cost two page faults.
        for mark in self.gone[alive.clone()].iter().step_by(SMALL_PAGE) {
            mark.store(false, Relaxed);
        }
    }

    /// The size that is caught in the first column, once every run has been filled.
    pub fn take_first_catch(&self) -> Option<u32> {
        let id = self.first_catch.load(Relaxed) as u32 as usize;
        let size = *self.case.store().size.get(id)?;
        self.gone[id].store(true, Relaxed);
        Some(size)
    }

    /// Drops the sharks that are gone. Nobody marks one of this run's again until it has claimed a
    /// cell, so this needs no meeting of its own.
    pub fn compact(&self, number: usize) {
        let Run { alive, fields } = &mut *lock(&self.runs[number]);
        let marks = &self.gone[alive.start..alive.end.next_multiple_of(GROUP)];
        for padding in &marks[alive.len()..] {
            padding.store(true, Relaxed);
        }
        let fields = fields.each_mut().map(|field| &mut **field);
        let stays = collected(marks.as_chunks().0.iter().map(take_marks));
        let kept = with_simd!(self.set, simd => masks::compact(simd, fields, &stays));
        alive.end = alive.start + kept;
    }

    /// Makes a run's move of this number, and marks whoever loses to one of its sharks or a claim.
    pub fn play(&self, number: usize, claims: &Claims, moves: u32) {
        self.compact(number);
        let Run { alive, fields: [phase, step, line, high, low] } = &*lock(&self.runs[number]);
        let mut cells = [0; BATCH];
        let mut eaten = 0;
        for first in (0..alive.len()).step_by(BATCH) {
            let batch = first..alive.len().min(first + BATCH);
            let cells = &mut cells[..batch.len()];
            let paths = Paths { phase, step, line }.slice(batch.clone());
            with_simd!(self.set, _ => self.motion.write_cells(paths, moves, cells));
            let sizes = Sizes { high: &high[batch.clone()], low: &low[batch] };
            eaten += claims.claim(moves, cells, sizes, alive.start + first, &self.gone);
        }
        self.eaten.fetch_add(eaten, Relaxed);
    }

    pub fn take_count_of_eaten(&self) -> usize {
        self.eaten.swap(0, Relaxed)
    }

    /// The indices of the sharks that were left in each run when it was last compacted.
    pub fn into_survivors(self) -> Vec<Range<usize>> {
        self.runs.iter().map(|run| lock(run).alive.clone()).collect()
    }
}

/// The mask of the sharks that are not marked. The marks are cleared.
#[inline(always)]
fn take_marks(group: &[AtomicBool; GROUP]) -> Mask {
    let mut stays = 0;
    for (bit, mark) in group.iter().enumerate() {
        stays |= Mask::from(!mark.load(Relaxed)) << bit;
        mark.store(false, Relaxed);
    }
    stays
}
