//! Formats text for people to read.

use crate::solver::escape::escape;

/// Breaks a sentence between words.
pub fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(sentence, options).into_iter().map(String::from).collect()
}

/// Text that stays text in Markdown, even in a cell of a table.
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
