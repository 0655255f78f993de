//! The reader for every form that people save. `docs/input.md` states its rules.

mod builder;
mod decode;
mod flat;
mod line;
mod lined;

use crate::case::Case;
use crate::error::Result;
pub use decode::decode;
use line::{Content, LeadingMarks, lines};

pub fn read(bytes: &[u8]) -> Result<Vec<Case>> {
    let text = decode(bytes)?;
    let has_data_line = lines(&text, LeadingMarks::Comment)
        .any(|line| line.words().take(3).filter(|word| word.is_number()).count() == 3);
    if has_data_line {
        return read_either_layout(&text, LeadingMarks::Comment);
    }
    // With one number a line no line begins with three, and yet a comment is still a comment.
    match flat::read(&text, LeadingMarks::Comment) {
        Some(Ok(case)) => Ok(vec![case]),
        _ => read_either_layout(&text, LeadingMarks::Dropped),
    }
}

fn read_either_layout(text: &[u8], marks: LeadingMarks) -> Result<Vec<Case>> {
    lined::read(text, marks)
        .or_else(|error| Ok(vec![flat::read(text, marks).unwrap_or(Err(error))?]))
}

/// The whole numbers of a text that holds nothing else, a list for each line that has any.
/// Answer files are read with this, so that they may be saved in the same forms as inputs.
pub fn numbers_by_line(bytes: &[u8]) -> Option<Vec<Vec<String>>> {
    let text = decode(bytes).ok()?;
    let has_comment = text.iter().any(|byte| matches!(byte, b'#' | b'/'));
    (!has_comment).then_some(())?;
    let mut found = Vec::new();
    for line in lines(&text, LeadingMarks::Comment) {
        match line.content().ok()? {
            Content::Blank => {}
            Content::Note => return None,
            Content::Numbers(..) => {
                let plain = |word: line::Word| match word.whole() {
                    Some(value) if value < u64::MAX => value.to_string(),
                    _ => word.excerpt(),
                };
                found.push(line.words().map(plain).collect());
            }
        }
    }
    Some(found)
}
