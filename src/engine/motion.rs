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
//! Cells are numbered down each column in turn. The angler's column is then a run of cells, and the
//! catch is in the lowest of them that is taken.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x16, u32x16};

use crate::case::{Board, Direction, Sharks};
use crate::hardware::memory::Array;

/// Set in a `line` that is a column.
pub const VERTICAL: u16 = 1 << 15;

/// The whole future of many sharks, as an array for each field.
#[derive(Clone, Copy)]
pub struct Paths<'a> {
    /// At the start.
    pub phase: &'a [u16],
    pub step: &'a [u16],
    /// The row or column that a shark never leaves, from 0, with the `VERTICAL` flag.
    pub line: &'a [u16],
}

impl<'a> Paths<'a> {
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
        let step = &mut step[..len];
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
        let (in_vectors, _) = speeds.as_chunks::<16>();
        for ((speeds, lines), steps) in
            in_vectors.iter().zip(line.as_chunks::<16>().0).zip(step.as_chunks_mut::<16>().0)
        {
            self.steps(u32x16::from_slice(simd, speeds), u16x16::from_slice(simd, lines))
                .store_slice(steps);
        }
        for index in 16 * in_vectors.len()..len {
            let period = if line[index] >= VERTICAL { self.down } else { self.across };
            step[index] = (speeds[index] % u32::from(period)) as u16;
        }
    }

    /// Each speed modulo its period. No vector instruction divides integers, so this takes whole
    /// periods away twice, in floating point. The first quotient is made a little small, as a large
    /// speed is rounded. What it leaves is below 12,000, for which the second is exact.
    #[inline(always)]
    fn steps<S: Simd>(self, speeds: u32x16<S>, lines: u16x16<S>) -> u16x16<S> {
        let simd = speeds.simd;
        let (low, high) = lines.widen();
        let vertical = low.combine(high).bitcast::<i32x16<S>>().simd_ge(i32::from(VERTICAL));
        let [down, across] = [self.down, self.across].map(f32::from);
        let period =
            vertical.select(i32x16::splat(simd, down as i32), i32x16::splat(simd, across as i32));
        let inverse =
            vertical.select(f32x16::splat(simd, 1.0 / down), f32x16::splat(simd, 1.0 / across));
        let speed: i32x16<S> = speeds.bitcast();
        let laps: i32x16<S> = (speed.to_float::<f32x16<S>>() * inverse * 0.999_999_5).to_int();
        let rest = speed - laps * period;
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
    last_position_of_least(ids, BELOW, depths)
}

/// The last index that has the least value, if that is below `bound`. `values` gives any run of
/// them.
///
/// A loop that can stop early does not vectorise. So this finds the least value, then the block
/// that holds it, and only then its place in that block.
#[inline(always)]
pub fn last_position_of_least<T: Copy + Ord, Values>(
    indices: Range<usize>,
    bound: T,
    values: impl Fn(Range<usize>) -> Values,
) -> Option<usize>
where
    Values: DoubleEndedIterator<Item = T> + ExactSizeIterator,
{
    const BLOCK: usize = 128;
    let least = values(indices.clone()).fold(bound, T::min);
    if least == bound {
        return None;
    }
    for first in indices.clone().step_by(BLOCK).rev() {
        let block = first..indices.end.min(first + BLOCK);
        if values(block.clone()).fold(false, |found, value| found | (value == least)) {
            return Some(first + values(block).rposition(|value| value == least)?);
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
            for top in [3 * period, 12_000, 1 << 24, 536_870_912, 1_000_000_000] {
                let near = |index: usize| {
                    (top / period).saturating_sub(index as u32 / 4) * period + index as u32 % 4
                };
                let speeds: [u32; 16] = std::array::from_fn(|index| near(index).saturating_sub(2));
                let steps = with_simd!(set, simd => {
                    let lines = u16x16::splat(simd, VERTICAL);
                    motion.steps(u32x16::from_slice(simd, &speeds), lines).to_array()
                });
                assert_eq!(steps.map(u32::from), speeds.map(|speed| speed % period));
            }
        }
    }
}
