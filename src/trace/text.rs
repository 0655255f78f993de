//! A trace for a terminal.

use std::collections::HashMap;

use super::{Second, arrow};
use crate::case::{Board, Case};
use crate::engine::reference::Swimmer;

/// A taller board would not fit a screen.
const MOST_ROWS: u32 = 40;
const ROW_LABEL: usize = 4;

pub struct Grid {
    board: Board,
    cell_width: usize,
}

impl Grid {
    pub const LEGEND: &str =
        "▼ is the angler, →8 a shark of size 8 heading right, and [ ] the catch.";

    /// `None` if the board does not fit in this many characters a line.
    pub fn fit(case: &Case, line_width: usize) -> Option<Grid> {
        let largest = case.sharks().map(|shark| shark.size).max().unwrap_or(0);
        // An arrow and two brackets.
        let cell_width = largest.to_string().len() + 3;
        let fits =
            case.rows() <= MOST_ROWS && ROW_LABEL + cell_width * case.cols() as usize <= line_width;
        fits.then_some(Grid { board: case.board(), cell_width })
    }

    pub fn draw(&self, second: &Second) -> Vec<String> {
        let sharks: HashMap<(u32, u32), &Swimmer> = second
            .board
            .iter()
            .map(|swimmer| ((swimmer.shark.row, swimmer.shark.col), swimmer))
            .collect();
        let cell = |row: u32, col: u32| match sharks.get(&(row, col)) {
            Some(swimmer) if second.is_caught(swimmer) => {
                format!("[{}{}]", arrow(swimmer.shark.direction), swimmer.shark.size)
            }
            Some(swimmer) => format!(" {}{}", arrow(swimmer.shark.direction), swimmer.shark.size),
            None => "  ·".into(),
        };
        let mut lines =
            vec![self.line("", |col| {
                if col == second.number { "  ▼".into() } else { format!("{col:>3}") }
            })];
        lines.extend(
            (1..=self.board.rows).map(|row| self.line(&row.to_string(), |col| cell(row, col))),
        );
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

pub fn catch(second: &Second) -> String {
    let total = second.total;
    match &second.caught {
        Some(caught) => {
            format!("catches {} in row {}; total {total}", name(caught), caught.shark.row)
        }
        None => format!("catches nothing; total {total}"),
    }
}

pub fn meals(second: &Second) -> impl Iterator<Item = String> {
    second.meals.iter().map(|meal| {
        let (eaten, at) =
            (meal.eaten.iter().map(name).collect::<Vec<_>>().join(", "), meal.eater.shark);
        format!(
            "after the move, {} eats {eaten} at row {}, column {}",
            name(&meal.eater),
            at.row,
            at.col
        )
    })
}
