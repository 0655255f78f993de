//! The sharks as a struct of arrays. Compaction keeps their order, so that a shark's index ranks it
//! among the others exactly as its id does.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use rayon::prelude::*;

use crate::case::Case;
use crate::engine::motion::{Motion, Paths};
use crate::engine::rank::ranked;
use crate::hardware::masks::{self, GROUP, Mask};
use crate::hardware::memory::{Array, zeros};
use crate::hardware::simd::{InstructionSet, with_simd};

/// A phase, a step, a line, and a size in two halves, so that one kernel compacts them all.
const FIELDS: usize = 5;

/// Left alone, rayon would hand out so many chunks at once that one thread finishes long before
/// another.
pub const CHUNKS_AT_ONCE: usize = 8;

/// An array for each field, end to end, so that together they fill huge pages.
struct Arrays {
    values: Array<u16>,
    capacity: usize,
}

impl Arrays {
    fn new(len: usize) -> Self {
        let capacity = len.next_multiple_of(GROUP);
        Arrays { values: zeros(FIELDS * capacity), capacity }
    }

    #[inline(always)]
    fn field(&self, field: usize) -> &[u16] {
        &self.values[field * self.capacity..][..self.capacity]
    }

    /// Cuts every field into runs of these lengths, for threads to work on.
    fn runs(&mut self, lengths: impl Iterator<Item = usize>) -> Vec<[&mut [u16]; FIELDS]> {
        let mut fields = self.values.chunks_mut(self.capacity.max(1));
        let mut rests: [&mut [u16]; FIELDS] =
            std::array::from_fn(|_| fields.next().unwrap_or_default());
        let cut = |length: usize| {
            rests.each_mut().map(|rest| rest.split_off_mut(..length).unwrap_or_default())
        };
        lengths.map(cut).collect()
    }
}

pub struct Store {
    len: usize,
    sharks: Arrays,
    /// The sharks that were eaten or caught since the last compaction.
    pub gone: Array<AtomicBool>,
    chunk: usize,
    set: InstructionSet,
}

/// The lengths of the chunks that cover `len` sharks.
fn chunk_lengths(len: usize, chunk: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(chunk).map(move |first| chunk.min(len - first))
}

impl Store {
    pub fn new(case: &Case, chunk: usize, set: InstructionSet) -> Self {
        let motion = Motion::new(case.board());
        let given = case.store();
        let mut sharks = Arrays::new(given.len());
        let runs = sharks.runs(chunk_lengths(given.len(), chunk));
        let fill = |(number, run): (usize, [&mut [u16]; FIELDS])| {
            let [phase, step, line, high, low] = run;
            let sizes = &given.size[number * chunk..][..high.len()];
            with_simd!(set, simd => {
                motion.write_paths(simd, given, number * chunk, [phase, step, line]);
                for index in 0..sizes.len() {
                    high[index] = (sizes[index] >> 16) as u16;
                    low[index] = sizes[index] as u16;
                }
            });
        };
        runs.into_par_iter().with_max_len(CHUNKS_AT_ONCE).enumerate().for_each(fill);
        let gone = zeros(sharks.capacity);
        Store { len: given.len(), sharks, gone, chunk, set }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn paths(&self, indices: Range<usize>) -> Paths<'_> {
        let [phase, step, line] = [0, 1, 2].map(|field| &self.sharks.field(field)[indices.clone()]);
        Paths { phase, step, line }
    }

    /// Gives the size of the shark at an index. A loop keeps the closure's slices in registers.
    #[inline(always)]
    pub fn sizes(&self) -> impl Fn(usize) -> u32 + Copy {
        let high = self.sharks.field(3);
        let low = self.sharks.field(4);
        move |index| u32::from(high[index]) << 16 | u32::from(low[index])
    }

    #[inline(always)]
    pub fn mark_gone(&self, index: usize) {
        self.gone[index].store(true, Relaxed);
    }

    /// The sharks' indices, weakest first, and the arrays of their `Paths` in that order.
    pub fn ranked(&self) -> (Array<u32>, [Array<u16>; 3]) {
        let mut order = zeros(self.len);
        for (slot, index) in order.iter_mut().zip(ranked(self.len, self.sizes())) {
            *slot = index as u32;
        }
        let mut paths = [(); 3].map(|()| zeros(self.len));
        paths.par_iter_mut().enumerate().for_each(|(field, sorted)| {
            let values = self.sharks.field(field);
            for (slot, &index) in sorted.iter_mut().zip(&*order) {
                *slot = values[index as usize];
            }
        });
        (order, paths)
    }

    /// Drops the sharks that are gone. Each chunk is compacted where it lies, and then each field's
    /// chunks are moved end to end. A second store to copy them into would cost more in fresh
    /// pages.
    pub fn compact(&mut self) {
        let padded = self.len.next_multiple_of(GROUP);
        let set = self.set;
        for index in self.len..padded {
            self.mark_gone(index);
        }
        let mut chunks = self.sharks.runs(chunk_lengths(padded, self.chunk));
        let with_marks = chunks.par_iter_mut().zip(self.gone[..padded].par_chunks_mut(self.chunk));
        let compact_chunk = |(fields, gone): (&mut [&mut [u16]; FIELDS], &mut [AtomicBool])| {
            let fields = fields.each_mut().map(|field| &mut **field);
            with_simd!(set, simd => masks::compact(simd, fields, &take_marks(simd, gone)))
        };
        let lengths: Vec<usize> =
            with_marks.with_max_len(CHUNKS_AT_ONCE).map(compact_chunk).collect();

        self.len = lengths.iter().sum();
        let chunk = self.chunk;
        self.sharks.values.par_chunks_mut(self.sharks.capacity).with_max_len(1).for_each(|field| {
            let mut end = 0;
            for (number, &length) in lengths.iter().enumerate() {
                field.copy_within(number * chunk..number * chunk + length, end);
                end += length;
            }
        });
    }
}

/// The masks of the sharks that are not marked. The marks are cleared.
#[inline(always)]
fn take_marks<S: Simd>(simd: S, gone: &mut [AtomicBool]) -> Vec<Mask> {
    let mut stays = Vec::with_capacity(gone.len() / GROUP);
    for group in gone.as_chunks_mut::<GROUP>().0 {
        let mut marks = [0; GROUP];
        for (mark, gone) in marks.iter_mut().zip(group) {
            *mark = std::mem::take(gone.get_mut()).into();
        }
        stays.push(u8x32::from_slice(simd, &marks).simd_eq(0).to_bitmask() as Mask);
    }
    stays
}
