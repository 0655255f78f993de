//! The lenient reader, for every form in which people save a case. `docs/input.md` states its
//! rules.
//!
//! It decodes the bytes, and makes up to three attempts, each on a different `View` of the text:
//!
//! | View | It reads | It is tried if |
//! | --- | --- | --- |
//! | `AsWritten` | The lines as they are | Always |
//! | `Uncommented` | What follows comment marks | That failed, and no line has a case's numbers |
//! | `Unwrapped` | Strings and block comments | All so far failed, or skipped numbers |
//!
//! An attempt reads line by line (`lined`), and if that fails, as one list of numbers (`flat`). The
//! first successful attempt is used. If all fail, the first error that is about a case is reported.

mod builder;
mod decode;
mod flat;
mod heading;
mod line;
mod lined;
mod skipped;
mod sniff;
mod view;

use super::{Parsed, Visitor};
use crate::solver::error::{Error, ErrorKind, Place, Result};
use decode::decode;
use line::Content;
use view::{View, has_wrappers};

pub use decode::to_utf8;
pub use skipped::Skipped;
pub use sniff::{START_BYTES, TextKind, sniff};

/// The result of reading a text in one view.
struct Reading<Output> {
    result: Result<Parsed<Output>>,
    /// Whether the attempt found a header, so that its error is about a case.
    saw_header: bool,
    skipped_misfit: bool,
}

pub fn read<V: Visitor>(bytes: &[u8], visitor: &V) -> Result<Parsed<V::Output>> {
    if bytes.len() > 16 * START_BYTES
        && let Some(error) = sniff(&bytes[..START_BYTES]).refusal
    {
        return Err(error);
    }
    let text = decode(bytes)?;
    if text.trim_ascii().is_empty() {
        let cause = "no case: the input is empty";
        return Err(Error::new(ErrorKind::NoCase, cause).at(Place { line: 1, column: 1 }));
    }
    let mut best = read_view(&text, View::AsWritten, visitor);
    let try_view = |best: &mut Reading<V::Output>, view: View| {
        let reading = read_view(&text, view, visitor);
        if reading.result.is_ok() || reading.saw_header && !best.saw_header {
            *best = reading;
        }
    };
    if best.result.is_err() && !has_data_line(&text) {
        try_view(&mut best, View::Uncommented);
    }
    if (best.result.is_err() || best.skipped_misfit) && has_wrappers(&text) {
        try_view(&mut best, View::Unwrapped);
    }
    best.result
}

fn has_data_line(text: &[u8]) -> bool {
    View::AsWritten.lines(text).any(|line| matches!(line.content(), Ok(Content::Numbers(3 | 5, _))))
}

fn read_view<V: Visitor>(text: &[u8], view: View, visitor: &V) -> Reading<V::Output> {
    let parsed = |output, skipped| Parsed { output, is_plain: false, canonical: false, skipped };
    // This quick scan lets a file that has only numbers skip the slower check of its lines.
    let has_words =
        text.iter().any(|byte| byte.is_ascii_alphabetic() || b"#/*`".contains(byte) || *byte > 127);
    let is_note = |line: line::Line| matches!(line.content(), Ok(Content::Note | Content::Comment));
    let is_paste = has_words && View::AsWritten.lines(text).any(is_note);
    let mut reader = lined::LineReader::new(view.lines(text), is_paste);
    let result = reader.read(visitor).map(|output| parsed(output, reader.skipped));
    let reading =
        Reading { result, saw_header: reader.saw_header, skipped_misfit: reader.misfit.is_some() };
    if reading.result.is_ok() && !reading.skipped_misfit {
        return reading;
    }
    let Some(flat) = flat::read(view.lines(text)) else { return reading };
    let result = flat.map(|(case, skipped)| {
        let mut output = V::Output::default();
        visitor.visit(&mut output, case, visitor.threads());
        parsed(output, skipped)
    });
    Reading { result, saw_header: true, skipped_misfit: false }
}

/// Returns the numbers of a text that has nothing else, one per line. Answer files are read with
/// this, so that they can be saved in the same forms as inputs.
pub fn numbers_only(bytes: &[u8]) -> Option<String> {
    let text = decode(bytes).ok()?;
    let mut found = String::new();
    found.try_reserve(text.len() + 1).ok()?;
    for line in View::AsWritten.lines(&text) {
        if line.text.iter().any(|byte| matches!(byte, b'#' | b'/')) {
            return None;
        }
        for word in line.words() {
            match word.whole() {
                // A judge would not accept `7.0` for 7.
                Some(value) if value < u64::MAX && !word.text.contains(&b'.') => {
                    found.push_str(itoa::Buffer::new().format(value));
                }
                _ if word.is_number() => found.push_str(&word.excerpt()),
                _ => return None,
            }
            found.push('\n');
        }
    }
    Some(found)
}
