//! The living sharks as a struct of arrays. Compaction keeps their order, so that a shark's index
//! ranks it among the others exactly as its id does.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::case::Case;
use crate::cpu::Vectors;
use crate::engine::motion::{Courses, Motion};
use crate::memory::zeros;

/// Room for sharks. Two of these take turns, so that compaction touches no fresh memory.
#[derive(Default)]
struct Arrays {
    phase: Vec<u16>,
    step: Vec<u16>,
    line: Vec<u16>,
    size: Vec<u32>,
}

type Run<'a> = (&'a mut [u16], &'a mut [u16], &'a mut [u16], &'a mut [u32]);

impl Arrays {
    fn zeroed(len: usize) -> Self {
        Arrays { phase: zeros(len), step: zeros(len), line: zeros(len), size: zeros(len) }
    }

    /// Cuts the front of the arrays into runs of these lengths, for threads to fill.
    fn runs(&mut self, lengths: &[usize]) -> impl IndexedParallelIterator<Item = Run<'_>> {
        fn cut<'a, T>(mut array: &'a mut [T], lengths: &[usize]) -> Vec<&'a mut [T]> {
            lengths.iter().filter_map(|&length| array.split_off_mut(..length)).collect()
        }
        let Arrays { phase, step, line, size } = self;
        (cut(phase, lengths), cut(step, lengths), cut(line, lengths), cut(size, lengths))
            .into_par_iter()
    }
}

pub struct Store {
    len: usize,
    living: Arrays,
    spare: Arrays,
    motion: Motion,
    chunk: usize,
    vectors: Vectors,
}

impl Store {
    /// Every shark of the case but the one already `caught`.
    pub fn launch(case: &Case, caught: Option<usize>, chunk: usize, vectors: Vectors) -> Self {
        let (motion, sharks) = (Motion::new(case.board()), case.store());
        let gap = caught.unwrap_or(sharks.len());
        let ids: Vec<Range<usize>> = [0..gap, gap + 1..sharks.len()]
            .into_iter()
            .flat_map(|ids| {
                ids.clone().step_by(chunk).map(move |first| first..ids.end.min(first + chunk))
            })
            .collect();
        let counts: Vec<usize> = ids.iter().map(Range::len).collect();
        let len = counts.iter().sum();
        let mut living = Arrays::zeroed(len);
        living.runs(&counts).zip(ids).for_each(|((phase, step, line, size), ids)| {
            size.copy_from_slice(&sharks.size[ids.clone()]);
            vectors.run(
                #[inline(always)]
                || motion.launch(sharks, ids.start, [phase, step, line]),
            );
        });
        Store { len, living, spare: Arrays::default(), motion, chunk, vectors }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn sizes(&self) -> &[u32] {
        &self.living.size[..self.len]
    }

    pub fn courses(&self, indices: Range<usize>) -> Courses<'_> {
        let Arrays { phase, step, line, .. } = &self.living;
        Courses {
            phase: &phase[indices.clone()],
            step: &step[indices.clone()],
            line: &line[indices],
        }
    }

    /// Moves every shark to its cell after this many moves, a chunk to a thread.
    pub fn move_all(&self, moves: u32, cells: &mut [u32]) {
        cells.par_chunks_mut(self.chunk).enumerate().for_each(|(number, cells)| {
            let first = number * self.chunk;
            let courses = self.courses(first..first + cells.len());
            self.vectors.run(
                #[inline(always)]
                || self.motion.advance(courses, moves, cells),
            );
        });
    }

    /// Drops the sharks that are `gone`, and clears the marks.
    pub fn compact(&mut self, gone: &mut [AtomicBool]) {
        let gone = &mut gone[..self.len];
        let count = |marks: &mut [AtomicBool]| {
            marks.iter_mut().map(|gone| u32::from(!*gone.get_mut())).sum::<u32>() as usize
        };
        let counts: Vec<usize> = gone.par_chunks_mut(self.chunk).map(count).collect();
        self.len = counts.iter().sum();
        if self.spare.size.len() < self.len {
            self.spare = Arrays::zeroed(self.len);
        }
        let (from, targets) = (&self.living, self.spare.runs(&counts));
        gone.par_chunks_mut(self.chunk).zip(targets).enumerate().for_each(
            |(number, (gone, (phase, step, line, size)))| {
                let first = number * self.chunk;
                let survivors = take_survivors(gone);
                gather(&from.phase[first..], &survivors, phase);
                gather(&from.step[first..], &survivors, step);
                gather(&from.line[first..], &survivors, line);
                gather(&from.size[first..], &survivors, size);
            },
        );
        std::mem::swap(&mut self.living, &mut self.spare);
    }
}

/// The indices that are not marked, then junk. The marks are cleared.
fn take_survivors(gone: &mut [AtomicBool]) -> Vec<u32> {
    let mut survivors = vec![0; gone.len()];
    let mut kept = 0;
    for (gone, index) in gone.iter_mut().zip(0..) {
        survivors[kept] = index;
        kept += usize::from(!std::mem::take(gone.get_mut()));
    }
    survivors
}

fn gather<T: Copy>(from: &[T], indices: &[u32], to: &mut [T]) {
    for (slot, &index) in to.iter_mut().zip(indices) {
        *slot = from[index as usize];
    }
}
