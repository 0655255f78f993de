//! Reads one case that has unusual line breaks, such as one number per line or several sharks per
//! line.

use super::Skipped;
use super::builder::{Builder, Number};
use super::line::Content;
use super::view::Lines;
use crate::solver::case::Case;
use crate::solver::error::{Error, ErrorKind, Result};

/// Returns `None` if the text is not laid out in this way.
pub fn read(lines: Lines) -> Option<Result<(Case, Skipped)>> {
    let (total, skipped) = count_numbers(lines.clone())?;
    let mut numbers = lines.flat_map(|line| line.words().map(move |word| (line, word)));
    let header = take(&mut numbers)?;
    Some(build(header, numbers, total).map(|case| (case, skipped)))
}

pub fn may_be_flat(lines: Lines) -> bool {
    count_numbers(lines).is_some()
}

fn build<'a>(
    header: [Number<'a>; 3],
    mut numbers: impl Iterator<Item = Number<'a>>,
    total: usize,
) -> Result<Case> {
    let mut builder = Builder::new(header)?;
    let promised = builder.promised;
    let needed = 3 + 5 * builder.promised;
    if total != needed {
        let kind = if total < needed { ErrorKind::TooFewSharks } else { ErrorKind::StrayNumbers };
        let cause = format!(
            "M is {promised}, so the case takes {needed} numbers, but the input contains {total}"
        );
        return Err(Error::new(kind, cause).at(builder.promised_at()));
    }
    while let Some(shark) = take(&mut numbers) {
        builder.push(shark)?;
    }
    builder.finish()
}

/// Counts the numbers of a text that has nothing else, and whose line breaks are unusual.
fn count_numbers(lines: Lines) -> Option<(usize, Skipped)> {
    let mut total = 0;
    let mut skipped = Skipped::default();
    let mut one_a_line = true;
    let mut unbroken = true;
    let mut joined = false;
    for line in lines {
        match line.content().ok()? {
            Content::Blank => {}
            Content::Comment => skipped.add_if_numeric(line),
            Content::Note | Content::Damaged(_) => return None,
            Content::Numbers(fields, _) => {
                // A text of a single line counts as flat whatever its length, so that the error
                // reports its count.
                unbroken &= total == 0 || (total % 5 == 3 && fields % 5 == 0);
                one_a_line &= fields == 1;
                joined |= fields > 5;
                total += fields;
                if !one_a_line && !unbroken {
                    return None;
                }
            }
        }
    }
    (one_a_line || joined).then_some((total, skipped))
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
