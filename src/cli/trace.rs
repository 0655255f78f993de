//! `fishking trace`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::span_within;
use super::console::Console;
use crate::case::Case;
use crate::case::limits::Span;
use crate::error::{Error, Result};
use crate::escape::counted;
use crate::files::{Entry, load, whole};
use crate::trace::text::{self, Grid};
use crate::trace::{self, Second, svg};

pub const EVERY_SECOND: Span = Span::new(1, u32::MAX);
/// Where there is no terminal to measure.
const USUAL_WIDTH: usize = 120;

/// Show what happens in each second of a case
///
/// Draws the board, the angler, the catch, who ate whom and the running total, as the reference
/// engine plays them. A board too large to draw gets its events alone.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking trace case.in --svg case.svg
  fishking trace case.in --seconds 2..3")]
pub struct Trace {
    /// The input, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Show only these seconds
    #[arg(long, value_name = "A..B", value_parser = span_within(EVERY_SECOND))]
    seconds: Option<Span>,
    /// Also draw a picture, with a frame for each second
    #[arg(long, value_name = "FILE.svg")]
    svg: Option<PathBuf>,
}

impl Trace {
    pub fn run(&self, console: &Console) -> Result<()> {
        let bytes = load::open(&Entry::named(self.file.clone()))?.bytes(false)?;
        let cases = crate::parse(&*bytes).map_err(|error| error.in_file(&self.file))?;
        let wanted = self.seconds.unwrap_or(EVERY_SECOND);
        let longest = cases.iter().map(Case::cols).max().unwrap_or(0);
        if wanted.low > longest {
            return Err(Error::usage(format!(
                "--seconds starts at {}, but the case ends after {}",
                wanted.low,
                counted(longest as usize, "second")
            )));
        }
        let numbered: Vec<(usize, &Case)> = (1..).zip(&cases).collect();
        if let Some(path) = &self.svg {
            whole::overwrite(path, svg::draw(&numbered, wanted).as_bytes())?;
            if !cases.iter().all(|case| svg::fits(case.board())) {
                console.warn(&format!("a board with a side over {} is too large to draw, so the picture has its events alone", svg::LONGEST_SIDE));
            }
        }
        for (number, case) in numbered {
            if cases.len() > 1 && !console.is_json() {
                console.print(format_args!("{}Case {number}", if number > 1 { "\n" } else { "" }));
            }
            print_trace(console, case, number, wanted, true);
        }
        Ok(())
    }
}

/// Without a board to draw, seconds in which nothing happens are shown only if `every_second`.
pub fn print_trace(
    console: &Console,
    case: &Case,
    number: usize,
    wanted: Span,
    every_second: bool,
) {
    let seconds = |with_boards: bool| {
        trace::seconds(case, wanted, with_boards).take_while(|_| console.while_read().is_continue())
    };
    if console.is_json() {
        return seconds(false).for_each(|second| print_json(console, number, &second));
    }
    let terminal_width =
        ::console::Term::stdout().size_checked().map(|(_, columns)| columns.into());
    let grid = Grid::fit(case, terminal_width.unwrap_or(USUAL_WIDTH));
    match grid {
        Some(_) => console.print(format_args!("{}", Grid::LEGEND)),
        None => console.print(format_args!("{}", trace::events_alone(case))),
    }
    for second in seconds(grid.is_some()) {
        if let Some(grid) = &grid {
            console.print(format_args!("\n{}", grid.draw(&second).join("\n")));
        } else if !every_second && second.caught.is_none() && second.meals.is_empty() {
            continue;
        }
        console.print(format_args!(
            "second {}: the angler {}",
            second.number,
            text::catch(&second)
        ));
        text::meals(&second).for_each(|meal| console.print(format_args!("  {meal}")));
    }
}

fn print_json(console: &Console, case: usize, second: &Second) {
    let meals = second.meals.iter().map(|meal| {
        let eaten: Vec<usize> = meal.eaten.iter().map(|eaten| eaten.id).collect();
        json!({"row": meal.eater.shark.row, "column": meal.eater.shark.col, "eater": meal.eater.id, "eaten": eaten})
    });
    let mut eaten: Vec<usize> = second.eaten().collect();
    eaten.sort_unstable();
    console.print_json(&json!({
        "type": "second", "case": case, "second": second.number, "caught": second.caught.map(|caught| caught.id),
        "eaten": eaten, "total": second.total, "meals": meals.collect::<Vec<_>>(),
    }));
}
