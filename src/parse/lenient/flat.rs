//! One case whose line breaks are not the usual ones: a number a line, or several sharks a line.

use super::builder::{Builder, Number};
use super::line::{Content, LeadingMarks, lines};
use crate::case::Case;
use crate::error::{Error, Kind, Result};

/// `None` if the text is not laid out this way.
pub fn read(text: &[u8], marks: LeadingMarks) -> Option<Result<Case>> {
    let total = count_numbers(text, marks)?;
    let mut numbers =
        lines(text, marks).flat_map(|line| line.words().map(move |word| (line, word)));
    let header = take(&mut numbers)?;
    Some(Builder::new(header).and_then(|mut builder| {
        let (promised, needed) = (builder.promised, 3 + 5 * builder.promised);
        if total != needed {
            let kind = if total < needed { Kind::TooFewSharks } else { Kind::StrayNumbers };
            let cause = format!(
                "M is {promised}, so the case takes {needed} numbers, but the input holds {total}"
            );
            return Err(Error::new(kind, cause).at(builder.promised_at));
        }
        while let Some(shark) = take(&mut numbers) {
            builder.push(shark)?;
        }
        builder.finish()
    }))
}

/// How many numbers the text holds, if it holds nothing else and is flat.
fn count_numbers(text: &[u8], marks: LeadingMarks) -> Option<usize> {
    let (mut total, mut one_a_line, mut unbroken, mut joined) = (0, true, true, false);
    for line in lines(text, marks) {
        match line.content().ok()? {
            Content::Blank => {}
            Content::Note => return None,
            Content::Numbers(fields, _) => {
                // A lone line is flat whatever its length, and its count is what to report.
                unbroken &= total == 0 || (total % 5 == 3 && fields % 5 == 0);
                one_a_line &= fields == 1;
                joined |= fields > 5;
                total += fields;
                (one_a_line || unbroken).then_some(())?;
            }
        }
    }
    (one_a_line || joined).then_some(total)
}

fn take<'a, const N: usize>(
    numbers: &mut impl Iterator<Item = Number<'a>>,
) -> Option<[Number<'a>; N]> {
    let mut taken = [numbers.next()?; N];
    for slot in &mut taken[1..] {
        *slot = numbers.next()?;
    }
    Some(taken)
}
