//! Users' text, made safe for a terminal, a Markdown table or a spreadsheet.

use std::borrow::Cow;
use std::path::Path;

/// Enough of a line to recognise it, and little enough that a binary file stays one line.
const QUOTED_CHARS: usize = 40;

/// Control characters, and the marks that reorder or break a line as it is shown.
fn disturbs_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{fffe}' | '\u{ffff}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn escape(text: &str) -> Cow<'_, str> {
    let printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if printable_ascii {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if disturbs_terminal(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

pub fn show_path(path: &Path) -> Cow<'_, str> {
    match path_text(path) {
        Cow::Borrowed(text) => escape(text),
        Cow::Owned(text) => Cow::Owned(escape(&text).into_owned()),
    }
}

/// A path with its system's own separator throughout. Bytes that are not UTF-8 become U+FFFD.
pub fn path_text(path: &Path) -> Cow<'_, str> {
    let text = path.to_str().map_or_else(|| path.to_string_lossy(), Cow::Borrowed);
    if cfg!(windows) { Cow::Owned(text.replace('/', "\\")) } else { text }
}

/// A file, and which of its cases if it has several.
pub fn show_case(path: &Path, number: usize, count: usize) -> String {
    let path = show_path(path);
    if count > 1 { format!("{path} (case {number})") } else { path.into_owned() }
}

/// The start of `bytes`, escaped.
pub fn excerpt(bytes: &[u8]) -> String {
    let longest = bytes.len().min(4 * (QUOTED_CHARS + 1));
    let text = String::from_utf8_lossy(&bytes[..longest]);
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("{}…", escape(&text[..cut])),
        None => escape(&text).into_owned(),
    }
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some names, with commas between them.
pub fn listed<T: AsRef<str>>(names: impl ExactSizeIterator<Item = T>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let shown: Vec<String> = names.take(most).map(|name| name.as_ref().to_owned()).collect();
    shown.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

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
