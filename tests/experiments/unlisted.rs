//! Measures how often a mistake that was not used to choose the tests still passes a subtask.
//!
//! These mistakes were written by a language model, not collected from contestants.

use rayon::prelude::*;

use super::*;
use crate::console::report::Silent;
use crate::files::Entry;
use crate::problem::Problem;
use crate::problem::mistakes::model::Flaw::*;
use crate::problem::mistakes::model::Swim;
use crate::problem::settings::ProblemSettings;
use crate::problem::test_generation;

fn turned(swim: Swim, is_wrong: bool) -> Option<(i32, i32)> {
    is_wrong.then(|| (swim.right().0, -swim.right().1))
}

fn stuck(swim: Swim, is_wrong: bool) -> Option<(i32, i32)> {
    is_wrong.then_some((swim.start, swim.fish.way))
}

/// The outlines of the boards were tuned while looking at these.
const SEEN: &[Flaw] = &[
    Swims(|s| turned(s, s.distance == 0)),
    Swims(|s| turned(s, s.distance == 0 && s.fish.vertical)),
    Swims(|s| turned(s, s.distance == s.side)),
    Swims(|s| turned(s, s.distance == s.side && !s.fish.vertical)),
    Swims(|s| turned(s, s.distance == s.period() - 1 && s.fish.way < 0)),
    Swims(|s| turned(s, s.far() > s.period())),
    Swims(|s| turned(s, s.far() > s.period() && s.fish.vertical)),
    Swims(|s| turned(s, s.far() < 1 - s.side && !s.fish.vertical)),
    Swims(|s| turned(s, s.far() == -1)),
    Swims(|s| turned(s, s.far() == s.side && s.fish.vertical)),
    Swims(|s| turned(s, s.right().0 == s.start && s.distance > 0)),
    Swims(|s| stuck(s, s.far() == 0 && s.fish.vertical)),
    Swims(|s| stuck(s, s.far() == s.period())),
    Swims(|s| stuck(s, s.start == 0 && s.fish.way < 0 && s.fish.vertical)),
    Swims(|s| stuck(s, s.start == s.side - 1 && s.fish.way > 0 && !s.fish.vertical)),
    Swims(|s| stuck(s, s.far() == 1 - s.side)),
    Swims(|s| stuck(s, s.side == 3 && s.distance == 3)),
    Swims(|s| stuck(s, s.side % 2 == 1 && s.start == s.side / 2 && s.fish.vertical)),
    Swims(|s| (s.distance == 0 && s.fish.speed > 0).then(|| s.bounced(s.start + s.fish.way))),
    Swims(|s| {
        (s.far() < 0 && s.dimensions.rows > s.dimensions.cols).then(|| s.bounced(s.far() + 1))
    }),
    Laps(|s| 2 * (s.side.min(s.dimensions.rows) - 1)),
    Laps(|s| 2 * (s.side.min(s.dimensions.cols) - 1)),
    Laps(|s| if s.side % 2 == 1 && s.fish.way < 0 { s.side - 1 } else { s.period() }),
    Spares(|m| m.comer.vertical && m.holder.vertical),
    Spares(|m| !m.comer.vertical && !m.holder.vertical && m.comer.way == m.holder.way),
    Spares(|m| m.comer.row == m.comer.col),
    Spares(|m| m.comer.col == 2 && m.comer.size > m.holder.size),
    Spares(|m| m.arrivals >= 2 && m.comer.size < m.holder.size),
    Wins(|m| m.comer.size > m.holder.size || m.arrivals >= 2),
    Wins(|m| m.comer.size > m.holder.size && m.arrivals < 2),
    Wins(|m| m.comer.size % 4096 > m.holder.size % 4096),
    Wins(|m| m.comer.size / 1000 > m.holder.size / 1000),
    Wins(|m| m.comer.size.to_string() > m.holder.size.to_string()),
    Inherits(|winner, loser, is_comer| winner.way = if is_comer { winner.way } else { loser.way }),
    Inherits(|winner, loser, _| winner.speed = winner.speed.max(loser.speed)),
    Overlooks(|fish, board| fish.row == board.rows && fish.col == board.cols),
    Overlooks(|fish, board| fish.row > board.rows / 2 + 1),
    Overlooks(|fish, _| fish.row == 1 && fish.vertical && fish.way < 0 && fish.col > 1),
    Overlooks(|fish, board| fish.col == board.cols && board.cols > 2 * board.rows),
    Overlooks(|fish, board| fish.col == board.cols && board.rows > 2 * board.cols),
    Prefers(|fish| fish.row.max(2)),
    Prefers(|fish| fish.row % 8),
    Drops(|_, index, board| index as i32 >= board.rows * board.rows),
    Drops(|_, index, board| index + 1 == board.count && board.count % 2 == 1),
    Drops(|fish, _, board| fish.row == board.rows && fish.col == 1),
    Misreads(|fish| fish.speed = if fish.speed > 900 { fish.speed - 1 } else { fish.speed }),
];

/// These were written afterwards.
const UNSEEN: &[Flaw] = &[
    Swims(|s| turned(s, s.distance == s.side - 2)),
    Swims(|s| turned(s, s.distance == 1 && s.fish.way < 0)),
    Swims(|s| turned(s, s.start == s.side - 1 && s.fish.way < 0 && s.far() < 0)),
    Swims(|s| turned(s, s.far() == s.side + 1 && !s.fish.vertical)),
    Swims(|s| turned(s, s.far() < -s.side && s.fish.vertical)),
    Swims(|s| turned(s, s.fish.speed / (s.side - 1) % 4 == 3 && s.fish.vertical)),
    Swims(|s| stuck(s, s.far() == s.side - 1 && s.fish.vertical)),
    Swims(|s| stuck(s, s.distance == s.side - 1 && s.fish.way > 0)),
    Swims(|s| stuck(s, s.far() == -2 && !s.fish.vertical)),
    Swims(|s| (s.far() > s.period()).then_some((0, 1))),
    Swims(|s| (s.far() < 1 - s.side && s.fish.vertical).then_some((s.side - 1, -1))),
    Swims(|s| (s.start == 0 && s.fish.way < 0 && s.distance > 0).then(|| s.bounced(s.far() + 1))),
    Laps(|s| if s.fish.vertical && s.fish.way > 0 { 2 * s.side } else { s.period() }),
    Laps(|s| if s.side % 3 == 0 { s.period() + 1 } else { s.period() }),
    Spares(|m| m.comer.row == 1),
    Spares(|m| m.comer.vertical != m.holder.vertical && m.comer.way != m.holder.way),
    Spares(|m| m.comer.speed % 2 == 0 && m.holder.speed % 2 == 0),
    Wins(|m| m.comer.size / 2048 > m.holder.size / 2048),
    Wins(|m| m.comer.size + m.comer.speed > m.holder.size + m.holder.speed),
    Wins(|m| m.comer.size > m.holder.size || m.comer.row == 1),
    Inherits(|winner, loser, is_comer| winner.vertical ^= is_comer && loser.vertical),
    Inherits(|winner, loser, is_comer| {
        winner.speed = if is_comer { loser.speed } else { winner.speed }
    }),
    Overlooks(|fish, board| fish.row > board.cols),
    Overlooks(|fish, board| fish.row == board.rows),
    Overlooks(|fish, board| fish.col == board.rows && fish.vertical),
    Prefers(|fish| fish.row / 3),
    Drops(|fish, _, board| fish.col > board.rows && fish.row == 1),
    Drops(|_, index, board| index == 0 && board.count > 1),
    Misreads(|fish| fish.size = if fish.size > 9900 { 9900 } else { fish.size }),
];

/// Counts the attempts by mistakes that fail at least a tenth of a subtask's random cases, and how
/// many of them passed the subtask.
fn wins(problem: &Problem, generated_tests: &[Vec<Vec<Test>>], flaws: &[Flaw]) -> (usize, usize) {
    let fails = |flaw: Flaw, test: &Test| {
        FlawedSolver { flaw, counts_steps: false, is_flawed_at: |_| true }
            .fails(&test.case, test.answer)
    };
    let mut outcomes = Vec::new();
    for (index, subtask) in problem.settings.subtasks.iter().enumerate() {
        let case = |number| pool::draw(Shape::Random, subtask.limits, &mut Rng::new(0, number));
        let count = if subtask.limits.cols.high > 20 { 100 } else { 1000 };
        let random: Vec<Test> = (0..count)
            .map(|number| Test::generated(String::new(), case(number).unwrap()))
            .collect();
        for (number, &flaw) in flaws.iter().enumerate() {
            let rate =
                100 * random.par_iter().filter(|test| fails(flaw, test)).count() / random.len();
            let wins = |tests: &&Vec<Vec<Test>>| {
                let required =
                    subtask.needs.iter().chain([&index]).flat_map(|&group| &tests[group]);
                !required.into_iter().any(|test| fails(flaw, test))
            };
            if rate >= 10 {
                outcomes.push(generated_tests.par_iter().filter(wins).count());
                let won = outcomes[outcomes.len() - 1];
                if won > 0 {
                    println!("{}: mistake {number}, wrong on {rate}%, won {won}", subtask.name);
                }
            }
        }
    }
    (outcomes.iter().sum(), outcomes.len() * generated_tests.len())
}

#[test]
#[ignore = "it measures a figure for docs/problems.md, which takes minutes"]
fn unlisted_mistakes_seldom_win_a_subtask() {
    let seeds = std::env::var("SEEDS").map_or(100, |seeds| seeds.parse().unwrap());
    let settings = ProblemSettings::parse(&ProblemSettings::default_text(0)).unwrap();
    let problem = Problem { root: Entry::named("p".into()), settings };
    let draw = |seed| test_generation::tests(&problem, seed, &Silent).unwrap();
    let generated_tests: Vec<_> = (1..=seeds).into_par_iter().map(draw).collect();
    let results = [SEEN, UNSEEN].map(|flaws| wins(&problem, &generated_tests, flaws));
    println!("won and tried, of the seen and of the unseen: {results:?}");
    assert!(results.iter().all(|(won, tries)| 100 * won < *tries));
}
