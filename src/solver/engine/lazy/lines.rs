//! The sharks grouped by row or column, and the scan that finds who is in a cell at a given second.
//!
//! This module stores a phase as an *angle*: a fraction of the period, scaled to 2³². Wrapping
//! arithmetic then takes the remainder for free. The way back is the negative half, so a position
//! is an absolute value. With a period of 8, one phase is 2²⁹. After 2 moves, a shark that starts
//! at phase 1 with step 3 is at:
//!
//! ```text
//! 1 × 2²⁹ + 2 × 3 × 2²⁹ = 7 × 2²⁹, which wraps to −1 × 2²⁹: place 1
//! ```
//!
//! Other periods cause a rounding error of less than 2 per move. `TOLERANCE` absorbs that error, so
//! the result is exact.

use std::ops::Range;

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::solver::case::Board;
use crate::solver::engine::motion::{Motion, Paths, SharkPath, VERTICAL};
use crate::solver::hardware::memory::{Array, zeros};

/// This is more than the largest rounding error, 10,000, and less than half of the smallest phase,
/// 2³² / 9,998.
const TOLERANCE: i32 = 1 << 16;
/// The number of sharks that a scan tests at once.
pub const WIDTH: usize = 16;

/// Converts between the phases and the angles of one axis.
#[derive(Clone, Copy)]
struct Axis {
    period: u32,
    /// The angle of one phase is 2³² / period. These are its whole part and 16 bits of its
    /// fraction.
    whole: u32,
    fraction: u32,
}

impl Axis {
    fn new(period: u16) -> Self {
        let scaled = (1 << 48) / u64::from(period);
        let fraction = scaled as u32 & 0xffff;
        Axis { period: period.into(), whole: (scaled >> 16) as u32, fraction }
    }

    #[inline(always)]
    fn angle(self, phase: u32) -> i32 {
        phase.wrapping_mul(self.whole).wrapping_add((phase * self.fraction) >> 16) as i32
    }

    #[inline(always)]
    fn place(self, angle: i32) -> u32 {
        (((u64::from(angle.unsigned_abs()) + TOLERANCE as u64) * u64::from(self.period)) >> 32)
            as u32
    }
}

/// The sharks, grouped by line. A shark's index in these arrays is called its *slot*. The rows come
/// first and then the columns, and each line has its strongest shark first.
pub struct BoardLines {
    pub board: Board,
    across: Axis,
    down: Axis,
    /// The first slot of each line, followed by the end of the last line.
    starts: Vec<u32>,
    /// Each shark's angle at move 0. All the arrays are padded, so that a scan may read past the
    /// last shark.
    angles: Array<i32>,
    steps: Array<i32>,
    /// Each shark's rank. A higher rank is a stronger shark.
    pub ranks: Array<u32>,
}

/// A shark while it is being sorted into its slot. Writing it as one value misses the cache once,
/// where three arrays would miss it three times.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Filed {
    rank: u32,
    phase: u16,
    step: u16,
}

impl BoardLines {
    /// Groups the sharks by line with a counting sort. `paths` has their phases after `origin`
    /// moves.
    #[inline(always)]
    pub fn new(motion: Motion, paths: &Paths, origin: u32) -> Self {
        let board = motion.board;
        let count = paths.line.len();
        let (numbers, phases) = number_lines(motion, paths);
        let mut starts = vec![0_u32; (board.rows + board.cols) as usize + 1];
        for &number in &*numbers {
            starts[usize::from(number)] += 1;
        }
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        // Each line is filled from its end, so its counter finishes at the line's start.
        let mut filed = zeros::<Filed>(count);
        let steps = &*paths.step;
        for rank in 0..count {
            let start = &mut starts[usize::from(numbers[rank])];
            *start -= 1;
            filed[*start as usize] =
                Filed { rank: rank as u32, phase: phases[rank], step: steps[rank] };
        }
        drop((numbers, phases));

        let mut lines = BoardLines {
            board,
            across: Axis::new(motion.across),
            down: Axis::new(motion.down),
            starts,
            angles: zeros(count + WIDTH),
            steps: zeros(count + WIDTH),
            ranks: zeros(count + WIDTH),
        };
        let first_column = lines.starts[board.rows as usize] as usize;
        lines.fill(lines.across, 0..first_column, &filed, origin);
        lines.fill(lines.down, first_column..count, &filed, origin);
        lines
    }

    /// Converts the phases of some slots, which are all on one axis, into angles at move 0.
    #[inline(always)]
    fn fill(&mut self, axis: Axis, slots: Range<usize>, filed: &[Filed], origin: u32) {
        let angles = &mut self.angles[slots.clone()];
        let steps = &mut self.steps[slots.clone()];
        let ranks = &mut self.ranks[slots.clone()];
        for (index, shark) in filed[slots].iter().enumerate() {
            let step = axis.angle(shark.step.into());
            let travelled = step.wrapping_mul(origin as i32);
            angles[index] = axis.angle(shark.phase.into()).wrapping_sub(travelled);
            steps[index] = step;
            ranks[index] = shark.rank;
        }
    }

    #[inline(always)]
    pub fn slots(&self, line: BoardLine) -> Range<usize> {
        let number = (if line.vertical { self.board.rows } else { 0 } + line.number) as usize;
        self.starts[number] as usize..self.starts[number + 1] as usize
    }

    #[inline(always)]
    fn axis(&self, line: BoardLine) -> Axis {
        if line.vertical { self.down } else { self.across }
    }

    /// Returns a shark's position along its own `line` after this many moves.
    #[inline(always)]
    pub fn place(&self, line: BoardLine, slot: usize, moves: u32) -> u32 {
        let angle = self.angles[slot].wrapping_add(self.steps[slot].wrapping_mul(moves as i32));
        self.axis(line).place(angle)
    }

    /// Returns the first of `slots` whose shark matches the query. All the slots are in the query's
    /// line. It may stop early, with `None`, once the sharks rank below `min_rank`. It also counts
    /// the vectors that it scans.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        simd: S,
        query: Query,
        slots: Range<usize>,
        vectors: &mut u64,
    ) -> Option<usize> {
        let Query { line, place, moves, min_rank } = query;
        if slots.is_empty() {
            return None;
        }
        // With this offset, a single signed comparison tells whether an angle is within the
        // tolerance.
        let offset = (i32::MIN + TOLERANCE).wrapping_sub(self.axis(line).angle(place));
        let padded = slots.start..slots.end + WIDTH - 1;
        let angles = self.angles[padded.clone()].as_chunks::<WIDTH>().0;
        let steps = self.steps[padded.clone()].as_chunks::<WIDTH>().0;
        let ranks = self.ranks[padded].as_chunks::<WIDTH>().0;
        let mut scanned = 0;
        let mut found = None;
        for ((angles, steps), ranks) in angles.iter().zip(steps).zip(ranks) {
            if ranks[0] < min_rank {
                break;
            }
            let now =
                i32x16::from_slice(simd, angles) + i32x16::from_slice(simd, steps) * moves as i32;
            let here = (now.abs() + offset).simd_lt(i32::MIN + 2 * TOLERANCE);
            if here.any_true() {
                let lane = here.to_bitmask().trailing_zeros() as usize;
                found = Some(slots.start + scanned * WIDTH + lane);
                break;
            }
            scanned += 1;
        }
        *vectors += scanned as u64;
        found.filter(|&slot| slot < slots.end && self.ranks[slot] >= min_rank)
    }
}

/// Returns the number of each shark's line, counting the rows first, and its phase along that line.
#[inline(always)]
fn number_lines(motion: Motion, paths: &Paths) -> (Array<u16>, Array<u16>) {
    let count = paths.line.len();
    let rows = motion.board.rows as u16;
    let mut all_numbers = zeros::<u16>(count);
    let mut all_phases = zeros::<u16>(count);
    // The compiler vectorises the loop only if it can see that the slices have the same length.
    let numbers = &mut all_numbers[..count];
    let phases = &mut all_phases[..count];
    for (index, SharkPath { mut phase, step, mut line }) in (0..count).zip(paths.iter()) {
        // A motionless shark could belong to either its row or its column. It is put in its column,
        // because the angler scans only one column per second but may scan every row.
        if step == 0 && line < VERTICAL {
            let column = phase.min(motion.across.wrapping_sub(phase));
            phase = line;
            line = column | VERTICAL;
        }
        numbers[index] = if line >= VERTICAL { line - VERTICAL + rows } else { line };
        phases[index] = phase;
    }
    (all_numbers, all_phases)
}

/// A row or a column of the board.
#[derive(Clone, Copy)]
pub struct BoardLine {
    pub vertical: bool,
    pub number: u32,
}

/// A question to a line: which shark of at least this rank is at this position after this many
/// moves?
#[derive(Clone, Copy)]
pub struct Query {
    pub line: BoardLine,
    pub place: u32,
    pub moves: u32,
    pub min_rank: u32,
}

impl Query {
    /// Returns the same question for the line that crosses this one at that position.
    #[inline(always)]
    pub fn crossing(self) -> Query {
        let line = BoardLine { vertical: !self.line.vertical, number: self.place };
        Query { line, place: self.line.number, ..self }
    }
}
