//! A mixture of all kinds of case, for stress-testing a program.

use strum::VariantArray;

use super::{Recipe, Shape};
use crate::solver::case::limits::{Limits, STATEMENT, Span};

/// Returns each shape once, and twice more on small boards, which are quick and expose as many
/// bugs.
pub fn recipes(limits: Limits) -> Vec<Recipe> {
    let start = |span: Span, length: u32| Span::new(span.low, span.high.min(span.low + length));
    let sharks = start(limits.sharks, STATEMENT.sharks.high);
    let any = Limits { sharks, ..limits };
    let small = Limits { rows: start(limits.rows, 7), cols: start(limits.cols, 7), ..any };
    let slow = Limits { speed: start(limits.speed, 20), ..small };
    // Finding the boards that a shape can use is slow if the range of sides is wide.
    let usual = Limits { rows: start(limits.rows, 98), cols: start(limits.cols, 98), ..any };
    let within =
        |limits: Limits| Shape::VARIANTS.iter().map(move |&shape| Recipe::within(shape, limits));
    let mut recipes: Vec<Recipe> =
        [slow, small, usual].into_iter().flat_map(within).flatten().collect();
    recipes.extend(Recipe::within(Shape::Random, any));
    recipes
}
