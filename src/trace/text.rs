//! Formats a trace for a terminal.

use std::collections::HashMap;

use super::{Second, seconds};
use crate::solver::case::limits::Span;
use crate::solver::case::{Board, Case, Direction, Shark};
use crate::solver::engine::reference::Swimmer;

/// A board with more rows than this would not fit on a screen.
const MAX_ROWS: u32 = 40;
const ROW_LABEL: usize = 4;

/// A list of more sharks than this would make the boards hard to find.
const MAX_LISTED: usize = 20;

/// How a trace is laid out.
#[derive(Clone, Copy)]
pub struct Style {
    /// The number of characters that fit on a line.
    pub width: usize,
    /// Whether to omit the seconds in which nothing happens. This applies only if no board is
    /// drawn.
    pub skips_quiet_seconds: bool,
}

pub fn lines(case: &Case, wanted: Span, style: Style) -> impl Iterator<Item = String> {
    let grid = Grid::fit(case, style.width);
    let mut opening = vec![if grid.is_some() { Grid::LEGEND.into() } else { events_alone(case) }];
    if case.sharks().len() <= MAX_LISTED && (grid.is_some() || style.skips_quiet_seconds) {
        for (Shark { row, col, speed, direction, size }, id) in case.sharks().zip(1..) {
            opening.push(format!(
                "shark {id}: {}{size} starts at row {row}, column {col}, with speed {speed}",
                arrow(direction)
            ));
        }
    }
    let seconds = seconds(case, wanted, grid.is_some()).flat_map(move |second| {
        let mut lines = Vec::new();
        if let Some(grid) = &grid {
            lines.push(String::new());
            lines.extend(grid.draw(&second));
        } else if style.skips_quiet_seconds && second.caught.is_none() && second.meals.is_empty() {
            return lines;
        }
        lines.push(format!("second {}: the angler {}", second.number, catch(&second)));
        lines.extend(meals(&second).map(|meal| format!("  {meal}")));
        lines
    });
    opening.into_iter().chain(seconds)
}

struct Grid {
    board: Board,
    cell_width: usize,
}

impl Grid {
    const LEGEND: &str = "▼ is the angler, →8 a shark of size 8 heading right, and [ ] the catch.";

    /// Lays out the grid. Returns `None` if the board is wider than `line_width`.
    fn fit(case: &Case, line_width: usize) -> Option<Grid> {
        let largest = case.sharks().map(|shark| shark.size).max().unwrap_or(0);
        // A cell also needs room for an arrow and two brackets.
        let cell_width = largest.to_string().len() + 3;
        let fits =
            case.rows() <= MAX_ROWS && ROW_LABEL + cell_width * case.cols() as usize <= line_width;
        fits.then_some(Grid { board: case.board(), cell_width })
    }

    fn draw(&self, second: &Second) -> Vec<String> {
        let mut cells = HashMap::new();
        for swimmer in &second.board {
            let Shark { row, col, direction, size, .. } = swimmer.shark;
            let [open, close] = if second.is_caught(swimmer) { ["[", "]"] } else { [" ", ""] };
            cells.insert((row, col), format!("{open}{}{size}{close}", arrow(direction)));
        }
        let heading = |col| if col == second.number { "  ▼".into() } else { format!("{col:>3}") };
        let mut lines = vec![self.line("", heading)];
        for row in 1..=self.board.rows {
            let cell = |col: u32| cells.get(&(row, col)).cloned().unwrap_or("  ·".into());
            lines.push(self.line(&row.to_string(), cell));
        }
        lines
    }

    fn line(&self, label: &str, cell: impl Fn(u32) -> String) -> String {
        let cells: String = (1..=self.board.cols)
            .map(|col| format!("{:<1$}", cell(col), self.cell_width))
            .collect();
        format!("{label:>0$} {cells}", ROW_LABEL - 1).trim_end().to_owned()
    }
}

fn name(swimmer: &Swimmer) -> String {
    format!("shark {} (size {})", swimmer.id, swimmer.shark.size)
}

fn catch(second: &Second) -> String {
    let total = second.total;
    match &second.caught {
        Some(caught) => {
            format!("catches {} in row {}; total {total}", name(caught), caught.shark.row)
        }
        None => format!("catches nothing; total {total}"),
    }
}

fn meals(second: &Second) -> impl Iterator<Item = String> {
    second.meals.iter().map(|meal| {
        let eaten = meal.eaten.iter().map(name).collect::<Vec<_>>().join(", ");
        let Shark { row, col, .. } = meal.eater.shark;
        format!("after the move, {} eats {eaten} at row {row}, column {col}", name(&meal.eater))
    })
}

/// Returns the note that is printed instead of a board that is not drawn.
pub fn events_alone(case: &Case) -> String {
    let rows = case.rows();
    let cols = case.cols();
    format!("The {rows}×{cols} board is too large to draw, so only its events are listed.")
}

fn arrow(direction: Direction) -> char {
    match direction {
        Direction::Up => '↑',
        Direction::Down => '↓',
        Direction::Right => '→',
        Direction::Left => '←',
    }
}
