//! Motion without division or branches, for the fast engines.
//!
//! A shark on a side of n cells goes round a loop of 2(n − 1) *phases*, the second half of which is
//! the way back. That number is the *period*. On a side of four cells:
//!
//! ```text
//! phase   0 1 2 3 4 5
//! place   0 1 2 3 2 1      place = min(phase, period − phase)
//! ```
//!
//! A move adds the shark's *step*, which is its speed modulo the period, to its phase. So its place
//! after any number of moves is known at once, and no shark ever has to turn round.
//!
//! Cells are numbered down each column in turn. The angler's column is then a range of cells, and
//! the catch is in the lowest of them that is taken.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x16, u16x16, u32x16};

use crate::case::{Board, Direction, Sharks};
use crate::hardware::memory::Array;
use crate::hardware::simd::is_portable;

/// Set in a `line` that is a column.
pub const VERTICAL: u16 = 1 << 15;

/// Below this, a quotient by any period is exact in floating point.
const EXACT_BELOW: u32 = 12_000;

/// The whole future of many sharks, as an array for each field.
#[derive(Clone, Copy)]
pub struct Paths<'a> {
    /// At the start.
    pub phase: &'a [u16],
    pub step: &'a [u16],
    /// The row or column that a shark never leaves, from 0, with the `VERTICAL` flag.
    pub line: &'a [u16],
}

/// One shark of a `Paths`.
#[derive(Clone, Copy)]
pub struct SharkPath {
    pub phase: u16,
    pub step: u16,
    pub line: u16,
}

impl<'a> Paths<'a> {
    #[inline(always)]
    pub fn get(self, index: usize) -> SharkPath {
        SharkPath { phase: self.phase[index], step: self.step[index], line: self.line[index] }
    }

    pub fn of([phase, step, line]: &'a [Array<u16>; 3]) -> Self {
        Paths { phase, step, line }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        Paths {
            phase: &self.phase[range.clone()],
            step: &self.step[range.clone()],
            line: &self.line[range],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub board: Board,
    /// The period of a shark that swims up and down.
    pub down: u16,
    /// The period of one that swims left and right.
    pub across: u16,
}

impl Motion {
    pub fn new(board: Board) -> Self {
        let [down, across] = [Direction::Down, Direction::Right].map(|way| board.round_trip(way));
        Motion { board, down: down as u16, across: across as u16 }
    }

    /// After how many moves all of these sharks are back as they were.
    #[inline(always)]
    pub fn common_period(self, paths: impl Iterator<Item = SharkPath>) -> u32 {
        // Each is the greatest divisor of an axis's period that divides all the steps along it.
        let mut down = u32::from(self.down);
        let mut across = u32::from(self.across);
        for SharkPath { step, line, .. } in paths {
            let unit = if line >= VERTICAL { &mut down } else { &mut across };
            if *unit > 1 && step > 0 && u32::from(step) != *unit {
                *unit = gcd(*unit, step.into());
            }
        }
        let down = u32::from(self.down) / down;
        let across = u32::from(self.across) / across;
        down / gcd(down, across) * across
    }

    /// The cells of the column that the angler fishes after this many moves.
    pub fn column(self, moves: u32) -> Range<u32> {
        moves * self.board.rows..(moves + 1) * self.board.rows
    }

    /// Fills the arrays of a `Paths` with the sharks from `first` on.
    #[inline(always)]
    pub fn write_paths<S: Simd>(
        self,
        simd: S,
        sharks: Sharks,
        first: usize,
        [phase, step, line]: [&mut [u16]; 3],
    ) {
        let len = phase.len();
        let rows = &sharks.row[first..][..len];
        let cols = &sharks.col[first..][..len];
        let speeds = &sharks.speed[first..][..len];
        let directions = &sharks.direction[first..][..len];
        self.write_steps(simd, speeds, directions, &mut step[..len]);
        let line = &mut line[..len];
        for index in 0..len {
            let row = rows[index] - 1;
            let col = cols[index] - 1;
            let direction = directions[index];
            let vertical = direction <= Direction::Down as u8;
            let backward =
                (direction == Direction::Up as u8) | (direction == Direction::Left as u8);
            let (period, place) = if vertical { (self.down, row) } else { (self.across, col) };
            phase[index] = if backward & (place > 0) { period - place } else { place };
            line[index] = if vertical { col | VERTICAL } else { row };
        }
    }

    #[inline(always)]
    pub fn write_steps<S: Simd>(
        self,
        simd: S,
        speeds: &[u32],
        directions: &[u8],
        steps: &mut [u16],
    ) {
        let speeds = &speeds[..steps.len()];
        let directions = &directions[..steps.len()];
        let vectors = if is_portable(simd) { 0 } else { steps.len() / 16 };
        let is_slow = speeds.iter().fold(0, |bits, &speed| bits | speed) < EXACT_BELOW;
        let (in_vectors, _) = steps[..16 * vectors].as_chunks_mut::<16>();
        for (number, steps) in in_vectors.iter_mut().enumerate() {
            let speeds = u32x16::from_slice(simd, &speeds[16 * number..][..16]);
            let directions = widened(simd, &directions[16 * number..][..16]);
            self.steps(speeds, directions, is_slow).store_slice(steps);
        }
        for index in 16 * vectors..steps.len() {
            let period = select(directions[index] <= Direction::Down as u8, self.down, self.across);
            steps[index] = (speeds[index] % u32::from(period)) as u16;
        }
    }

    /// Each speed modulo its period. No vector instruction divides integers, so this takes whole
    /// periods away twice, in floating point. The first quotient is made a little small, as a large
    /// speed is rounded. What it leaves is below `EXACT_BELOW`, for which the second is exact. Slow
    /// sharks, as all the statement's are, need only the second.
    #[inline(always)]
    fn steps<S: Simd>(self, speeds: u32x16<S>, directions: u16x16<S>, is_slow: bool) -> u16x16<S> {
        let simd = speeds.simd;
        let (low, high) = directions.widen();
        let vertical = low.combine(high).bitcast::<i32x16<S>>().simd_le(Direction::Down as i32);
        let [down, across] = [self.down, self.across].map(f32::from);
        let period =
            vertical.select(i32x16::splat(simd, down as i32), i32x16::splat(simd, across as i32));
        let inverse =
            vertical.select(f32x16::splat(simd, 1.0 / down), f32x16::splat(simd, 1.0 / across));
        let mut rest: i32x16<S> = speeds.bitcast();
        if !is_slow {
            let laps: i32x16<S> = (rest.to_float::<f32x16<S>>() * inverse * 0.999_999_5).to_int();
            rest -= laps * period;
        }
        let laps: i32x16<S> = ((rest.to_float::<f32x16<S>>() + 0.5) * inverse).to_int();
        let (low, high) = (rest - laps * period).bitcast::<u32x16<S>>().split();
        low.relaxed_narrow(high)
    }

    /// Writes the cell of every shark after this many moves from the start.
    ///
    /// `step × moves % period` is worked out in 16-bit lanes. With `moves / period` known as a
    /// fraction of 2¹⁶, one high multiply gives the whole laps, or one less (Shoup's method).
    #[inline(always)]
    pub fn write_cells(self, paths: Paths, moves: u32, cells: &mut [u32]) {
        let [down, across] = [self.down, self.across].map(|period| {
            let moves = moves % u32::from(period);
            (period, moves as u16, ((moves << 16) / u32::from(period)) as u16)
        });
        let rows = self.board.rows as i16;
        // Rows and columns get a loop of their own, so that it runs on 16-bit lanes throughout.
        const BLOCK: usize = 256;
        let mut in_rows = [0; BLOCK];
        let mut in_cols = [0; BLOCK];
        for (block, cells) in cells.chunks_mut(BLOCK).enumerate() {
            let [phases, steps, lines] = [paths.phase, paths.step, paths.line]
                .map(|field| &field[block * BLOCK..][..cells.len()]);
            for index in 0..cells.len() {
                let step = steps[index];
                let line = lines[index];
                let vertical = line & VERTICAL != 0;
                let (period, moves, _) = if vertical { down } else { across };
                let fraction = by_axis(line, down.2, across.2);
                let laps = high_product(step, fraction);
                let gained = step.wrapping_mul(moves).wrapping_sub(laps.wrapping_mul(period));
                let phase = reduce_once(phases[index] + reduce_once(gained, period), period);
                let place = phase.min(period - phase);
                (in_rows[index], in_cols[index]) =
                    if vertical { (place, line & !VERTICAL) } else { (line, place) };
            }
            for (cell, (&row, &col)) in cells.iter_mut().zip(in_rows.iter().zip(&in_cols)) {
                *cell = (i32::from(col as i16) * i32::from(rows) + i32::from(row)) as u32;
            }
        }
    }
}

#[inline(always)]
pub fn widened<S: Simd>(simd: S, bytes: &[u8]) -> u16x16<S> {
    let (low, high) = u8x16::from_slice(simd, bytes).widen();
    low.combine(high)
}

pub fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// `if vertical { down } else { across }`, in arithmetic. Given the `if`, the compiler widens the
/// lanes.
#[inline(always)]
fn by_axis(line: u16, down: u16, across: u16) -> u16 {
    across.wrapping_add((line / VERTICAL).wrapping_mul(down.wrapping_sub(across)))
}

#[inline(always)]
fn high_product(a: u16, b: u16) -> u16 {
    ((u32::from(a) * u32::from(b)) >> 16) as u16
}

/// `value % period`, for a value below two periods. If the subtraction wraps, it loses the `min`.
#[inline(always)]
fn reduce_once(value: u16, period: u16) -> u16 {
    value.min(value.wrapping_sub(period))
}

/// Which of `ids` is nearest the shore in the first column, if any is in it.
#[inline(always)]
pub fn first_catch(sharks: Sharks, ids: Range<usize>) -> Option<usize> {
    // A shark in another column counts as below the board. Given a choice between its row and a
    // constant, the compiler would not vectorise the loop.
    const BELOW: u16 = 1 << 15;
    let depths = |ids: Range<usize>| {
        let cells = sharks.row[ids.clone()].iter().zip(&sharks.col[ids]);
        cells.map(|(&row, &col)| row + if col == 1 { 0 } else { BELOW })
    };
    let least = depths(ids.clone()).fold(BELOW, u16::min);
    if least == BELOW {
        return None;
    }
    last_position_of(least, ids, depths)
}

/// The last index that has the `wanted` value. `values` gives any range of them.
///
/// A loop that can stop early does not vectorise. So this finds the block that holds the value, and
/// only then its place in that block.
#[inline(always)]
pub fn last_position_of<T: Copy + Eq, Values>(
    wanted: T,
    indices: Range<usize>,
    values: impl Fn(Range<usize>) -> Values,
) -> Option<usize>
where
    Values: DoubleEndedIterator<Item = T> + ExactSizeIterator,
{
    const BLOCK: usize = 128;
    for first in indices.clone().step_by(BLOCK).rev() {
        let block = first..indices.end.min(first + BLOCK);
        if values(block.clone()).fold(false, |found, value| found | (value == wanted)) {
            return Some(first + values(block).rposition(|value| value == wanted)?);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::simd::{InstructionSet, with_simd};

    #[test]
    fn steps_are_exact_around_multiples_of_every_period() {
        for (side, set) in (1..=5000).zip(InstructionSet::available().into_iter().cycle()) {
            let motion = Motion::new(Board { rows: side, cols: 1 });
            let period = u32::from(motion.down);
            for top in [3 * period, 11_990, 12_000, 1 << 24, 536_870_912, 1_000_000_000] {
                let near = |index: usize| {
                    (top / period).saturating_sub(index as u32 / 4) * period + index as u32 % 4
                };
                let speeds: [u32; 16] = std::array::from_fn(|index| near(index).saturating_sub(2));
                let steps = with_simd!(set, simd => {
                    let down = u16x16::splat(simd, Direction::Down as u16);
                    let is_slow = speeds.iter().all(|&speed| speed < EXACT_BELOW);
                    motion.steps(u32x16::from_slice(simd, &speeds), down, is_slow).to_array()
                });
                assert_eq!(steps.map(u32::from), speeds.map(|speed| speed % period));
            }
        }
    }
}
