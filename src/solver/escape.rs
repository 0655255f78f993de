//! Users' text, made safe for a terminal.

use std::borrow::Cow;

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
