//! A trace as JSON.

use crate::console::Console;
use crate::console::json::{self, Object};
use crate::solver::case::Case;
use crate::solver::case::limits::Span;
use crate::trace;

pub fn print_seconds(console: &Console, case: &Case, number: usize, wanted: Span) {
    for second in trace::seconds(case, wanted, false) {
        let meals = second.meals.iter().map(|meal| json::MealKeys {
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
