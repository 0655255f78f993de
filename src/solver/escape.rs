//! Makes users' text safe to print on a terminal.

use std::borrow::Cow;

/// An excerpt is long enough to recognise a line, and short enough that a binary file stays
/// readable.
const QUOTED_CHARS: usize = 40;

/// Whether a character is a control character, or a mark that reorders or breaks a displayed line.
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

/// Returns the start of `bytes`, escaped.
pub fn excerpt(bytes: &[u8]) -> String {
    let longest = bytes.len().min(4 * (QUOTED_CHARS + 1));
    let text = String::from_utf8_lossy(&bytes[..longest]);
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("{}…", escape(&text[..cut])),
        None => escape(&text).into_owned(),
    }
}

/// Formats a count with its noun, as in "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
