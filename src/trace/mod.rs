//! Traces what happens in each second of a case, using the `reference` engine.

pub mod command;
pub mod json;
mod kinds;
pub mod source;
pub mod svg;
pub mod text;

use crate::solver::case::Case;
use crate::solver::case::limits::Span;
use crate::solver::engine::reference::{Meal, Simulation, Swimmer};

pub const EVERY_SECOND: Span = Span::new(1, u32::MAX);

/// The events of one second.
pub struct Second {
    /// The number of the second, from 1, which is also the angler's column.
    pub number: u32,
    /// The sharks at the start of the second, if they were asked for.
    pub board: Vec<Swimmer>,
    pub caught: Option<Swimmer>,
    pub meals: Vec<Meal>,
    pub total: u64,
}

pub fn seconds(case: &Case, wanted: Span, with_boards: bool) -> impl Iterator<Item = Second> {
    let mut simulation = Simulation::new(case);
    let mut total = 0;
    (1..=case.cols().min(wanted.high)).filter_map(move |number| {
        let board = if with_boards { simulation.swimmers().collect() } else { Vec::new() };
        let caught = simulation.catch(number);
        total += caught.map_or(0, |caught| u64::from(caught.shark.size));
        let meals = simulation.move_all();
        wanted.holds(number).then_some(Second { number, board, caught, meals, total })
    })
}

impl Second {
    pub fn eaten(&self) -> impl Iterator<Item = usize> {
        self.meals.iter().flat_map(|meal| &meal.eaten).map(|eaten| eaten.id)
    }

    pub fn is_caught(&self, swimmer: &Swimmer) -> bool {
        self.caught.is_some_and(|caught| caught.id == swimmer.id)
    }
}
