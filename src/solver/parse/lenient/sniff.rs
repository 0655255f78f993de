//! Classifies a text from its start alone, for callers that cannot afford to read all of it.

use super::decode::decode;
use super::line::Content;
use super::view::View;
use super::{flat, has_data_line, lined, read_view};
use crate::solver::error::{Error, ErrorKind, Result};
use crate::solver::parse::Ignore;

/// The number of bytes of a long input that `sniff` is given. A full 100×100 board is shorter.
pub const START_BYTES: usize = 1 << 18;

/// What a text seems to contain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// The text starts with a header, after any blank lines, comments and count.
    Case,
    /// A case begins further on, as in a pasted page or a source file.
    CaseAmongNotes,
    NoCase,
}

/// What the start of a text reveals.
pub struct Sniffed {
    pub holds: TextKind,
    /// An error that every text with this start has, so that the rest need not be read.
    pub refusal: Option<Error>,
}

pub fn sniff(start: &[u8]) -> Sniffed {
    // The start may end in the middle of a UTF-16 character.
    let text = decode(start).or_else(|_| decode(&start[..start.len() - 1])).unwrap_or_default();
    let holds = if header_comes_first(&text) {
        TextKind::Case
    } else if View::ALL.into_iter().any(|view| has_header(&text, view)) {
        TextKind::CaseAmongNotes
    } else {
        TextKind::NoCase
    };
    Sniffed { holds, refusal: check_whole_lines(&text).err() }
}

fn header_comes_first(text: &[u8]) -> bool {
    let mut single_numbers = 0;
    for line in View::AsWritten.lines(text) {
        match line.content() {
            Ok(Content::Blank | Content::Comment) => {}
            Ok(Content::Numbers(1, _)) => single_numbers += 1,
            Ok(Content::Numbers(fields, _)) => return fields % 5 == 3 && single_numbers <= 1,
            _ => return false,
        }
    }
    // A case may have one number per line. But three answers would also spell a case with no
    // sharks, so more than three numbers are required.
    single_numbers > 3 && flat::read(View::AsWritten.lines(text)).is_some_and(|case| case.is_ok())
}

fn has_header(text: &[u8], view: View) -> bool {
    let reading = read_view(text, view, &Ignore);
    // In a file with one number per line, such as an answer file, the first three look like a
    // header. Such a file is recognised by the numbers that are left over after the sharks.
    let has_numbers_left =
        reading.result.is_err_and(|error| error.kind() == ErrorKind::StrayNumbers);
    let is_only_a_list = has_numbers_left && flat::may_be_flat(view.lines(text));
    reading.saw_header && !is_only_a_list
}

fn check_whole_lines(text: &[u8]) -> Result<()> {
    // The last line may be incomplete, so it is only checked for NULs.
    let end = memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
    let text = if text[end..].contains(&0) { text } else { &text[..end] };
    for line in View::AsWritten.lines(text) {
        line.content()?;
    }
    if !has_data_line(text) {
        return Ok(());
    }
    // The rest of the text could turn it into pasted text with quotes. So the error counts only if
    // both views have it.
    match final_error(text, View::AsWritten) {
        Some(error) if final_error(text, View::Unwrapped).is_some() => Err(error),
        _ => Ok(()),
    }
}

/// Returns an error that no further text could fix.
fn final_error(text: &[u8], view: View) -> Option<Error> {
    let error = lined::LineReader::new(view.lines(text), true).read(&Ignore).err()?;
    match error.kind() {
        ErrorKind::TooFewSharks | ErrorKind::CaseCount | ErrorKind::NotANumber => None,
        ErrorKind::FieldCount if flat::may_be_flat(view.lines(text)) => None,
        _ => Some(error),
    }
}
