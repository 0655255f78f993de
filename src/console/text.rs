//! Formats text for people to read.

use ::console::{Alignment, measure_text_width, pad_str};

use crate::solver::escape::escape;

/// Pads each cell of a table to the width of its column, which is at least `min_width`.
pub fn padded(rows: &[Vec<String>], min_width: usize, alignment: Alignment) -> Vec<Vec<String>> {
    let mut padded = vec![Vec::new(); rows.len()];
    for column in 0..rows[0].len() {
        let widths = rows.iter().map(|row| measure_text_width(&row[column]));
        let width = widths.fold(min_width, usize::max);
        for (cells, row) in padded.iter_mut().zip(rows) {
            cells.push(pad_str(&row[column], width, alignment, None).into_owned());
        }
    }
    padded
}

/// Wraps a sentence at word boundaries.
pub fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(sentence, options).into_iter().map(String::from).collect()
}

/// Escapes text so that Markdown shows it literally, even in a table cell.
pub fn escape_markdown(text: &str) -> String {
    let chars: Vec<char> = escape(text).chars().collect();
    let is_letter = |index: usize| chars.get(index).is_some_and(|c| c.is_alphanumeric());
    let mut safe = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let is_inside_a_word = is_letter(index.wrapping_sub(1)) && is_letter(index + 1);
        if "\\|*`[]<>&~$".contains(c) || c == '_' && !is_inside_a_word {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}
