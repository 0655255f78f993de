//! The mistakes that solutions are known to make, with a list for each kind.
//!
//! To add one, add a row. Its `Flaw` replaces one step of the solution in `model`. A test then
//! fails until some case of the suite exposes it.

pub mod model;

use std::sync::LazyLock;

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
    let wider = if limits.is_within(&STATEMENT) { &[][..] } else { &WIDER_MISTAKES };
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

/// A mistake's name, its flaw and its description.
type Row = (&'static str, Flaw, &'static str);

/// The mistakes that are possible under the statement's limits. Generated tests depend on their
/// order, so a new one goes after all others, in a new list if its kind differs.
pub static MISTAKES: LazyLock<Vec<Mistake>> = LazyLock::new(|| {
    let kinds = [
        ("speed", SPEED),
        ("bouncing", BOUNCING),
        ("direction", DIRECTION),
        ("rows_and_columns", ROWS_AND_COLUMNS),
        ("collisions", COLLISIONS),
        ("moving_in_place", MOVING_IN_PLACE),
        ("lists", LISTS),
        ("catching", CATCHING),
        ("limits", LIMITS),
    ];
    kinds.into_iter().flat_map(|(kind, rows)| of_kind(kind, rows)).collect()
});

static WIDER_MISTAKES: LazyLock<Vec<Mistake>> = LazyLock::new(|| of_kind("limits", WIDER));

fn of_kind(kind: &'static str, rows: &[Row]) -> Vec<Mistake> {
    rows.iter()
        .map(|&(name, flaw, description)| Mistake { name, kind, flaw, description })
        .collect()
}

const SPEED: &[Row] = &[
    (
        "steps-one-by-one",
        Laps(|_| i32::MAX),
        "It moves each shark a cell at a time, without taking whole round trips off its speed.",
    ),
    (
        "steps-one-by-one-down",
        Laps(|swim| if swim.fish.vertical { i32::MAX } else { swim.period() }),
        "It shortens moves across the board, but moves up and down a cell at a time.",
    ),
    (
        "steps-one-by-one-across",
        Laps(|swim| if swim.fish.vertical { swim.period() } else { i32::MAX }),
        "It shortens moves up and down, but moves across the board a cell at a time.",
    ),
    (
        "compares-every-pair",
        Loop(ComparesEveryPair),
        "It finds collisions by comparing every pair of sharks.",
    ),
];

const BOUNCING: &[Row] = &[
    (
        "loop-of-twice-the-side",
        Laps(|swim| 2 * swim.side),
        "It takes a round trip to be 2n cells, not 2(n − 1).",
    ),
    (
        "loop-of-one-side",
        Laps(|swim| swim.side - 1),
        "It takes a round trip to be n − 1 cells, not 2(n − 1).",
    ),
    (
        "wraps-round",
        Swims(|swim| {
            Some((
                (swim.start + swim.fish.way * swim.fish.speed).rem_euclid(swim.side),
                swim.fish.way,
            ))
        }),
        "A shark that leaves the board comes back on the other side.",
    ),
    (
        "negative-remainder",
        Swims(|swim| Some(swim.bounced(swim.far().abs()))),
        "It mirrors a negative place, and forgets that the shark has turned.",
    ),
    (
        "turning-takes-a-step",
        Swims(turning_takes_a_step),
        "Turning at a wall uses up one cell of the move.",
    ),
    (
        "bounces-once",
        Swims(bounces_once),
        "A shark bounces at most once in a move, and then stops at the far wall.",
    ),
    (
        "turns-on-a-wall-at-the-start",
        Swims(|swim| {
            (swim.is_wall(swim.start) && swim.distance == 1).then_some((swim.start, -swim.fish.way))
        }),
        "A shark that starts on a wall and moves one cell only turns round.",
    ),
    (
        "stuck-facing-out",
        Swims(|swim| {
            (!(0..swim.side).contains(&(swim.start + swim.fish.way)))
                .then_some((swim.start, swim.fish.way))
        }),
        "A shark that starts on a wall, facing it, never moves.",
    ),
    (
        "turns-twice-on-a-wall",
        Swims(turns_twice_on_a_wall),
        "A shark that ends its move on a wall bounces one cell back.",
    ),
    (
        "half-a-lap-stays",
        Swims(|swim| (swim.distance == swim.side - 1).then_some((swim.start, -swim.fish.way))),
        "A move of n − 1 cells turns a shark round where it is.",
    ),
];

const DIRECTION: &[Row] = &[
    (
        "left-and-right-swapped",
        Misreads(|fish| fish.way *= if fish.vertical { 1 } else { -1 }),
        "It reads 3 as left and 4 as right.",
    ),
    (
        "up-and-down-swapped",
        Misreads(|fish| fish.way *= if fish.vertical { -1 } else { 1 }),
        "It reads 1 as down and 2 as up.",
    ),
    (
        "direction-lost",
        Swims(|swim| Some((swim.right().0, swim.fish.way))),
        "It does not store a shark's new direction after a move.",
    ),
    (
        "vertical-direction-lost",
        Swims(|swim| swim.fish.vertical.then(|| (swim.right().0, swim.fish.way))),
        "It does not store the new direction of a shark that moves up or down.",
    ),
    (
        "horizontal-direction-lost",
        Swims(|swim| (!swim.fish.vertical).then(|| (swim.right().0, swim.fish.way))),
        "It does not store the new direction of a shark that moves left or right.",
    ),
];

const ROWS_AND_COLUMNS: &[Row] = &[
    (
        "periods-swapped",
        Laps(|swim| 2 * (swim.dimensions.rows + swim.dimensions.cols - swim.side - 1)),
        "It uses the rows' round trip for the columns, and the other way round.",
    ),
    (
        "rows-for-both-periods",
        Laps(|swim| 2 * (swim.dimensions.rows - 1)),
        "It uses 2(R − 1) as the round trip on both axes.",
    ),
    (
        "cols-for-both-periods",
        Laps(|swim| 2 * (swim.dimensions.cols - 1)),
        "It uses 2(C − 1) as the round trip on both axes.",
    ),
    (
        "longer-side-for-both",
        Laps(|swim| 2 * (swim.dimensions.rows.max(swim.dimensions.cols) - 1)),
        "It uses the longer side's round trip on both axes.",
    ),
    ("fishes-rows-seconds", Loop(FishesRowsSeconds), "The angler fishes for R seconds, not C."),
    (
        "looks-cols-deep",
        Overlooks(|fish, dimensions| fish.row > dimensions.cols),
        "The angler looks C rows deep, not R.",
    ),
    (
        "cell-key-times-rows",
        Loop(CellKeyTimesRows),
        "It numbers cells as r × R + c, so that different cells share a number.",
    ),
];

const COLLISIONS: &[Row] = &[
    (
        "first-listed-wins",
        Wins(|_| false),
        "The first shark to reach a cell keeps it, whatever its size.",
    ),
    (
        "last-listed-wins",
        Wins(|_| true),
        "The last shark to reach a cell takes it, whatever its size.",
    ),
    (
        "smaller-wins",
        Wins(|collision| collision.comer.size < collision.holder.size),
        "The smaller shark eats the larger.",
    ),
    (
        "faster-wins",
        Wins(|collision| collision.comer.speed > collision.holder.speed),
        "It compares speeds where it should compare sizes.",
    ),
    (
        "only-the-first-two-fight",
        Spares(|collision| collision.arrivals >= 2),
        "A third shark in a cell is left alive.",
    ),
    (
        "holder-not-updated",
        Loop(HolderNotUpdated),
        "It keeps comparing with the size of the first shark in a cell, after that one is eaten.",
    ),
    (
        "stale-index",
        Loop(StaleIndex),
        "It keeps the index of the first shark in a cell, after that one is eaten.",
    ),
    (
        "eater-grows",
        Inherits(|winner, loser, _| winner.size = winner.size.saturating_add(loser.size)),
        "A shark grows by the size of what it eats.",
    ),
    (
        "eater-keeps-losers-speed",
        Inherits(|winner, loser, is_comer| {
            winner.speed = if is_comer { loser.speed } else { winner.speed }
        }),
        "A shark that takes a cell over gets the loser's speed.",
    ),
    (
        "eater-keeps-losers-direction",
        Inherits(|winner, loser, is_comer| {
            if is_comer {
                (winner.vertical, winner.way) = (loser.vertical, loser.way)
            }
        }),
        "A shark that takes a cell over gets the loser's direction.",
    ),
    (
        "four-at-most",
        Spares(|collision| collision.arrivals >= 4),
        "It expects at most four sharks to reach one cell.",
    ),
    (
        "a-hundred-at-most",
        Spares(|collision| collision.arrivals >= 100),
        "It expects at most a hundred sharks to reach one cell.",
    ),
    ("nobody-is-eaten", Spares(|_| true), "Sharks that share a cell all stay alive."),
    (
        "caught-shark-still-eats",
        Loop(CaughtSharkStillEats),
        "A shark that was caught makes one more move, and can eat.",
    ),
];

const MOVING_IN_PLACE: &[Row] = &[
    (
        "eats-those-yet-to-move",
        Loop(EatsThoseYetToMove),
        "It moves sharks within one grid, so they meet those that have not moved yet.",
    ),
    (
        "moves-twice",
        Loop(MovesTwice),
        "It moves sharks within one grid, so one that lands ahead of the loop moves again.",
    ),
];

const LISTS: &[Row] = &[
    (
        "erasing-skips-a-move",
        Loop(ErasingSkipsAMove),
        "It erases the caught shark from the list that it is looping over, so the next one \
         does not move.",
    ),
    (
        "erasing-skips-a-death",
        Loop(ErasingSkipsADeath),
        "It erases eaten sharks from the list that it is looping over, so one that follows \
         another survives.",
    ),
    (
        "pair-loop-overruns",
        Loop(PairLoopOverruns),
        "Its loop over pairs runs off the end of the list when the last shark is eaten by the \
         one before it.",
    ),
];

const CATCHING: &[Row] = &[
    (
        "catches-first-listed",
        Prefers(|_| 0),
        "The angler takes the first shark of his column in the list, not the nearest.",
    ),
    (
        "catches-largest",
        Prefers(|fish| -fish.size),
        "The angler takes the largest shark of his column, not the nearest.",
    ),
    (
        "catches-deepest",
        Prefers(|fish| -fish.row),
        "The angler takes the farthest shark of his column, not the nearest.",
    ),
    ("catches-all", Loop(CatchesAll), "The angler takes every shark of his column."),
    ("catches-after-moving", Loop(CatchesAfterMoving), "The sharks move before the angler fishes."),
    ("catch-stays", Loop(CatchStays), "A shark that was caught stays on the board."),
    (
        "stops-at-an-empty-column",
        Loop(StopsAtAnEmptyColumn),
        "The angler gives up at the first empty column.",
    ),
];

const LIMITS: &[Row] = &[
    ("skips-first-row", Overlooks(|fish, _| fish.row == 1), "The angler never looks in row 1."),
    (
        "skips-last-row",
        Overlooks(|fish, dimensions| fish.row == dimensions.rows),
        "The angler never looks in the last row.",
    ),
    ("skips-row-100", Overlooks(|fish, _| fish.row == 100), "The angler never looks in row 100."),
    (
        "skips-first-col",
        Overlooks(|fish, _| fish.col == 1),
        "The angler does not fish in column 1.",
    ),
    (
        "skips-last-col",
        Overlooks(|fish, dimensions| fish.col == dimensions.cols),
        "The angler does not fish in the last column.",
    ),
    (
        "skips-col-100",
        Overlooks(|fish, _| fish.col == 100),
        "The angler does not fish in column 100.",
    ),
    (
        "no-fight-in-first-row",
        Spares(|collision| collision.comer.row == 1),
        "Collisions in row 1 are missed.",
    ),
    (
        "no-fight-in-row-100",
        Spares(|collision| collision.comer.row == 100),
        "Collisions in row 100 are missed.",
    ),
    (
        "no-fight-in-first-col",
        Spares(|collision| collision.comer.col == 1),
        "Collisions in column 1 are missed.",
    ),
    (
        "no-fight-in-col-100",
        Spares(|collision| collision.comer.col == 100),
        "Collisions in column 100 are missed.",
    ),
    (
        "two-rows-never-move",
        Swims(|swim| (swim.fish.vertical && swim.side == 2).then_some((swim.start, swim.fish.way))),
        "On a board of two rows, no shark moves up or down.",
    ),
    (
        "two-cols-never-move",
        Swims(|swim| {
            (!swim.fish.vertical && swim.side == 2).then_some((swim.start, swim.fish.way))
        }),
        "On a board of two columns, no shark moves left or right.",
    ),
    ("still-shark-vanishes", Loop(StillSharkVanishes), "A shark of speed 0 is lost in the move."),
    (
        "still-shark-moves-one",
        Misreads(|fish| fish.speed = fish.speed.max(1)),
        "A shark of speed 0 moves one cell.",
    ),
    (
        "speed-1000-is-zero",
        Misreads(|fish| fish.speed %= 1000),
        "It keeps three digits of a speed, so 1,000 becomes 0.",
    ),
    (
        "speed-1000-is-999",
        Misreads(|fish| fish.speed = fish.speed.min(999)),
        "It takes 999 for the top speed.",
    ),
    ("speed-in-a-byte", Misreads(|fish| fish.speed %= 256), "It stores a speed in a byte."),
    (
        "size-1-is-empty",
        Drops(|fish, _, _| fish.size == 1),
        "It takes a shark of size 1 for an empty cell.",
    ),
    (
        "size-10000-is-lost",
        Drops(|fish, _, _| fish.size == 10_000),
        "Its table by size has no place for size 10,000.",
    ),
    ("size-in-a-byte", Misreads(|fish| fish.size %= 256), "It stores a size in a byte."),
    (
        "close-sizes-tie",
        Wins(|collision| collision.comer.size - 1 > collision.holder.size),
        "A shark that is larger by just 1 does not win.",
    ),
    (
        "no-sharks-prints-minus-one",
        Prints(|total, dimensions| if dimensions.count == 0 { -1 } else { total }),
        "It prints −1 when there are no sharks.",
    ),
    (
        "no-catch-prints-minus-one",
        Prints(|total, dimensions| if total == 0 && dimensions.count > 0 { -1 } else { total }),
        "It prints −1 when there are sharks but none is caught.",
    ),
    (
        "one-shark-is-skipped",
        Drops(|_, _, dimensions| dimensions.count == 1),
        "It does nothing when there is only one shark.",
    ),
    (
        "first-shark-unread",
        Drops(|_, index, _| index == 0),
        "It loses the first shark in the input.",
    ),
    (
        "last-shark-unread",
        Drops(|_, index, dimensions| index + 1 == dimensions.count),
        "It loses the last shark in the input.",
    ),
    (
        "holds-9999-sharks",
        Drops(|_, index, _| index == 9999),
        "Its array has no place for the 10,000th shark.",
    ),
    ("total-in-16-bits", Prints(|total, _| total % (1 << 16)), "It keeps the total in 16 bits."),
    (
        "total-in-19-bits",
        Prints(|total, _| total % (1 << 19)),
        "It keeps the total in 19 bits, which is too few for the largest catch.",
    ),
];

/// The mistakes that a correct solution to the original problem makes only under wider limits.
const WIDER: &[Row] = &[
    (
        "total-in-32-bits",
        Prints(|total, _| i64::from(total as i32)),
        "It keeps the total in a signed 32-bit number.",
    ),
    (
        "total-in-32-bits-unsigned",
        Prints(|total, _| total % (1 << 32)),
        "It keeps the total in an unsigned 32-bit number.",
    ),
    ("speed-in-16-bits", Misreads(|fish| fish.speed %= 1 << 16), "It stores a speed in 16 bits."),
    ("size-in-16-bits", Misreads(|fish| fish.size %= 1 << 16), "It stores a size in 16 bits."),
    (
        "sizes-in-a-float",
        Wins(|collision| collision.comer.size as f32 > collision.holder.size as f32),
        "It compares sizes as 32-bit floats, in which large ones that are close are equal.",
    ),
    (
        "table-of-10000-sizes",
        Drops(|fish, _, _| fish.size > 10_000),
        "Its table by size ends at 10,000.",
    ),
    ("holds-100-rows", Drops(|fish, _, _| fish.row > 100), "Its grid ends at row 100."),
    ("holds-100-cols", Drops(|fish, _, _| fish.col > 100), "Its grid ends at column 100."),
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
