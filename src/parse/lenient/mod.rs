//! The reader for every form that people save. `docs/input.md` states its rules.
//!
//! It decodes the bytes, and reads the lines as they are written. If that finds no case, it looks for
//! one in the text's comments. If that fails too, it looks in its strings and block comments.

mod builder;
mod decode;
mod flat;
mod heading;
mod line;
mod lined;
mod skipped;
mod view;

use super::{Ignore, Parsed, Visitor};
use crate::error::{Error, ErrorKind, Place, Result};
use decode::decode;
pub use decode::to_utf8;
use line::Content;
pub use skipped::Skipped;
use view::{View, has_wrappers};

/// How much of a long input `refuse_start` should be shown. A full 100×100 board is shorter.
pub const START_BYTES: usize = 1 << 18;

/// What came of reading a text in one view.
struct Reading<Output> {
    result: Result<Parsed<Output>>,
    /// Whether it got as far as a header, so that its error is about a case.
    saw_header: bool,
    skipped_misfit: bool,
}

pub fn read<V: Visitor>(bytes: &[u8], visitor: &V) -> Result<Parsed<V::Output>> {
    if bytes.len() > 16 * START_BYTES {
        refuse_start(&bytes[..START_BYTES])?;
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
    let parsed = |output: V::Output, skipped: Skipped| Parsed { output, canonical: false, skipped };
    // A look at the bytes spares a file of nothing but numbers the look at its lines.
    let has_words =
        text.iter().any(|byte| byte.is_ascii_alphabetic() || b"#/*`".contains(byte) || *byte > 127);
    let is_note = |line: line::Line| matches!(line.content(), Ok(Content::Note | Content::Comment));
    let is_paste = has_words && View::AsWritten.lines(text).any(is_note);
    let mut reader = lined::Reader::new(view.lines(text), is_paste);
    let result = reader.read(visitor).map(|output| parsed(output, reader.skipped));
    let reading =
        Reading { result, saw_header: reader.saw_header, skipped_misfit: reader.misfit.is_some() };
    if reading.result.is_ok() && !reading.skipped_misfit {
        return reading;
    }
    let Some(flat) = flat::read(view.lines(text)) else { return reading };
    let result = flat.map(|(case, skipped)| {
        let mut output = V::Output::default();
        visitor.visit(&mut output, case);
        parsed(output, skipped)
    });
    Reading { result, saw_header: true, skipped_misfit: false }
}

/// Fails if every input that starts with these bytes would, so that the rest need not be read.
pub fn refuse_start(start: &[u8]) -> Result<()> {
    let text = whole_lines(start);
    for line in View::AsWritten.lines(&text) {
        line.content()?;
    }
    if !has_data_line(&text) {
        return Ok(());
    }
    // What follows could make it a paste, and hold wrappers. An error that stands even so is final,
    // unless it is only that the text ends too soon.
    let fault = |view: View| {
        let error = lined::Reader::new(view.lines(&text), true).read(&Ignore).err()?;
        let ends_too_soon = [ErrorKind::TooFewSharks, ErrorKind::CaseCount, ErrorKind::NotANumber];
        let may_be_flat =
            flat::may_be_flat(view.lines(&text)) && error.kind() == ErrorKind::FieldCount;
        (!ends_too_soon.contains(&error.kind()) && !may_be_flat).then_some(error)
    };
    match (fault(View::AsWritten), fault(View::Unwrapped)) {
        (Some(error), Some(_)) => Err(error),
        _ => Ok(()),
    }
}

/// The start of a text, decoded, without a last line that may be cut short. Should it all be one
/// line, it is kept only for its NULs.
fn whole_lines(start: &[u8]) -> Vec<u8> {
    let mut text = decode(&start[..start.len() / 2 * 2]).unwrap_or_default();
    let end = memchr::memrchr2(b'\n', b'\r', &text).map_or(0, |end| end + 1);
    if !text[end..].contains(&0) {
        text.truncate(end);
    }
    text
}

/// Whether the first line that is not blank, a comment or a count holds a header's numbers.
pub fn begins_like_a_case(start: &[u8]) -> bool {
    let text = decode(start).or_else(|_| decode(&start[..start.len() - 1])).unwrap_or_default();
    let mut lone_numbers = 0;
    for line in View::AsWritten.lines(&text) {
        match line.content() {
            Ok(Content::Blank | Content::Comment) => {}
            Ok(Content::Numbers(1, _)) => lone_numbers += 1,
            Ok(Content::Numbers(fields, _)) => return fields % 5 == 3 && lone_numbers <= 1,
            _ => return false,
        }
    }
    lone_numbers > 3 && flat::read(View::AsWritten.lines(&text)).is_some_and(|case| case.is_ok())
}

/// Whether the start of a text holds a case or the beginning of one, in any form.
pub fn starts_a_case(start: &[u8]) -> bool {
    let text = decode(&start[..start.len() / 2 * 2]).unwrap_or_default();
    [View::AsWritten, View::Uncommented, View::Unwrapped].into_iter().any(|view| {
        let reading = read_view(&text, view, &Ignore);
        let is_flat = flat::may_be_flat(view.lines(&text));
        reading.saw_header
            && !(is_flat
                && reading.result.is_err_and(|error| error.kind() == ErrorKind::StrayNumbers))
    })
}

/// The numbers of a text that holds nothing else, one a line. Answer files are read with this, so
/// that they may be saved in the same forms as inputs.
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
                // A judge would not take `7.0` for 7.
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
