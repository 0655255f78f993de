//! The standard suite: at most 40 cases, small ones first, that fail every known wrong solution.
//!
//! On a crowded board any mistake changes who eats whom, and so the answer. Random cases therefore
//! expose the common mistakes. A mistake at one limit needs a designed case, in which that limit
//! decides the answer.

mod designed;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::{Ranges, Recipe, Shape};
use crate::batch::test_set::Test;
use crate::console::report::Result;
use crate::solver::case::limits::{STATEMENT, Span};
use crate::solver::case::samples::SAMPLES;
use crate::solver::case::{Case, Direction, Shark};

enum Origin {
    Text(&'static str),
    /// A random case, given by its shape, its rows, columns and sharks, and its speeds.
    Drawn(Shape, [u32; 3], Span),
    Designed(fn() -> Result<Case>),
}

const ANY: Span = STATEMENT.speed;

const CASES: [(&str, Origin); 40] = {
    use Origin::*;
    use Shape::*;
    [
        ("sample-1", Text(SAMPLES[0])),
        ("sample-2", Text(SAMPLES[1])),
        ("sample-3", Text(SAMPLES[2])),
        ("sample-4", Text(SAMPLES[3])),
        ("no-sharks", Text("2 2 0\n")),
        ("least-of-everything", Text("2 2 1\n1 1 0 1 1\n")),
        ("last-cell", Text("100 100 1\n100 100 0 3 10000\n")),
        ("nothing-caught", Text("2 3 2\n1 2 1 3 4\n2 2 1 4 9\n")),
        (
            "closest-sizes",
            Text(
                "3 4 6\n1 3 1 2 9999\n3 3 1 1 10000\n2 3 0 4 9998\n1 2 1 2 2\n3 2 1 1 1\n1 \
                 4 3 1 3\n",
            ),
        ),
        ("walls-small", Drawn(Walls, [3, 5, 7], Span::new(0, 9))),
        ("periods-wide-small", Drawn(Periods, [3, 8, 10], Span::new(0, 45))),
        ("periods-tall-small", Drawn(Periods, [9, 6, 18], Span::new(0, 50))),
        ("pileup-small", Drawn(Pileup, [5, 7, 24], Span::new(0, 12))),
        ("full-small", Drawn(Full, [7, 9, 63], ANY)),
        ("two-rows", Drawn(Random, [2, 100, 130], ANY)),
        (
            "two-columns",
            Text("100 2 5\n2 1 0 1 3\n5 1 999 4 20\n3 2 1 3 100\n100 2 95 1 8\n100 1 1000 2 500\n"),
        ),
        ("every-shark-caught", Designed(designed::every_shark_caught)),
        ("meetings-on-the-edges", Designed(designed::meetings_on_the_edges)),
        ("last-rows", Designed(designed::last_rows)),
        ("largest-pileup", Designed(designed::largest_pileup)),
        ("last-listed-eaten", Text("2 3 2\n2 3 2 4 2\n2 2 1 4 1\n")),
        ("top-speed", Drawn(Random, [14, 47, 300], Span::only(1000))),
        ("walls-slow", Drawn(Walls, [24, 90, 200], Span::new(0, 3))),
        ("walls-fast", Drawn(Walls, [100, 100, 396], ANY)),
        ("sparse", Drawn(Sparse, [100, 100, 200], ANY)),
        ("periods-wide", Drawn(Periods, [11, 100, 600], ANY)),
        ("periods-tall", Drawn(Periods, [100, 41, 700], ANY)),
        ("full-wide", Drawn(Full, [8, 99, 792], ANY)),
        ("within-one-lap", Drawn(Random, [31, 64, 900], Span::new(0, 130))),
        ("full-tall", Drawn(Full, [97, 30, 2910], ANY)),
        ("pileup", Drawn(Pileup, [60, 83, 3000], ANY)),
        ("periods-square", Drawn(Periods, [100, 100, 4000], ANY)),
        ("nearly-square-wide", Drawn(Random, [99, 100, 6000], ANY)),
        ("nearly-square-tall", Drawn(Full, [100, 99, 9900], ANY)),
        ("largest-total", Designed(designed::largest_total)),
        ("full-slow", Drawn(Full, [100, 100, 10_000], Span::new(0, 3))),
        ("full", Drawn(Full, [100, 100, 10_000], ANY)),
        ("full-top-speeds", Drawn(Full, [100, 100, 10_000], Span::new(995, 1000))),
        ("survivors-across", Designed(|| survivors(false))),
        ("survivors-down", Designed(|| survivors(true))),
    ]
};

pub const COUNT: usize = CASES.len();

/// Returns the file stem of the case with this index, counted from 0.
pub fn name(index: usize) -> String {
    format!("{:02}-{}", index + 1, CASES[index].0)
}

/// Returns the index of the case with this name. The name's number may be omitted.
pub fn index_of(wanted: &str) -> Option<usize> {
    (0..COUNT).find(|&index| name(index) == wanted || CASES[index].0 == wanted)
}

pub fn case(index: usize) -> Result<Case> {
    match CASES[index].1 {
        Origin::Text(text) => Ok(crate::validate(text)?),
        Origin::Drawn(shape, dimensions, speed) => drawn(shape, dimensions, speed, index as u64),
        Origin::Designed(design) => design(),
    }
}

/// Returns every case, with its name and its answer.
pub fn tests() -> Result<Vec<Test>> {
    (0..COUNT).into_par_iter().map(|index| Ok(Test::generated(name(index), case(index)?))).collect()
}

fn drawn(shape: Shape, dimensions: [u32; 3], speed: Span, number: u64) -> Result<Case> {
    let [rows, cols, sharks] = dimensions.map(|value| Some(Span::only(value)));
    Recipe::new(shape, Ranges { rows, cols, sharks, speed: Some(speed) })?.case(17143, number)
}

/// Builds the case with the most work that the statement allows, along the chosen axis.
fn survivors(vertical: bool) -> Result<Case> {
    let case = drawn(Shape::Survivors, [100, 100, 10_000], ANY, vertical.into())?;
    let onto_the_axis = |shark: Shark| {
        let direction = match shark.direction {
            way if way.is_vertical() == vertical => return shark,
            Direction::Up => Direction::Left,
            Direction::Down => Direction::Right,
            Direction::Right => Direction::Down,
            Direction::Left => Direction::Up,
        };
        Shark { row: shark.col, col: shark.row, direction, ..shark }
    };
    Ok(Case::new(100, 100, case.sharks().map(onto_the_axis))?)
}
