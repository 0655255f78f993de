//! Users' text, made safe for a cell of a Markdown table or of a spreadsheet.

use crate::escape::escape;

/// Text that stays text in a cell of a Markdown table.
pub fn markdown(text: &str) -> String {
    let (chars, mut safe): (Vec<char>, _) = (escape(text).chars().collect(), String::new());
    for (index, &c) in chars.iter().enumerate() {
        let is_letter = |index: usize| chars.get(index).is_some_and(|c| c.is_alphanumeric());
        let is_inside_a_word = is_letter(index.wrapping_sub(1)) && is_letter(index + 1);
        if "\\|*`[]<>&~$".contains(c) || c == '_' && !is_inside_a_word {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

/// Text that a spreadsheet will not take for a formula.
pub fn spreadsheet(text: &str) -> String {
    let text = escape(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.into_owned() }
}
