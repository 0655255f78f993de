//! The usual layout: a line for the header and one for each shark, in any number of cases.

use super::builder::Builder;
use super::line::{Content, LeadingMarks, Line, Word, lines};
use crate::case::Case;
use crate::error::{Error, Kind, Place, Result};
use crate::escape::counted;

pub fn read(text: &[u8], marks: LeadingMarks) -> Result<Vec<Case>> {
    let mut lines = lines(text, marks);
    let mut cases = Vec::new();
    let mut count: Option<(Line, Word)> = None;
    while let Some(line) = lines.next() {
        match line.content()? {
            Content::Numbers(1, [word, ..]) if cases.is_empty() => count = Some((line, word)),
            // Any later lone number is a pasted answer.
            Content::Blank | Content::Note | Content::Numbers(1, _) => {}
            Content::Numbers(3, [rows, cols, sharks, ..]) => {
                let builder = Builder::new([rows, cols, sharks].map(|word| (line, word)))?;
                cases.push(read_sharks(builder, &mut lines)?);
            }
            Content::Numbers(fields, _) => {
                return Err(stray(fields, cases.last()).at(line.first_place()));
            }
        }
    }
    if cases.is_empty() {
        let cause = if text.trim_ascii().is_empty() {
            "no case: the input is empty"
        } else {
            "no case: no line holds the three numbers `R C M`"
        };
        return Err(Error::new(Kind::NoCase, cause).at(Place { line: 1, column: 1 }));
    }
    match count {
        Some((line, word)) if word.whole().is_some_and(|count| count != cases.len() as u64) => {
            let (count, found) = (word.excerpt(), counted(cases.len(), "case"));
            let cause = format!("the count of cases is {count}, but the input holds {found}");
            Err(Error::new(Kind::CaseCount, cause).at(line.place(word)))
        }
        _ => Ok(cases),
    }
}

fn read_sharks<'a>(
    mut builder: Builder,
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<Case> {
    while builder.len() < builder.promised {
        let line = lines.next().ok_or_else(|| builder.too_few())?;
        let expected = |kind: Kind, found: String| {
            let (shark, promised) = (builder.len() + 1, builder.promised);
            let cause = format!(
                "expected the 5 numbers `r c s d z` of shark {shark} of {promised}, found {found}"
            );
            Err(Error::new(kind, cause).at(line.first_place()))
        };
        match line.content()? {
            Content::Numbers(5, words) => builder.push(words.map(|word| (line, word)))?,
            Content::Numbers(fields, _) => {
                return expected(Kind::FieldCount, format!("{fields}: `{}`", line.excerpt()));
            }
            Content::Note if line.holds_digit() => {
                return expected(Kind::NotANumber, format!("`{}`", line.excerpt()));
            }
            Content::Blank | Content::Note => {}
        }
    }
    builder.finish()
}

fn stray(fields: usize, case_before: Option<&Case>) -> Error {
    match case_before {
        Some(case) if fields == 5 => {
            let promised = case.sharks().len();
            Error::new(Kind::StrayNumbers, format!("more sharks than M, which is {promised}"))
        }
        Some(_) => Error::new(
            Kind::StrayNumbers,
            format!("{fields} numbers outside a case, where only a header `R C M` may stand"),
        ),
        None => {
            Error::new(Kind::FieldCount, format!("expected the 3 numbers `R C M`, found {fields}"))
        }
    }
}
