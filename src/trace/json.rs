//! Prints a trace as JSON.

use serde::Serialize;

use crate::console::Console;
use crate::solver::case::Case;
use crate::solver::case::limits::Span;
use crate::trace;

/// One line of JSON output. The variant's name is its `type`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Object {
    Second {
        case: usize,
        second: u32,
        caught: Option<usize>,
        eaten: Vec<usize>,
        total: u64,
        meals: Vec<MealKeys>,
    },
}

#[derive(Serialize)]
struct MealKeys {
    row: u32,
    column: u32,
    eater: usize,
    eaten: Vec<usize>,
}

pub fn print_seconds(console: &Console, case: &Case, number: usize, wanted: Span) {
    for second in trace::seconds(case, wanted, false) {
        let meals = second.meals.iter().map(|meal| MealKeys {
            row: meal.eater.shark.row,
            column: meal.eater.shark.col,
            eater: meal.eater.id,
            eaten: meal.eaten.iter().map(|eaten| eaten.id).collect(),
        });
        let mut eaten: Vec<usize> = second.eaten().collect();
        eaten.sort_unstable();
        let caught = second.caught.map(|caught| caught.id);
        console.print_json(&Object::Second {
            case: number,
            second: second.number,
            caught,
            eaten,
            total: second.total,
            meals: meals.collect(),
        });
        if console.break_if_closed().is_break() {
            break;
        }
    }
}
