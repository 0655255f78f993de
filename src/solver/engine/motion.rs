//! Moves sharks without division or branches, for the fast engines.
//!
//! On a side of n cells, a shark goes round a loop of 2(n − 1) *phases*, of which the second half
//! is the way back. The length of the loop is the *period*. On a side of four cells:
//!
//! ```text
//! phase   0 1 2 3 4 5
//! place   0 1 2 3 2 1      place = min(phase, period − phase)
//! ```
//!
//! A move adds the shark's *step*, which is its speed modulo the period, to its phase. So its
//! position after any number of moves can be computed directly, and no shark ever has to turn
//! round.
//!
//! For a shark that swims backward, the step is the period minus its speed. Every shark has a phase
//! on both axes, stored as the two halves of a `u32`, and its step on one axis is 0. So the same
//! instructions move all sharks, with no test of direction.
//!
//! Cells are numbered down each column in turn. The angler's column is then a range of cells, and
//! the catch is in the lowest of them that is taken.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x16, i32x16, u8x16, u16x16, u32x8, u32x16};

use crate::solver::case::{Board, Direction, Sharks};
use crate::solver::hardware::memory::{Array, zeros};
use crate::solver::hardware::simd::is_portable;

/// This bit is set in a `line` that is a column.
pub const VERTICAL: u16 = 1 << 15;

/// Below this speed, division by any period is exact in floating point.
const EXACT_BELOW: u32 = 12_000;

/// The number of sharks that one vector moves. The store's arrays are padded to a multiple of this.
pub const LANES: usize = 8;

/// The paths of many sharks along their own axes, in the form that the lazy search takes.
pub struct Paths {
    /// Each shark's phase at the start.
    pub phase: Array<u16>,
    pub step: Array<u16>,
    /// The row or column that each shark never leaves, counted from 0, with the `VERTICAL` flag.
    pub line: Array<u16>,
}

/// The path of one shark in `Paths`.
#[derive(Clone, Copy)]
pub struct SharkPath {
    pub phase: u16,
    pub step: u16,
    pub line: u16,
}

impl Paths {
    /// Collects the paths of `count` sharks, by their index.
    #[inline(always)]
    pub fn from_fn(count: usize, path_of: impl Fn(usize) -> SharkPath) -> Self {
        let mut arrays = [(); 3].map(|()| zeros(count));
        let [phases, steps, lines] = arrays.each_mut().map(|array| &mut array[..count]);
        for index in 0..count {
            let path = path_of(index);
            phases[index] = path.phase;
            steps[index] = path.step;
            lines[index] = path.line;
        }
        let [phase, step, line] = arrays;
        Paths { phase, step, line }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = SharkPath> {
        let all = self.phase.iter().zip(&*self.step).zip(&*self.line);
        all.map(|((&phase, &step), &line)| SharkPath { phase, step, line })
    }
}

/// A board and its two periods, which is all that moving a shark needs.
#[derive(Clone, Copy)]
pub struct Motion {
    pub board: Board,
    /// The period of a shark that swims up and down.
    pub down: u16,
    /// The period of a shark that swims left and right.
    pub across: u16,
}

impl Motion {
    pub fn new(board: Board) -> Self {
        let [down, across] = [Direction::Down, Direction::Right].map(|way| board.round_trip(way));
        Motion { board, down: down as u16, across: across as u16 }
    }

    /// Returns the number of moves after which all of these sharks are back where they started.
    #[inline(always)]
    pub fn common_period(self, paths: impl Iterator<Item = SharkPath>) -> u32 {
        // For each axis, find the greatest divisor of its period that also divides all steps along
        // it.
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

    /// Returns the cells of the column in which the angler fishes after this many moves.
    pub fn column(self, moves: u32) -> Range<u32> {
        moves * self.board.rows..(moves + 1) * self.board.rows
    }

    /// Writes the phases and the steps of the sharks from the id `first` on.
    #[inline(always)]
    pub fn pack<S: Simd>(
        self,
        simd: S,
        sharks: Sharks,
        first: usize,
        phases: &mut [u32],
        steps: &mut [u32],
    ) {
        const BLOCK: usize = 512;
        let mut remainders = [0; BLOCK];
        let blocks = phases.chunks_mut(BLOCK).zip(steps.chunks_mut(BLOCK));
        for ((phases, steps), first) in blocks.zip((first..).step_by(BLOCK)) {
            let len = phases.len();
            let steps = &mut steps[..len];
            let rows = &sharks.row[first..][..len];
            let cols = &sharks.col[first..][..len];
            let directions = &sharks.direction[first..][..len];
            let remainders = &mut remainders[..len];
            self.write_steps(simd, &sharks.speed[first..], directions, remainders);
            for index in 0..len {
                let direction = u32::from(directions[index]);
                let remainder = u32::from(remainders[index]);
                let vertical = direction <= Direction::Down as u32;
                let backward =
                    (direction == Direction::Up as u32) | (direction == Direction::Left as u32);
                let period = select(vertical, u32::from(self.down), u32::from(self.across));
                let step = select(backward & (remainder > 0), period - remainder, remainder);
                steps[index] = select(vertical, step, step << 16);
                phases[index] = (u32::from(cols[index]) << 16 | u32::from(rows[index])) - 0x1_0001;
            }
        }
    }

    /// Writes each speed modulo its period.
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

    /// Returns each speed modulo its period.
    ///
    /// No vector instruction divides integers, so this subtracts whole periods twice, using
    /// floating point. The first quotient is deliberately a little too small, because a large speed
    /// is rounded. The remainder is then below `EXACT_BELOW`, for which the second quotient is
    /// exact. Slow sharks, such as all within the statement's limits, need only the second.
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

    /// Prepares the constant vectors of a `Mover`, once for a whole loop.
    #[inline(always)]
    pub fn mover<S: Simd>(self, simd: S) -> Mover<S> {
        Mover {
            periods: in_both_halves(simd, self.down, self.across),
            strides: in_both_halves(simd, 1, self.board.rows as u16).bitcast(),
        }
    }

    /// Writes the cell that each shark is in after `moves` more moves. The phases stay unchanged.
    ///
    /// `step × moves % period` is computed in 16-bit lanes by Shoup's modular multiplication. With
    /// `moves / period` stored as a fraction of 2¹⁶, one high multiply gives the quotient, or one
    /// less.
    #[inline(always)]
    pub fn write_cells_after<S: Simd>(
        self,
        simd: S,
        moves: u32,
        [phases, steps]: [&[u32]; 2],
        cells: &mut [u32],
    ) {
        let mover = self.mover(simd);
        let rest = |period: u16| moves % u32::from(period);
        let fraction = |period: u16| ((rest(period) << 16) / u32::from(period)) as u16;
        let times = in_both_halves(simd, rest(self.down) as u16, rest(self.across) as u16);
        let fractions = in_both_halves(simd, fraction(self.down), fraction(self.across));
        let sharks = phases.as_chunks::<LANES>().0.iter().zip(steps.as_chunks::<LANES>().0);
        for ((phases, steps), cells) in sharks.zip(cells.as_chunks_mut::<LANES>().0) {
            let steps: u16x16<S> = u32x8::from_slice(simd, steps).bitcast();
            let laps = high_product(steps, fractions);
            let gained = mover.reduce_once(steps * times - laps * mover.periods);
            mover.advance(u32x8::from_slice(simd, phases), gained.bitcast()).1.store_slice(cells);
        }
    }
}

/// Moves a vector of sharks. Both large-board engines use it.
#[derive(Clone, Copy)]
pub struct Mover<S: Simd> {
    periods: u16x16<S>,
    /// How much a cell's number grows per row, and per column.
    strides: i16x16<S>,
}

impl<S: Simd> Mover<S> {
    #[inline(always)]
    pub fn simd(self) -> S {
        self.periods.simd
    }

    /// Returns the new phases, and the cells that they stand for.
    #[inline(always)]
    pub fn advance(self, phases: u32x8<S>, steps: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
        let phases = self.reduce_once((phases + steps).bitcast());
        let places: i16x16<S> = phases.min(self.periods - phases).bitcast();
        (phases.bitcast(), places.pairwise_dot_product(self.strides).bitcast())
    }

    /// Moves the sharks one second on, and writes their cells.
    #[inline(always)]
    pub fn advance_all(self, phases: &mut [u32], steps: &[u32], cells: &mut [u32]) {
        let simd = self.periods.simd;
        let sharks = phases.as_chunks_mut::<LANES>().0.iter_mut().zip(steps.as_chunks::<LANES>().0);
        for ((phases, steps), cells) in sharks.zip(cells.as_chunks_mut::<LANES>().0) {
            let (new_phases, new_cells) =
                self.advance(u32x8::from_slice(simd, phases), u32x8::from_slice(simd, steps));
            new_phases.store_slice(phases);
            new_cells.store_slice(cells);
        }
    }

    /// Returns `value % period` for values below two periods. If the subtraction wraps round, its
    /// result is huge and `min` ignores it.
    #[inline(always)]
    fn reduce_once(self, values: u16x16<S>) -> u16x16<S> {
        values.min(values - self.periods)
    }
}

#[inline(always)]
fn in_both_halves<S: Simd>(simd: S, down: u16, across: u16) -> u16x16<S> {
    u32x8::splat(simd, u32::from(across) << 16 | u32::from(down)).bitcast()
}

#[inline(always)]
pub fn widened<S: Simd>(simd: S, bytes: &[u8]) -> u16x16<S> {
    let (low, high) = u8x16::from_slice(simd, bytes).widen();
    low.combine(high)
}

pub fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Returns the high half of each product. The compiler turns this loop into one instruction.
#[inline(always)]
fn high_product<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
    let mut products = a.to_array();
    for (product, factor) in products.iter_mut().zip(b.to_array()) {
        *product = ((u32::from(*product) * u32::from(factor)) >> 16) as u16;
    }
    u16x16::from_slice(a.simd, &products)
}

/// Returns the shark among `ids` that is nearest to the shore in the first column, if there is one.
#[inline(always)]
pub fn first_catch(sharks: Sharks, ids: Range<usize>) -> Option<usize> {
    // A shark in another column is treated as lying below the board. Adding an offset to its row
    // lets the compiler vectorise the loop, which choosing between the row and a constant would
    // not.
    const BELOW: u16 = 1 << 15;
    let depths = |ids: Range<usize>| {
        let cells = sharks.row[ids.clone()].iter().zip(&sharks.col[ids]);
        cells.map(|(&row, &col)| row + if col == 1 { 0 } else { BELOW })
    };
    let min = depths(ids.clone()).fold(BELOW, u16::min);
    if min == BELOW {
        return None;
    }
    // A loop that can stop early is not vectorised, so this first finds the block that has the
    // shark.
    const BLOCK: usize = 128;
    for first in ids.clone().step_by(BLOCK) {
        let block = first..ids.end.min(first + BLOCK);
        if depths(block.clone()).fold(false, |found, depth| found | (depth == min)) {
            return Some(first + depths(block).position(|depth| depth == min)?);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::hardware::simd::{InstructionSet, with_simd};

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
