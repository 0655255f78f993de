//! Three ways to split a text into lines, for cases that are written plainly, in comments, or in
//! strings.

use super::line::{Content, Line, is_separator};

/// A way to split a text into lines.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    AsWritten,
    /// `#` and `//` at the start of a line are dropped.
    Uncommented,
    /// A line that is not all numbers is split at each of `WRAPPERS`, and loses a leading `*` or
    /// `>`. So ``const text = `2 3 1`` becomes the note `const text =` and the header `2 3 1`.
    Unwrapped,
}

/// The quotes and comment marks. If one is a prefix of another, the longer comes first.
const WRAPPERS: [&[u8]; 13] = [
    b"\\r\\n", b"\\n", b"\\r", b"/*", b"*/", b"\"(", b")\"", b"\"", b"'", b"`", b"<pre>",
    b"</pre>", b"<br>",
];

impl View {
    pub const ALL: [View; 3] = [View::AsWritten, View::Uncommented, View::Unwrapped];
    pub fn lines(self, text: &[u8]) -> Lines<'_> {
        Lines { view: self, rest: text, number: 0, unfinished: None }
    }
}

/// Whether `Unwrapped` can differ from `AsWritten`.
pub fn has_wrappers(text: &[u8]) -> bool {
    text.iter().any(|byte| b"\\*>\"'`".contains(byte))
}

/// An iterator over the lines of a text in one view.
#[derive(Clone, Default)]
pub struct Lines<'a> {
    view: View,
    rest: &'a [u8],
    number: usize,
    /// The rest of a line that is being split.
    unfinished: Option<Line<'a>>,
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if let Some(line) = self.unfinished.take() {
            return Some(self.first_part(line));
        }
        if self.rest.is_empty() {
            return None;
        }
        let end = self.rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (text, after) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
        self.number += 1;
        let line = Line { number: self.number, text, start: 0 };
        Some(match self.view {
            View::AsWritten => line,
            View::Uncommented => Line { start: past_comment_marks(text), ..line },
            View::Unwrapped => match line.content() {
                Ok(Content::Note | Content::Damaged(_)) => self.first_part(line),
                _ => line,
            },
        })
    }
}

impl<'a> Lines<'a> {
    fn first_part(&mut self, line: Line<'a>) -> Line<'a> {
        let text = line.text;
        let mut end = line.text.len();
        for at in line.start..text.len() {
            let Some(wrapper) = WRAPPERS.iter().find(|wrapper| text[at..].starts_with(wrapper))
            else {
                continue;
            };
            // The quote in `1'000` is part of a number.
            let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
            if wrapper.len() > 1 || !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1)) {
                self.unfinished = Some(Line { start: at + wrapper.len(), ..line });
                end = at;
                break;
            }
        }
        let marks = text[line.start..end].iter().take_while(|byte| b" \t*>".contains(byte)).count();
        Line { text: &text[..end], start: line.start + marks, ..line }
    }
}

fn past_comment_marks(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &text[at..] {
            rest @ [b'/', b'/', ..] => rest.iter().take_while(|&&byte| byte == b'/').count(),
            [byte, ..] if *byte == b'#' || is_separator(*byte) => 1,
            _ => return at,
        };
    }
}
