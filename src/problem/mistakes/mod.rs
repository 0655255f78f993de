//! The mistakes that solutions are known to make, as one table.
//!
//! To add one, add a row. Its `Flaw` replaces one step of the solution in `model`. A test then
//! fails until some case of the suite exposes it.

pub mod model;

use crate::batch::test_set::Test;
use crate::solver::case::limits::{Limits, STATEMENT};
use model::Flaw::{self, *};
use model::LoopFlaw::*;
use model::{FlawedSolver, Swim};

/// A known way to get the problem wrong.
pub struct Mistake {
    pub name: &'static str,
    pub kind: &'static str,
    pub flaw: Flaw,
    pub description: &'static str,
}

impl Mistake {
    /// Whether a solution with this mistake fails a test, whose sides must be at least 2.
    pub fn is_exposed_by(&self, test: &Test) -> bool {
        let is_slow = self.kind == "speed";
        let run = FlawedSolver { flaw: self.flaw, counts_steps: is_slow, is_flawed_at: |_| true };
        run.fails(&test.case, test.answer)
    }

    pub fn is_exposed_by_any(&self, tests: &[Test]) -> bool {
        tests.iter().any(|test| self.is_exposed_by(test))
    }
}

/// Returns the mistakes that are possible in a problem with these limits.
pub fn under(limits: &Limits) -> Vec<&'static Mistake> {
    let wider = if limits.is_within(&STATEMENT) { &[] } else { WIDER };
    MISTAKES.iter().chain(wider).collect()
}

/// Returns the names of the mistakes that at least one of the tests exposes.
pub fn exposed_by(mistakes: &[&'static Mistake], tests: &[Test]) -> Vec<&'static str> {
    let exposed = mistakes.iter().filter(|mistake| mistake.is_exposed_by_any(tests));
    exposed.map(|mistake| mistake.name).collect()
}

/// Solves set cover greedily, and returns the indices of the chosen sets. Among equally good sets
/// it takes the last.
pub fn cover(mut sets: Vec<Vec<&str>>) -> Vec<usize> {
    let mut taken = Vec::new();
    while let Some(best) = (0..sets.len()).max_by_key(|&index| sets[index].len())
        && !sets[best].is_empty()
    {
        let covered = sets[best].clone();
        for set in &mut sets {
            set.retain(|name| !covered.contains(name));
        }
        taken.push(best);
    }
    taken
}

const fn row(
    name: &'static str,
    kind: &'static str,
    flaw: Flaw,
    description: &'static str,
) -> Mistake {
    Mistake { name, kind, flaw, description }
}

pub const MISTAKES: &[Mistake] = &[
    row(
        "steps-one-by-one",
        "speed",
        Laps(|_| i32::MAX),
        "It moves each shark a cell at a time, without taking whole round trips off its speed.",
    ),
    row(
        "steps-one-by-one-down",
        "speed",
        Laps(|swim| if swim.fish.vertical { i32::MAX } else { swim.period() }),
        "It shortens moves across the board, but moves up and down a cell at a time.",
    ),
    row(
        "steps-one-by-one-across",
        "speed",
        Laps(|swim| if swim.fish.vertical { swim.period() } else { i32::MAX }),
        "It shortens moves up and down, but moves across the board a cell at a time.",
    ),
    row(
        "compares-every-pair",
        "speed",
        Loop(ComparesEveryPair),
        "It finds collisions by comparing every pair of sharks.",
    ),
    row(
        "loop-of-twice-the-side",
        "bouncing",
        Laps(|swim| 2 * swim.side),
        "It takes a round trip to be 2n cells, not 2(n − 1).",
    ),
    row(
        "loop-of-one-side",
        "bouncing",
        Laps(|swim| swim.side - 1),
        "It takes a round trip to be n − 1 cells, not 2(n − 1).",
    ),
    row(
        "wraps-round",
        "bouncing",
        Swims(|swim| {
            Some((
                (swim.start + swim.fish.way * swim.fish.speed).rem_euclid(swim.side),
                swim.fish.way,
            ))
        }),
        "A shark that leaves the board comes back on the other side.",
    ),
    row(
        "negative-remainder",
        "bouncing",
        Swims(|swim| Some(swim.bounced(swim.far().abs()))),
        "It mirrors a negative place, and forgets that the shark has turned.",
    ),
    row(
        "turning-takes-a-step",
        "bouncing",
        Swims(turning_takes_a_step),
        "Turning at a wall uses up one cell of the move.",
    ),
    row(
        "bounces-once",
        "bouncing",
        Swims(bounces_once),
        "A shark bounces at most once in a move, and then stops at the far wall.",
    ),
    row(
        "turns-on-a-wall-at-the-start",
        "bouncing",
        Swims(|swim| {
            (swim.is_wall(swim.start) && swim.distance == 1).then_some((swim.start, -swim.fish.way))
        }),
        "A shark that starts on a wall and moves one cell only turns round.",
    ),
    row(
        "stuck-facing-out",
        "bouncing",
        Swims(|swim| {
            (!(0..swim.side).contains(&(swim.start + swim.fish.way)))
                .then_some((swim.start, swim.fish.way))
        }),
        "A shark that starts on a wall, facing it, never moves.",
    ),
    row(
        "turns-twice-on-a-wall",
        "bouncing",
        Swims(turns_twice_on_a_wall),
        "A shark that ends its move on a wall bounces one cell back.",
    ),
    row(
        "half-a-lap-stays",
        "bouncing",
        Swims(|swim| (swim.distance == swim.side - 1).then_some((swim.start, -swim.fish.way))),
        "A move of n − 1 cells turns a shark round where it is.",
    ),
    row(
        "left-and-right-swapped",
        "direction",
        Misreads(|fish| fish.way *= if fish.vertical { 1 } else { -1 }),
        "It reads 3 as left and 4 as right.",
    ),
    row(
        "up-and-down-swapped",
        "direction",
        Misreads(|fish| fish.way *= if fish.vertical { -1 } else { 1 }),
        "It reads 1 as down and 2 as up.",
    ),
    row(
        "direction-lost",
        "direction",
        Swims(|swim| Some((swim.right().0, swim.fish.way))),
        "It does not store a shark's new direction after a move.",
    ),
    row(
        "vertical-direction-lost",
        "direction",
        Swims(|swim| swim.fish.vertical.then(|| (swim.right().0, swim.fish.way))),
        "It does not store the new direction of a shark that moves up or down.",
    ),
    row(
        "horizontal-direction-lost",
        "direction",
        Swims(|swim| (!swim.fish.vertical).then(|| (swim.right().0, swim.fish.way))),
        "It does not store the new direction of a shark that moves left or right.",
    ),
    row(
        "periods-swapped",
        "rows_and_columns",
        Laps(|swim| 2 * (swim.dimensions.rows + swim.dimensions.cols - swim.side - 1)),
        "It uses the rows' round trip for the columns, and the other way round.",
    ),
    row(
        "rows-for-both-periods",
        "rows_and_columns",
        Laps(|swim| 2 * (swim.dimensions.rows - 1)),
        "It uses 2(R − 1) as the round trip on both axes.",
    ),
    row(
        "cols-for-both-periods",
        "rows_and_columns",
        Laps(|swim| 2 * (swim.dimensions.cols - 1)),
        "It uses 2(C − 1) as the round trip on both axes.",
    ),
    row(
        "longer-side-for-both",
        "rows_and_columns",
        Laps(|swim| 2 * (swim.dimensions.rows.max(swim.dimensions.cols) - 1)),
        "It uses the longer side's round trip on both axes.",
    ),
    row(
        "fishes-rows-seconds",
        "rows_and_columns",
        Loop(FishesRowsSeconds),
        "The angler fishes for R seconds, not C.",
    ),
    row(
        "looks-cols-deep",
        "rows_and_columns",
        Overlooks(|fish, dimensions| fish.row > dimensions.cols),
        "The angler looks C rows deep, not R.",
    ),
    row(
        "cell-key-times-rows",
        "rows_and_columns",
        Loop(CellKeyTimesRows),
        "It numbers cells as r × R + c, so that different cells share a number.",
    ),
    row(
        "first-listed-wins",
        "collisions",
        Wins(|_| false),
        "The first shark to reach a cell keeps it, whatever its size.",
    ),
    row(
        "last-listed-wins",
        "collisions",
        Wins(|_| true),
        "The last shark to reach a cell takes it, whatever its size.",
    ),
    row(
        "smaller-wins",
        "collisions",
        Wins(|collision| collision.comer.size < collision.holder.size),
        "The smaller shark eats the larger.",
    ),
    row(
        "faster-wins",
        "collisions",
        Wins(|collision| collision.comer.speed > collision.holder.speed),
        "It compares speeds where it should compare sizes.",
    ),
    row(
        "only-the-first-two-fight",
        "collisions",
        Spares(|collision| collision.arrivals >= 2),
        "A third shark in a cell is left alive.",
    ),
    row(
        "holder-not-updated",
        "collisions",
        Loop(HolderNotUpdated),
        "It keeps comparing with the size of the first shark in a cell, after that one is eaten.",
    ),
    row(
        "stale-index",
        "collisions",
        Loop(StaleIndex),
        "It keeps the index of the first shark in a cell, after that one is eaten.",
    ),
    row(
        "eater-grows",
        "collisions",
        Inherits(|winner, loser, _| winner.size = winner.size.saturating_add(loser.size)),
        "A shark grows by the size of what it eats.",
    ),
    row(
        "eater-keeps-losers-speed",
        "collisions",
        Inherits(|winner, loser, is_comer| {
            winner.speed = if is_comer { loser.speed } else { winner.speed }
        }),
        "A shark that takes a cell over gets the loser's speed.",
    ),
    row(
        "eater-keeps-losers-direction",
        "collisions",
        Inherits(|winner, loser, is_comer| {
            if is_comer {
                (winner.vertical, winner.way) = (loser.vertical, loser.way)
            }
        }),
        "A shark that takes a cell over gets the loser's direction.",
    ),
    row(
        "four-at-most",
        "collisions",
        Spares(|collision| collision.arrivals >= 4),
        "It expects at most four sharks to reach one cell.",
    ),
    row(
        "a-hundred-at-most",
        "collisions",
        Spares(|collision| collision.arrivals >= 100),
        "It expects at most a hundred sharks to reach one cell.",
    ),
    row(
        "nobody-is-eaten",
        "collisions",
        Spares(|_| true),
        "Sharks that share a cell all stay alive.",
    ),
    row(
        "caught-shark-still-eats",
        "collisions",
        Loop(CaughtSharkStillEats),
        "A shark that was caught makes one more move, and can eat.",
    ),
    row(
        "eats-those-yet-to-move",
        "moving_in_place",
        Loop(EatsThoseYetToMove),
        "It moves sharks within one grid, so they meet those that have not moved yet.",
    ),
    row(
        "moves-twice",
        "moving_in_place",
        Loop(MovesTwice),
        "It moves sharks within one grid, so one that lands ahead of the loop moves again.",
    ),
    row(
        "erasing-skips-a-move",
        "lists",
        Loop(ErasingSkipsAMove),
        "It erases the caught shark from the list that it is looping over, so the next one \
         does not move.",
    ),
    row(
        "erasing-skips-a-death",
        "lists",
        Loop(ErasingSkipsADeath),
        "It erases eaten sharks from the list that it is looping over, so one that follows \
         another survives.",
    ),
    row(
        "pair-loop-overruns",
        "lists",
        Loop(PairLoopOverruns),
        "Its loop over pairs runs off the end of the list when the last shark is eaten by the \
         one before it.",
    ),
    row(
        "catches-first-listed",
        "catching",
        Prefers(|_| 0),
        "The angler takes the first shark of his column in the list, not the nearest.",
    ),
    row(
        "catches-largest",
        "catching",
        Prefers(|fish| -fish.size),
        "The angler takes the largest shark of his column, not the nearest.",
    ),
    row(
        "catches-deepest",
        "catching",
        Prefers(|fish| -fish.row),
        "The angler takes the farthest shark of his column, not the nearest.",
    ),
    row("catches-all", "catching", Loop(CatchesAll), "The angler takes every shark of his column."),
    row(
        "catches-after-moving",
        "catching",
        Loop(CatchesAfterMoving),
        "The sharks move before the angler fishes.",
    ),
    row("catch-stays", "catching", Loop(CatchStays), "A shark that was caught stays on the board."),
    row(
        "stops-at-an-empty-column",
        "catching",
        Loop(StopsAtAnEmptyColumn),
        "The angler gives up at the first empty column.",
    ),
    row(
        "skips-first-row",
        "limits",
        Overlooks(|fish, _| fish.row == 1),
        "The angler never looks in row 1.",
    ),
    row(
        "skips-last-row",
        "limits",
        Overlooks(|fish, dimensions| fish.row == dimensions.rows),
        "The angler never looks in the last row.",
    ),
    row(
        "skips-row-100",
        "limits",
        Overlooks(|fish, _| fish.row == 100),
        "The angler never looks in row 100.",
    ),
    row(
        "skips-first-col",
        "limits",
        Overlooks(|fish, _| fish.col == 1),
        "The angler does not fish in column 1.",
    ),
    row(
        "skips-last-col",
        "limits",
        Overlooks(|fish, dimensions| fish.col == dimensions.cols),
        "The angler does not fish in the last column.",
    ),
    row(
        "skips-col-100",
        "limits",
        Overlooks(|fish, _| fish.col == 100),
        "The angler does not fish in column 100.",
    ),
    row(
        "no-fight-in-first-row",
        "limits",
        Spares(|collision| collision.comer.row == 1),
        "Collisions in row 1 are missed.",
    ),
    row(
        "no-fight-in-row-100",
        "limits",
        Spares(|collision| collision.comer.row == 100),
        "Collisions in row 100 are missed.",
    ),
    row(
        "no-fight-in-first-col",
        "limits",
        Spares(|collision| collision.comer.col == 1),
        "Collisions in column 1 are missed.",
    ),
    row(
        "no-fight-in-col-100",
        "limits",
        Spares(|collision| collision.comer.col == 100),
        "Collisions in column 100 are missed.",
    ),
    row(
        "two-rows-never-move",
        "limits",
        Swims(|swim| (swim.fish.vertical && swim.side == 2).then_some((swim.start, swim.fish.way))),
        "On a board of two rows, no shark moves up or down.",
    ),
    row(
        "two-cols-never-move",
        "limits",
        Swims(|swim| {
            (!swim.fish.vertical && swim.side == 2).then_some((swim.start, swim.fish.way))
        }),
        "On a board of two columns, no shark moves left or right.",
    ),
    row(
        "still-shark-vanishes",
        "limits",
        Loop(StillSharkVanishes),
        "A shark of speed 0 is lost in the move.",
    ),
    row(
        "still-shark-moves-one",
        "limits",
        Misreads(|fish| fish.speed = fish.speed.max(1)),
        "A shark of speed 0 moves one cell.",
    ),
    row(
        "speed-1000-is-zero",
        "limits",
        Misreads(|fish| fish.speed %= 1000),
        "It keeps three digits of a speed, so 1,000 becomes 0.",
    ),
    row(
        "speed-1000-is-999",
        "limits",
        Misreads(|fish| fish.speed = fish.speed.min(999)),
        "It takes 999 for the top speed.",
    ),
    row(
        "speed-in-a-byte",
        "limits",
        Misreads(|fish| fish.speed %= 256),
        "It stores a speed in a byte.",
    ),
    row(
        "size-1-is-empty",
        "limits",
        Drops(|fish, _, _| fish.size == 1),
        "It takes a shark of size 1 for an empty cell.",
    ),
    row(
        "size-10000-is-lost",
        "limits",
        Drops(|fish, _, _| fish.size == 10_000),
        "Its table by size has no place for size 10,000.",
    ),
    row(
        "size-in-a-byte",
        "limits",
        Misreads(|fish| fish.size %= 256),
        "It stores a size in a byte.",
    ),
    row(
        "close-sizes-tie",
        "limits",
        Wins(|collision| collision.comer.size - 1 > collision.holder.size),
        "A shark that is larger by just 1 does not win.",
    ),
    row(
        "no-sharks-prints-minus-one",
        "limits",
        Prints(|total, dimensions| if dimensions.count == 0 { -1 } else { total }),
        "It prints −1 when there are no sharks.",
    ),
    row(
        "no-catch-prints-minus-one",
        "limits",
        Prints(|total, dimensions| if total == 0 && dimensions.count > 0 { -1 } else { total }),
        "It prints −1 when there are sharks but none is caught.",
    ),
    row(
        "one-shark-is-skipped",
        "limits",
        Drops(|_, _, dimensions| dimensions.count == 1),
        "It does nothing when there is only one shark.",
    ),
    row(
        "first-shark-unread",
        "limits",
        Drops(|_, index, _| index == 0),
        "It loses the first shark in the input.",
    ),
    row(
        "last-shark-unread",
        "limits",
        Drops(|_, index, dimensions| index + 1 == dimensions.count),
        "It loses the last shark in the input.",
    ),
    row(
        "holds-9999-sharks",
        "limits",
        Drops(|_, index, _| index == 9999),
        "Its array has no place for the 10,000th shark.",
    ),
    row(
        "total-in-16-bits",
        "limits",
        Prints(|total, _| total % (1 << 16)),
        "It keeps the total in 16 bits.",
    ),
    row(
        "total-in-19-bits",
        "limits",
        Prints(|total, _| total % (1 << 19)),
        "It keeps the total in 19 bits, which is too few for the largest catch.",
    ),
];

/// The mistakes that a correct solution to the original problem makes only under wider limits.
const WIDER: &[Mistake] = &[
    row(
        "total-in-32-bits",
        "limits",
        Prints(|total, _| i64::from(total as i32)),
        "It keeps the total in a signed 32-bit number.",
    ),
    row(
        "total-in-32-bits-unsigned",
        "limits",
        Prints(|total, _| total % (1 << 32)),
        "It keeps the total in an unsigned 32-bit number.",
    ),
    row(
        "speed-in-16-bits",
        "limits",
        Misreads(|fish| fish.speed %= 1 << 16),
        "It stores a speed in 16 bits.",
    ),
    row(
        "size-in-16-bits",
        "limits",
        Misreads(|fish| fish.size %= 1 << 16),
        "It stores a size in 16 bits.",
    ),
    row(
        "sizes-in-a-float",
        "limits",
        Wins(|collision| collision.comer.size as f32 > collision.holder.size as f32),
        "It compares sizes as 32-bit floats, in which large ones that are close are equal.",
    ),
    row(
        "table-of-10000-sizes",
        "limits",
        Drops(|fish, _, _| fish.size > 10_000),
        "Its table by size ends at 10,000.",
    ),
    row(
        "holds-100-rows",
        "limits",
        Drops(|fish, _, _| fish.row > 100),
        "Its grid ends at row 100.",
    ),
    row(
        "holds-100-cols",
        "limits",
        Drops(|fish, _, _| fish.col > 100),
        "Its grid ends at column 100.",
    ),
];

fn turning_takes_a_step(Swim { fish, side, start, .. }: Swim) -> Option<(i32, i32)> {
    let phase = (start + fish.way * fish.speed).rem_euclid(2 * side);
    Some(if phase < side { (phase, fish.way) } else { (2 * side - 1 - phase, -fish.way) })
}

fn bounces_once(swim: Swim) -> Option<(i32, i32)> {
    let far = swim.start + swim.fish.way * swim.fish.speed;
    let bounces_again = !(1 - swim.side..=swim.period()).contains(&far);
    bounces_again.then_some((if far < 0 { swim.side - 1 } else { 0 }, -swim.fish.way))
}

fn turns_twice_on_a_wall(swim: Swim) -> Option<(i32, i32)> {
    let (place, way) = swim.right();
    let inward = if place == 0 { 1 } else { -1 };
    (swim.is_wall(place) && !swim.is_wall(swim.start)).then_some((place + inward, -way))
}
