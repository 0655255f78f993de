//! A model of a contestant's solution, with a hook at each step where a `Flaw` can make it go
//! wrong.
//!
//! An audit runs it tens of thousands of times, so an unpredictable choice uses `select` instead of
//! `if`.

use std::cell::Cell;
use std::collections::HashMap;
use std::hint::select_unpredictable as select;

use crate::solver::case::{Case, Shark};

/// This is more than a compiled program can do in a second. The correct solution needs at most a
/// fifth of it.
const MAX_STEPS: u64 = 800_000_000;
/// This is twice what the statement allows. Under wider limits, a case that could take more moves
/// is simulated only to detect slowness, and only this far.
const MAX_MOVES: usize = 2_000_000;

thread_local! {
    /// The grid, and the last second in which it was used. Clearing it would take longer than
    /// solving a sparse case.
    static GRID: Cell<(Vec<Holding>, u64)> = const { Cell::new((Vec::new(), 0)) };
}

/// A shark as a solution stores it. Positions count from 1, and `way` is +1 or −1.
#[derive(Clone, Copy, PartialEq)]
pub struct Fish {
    pub row: i32,
    pub col: i32,
    pub speed: i32,
    pub vertical: bool,
    pub way: i32,
    pub size: i32,
}

/// The board, and the number of sharks that the case lists.
#[derive(Clone, Copy)]
pub struct Dimensions {
    pub rows: i32,
    pub cols: i32,
    pub count: usize,
}

/// One move along a side of `side` cells, from the position `start`, counted from 0.
#[derive(Clone, Copy)]
pub struct Swim {
    pub fish: Fish,
    pub dimensions: Dimensions,
    pub side: i32,
    pub start: i32,
    /// The speed modulo a round trip.
    pub distance: i32,
}

/// A shark arrives in a cell that another shark has already moved to.
#[derive(Clone, Copy)]
pub struct Collision {
    pub comer: Fish,
    pub holder: Fish,
    /// The number of sharks that arrived before it.
    pub arrivals: u32,
}

/// The step at which a solution differs from the correct one.
#[derive(Clone, Copy)]
pub enum Flaw {
    Right,
    /// Says whether the shark with this index is lost while the input is read.
    Drops(fn(Fish, usize, Dimensions) -> bool),
    Misreads(fn(&mut Fish)),
    /// Gives the modulus that the solution uses for the speed, instead of the round trip.
    Laps(fn(Swim) -> i32),
    /// Gives the position and direction after a move, or `None` if the solution gets that move
    /// right.
    Swims(fn(Swim) -> Option<(i32, i32)>),
    /// Says whether two sharks share a cell without one eating the other.
    Spares(fn(Collision) -> bool),
    /// Says whether the arriving shark wins.
    Wins(fn(Collision) -> bool),
    /// Changes the winner with something from the loser. The flag says whether the arriving shark
    /// won.
    Inherits(fn(&mut Fish, Fish, bool)),
    /// Says whether the angler misses a shark in the current column.
    Overlooks(fn(Fish, Dimensions) -> bool),
    /// The angler takes the first shark for which this is lowest, instead of the one with the
    /// lowest row.
    Prefers(fn(Fish) -> i32),
    Prints(fn(i64, Dimensions) -> i64),
    /// A flaw that changes the structure of a loop, and so is written directly into the solution
    /// below.
    Loop(LoopFlaw),
}

/// The flaws that cannot be expressed as a hook. `mod.rs` describes each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopFlaw {
    ComparesEveryPair,
    FishesRowsSeconds,
    CellKeyTimesRows,
    HolderNotUpdated,
    StaleIndex,
    CaughtSharkStillEats,
    EatsThoseYetToMove,
    MovesTwice,
    StillSharkVanishes,
    CatchesAll,
    CatchesAfterMoving,
    CatchStays,
    StopsAtAnEmptyColumn,
    ErasingSkipsAMove,
    ErasingSkipsADeath,
    PairLoopOverruns,
}

impl Swim {
    pub fn period(self) -> i32 {
        2 * (self.side - 1)
    }

    /// Returns where the shark would end up if there were no walls.
    pub fn far(self) -> i32 {
        self.start + self.fish.way * self.distance
    }

    pub fn is_wall(self, place: i32) -> bool {
        place == 0 || place == self.side - 1
    }

    /// Returns the position and direction, after bouncing, of a shark that would have reached
    /// `far`.
    pub fn bounced(self, far: i32) -> (i32, i32) {
        let phase = far.rem_euclid(self.period());
        let is_outward = phase < self.side;
        (
            select(is_outward, phase, self.period() - phase),
            select(is_outward, self.fish.way, -self.fish.way),
        )
    }

    pub fn right(self) -> (i32, i32) {
        self.bounced(self.far())
    }
}

/// The shark that occupies a cell after a move, as the solution records it.
#[derive(Clone, Copy, Default)]
struct Holding {
    second: u64,
    holder: u32,
    size: i32,
    arrivals: u32,
}

struct ModelSolution {
    flaw: Flaw,
    dimensions: Dimensions,
    second: u64,
    grid: Vec<Holding>,
    /// The sharks that have not moved yet, by cell. Only a solution with a single grid sees them.
    unmoved: HashMap<usize, usize, fnv::FnvBuildHasher>,
    /// The number of steps that the imitated solution would have taken. The model itself takes
    /// short cuts.
    steps: u64,
    has_crashed: bool,
    /// Whether the last move changed nothing and cost nothing, so that the next one will not
    /// either.
    is_settled: bool,
}

/// The model solution, with one flaw.
#[derive(Clone, Copy)]
pub struct FlawedSolver {
    pub flaw: Flaw,
    /// Whether the solution can run out of time.
    pub counts_steps: bool,
    /// Says in which seconds, counted from 1, the flaw is active.
    pub is_flawed_at: fn(i32) -> bool,
}

impl FlawedSolver {
    /// Whether the solution crashes, runs out of time, or prints something other than the case's
    /// `answer`.
    pub fn fails(self, case: &Case, answer: u64) -> bool {
        let rows = case.rows() as i32;
        let cols = case.cols() as i32;
        let dimensions = Dimensions { rows, cols, count: case.sharks().len() };
        let answer = answer as i64;
        if let Flaw::Prints(prints) = self.flaw {
            return prints(answer, dimensions) != answer;
        }
        if dimensions.count * cols as usize > MAX_MOVES && !self.counts_steps {
            return false;
        }
        let (mut grid, second) = GRID.take();
        let cells = (rows * rows.max(cols) + cols + 1) as usize;
        grid.resize(grid.len().max(cells), Holding::default());
        let mut solution = ModelSolution {
            flaw: self.flaw,
            dimensions,
            second,
            grid,
            unmoved: HashMap::default(),
            steps: 0,
            has_crashed: false,
            is_settled: false,
        };
        let fails = solution.fails(self, case, answer);
        GRID.set((solution.grid, solution.second));
        fails
    }
}

impl ModelSolution {
    fn fails(&mut self, run: FlawedSolver, case: &Case, answer: i64) -> bool {
        use LoopFlaw::*;
        let Dimensions { rows, cols, .. } = self.dimensions;
        let mut sea = self.read(case);
        let mut total = 0;
        let mut moves = 0;
        for col in 1..=if self.has(FishesRowsSeconds) { rows } else { cols } {
            self.flaw = if (run.is_flawed_at)(col) { run.flaw } else { Flaw::Right };
            self.is_settled &= (run.is_flawed_at)(col) == (run.is_flawed_at)(col - 1);
            if self.has(CatchesAfterMoving) {
                self.move_all(&mut sea, None);
            }
            let caught = self.catch(&sea, col);
            let sizes: Vec<i32> = caught.iter().map(|&index| sea[index].size).collect();
            total += sizes.iter().map(|&size| i64::from(size)).sum::<i64>();
            if self.has(StopsAtAnEmptyColumn) && caught.is_empty() {
                break;
            }
            if !self.has(CatchStays) && !self.has(CaughtSharkStillEats) {
                for &index in caught.iter().rev() {
                    sea.remove(index);
                }
            }
            if !self.has(CatchesAfterMoving) {
                let skipped = caught.first().copied().filter(|_| self.has(ErasingSkipsAMove));
                self.move_all(&mut sea, skipped);
            }
            if self.has(CaughtSharkStillEats) {
                sea.retain(|fish| !sizes.contains(&fish.size));
            }
            if self.has_crashed || run.counts_steps && self.steps > MAX_STEPS {
                return true;
            }
            moves += sea.len();
            if moves > MAX_MOVES {
                return false;
            }
        }
        total != answer
    }

    fn has(&self, flaw: LoopFlaw) -> bool {
        matches!(self.flaw, Flaw::Loop(own) if own == flaw)
    }

    fn read(&self, case: &Case) -> Vec<Fish> {
        let mut sea = Vec::new();
        for (index, shark) in case.sharks().enumerate() {
            let [row, col, speed, direction, size] =
                Shark::numbers(shark).map(|number| number as i32);
            let way = if direction == 2 || direction == 3 { 1 } else { -1 };
            let mut fish = Fish { row, col, speed, vertical: direction <= 2, way, size };
            match self.flaw {
                Flaw::Drops(drops) if drops(fish, index, self.dimensions) => continue,
                Flaw::Misreads(misread) => misread(&mut fish),
                _ => {}
            }
            sea.push(fish);
        }
        sea
    }

    /// Returns the indices of the sharks that are caught, in order.
    fn catch(&self, sea: &[Fish], col: i32) -> Vec<usize> {
        let is_overlooked = |fish: Fish| match self.flaw {
            Flaw::Overlooks(overlooks) => overlooks(fish, self.dimensions),
            _ => false,
        };
        let in_column =
            (0..sea.len()).filter(|&index| sea[index].col == col && !is_overlooked(sea[index]));
        match self.flaw {
            Flaw::Loop(LoopFlaw::CatchesAll) => in_column.collect(),
            Flaw::Prefers(key) => {
                in_column.min_by_key(|&index| key(sea[index])).into_iter().collect()
            }
            _ => in_column
                .min_by_key(|&index| (sea[index].row, -sea[index].size))
                .into_iter()
                .collect(),
        }
    }

    #[inline(always)]
    fn swim(&mut self, fish: Fish) -> Fish {
        let side = select(fish.vertical, self.dimensions.rows, self.dimensions.cols);
        let place = select(fish.vertical, fish.row, fish.col);
        let mut swim =
            Swim { fish, dimensions: self.dimensions, side, start: place - 1, distance: 0 };
        swim.distance =
            fish.speed % if let Flaw::Laps(lap) = self.flaw { lap(swim) } else { swim.period() };
        self.steps += swim.distance as u64;
        let wrong = if let Flaw::Swims(swims) = self.flaw { swims(swim) } else { None };
        let (place, way) = wrong.unwrap_or_else(|| swim.right());
        let row = select(fish.vertical, place + 1, fish.row);
        let col = select(fish.vertical, fish.col, place + 1);
        Fish { row, col, way, ..fish }
    }

    /// Moves the sharks. `skipped` is a shark that the flawed loop misses.
    fn move_all(&mut self, sea: &mut Vec<Fish>, skipped: Option<usize>) {
        use LoopFlaw::*;
        if self.is_settled {
            return;
        }
        self.is_settled = skipped.is_none();
        let steps_before = self.steps;
        self.second += 1;
        if self.has(ComparesEveryPair) {
            self.steps += (sea.len() * sea.len() / 2) as u64;
        }
        let stride =
            if self.has(CellKeyTimesRows) { self.dimensions.rows } else { self.dimensions.cols };
        let cell_of = |fish: Fish| ((fish.row - 1) * stride + fish.col) as usize;
        let has_one_grid = self.has(EatsThoseYetToMove);
        if has_one_grid {
            self.unmoved.extend(sea.iter().map(|&fish| cell_of(fish)).zip(0..));
        }
        let mut is_eaten = vec![false; sea.len()];
        for index in 0..sea.len() {
            let before = sea[index];
            if has_one_grid {
                self.unmoved.remove(&cell_of(before));
            }
            if is_eaten[index] {
                continue;
            }
            let mut fish = if skipped == Some(index) { before } else { self.swim(before) };
            if self.has(MovesTwice) && cell_of(fish) > cell_of(before) {
                fish = self.swim(fish);
            }
            sea[index] = fish;
            self.is_settled = self.is_settled && fish == before;
            if has_one_grid && let Some(&other) = self.unmoved.get(&cell_of(fish)) {
                is_eaten[if sea[other].size > fish.size { index } else { other }] = true;
            }
            is_eaten[index] |= self.has(StillSharkVanishes) && fish.speed == 0;
            if !is_eaten[index] {
                self.arrive(cell_of(fish), index, sea, &mut is_eaten);
            }
        }
        let mut kept = 0;
        let mut has_just_erased = false;
        for (index, is_eaten) in is_eaten.into_iter().enumerate() {
            has_just_erased = is_eaten & !(has_just_erased & self.has(ErasingSkipsADeath));
            sea[kept] = sea[index];
            kept += usize::from(!has_just_erased);
        }
        self.is_settled &= kept == sea.len() && self.steps == steps_before;
        sea.truncate(kept);
    }

    fn arrive(&mut self, cell: usize, comer: usize, sea: &mut [Fish], is_eaten: &mut [bool]) {
        let Holding { second, holder, size, arrivals } = self.grid[cell];
        if second != self.second {
            self.grid[cell] = Holding {
                second: self.second,
                holder: comer as u32,
                size: sea[comer].size,
                arrivals: 1,
            };
            return;
        }
        self.is_settled = false;
        self.grid[cell].arrivals += 1;
        let holder = holder as usize;
        let collision =
            Collision { comer: sea[comer], holder: Fish { size, ..sea[holder] }, arrivals };
        let comer_wins = match self.flaw {
            Flaw::Spares(spares) if spares(collision) => return,
            Flaw::Wins(wins) => wins(collision),
            _ => collision.comer.size > size,
        };
        let (winner, loser) = if comer_wins { (comer, holder) } else { (holder, comer) };
        is_eaten[loser] = true;
        if let Flaw::Inherits(inherit) = self.flaw {
            let lost = sea[loser];
            inherit(&mut sea[winner], lost, comer_wins);
        }
        self.has_crashed |=
            self.has(LoopFlaw::PairLoopOverruns) && loser + 1 == sea.len() && winner + 1 == loser;
        let (holder, size) = match self.flaw {
            Flaw::Loop(LoopFlaw::HolderNotUpdated) => (winner, size),
            Flaw::Loop(LoopFlaw::StaleIndex) => (holder, size.max(collision.comer.size)),
            _ => (winner, sea[winner].size),
        };
        self.grid[cell].holder = holder as u32;
        self.grid[cell].size = size;
    }
}
