//! A contestant's solution that can be told to make one mistake. Test code only.

use crate::case::Case;

macro_rules! mistakes {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mistake { $($name),* }
        pub const ALL: &[Mistake] = &[$(Mistake::$name),*];
    };
}

mistakes! {
    // Too slow
    StepsOneByOne StepsOneByOneDown StepsOneByOneAcross ComparesEveryPair
    // Bouncing
    LoopOfTwiceTheSide LoopOfOneSide WrapsRound NegativeRemainder TurningTakesAStep BouncesOnce
    TurnsOnAWallAtTheStart StuckFacingOut TurnsTwiceOnAWall HalfALapStays LeftAndRightSwapped
    // Rows and columns
    PeriodsSwapped RowsForBothPeriods ColsForBothPeriods LongerSideForBoth FishesRowsSeconds
    LooksColsDeep CellKeyTimesRows
    // Collisions
    FirstListedWins LastListedWins SmallerWins FasterWins OnlyTheFirstTwoFight HolderNotUpdated
    StaleIndex EaterGrows EaterKeepsLosersSpeed EaterKeepsLosersDirection FourAtMost
    AHundredAtMost NobodyIsEaten CaughtSharkStillEats
    // Moving in place
    EatsThoseYetToMove MovesTwice
    // Direction
    DirectionLost VerticalDirectionLost HorizontalDirectionLost
    // Catching
    CatchesFirstListed CatchesLargest CatchesDeepest CatchesAll CatchesAfterMoving CatchStays
    StopsAtAnEmptyColumn
    // Each limit's edge
    SkipsFirstRow SkipsLastRow SkipsRow100 SkipsFirstCol SkipsLastCol SkipsCol100
    NoFightInFirstRow NoFightInRow100 NoFightInFirstCol NoFightInCol100 TwoRowsNeverMove
    TwoColsNeverMove StillSharkVanishes StillSharkMovesOne Speed1000IsZero Speed1000Is999
    SpeedInAByte Size1IsEmpty Size10000IsLost SizeInAByte CloseSizesTie NoSharksPrintsMinusOne
    NoCatchPrintsMinusOne OneSharkIsSkipped FirstSharkUnread LastSharkUnread Holds9999Sharks
    TotalIn16Bits TotalIn19Bits
}

use Mistake::*;

/// More than a compiled program takes in a second. The right solution needs a fifth at most.
pub const MOST_STEPS: u64 = 800_000_000;

#[derive(Clone, Copy)]
struct Fish {
    row: i64,
    col: i64,
    speed: i64,
    vertical: bool,
    way: i64,
    size: i64,
}

struct Solution {
    mistake: Option<Mistake>,
    rows: i64,
    cols: i64,
    /// What the solution being imitated would have done; this one takes short cuts.
    steps: u64,
}

/// The answer printed, or `None` if it ran out of time.
pub fn solve(case: &Case, mistake: Option<Mistake>) -> Option<i64> {
    let mut solution =
        Solution { mistake, rows: case.rows().into(), cols: case.cols().into(), steps: 0 };
    let mut sea = solution.read(case);
    let mut total = 0;
    for col in 1..=if solution.makes(FishesRowsSeconds) { solution.rows } else { solution.cols } {
        if solution.makes(CatchesAfterMoving) {
            sea = solution.move_all(&sea);
        }
        let caught = solution.catch(&sea, col);
        total += caught.iter().map(|&index| sea[index].size).sum::<i64>();
        match mistake {
            Some(StopsAtAnEmptyColumn) if caught.is_empty() => break,
            Some(CatchStays) => {}
            Some(CaughtSharkStillEats) => {
                let ghosts: Vec<i64> = caught.iter().map(|&index| sea[index].size).collect();
                sea = solution.move_all(&sea);
                sea.retain(|fish| !ghosts.contains(&fish.size));
                continue;
            }
            _ => caught.iter().rev().for_each(|&index| _ = sea.remove(index)),
        }
        if !solution.makes(CatchesAfterMoving) {
            sea = solution.move_all(&sea);
        }
    }
    (solution.steps <= MOST_STEPS).then_some(match mistake {
        Some(NoSharksPrintsMinusOne) if case.sharks().len() == 0 => -1,
        Some(NoCatchPrintsMinusOne) if total == 0 && case.sharks().len() > 0 => -1,
        Some(TotalIn16Bits) => total % (1 << 16),
        Some(TotalIn19Bits) => total % (1 << 19),
        _ => total,
    })
}

impl Solution {
    fn makes(&self, mistake: Mistake) -> bool {
        self.mistake == Some(mistake)
    }

    fn read(&self, case: &Case) -> Vec<Fish> {
        let count = case.sharks().len();
        let read = |(index, shark): (usize, crate::Shark)| {
            let [row, col, speed, direction, size] = shark.numbers().map(i64::from);
            let way = if direction == 2 || direction == 3 { 1 } else { -1 };
            let mut fish = Fish { row, col, speed, vertical: direction <= 2, way, size };
            match self.mistake {
                Some(FirstSharkUnread) if index == 0 => return None,
                Some(LastSharkUnread) if index + 1 == count => return None,
                Some(OneSharkIsSkipped) if count == 1 => return None,
                Some(Holds9999Sharks) if index == 9999 => return None,
                Some(Size1IsEmpty) if size == 1 => return None,
                Some(Size10000IsLost) if size == 10_000 => return None,
                Some(LeftAndRightSwapped) if !fish.vertical => fish.way = -way,
                Some(StillSharkMovesOne) => fish.speed = speed.max(1),
                Some(Speed1000IsZero) => fish.speed %= 1000,
                Some(Speed1000Is999) => fish.speed = speed.min(999),
                Some(SpeedInAByte) => fish.speed %= 256,
                Some(SizeInAByte) => fish.size %= 256,
                _ => {}
            }
            Some(fish)
        };
        case.sharks().enumerate().filter_map(read).collect()
    }

    fn catch(&self, sea: &[Fish], col: i64) -> Vec<usize> {
        let seen = |fish: &Fish| match self.mistake {
            Some(SkipsFirstRow) => fish.row != 1,
            Some(SkipsLastRow) => fish.row != self.rows,
            Some(SkipsRow100) => fish.row != 100,
            Some(SkipsFirstCol) => col != 1,
            Some(SkipsLastCol) => col != self.cols,
            Some(SkipsCol100) => col != 100,
            Some(LooksColsDeep) => fish.row <= self.cols,
            _ => true,
        };
        let mut column: Vec<usize> =
            (0..sea.len()).filter(|&index| sea[index].col == col && seen(&sea[index])).collect();
        match self.mistake {
            Some(CatchesAll) => return column,
            Some(CatchesFirstListed) => {}
            Some(CatchesLargest) => column.sort_by_key(|&index| -sea[index].size),
            Some(CatchesDeepest) => column.sort_by_key(|&index| -sea[index].row),
            _ => column.sort_by_key(|&index| (sea[index].row, -sea[index].size)),
        }
        column.truncate(1);
        column
    }

    fn swim(&mut self, mut fish: Fish) -> Fish {
        let (side, other) =
            if fish.vertical { (self.rows, self.cols) } else { (self.cols, self.rows) };
        let (start, period) = (if fish.vertical { fish.row } else { fish.col } - 1, 2 * (side - 1));
        let lap = match self.mistake {
            Some(LoopOfTwiceTheSide) => 2 * side,
            Some(LoopOfOneSide) => side - 1,
            Some(PeriodsSwapped) => 2 * (other - 1),
            Some(RowsForBothPeriods) => 2 * (self.rows - 1),
            Some(ColsForBothPeriods) => 2 * (self.cols - 1),
            Some(LongerSideForBoth) => 2 * (side.max(other) - 1),
            Some(StepsOneByOne | BouncesOnce) => i64::MAX,
            Some(StepsOneByOneDown) if fish.vertical => i64::MAX,
            Some(StepsOneByOneAcross) if !fish.vertical => i64::MAX,
            _ => period,
        };
        let distance = fish.speed % lap;
        self.steps += distance as u64;
        let fold = |far: i64, way: i64| match far.rem_euclid(period) {
            phase if phase < side => (phase, way),
            phase => (period - phase, -way),
        };
        let (far, on_a_wall) =
            (start + fish.way * distance, |place: i64| place == 0 || place == side - 1);
        let right = fold(far, fish.way);
        let (place, way) = match self.mistake {
            Some(WrapsRound) => ((start + fish.way * fish.speed).rem_euclid(side), fish.way),
            Some(NegativeRemainder) if far < 0 => fold(-far, fish.way),
            Some(BouncesOnce) if !(1 - side..=period).contains(&far) => {
                (if far < 0 { side - 1 } else { 0 }, -fish.way)
            }
            Some(TurningTakesAStep) => match (start + fish.way * fish.speed).rem_euclid(2 * side) {
                phase if phase < side => (phase, fish.way),
                phase => (2 * side - 1 - phase, -fish.way),
            },
            Some(TurnsOnAWallAtTheStart) if on_a_wall(start) && distance == 1 => (start, -fish.way),
            Some(StuckFacingOut) if !(0..side).contains(&(start + fish.way)) => (start, fish.way),
            Some(TurnsTwiceOnAWall) if on_a_wall(right.0) && !on_a_wall(start) => {
                (right.0 + if right.0 == 0 { 1 } else { -1 }, -right.1)
            }
            Some(HalfALapStays) if distance == side - 1 => (start, -fish.way),
            Some(TwoRowsNeverMove) if fish.vertical && side == 2 => (start, fish.way),
            Some(TwoColsNeverMove) if !fish.vertical && side == 2 => (start, fish.way),
            Some(DirectionLost) => (right.0, fish.way),
            Some(VerticalDirectionLost) if fish.vertical => (right.0, fish.way),
            Some(HorizontalDirectionLost) if !fish.vertical => (right.0, fish.way),
            _ => right,
        };
        *(if fish.vertical { &mut fish.row } else { &mut fish.col }) = place + 1;
        Fish { way, ..fish }
    }

    fn move_all(&mut self, sea: &[Fish]) -> Vec<Fish> {
        if self.makes(ComparesEveryPair) {
            self.steps += (sea.len() * sea.len() / 2) as u64;
        }
        let stride = if self.makes(CellKeyTimesRows) { self.rows } else { self.cols };
        let key = |fish: &Fish| ((fish.row - 1) * stride + fish.col) as usize;
        let cells = (self.rows * self.rows.max(self.cols) + self.cols + 1) as usize;
        // For each cell: who holds it, the size remembered there, and how many have arrived.
        let mut grid: Vec<Option<(usize, i64, usize)>> = vec![None; cells];
        let mut waiting: Vec<Option<usize>> = vec![None; cells];
        sea.iter().enumerate().for_each(|(index, fish)| waiting[key(fish)] = Some(index));
        let mut after: Vec<Option<Fish>> = sea.iter().copied().map(Some).collect();

        for index in 0..sea.len() {
            waiting[key(&sea[index])] = None;
            let Some(mut fish) = after[index].take().map(|fish| self.swim(fish)) else { continue };
            if self.makes(MovesTwice) && key(&fish) > key(&sea[index]) {
                fish = self.swim(fish);
            }
            if self.makes(StillSharkVanishes) && fish.speed == 0 {
                continue;
            }
            if let Some(other) = waiting[key(&fish)].filter(|_| self.makes(EatsThoseYetToMove)) {
                if sea[other].size > fish.size {
                    continue;
                }
                after[other] = None;
            }
            after[index] = Some(fish);
            let cell = &mut grid[key(&fish)];
            *cell = Some(match *cell {
                None => (index, fish.size, 1),
                Some(held) => self.fight(held, index, &mut after),
            });
        }
        after.into_iter().flatten().collect()
    }

    fn fight(
        &self,
        (holder, size, arrivals): (usize, i64, usize),
        comer: usize,
        sea: &mut [Option<Fish>],
    ) -> (usize, i64, usize) {
        let fish = sea[comer].unwrap();
        let rival = sea[holder].unwrap_or(fish);
        let peace = match self.mistake {
            Some(NobodyIsEaten) => true,
            Some(OnlyTheFirstTwoFight) => arrivals >= 2,
            Some(FourAtMost) => arrivals >= 4,
            Some(AHundredAtMost) => arrivals >= 100,
            Some(NoFightInFirstRow) => fish.row == 1,
            Some(NoFightInRow100) => fish.row == 100,
            Some(NoFightInFirstCol) => fish.col == 1,
            Some(NoFightInCol100) => fish.col == 100,
            _ => false,
        };
        if peace {
            return (holder, size, arrivals + 1);
        }
        let comer_wins = match self.mistake {
            Some(FirstListedWins) => false,
            Some(LastListedWins) => true,
            Some(SmallerWins) => fish.size < size,
            Some(FasterWins) => fish.speed > rival.speed,
            Some(CloseSizesTie) => fish.size > size + 1,
            _ => fish.size > size,
        };
        let (winner, mut kept, loser, lost) =
            if comer_wins { (comer, fish, holder, rival) } else { (holder, rival, comer, fish) };
        match self.mistake {
            Some(EaterGrows) => kept.size += lost.size,
            Some(EaterKeepsLosersSpeed) if comer_wins => kept.speed = lost.speed,
            Some(EaterKeepsLosersDirection) if comer_wins => {
                (kept.vertical, kept.way) = (lost.vertical, lost.way)
            }
            _ => {}
        }
        sea[winner] = sea[winner].and(Some(kept));
        sea[loser] = None;
        match self.mistake {
            Some(HolderNotUpdated) => (winner, size, arrivals + 1),
            Some(StaleIndex) => (holder, size.max(fish.size), arrivals + 1),
            _ => (winner, kept.size, arrivals + 1),
        }
    }
}
