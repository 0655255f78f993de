//! Generates cases of named shapes from a seed.
//!
//! A case depends only on the seed, its number and the options, and that must stay true in every
//! release. So every random choice here, and the order of the choices, is fixed. The tests pin the
//! results.

pub mod assorted;
pub mod case_writer;
pub mod command;
pub mod json;
mod kinds;
mod pileup;
mod placing;
mod rng;
mod shape;
pub mod suite;
mod survivors;
#[cfg(test)]
mod tests;

pub use placing::arriving;
pub use rng::Rng;
pub use shape::Shape;

use crate::batch::estimate::memory_for_case;
use crate::console::report::{Advice, CommandError, Result};
use crate::solver::case::limits::{Limits, STATEMENT, Span};
use crate::solver::case::{Board, Case};

/// The ranges that a user asked for. They must lie within the solver's limits.
#[derive(Clone, Copy, Default)]
pub struct Ranges {
    pub rows: Option<Span>,
    pub cols: Option<Span>,
    pub sharks: Option<Span>,
    pub speed: Option<Span>,
}

/// Returns a parser for `A..B` or `A`, which must lie within `limits`.
pub fn span_within(limits: Span) -> impl Fn(&str) -> std::result::Result<Span, String> + Clone {
    move |text| parse_span(text, limits)
}

/// Reads `A..B` or `A`, which must lie within `limits`.
pub fn parse_span(text: &str, limits: Span) -> std::result::Result<Span, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let (Ok(low), Ok(high)) = (low.parse(), high.parse()) else {
        return Err(format!("expected a number, or a range such as 2..10, within {limits}"));
    };
    if low > high {
        return Err("the range ends before it starts".into());
    }
    if !(limits.holds(low) && limits.holds(high)) {
        return Err(format!("the limit is {limits}"));
    }
    Ok(Span::new(low, high))
}

/// A shape and ranges that at least one case is known to satisfy.
pub struct Recipe {
    shape: Shape,
    /// The numbers of rows for which some number of columns works.
    rows: Vec<u32>,
    cols: Span,
    sharks: Option<Span>,
    speed: Span,
    /// If this is `None`, sizes come from the statement's range, as long as it has enough distinct
    /// values.
    size: Option<Span>,
}

impl Recipe {
    /// Returns the recipe for cases within a problem's limits, or `None` if no such case has this
    /// shape.
    pub fn within(shape: Shape, limits: Limits) -> Option<Recipe> {
        let [rows, cols, sharks, speed, size] = limits.spans().map(Some);
        let recipe = Recipe::new(shape, Ranges { rows, cols, sharks, speed }).ok()?;
        Some(Recipe { size, ..recipe })
    }

    pub fn new(shape: Shape, asked: Ranges) -> Result<Recipe> {
        // A side that the user did not set may leave the shape's usual range, but not the
        // statement's limits.
        let sides = [
            shape.usual_sides(),
            if shape == Shape::Tiny {
                shape.usual_sides()
            } else {
                [STATEMENT.rows, STATEMENT.cols]
            },
        ]
        .map(|[rows, cols]| [asked.rows.unwrap_or(rows), asked.cols.unwrap_or(cols)]);
        let [rows, cols] = sides[1];
        let speed = asked.speed.unwrap_or(shape.usual_speed(rows.high.max(cols.high)));
        let mut recipes = sides.into_iter().map(|[rows, cols]| {
            let mut recipe =
                Recipe { shape, rows: Vec::new(), cols, sharks: asked.sharks, speed, size: None };
            recipe.rows =
                rows.values().filter(|&rows| recipe.boards_with(rows).next().is_some()).collect();
            recipe
        });
        recipes.find(|recipe| !recipe.rows.is_empty()).ok_or_else(|| {
            let sharks = asked.sharks.map_or("any number of".into(), |sharks| sharks.to_string());
            CommandError::usage(format!(
                "no `{}` case has {rows} rows, {cols} columns, {sharks} sharks and speeds of \
                 {speed}: it needs {}",
                shape.name(),
                shape.needs(),
            ))
            .with_advice(Advice::OTHER_RANGES)
        })
    }

    /// Returns the usable boards of this height, each with its possible numbers of sharks.
    fn boards_with(&self, rows: u32) -> impl Iterator<Item = (Board, Span)> {
        self.cols.values().filter_map(move |cols| {
            let board = Board { rows, cols };
            let counts = self.shape.counts(board);
            let counts = self.sharks.unwrap_or(counts).overlap(counts)?;
            // This check can be slow, so it comes last.
            self.shape.is_possible(board, self.speed).then_some((board, counts))
        })
    }

    /// Generates case `number`, counted from 1.
    pub fn case(&self, seed: u64, number: u64) -> Result<Case> {
        let mut rng = Rng::new(seed, number);
        let boards: Vec<_> = self.boards_with(rng.pick(&self.rows)).collect();
        let (board, counts) = rng.pick(&boards);
        let count = rng.within(counts);
        let mut sharks = self.shape.sharks(board, count, self.speed, &mut rng);
        let sizes = self.size.unwrap_or(Span::new(1, count.max(STATEMENT.size.high)));
        for (shark, size) in sharks.iter_mut().zip(rng.distinct(count, sizes.len())) {
            shark.size = sizes.low + size;
        }
        Ok(Case::new(board.rows, board.cols, sharks)?)
    }

    /// Estimates the most memory that generating and solving one case needs.
    pub fn max_bytes(&self) -> u64 {
        let cells = self.rows.last().map_or(0, |rows| rows * self.cols.high);
        memory_for_case(cells, self.sharks.map_or(cells, |sharks| sharks.high))
    }
}
