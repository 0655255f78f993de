//! Divides the store into chunks. One thread at a time fills, moves and compacts a chunk.
//!
//! A chunk's survivors stay at the start of that chunk. So indices keep the order of the sharks'
//! ids, and no chunk needs to know the lengths of the chunks before it.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::claims::{BATCH, CellClaims};
use crate::solver::case::Case;
use crate::solver::engine::motion::{LANES, Motion, first_catch};
use crate::solver::engine::store::{Fields, SharkStore};
use crate::solver::hardware::masks::{GROUP, Mask};
use crate::solver::hardware::memory::{Array, SMALL_PAGE, collected};
use crate::solver::hardware::simd::{InstructionSet, with_simd};
use crate::solver::hardware::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use crate::solver::hardware::sync::{Mutex, lock, zeroed_atomics};

/// With several chunks per thread, the threads finish together even if the chunks shrink unevenly.
const CHUNKS_PER_THREAD: usize = 8;

/// The store while the threads share it by shark.
pub struct Chunks<'a> {
    case: &'a Case,
    motion: Motion,
    set: InstructionSet,
    chunks: Vec<Mutex<Chunk<'a>>>,
    /// For each index, whether its shark was eaten or caught since the chunk was last compacted.
    gone: Array<AtomicBool>,
    eaten: AtomicUsize,
    /// The minimum of `row << 32 | id` over the sharks that start in the first column.
    first_catch: AtomicU64,
}

struct Chunk<'a> {
    /// The indices of this chunk's sharks.
    alive: Range<usize>,
    fields: Fields<'a>,
}

impl<'a> Chunks<'a> {
    pub fn new(
        store: &'a mut SharkStore,
        case: &'a Case,
        threads: usize,
        shortest: usize,
        set: InstructionSet,
    ) -> Self {
        let count = store.len;
        let length =
            count.div_ceil(CHUNKS_PER_THREAD * threads).max(shortest).next_multiple_of(GROUP);
        let mut rest = store.fields();
        let mut chunks = Vec::new();
        for first in (0..count).step_by(length) {
            let alive = first..count.min(first + length);
            let fields = rest.split_off_front(alive.len().next_multiple_of(GROUP));
            chunks.push(Mutex::new(Chunk { alive, fields }));
        }
        Chunks {
            case,
            motion: Motion::new(case.board()),
            set,
            chunks,
            gone: zeroed_atomics(count.next_multiple_of(GROUP), true),
            eaten: AtomicUsize::new(0),
            first_catch: AtomicU64::new(u64::MAX),
        }
    }

    pub fn count(&self) -> usize {
        self.chunks.len()
    }

    pub fn gone(&self) -> &[AtomicBool] {
        &self.gone
    }

    pub fn fill(&self, number: usize) {
        let Chunk { alive, fields } = &mut *lock(&self.chunks[number]);
        let sharks = self.case.arrays();
        let len = alive.len();
        fields.sizes[..len].copy_from_slice(&sharks.size[alive.clone()]);
        let nearest = with_simd!(self.set, simd => {
            self.motion.pack(simd, sharks, alive.start, &mut fields.phases[..len], fields.steps);
            first_catch(sharks, alive.clone())
        });
        if let Some(id) = nearest {
            self.first_catch.fetch_min(u64::from(sharks.row[id]) << 32 | id as u64, Relaxed);
        }
        // Write to each page first, because reading it first would cause two page faults.
        for mark in self.gone[alive.clone()].iter().step_by(SMALL_PAGE) {
            mark.store(false, Relaxed);
        }
    }

    /// Removes the shark that is caught in the first column, and returns its size. Every chunk must
    /// have been filled.
    pub fn take_first_catch(&self) -> Option<u32> {
        let id = self.first_catch.load(Relaxed) as u32 as usize;
        let size = *self.case.arrays().size.get(id)?;
        self.gone[id].store(true, Relaxed);
        Some(size)
    }

    /// Removes a chunk's dead sharks. No other thread can mark a shark of this chunk until that
    /// shark has claimed a cell again, so no barrier is needed after this.
    pub fn compact(&self, number: usize) {
        let Chunk { alive, fields } = &mut *lock(&self.chunks[number]);
        let marks = &self.gone[alive.start..alive.end.next_multiple_of(GROUP)];
        for padding in &marks[alive.len()..] {
            padding.store(true, Relaxed);
        }
        let stays = collected(marks.as_chunks().0.iter().map(take_marks));
        let kept = with_simd!(self.set, simd => fields.compact(simd, &stays));
        alive.end = alive.start + kept;
    }

    /// Moves a chunk's sharks, claims their cells, and marks the loser of each collision.
    pub fn play(&self, number: usize, claims: &CellClaims, moves: u32) {
        self.compact(number);
        let Chunk { alive, fields } = &mut *lock(&self.chunks[number]);
        let mut cells = [0; BATCH];
        let mut eaten = 0;
        for first in (0..alive.len()).step_by(BATCH) {
            let count = BATCH.min(alive.len() - first);
            let padded = &mut cells[..count.next_multiple_of(LANES)];
            let phases = &mut fields.phases[first..];
            let steps = &fields.steps[first..];
            with_simd!(self.set, simd => {
                self.motion.mover(simd).advance_all(phases, steps, padded)
            });
            let sizes = &fields.sizes[first..];
            eaten += claims.claim(moves, &cells[..count], sizes, alive.start + first, &self.gone);
        }
        self.eaten.fetch_add(eaten, Relaxed);
    }

    pub fn take_count_of_eaten(&self) -> usize {
        self.eaten.swap(0, Relaxed)
    }

    /// Returns the indices of the sharks that each chunk had when it was last compacted.
    pub fn into_survivors(self) -> Vec<Range<usize>> {
        self.chunks.iter().map(|chunk| lock(chunk).alive.clone()).collect()
    }
}

/// Returns a mask of the sharks that are not marked, and clears the marks.
#[inline(always)]
fn take_marks(group: &[AtomicBool; GROUP]) -> Mask {
    let mut stays = 0;
    for (bit, mark) in group.iter().enumerate() {
        stays |= Mask::from(!mark.load(Relaxed)) << bit;
        mark.store(false, Relaxed);
    }
    stays
}

#[cfg(all(test, loom))]
mod model_tests {
    use std::sync::Arc;

    use super::*;
    use crate::solver::case::{Direction, Shark};

    /// Two sharks of the first chunk and one of the second meet in a cell.
    fn three_meet(sizes: [u32; 3]) -> Case {
        let still = Shark { row: 2, col: 3, speed: 0, direction: Direction::Right, size: sizes[0] };
        let from_left = Shark { col: 2, speed: 1, size: sizes[1], ..still };
        let from_right = Shark { col: 4, direction: Direction::Left, size: sizes[2], ..from_left };
        let others = (3..=GROUP as u32).map(|col| Shark { row: 1, col, size: 0, ..still });
        let sharks = [still, from_left].into_iter().chain(others).chain([from_right]);
        Case::new(2, GROUP as u32, sharks).unwrap()
    }

    /// Each thread clears its chunk's marks, moves it, and marks the losers of either chunk.
    fn check(sizes: [u32; 3], expected: [usize; 2]) {
        let mut model = loom::model::Builder::new();
        model.max_branches = 100_000;
        model.check(move || {
            // Loom has no scoped threads, so what they borrow is leaked.
            let case = Box::leak(Box::new(three_meet(sizes)));
            let store = Box::leak(Box::new(SharkStore::unfilled(GROUP + 1)));
            let chunks = Arc::new(Chunks::new(store, case, 2, GROUP, InstructionSet::chosen()));
            let claims = Arc::new(CellClaims::new(case, 0));
            (0..2).for_each(|number| chunks.fill(number));
            let threads = [0, 1].map(|number| {
                let (chunks, claims) = (Arc::clone(&chunks), Arc::clone(&claims));
                let builder = loom::thread::Builder::new().stack_size(1 << 16);
                builder.spawn(move || chunks.play(number, &claims, 1)).unwrap()
            });
            threads.into_iter().for_each(|thread| thread.join().unwrap());
            (0..2).for_each(|number| chunks.compact(number));
            assert_eq!(chunks.take_count_of_eaten(), 2);
            assert_eq!([0, 1].map(|number| lock(&chunks.chunks[number]).alive.len()), expected);
        });
    }

    #[test]
    fn only_the_strongest_shark_of_a_cell_survives() {
        check([5, 7, 9], [GROUP - 2, 1]);
        check([5, 9, 7], [GROUP - 1, 0]);
        check([7, 7, 7], [GROUP - 2, 1]);
    }
}
