//! The living sharks as a struct of arrays. Compaction keeps their order, so that a shark's index
//! ranks it among the others exactly as its id does.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::claims::Key;
use crate::case::Case;
use crate::cpu::Vectors;
use crate::engine::bits::{count_passed, mark_survivors};
use crate::engine::lanes::{self, Array, LANES, Survivors};
use crate::engine::motion::{Courses, Motion};
use crate::memory::zeros;

/// A phase, a step, a line, and a size in two halves, so that one kernel compacts them all.
const PARTS: usize = 5;

type Arrays = [Vec<u16>; PARTS];

pub struct Store {
    len: usize,
    living: Arrays,
    /// The two take turns, so that compaction touches no fresh memory.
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
        let in_chunks = |ids: Range<usize>| {
            ids.clone().step_by(chunk).map(move |first| first..ids.end.min(first + chunk))
        };
        let ids: Vec<Range<usize>> =
            [0..gap, gap + 1..sharks.len()].into_iter().flat_map(in_chunks).collect();
        let counts: Vec<usize> = ids.iter().map(Range::len).collect();
        let mut living = Arrays::default();
        runs(&mut living, &counts).zip(ids).for_each(|([phase, step, line, high, low], ids)| {
            vectors.run(
                #[inline(always)]
                || {
                    motion.launch(sharks, ids.start, [phase, step, line]);
                    for ((high, low), &size) in high.iter_mut().zip(low).zip(&sharks.size[ids]) {
                        (*high, *low) = ((size >> 16) as u16, size as u16);
                    }
                },
            );
        });
        Store { len: counts.iter().sum(), living, spare: Arrays::default(), motion, chunk, vectors }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Gives the key of the shark at an index.
    #[inline(always)]
    pub fn keys(&self) -> impl Fn(usize) -> Key + Copy {
        let [.., high, low] = self.living.each_ref().map(|array| &array[..self.len]);
        move |index| Key::new(u32::from(high[index]) << 16 | u32::from(low[index]), index)
    }

    pub fn courses(&self, indices: Range<usize>) -> Courses<'_> {
        let [phase, step, line, ..] = self.living.each_ref().map(|array| &array[indices.clone()]);
        Courses { phase, step, line }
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
        let survey = |gone: &mut [AtomicBool]| {
            self.vectors.run(
                #[inline(always)]
                || take_survivors(gone),
            )
        };
        let (survivors, counts): (Vec<_>, Vec<_>) =
            gone[..self.len].par_chunks_mut(self.chunk).map(survey).unzip();
        let targets = runs(&mut self.spare, &counts).zip(survivors).enumerate();
        targets.for_each_init(Array::default, |scratch, (number, (targets, survivors))| {
            let indices = number * self.chunk..self.len.min((number + 1) * self.chunk);
            // The kernel writes whole groups, which would spill into another thread's run.
            scratch.groups(indices.len());
            for (source, target) in self.living.iter().zip(targets) {
                scratch[..indices.len()].copy_from_slice(&source[indices.clone()]);
                lanes::compact(self.vectors, scratch, &survivors);
                target.copy_from_slice(&scratch[..target.len()]);
            }
        });
        self.len = counts.iter().sum();
        std::mem::swap(&mut self.living, &mut self.spare);
    }
}

/// Makes room, and cuts it into runs of these lengths for threads to fill.
fn runs<'a>(
    arrays: &'a mut Arrays,
    lengths: &[usize],
) -> rayon::vec::IntoIter<[&'a mut [u16]; PARTS]> {
    let len = lengths.iter().sum();
    let mut rests = arrays.each_mut().map(|array| {
        if array.len() < len {
            *array = zeros(len);
        }
        array.as_mut_slice()
    });
    let cut = |&length: &usize| {
        rests.each_mut().map(|rest| rest.split_off_mut(..length).unwrap_or_default())
    };
    lengths.iter().map(cut).collect::<Vec<_>>().into_par_iter()
}

/// The sharks that are not marked, and how many they are. The marks are cleared.
#[inline(always)]
fn take_survivors(gone: &mut [AtomicBool]) -> (Vec<Survivors>, usize) {
    let mut survivors = vec![0; gone.len().div_ceil(LANES)];
    mark_survivors(gone, &mut survivors, |gone| !gone.load(Relaxed));
    gone.iter_mut().for_each(|gone| *gone.get_mut() = false);
    let count = count_passed(&survivors);
    (survivors, count)
}
