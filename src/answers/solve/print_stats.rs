//! Prints the summary at the end of `solve --stats`.

use ::console::{measure_text_width, style};

use super::stats::{HeavyCase, SetStats, Spread};
use crate::console::report::show_path;
use crate::solver::escape::counted;

const BAR_WIDTH: usize = 14;

pub fn lines(survey: &SetStats) -> Vec<String> {
    let left = chart("sharks", &survey.sharks);
    let right = chart("moves", &survey.moves);
    let width = left.iter().map(|line| measure_text_width(line)).max().unwrap_or(0);
    let mut lines = vec![String::new()];
    for row in 0..left.len().max(right.len()) {
        let [left, right] = [&left, &right].map(|chart| chart.get(row).map_or("", String::as_str));
        let gap = " ".repeat(width + 4 - measure_text_width(left));
        lines.push(format!("{left}{gap}{right}").trim_end().into());
    }

    lines.push(String::new());
    lines.push(
        style(format!("{:>12}  {:>8}  heaviest", "moves", "sharks"))
            .for_stderr()
            .bold()
            .to_string(),
    );
    for HeavyCase { path, case, stats } in &survey.heaviest {
        let place = if *case > 1 { format!(" (case {case})") } else { String::new() };
        lines.push(format!(
            "{:>12}  {:>8}  {}{place}",
            stats.moves,
            stats.sharks(),
            show_path(path)
        ));
    }

    lines.push(String::new());
    lines.push(format!(
        "{}: {}, and {} with the answer 0",
        counted(survey.cases, "case"),
        counted(survey.repeats, "repeat"),
        survey.zero_answers
    ));
    lines
}

/// Draws a bar for each power of ten, from the lowest that occurs to the highest.
fn chart(title: &str, Spread(counts): &Spread) -> Vec<String> {
    let max = counts.values().copied().max().unwrap_or(1);
    let min_digits = counts.keys().copied().min().unwrap_or(0);
    let max_digits = counts.keys().copied().max().unwrap_or(0);
    let mut lines = vec![style(format!("{title:>9}  cases")).for_stderr().bold().to_string()];
    for digits in min_digits..=max_digits {
        let count = counts.get(&digits).copied().unwrap_or(0);
        let bar = style("█".repeat((BAR_WIDTH * count).div_ceil(max))).for_stderr().cyan();
        lines.push(format!("{:>9}  {bar} {count}", range_with(digits)));
    }
    lines
}

/// Describes the numbers that have this many digits, as in `10–99k`.
fn range_with(digits: u32) -> String {
    let Some(power) = digits.checked_sub(1) else { return "0".into() };
    let min = 10_u32.pow(power % 3);
    let unit = ["", "k", "M", "G"][power as usize / 3];
    format!("{min}{unit}–{}{unit}", 10 * min - 1)
}
