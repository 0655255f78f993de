//! Formats text for people to read.

use crate::solver::escape::escape;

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
