//! How the judges' TeX writes each character, in text and in a formula.

use super::marks::SUPERSCRIPTS;

const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// Each character that TeX has only as a command in a formula, with that command.
const SYMBOLS: [(char, &str); 23] = [
    ('⌊', "lfloor"),
    ('⌋', "rfloor"),
    ('⌈', "lceil"),
    ('⌉', "rceil"),
    ('∑', "sum"),
    ('≤', "le"),
    ('≥', "ge"),
    ('≠', "ne"),
    ('×', "times"),
    ('÷', "div"),
    ('·', "cdot"),
    ('⋅', "cdot"),
    ('…', "ldots"),
    ('±', "pm"),
    ('≈', "approx"),
    ('∈', "in"),
    ('∞', "infty"),
    ('→', "rightarrow"),
    ('←', "leftarrow"),
    ('↑', "uparrow"),
    ('↓', "downarrow"),
    ('∼', "sim"),
    ('µ', "mu"),
];

fn command_for(symbol: char) -> Option<&'static str> {
    SYMBOLS.iter().find(|(known, _)| *known == symbol).map(|(_, command)| *command)
}

/// For a superscript or subscript character, returns TeX's `^` or `_` and the plain character.
fn script_of(c: char) -> Option<(char, char)> {
    let digit_in = |digits: [char; 10]| {
        char::from_digit(digits.iter().position(|&digit| digit == c)? as u32, 10)
    };
    match c {
        '⁻' => Some(('^', '-')),
        '⁺' => Some(('^', '+')),
        'ⁿ' => Some(('^', 'n')),
        _ => Some('^').zip(digit_in(SUPERSCRIPTS)).or(Some('_').zip(digit_in(SUBSCRIPTS))),
    }
}

/// Whether TeX has this character only in a formula.
pub fn needs_math(c: char) -> bool {
    command_for(c).is_some() || script_of(c).is_some() || c == '−'
}

/// Whether the judges' TeX has this character. Its font has most Latin letters, and no Hangul.
pub fn can_set(c: char) -> bool {
    let is_latin =
        c <= 'ž' && !"ĲĳĸŉŦŧ".contains(c) && (!c.is_control() || c.is_ascii_whitespace());
    is_latin || "–—‘’“”".contains(c) || needs_math(c)
}

/// Splits a text into single characters, but keeps a run of superscripts or subscripts together.
pub fn groups(text: &str) -> Vec<Vec<char>> {
    let in_one_script =
        |a: &char, b: &char| script_of(*a).zip(script_of(*b)).is_some_and(|(a, b)| a.0 == b.0);
    Vec::from_iter(text.chars()).chunk_by(in_one_script).map(<[char]>::to_vec).collect()
}

/// Escapes plain text for TeX. Nothing in it can become a command.
pub fn in_text(text: &str) -> String {
    let mut tex = String::new();
    for group in groups(text) {
        match group[0] {
            c @ ('#' | '$' | '%' | '&' | '_' | '{' | '}') => tex.extend(['\\', c]),
            '\\' => tex += "\\textbackslash{}",
            '^' => tex += "\\textasciicircum{}",
            '~' => tex += "\\textasciitilde{}",
            c if needs_math(c) || "<>|[]".contains(c) => {
                append(&mut tex, &format!("${}$", in_math(&group).trim_end()));
            }
            c => tex.push(if can_set(c) { c } else { '?' }),
        }
    }
    tex
}

/// Converts one of the `groups` of a formula to TeX.
pub fn in_math(group: &[char]) -> String {
    let c = group[0];
    if let Some((mark, _)) = script_of(c) {
        let plain = group.iter().filter_map(|&c| Some(script_of(c)?.1));
        return format!("{mark}{{{}}}", String::from_iter(plain));
    }
    match command_for(c) {
        Some(command) => format!("\\{command} "),
        None if c == '−' => "-".into(),
        None if !can_set(c) => "?".into(),
        None if c.is_ascii() => c.into(),
        // The math fonts have no accented letters.
        None => format!("{{\\text{{{c}}}}}"),
    }
}

/// Appends TeX. Two inline formulas are kept apart, since `$$` would begin a display.
pub fn append(tex: &mut String, more: &str) {
    if tex.ends_with('$') && more.starts_with('$') {
        *tex += "{}";
    }
    *tex += more;
}
