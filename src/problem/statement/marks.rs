//! The marks in double braces, which insert values from the settings into a statement.

use std::ops::Range;

use super::markup;
use crate::problem::limits::KEYS;
use crate::problem::settings::ProblemSettings;

/// A section whose mark is missing is appended.
pub const SECTIONS: [&str; 3] = ["{{limits}}", "{{subtasks}}", "{{samples}}"];
pub const EXAMPLE: &str = "{{example}}";
pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

struct Mark {
    range: Range<usize>,
    is_in_formula: bool,
}

/// Finds the first unknown mark, and returns its offset and an error message.
pub fn first_unknown(text: &str, settings: &ProblemSettings) -> Option<(usize, String)> {
    let is_unknown = |mark: &Mark| {
        let typed = &text[mark.range.clone()];
        // Double braces are common in TeX, so in a formula they start a mark only before a limit's
        // name.
        let is_meant = !mark.is_in_formula
            || typed[2..].split_once('.').is_some_and(|(key, _)| KEYS.contains(&key));
        let is_known = SECTIONS.contains(&typed) || typed == EXAMPLE;
        is_meant && !is_known && value(typed, settings, false).is_none()
    };
    let Mark { range, .. } = find(text).into_iter().find(is_unknown)?;
    let cause = format!(
        "unknown mark `{}`: the marks are {}, {EXAMPLE}, {{{{time_limit}}}}, {{{{memory_limit}}}}, \
         and .min or .max of {}, as in {{{{rows.max}}}}",
        &text[range.clone()],
        SECTIONS.join(", "),
        KEYS.join(", ")
    );
    Some((range.start, cause))
}

pub fn has_time_limit(text: &str) -> bool {
    find(text).into_iter().any(|mark| text[mark.range] == *"{{time_limit}}")
}

/// Fills in the marks of single limits.
pub fn fill_limits(text: &str, settings: &ProblemSettings) -> String {
    let mut filled = String::new();
    let mut done = 0;
    for Mark { range, is_in_formula } in find(text) {
        if let Some(value) = value(&text[range.clone()], settings, is_in_formula) {
            filled.extend([&text[done..range.start], &value]);
            done = range.end;
        }
    }
    filled + &text[done..]
}

/// Finds the marks that are neither escaped nor inside code.
fn find(text: &str) -> Vec<Mark> {
    const LONGEST: usize = 60;
    let code = markup::ranges_of(text, markup::is_code);
    let formulas = markup::ranges_of(text, markup::is_formula);
    let mut marks = Vec::new();
    for (start, _) in text.match_indices('{') {
        let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
        if let Some((name, _)) = rest.strip_prefix("{{").and_then(|rest| rest.split_once("}}"))
            && !name.contains(['{', '\n'])
            && !text[..start].ends_with('\\')
            && !markup::is_within(&code, start)
        {
            let range = start..start + name.len() + "{{}}".len();
            marks.push(Mark { range, is_in_formula: markup::is_within(&formulas, start) });
        }
    }
    marks
}

fn value(mark: &str, settings: &ProblemSettings, is_in_formula: bool) -> Option<String> {
    let name = mark.trim_matches(['{', '}']);
    let limit = match name {
        "time_limit" => return Some(settings.time_limit.as_secs_f64().to_string()),
        "memory_limit" => return Some(settings.memory_limit_mb.to_string()),
        _ => {
            let (key, end) = name.split_once('.')?;
            let span = settings.limits.spans()[KEYS.iter().position(|known| *known == key)?];
            match end {
                "min" => span.low,
                "max" => span.high,
                _ => return None,
            }
        }
    };
    // The braces keep the number together under a `^` or a `\frac`.
    Some(if is_in_formula { format!("{{{}}}", number_in_tex(limit)) } else { number(limit) })
}

/// Formats a number as a setter would: 1000, 250,000, 10⁹ or 2 × 10⁵.
pub fn number(value: u32) -> String {
    let power = value.max(1).ilog10();
    let unit = 10_u32.pow(power);
    match (value / unit, value % unit) {
        _ if power < 5 => value.to_string(),
        (1, 0) => format!("10{}", SUPERSCRIPTS[power as usize]),
        (first, 0) => format!("{first} × 10{}", SUPERSCRIPTS[power as usize]),
        _ => with_commas(value),
    }
}

fn with_commas(value: u32) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), value % 1000),
    }
}

fn number_in_tex(value: u32) -> String {
    let power = value.max(1).ilog10();
    let text = number(value).replace('×', "\\times").replace(',', "{,}");
    text.replace(SUPERSCRIPTS, &format!("^{power}"))
}
