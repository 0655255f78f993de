//! The usual layout: a line for the header and one for each shark, in any number of cases.

use super::builder::Builder;
use super::line::{Content, Line, Word};
use super::view::Lines;
use super::{Skipped, heading};
use crate::case::Case;
use crate::error::{Error, ErrorKind, Place, Result};
use crate::escape::counted;
use crate::parse::Visitor;

pub struct Reader<'a> {
    lines: Lines<'a>,
    /// Whether the text has notes, as a web page or a source file does. In plain data, a line of
    /// numbers that fits nowhere is an error. In a paste, it is passed over with a warning.
    is_paste: bool,
    pub skipped: Skipped,
    /// The error that the first such line would have been.
    pub misfit: Option<Error>,
    pub saw_header: bool,
    cases: usize,
    sharks_in_last_case: usize,
    /// The last note or comment, until a line of data follows it.
    heading: Option<Line<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(lines: Lines<'a>, is_paste: bool) -> Self {
        let skipped = Skipped::default();
        Reader {
            lines,
            is_paste,
            skipped,
            misfit: None,
            saw_header: false,
            cases: 0,
            sharks_in_last_case: 0,
            heading: None,
        }
    }

    pub fn read<V: Visitor>(&mut self, visitor: &V) -> Result<V::Output> {
        let mut output = V::Output::default();
        // The last lone number before the first case, and whether a note has followed it.
        let mut count: Option<(Line, Word, bool)> = None;
        // The first line, and the length, of a run of lone numbers.
        let mut lone_numbers: Option<(Line, usize)> = None;
        while let Some(line) = self.lines.next() {
            let content = line.content()?;
            if !matches!(content, Content::Blank | Content::Numbers(1, _)) {
                lone_numbers = None;
            }
            match content {
                Content::Blank => {}
                Content::Comment | Content::Note => {
                    self.pass_note(line);
                    if let (Some((_, _, is_apart)), Content::Note, 0) =
                        (&mut count, content, self.cases)
                    {
                        *is_apart = true;
                    }
                }
                Content::Numbers(1, [word, ..]) => {
                    if self.cases == 0 {
                        count = Some((line, word, false));
                    }
                    // They are pasted answers, unless they are so many that they could be a case.
                    let (first, length) = lone_numbers.get_or_insert((line, 0));
                    *length += 1;
                    if *length >= 3 && *length > self.cases {
                        self.skipped.add(*first);
                    }
                }
                Content::Numbers(3, [rows, cols, sharks, ..]) => {
                    self.saw_header = true;
                    self.check_heading()?;
                    let case = self.read_sharks(Builder::new(
                        [rows, cols, sharks].map(|word| (line, word)),
                    )?)?;
                    self.cases = self.cases + 1;
                    self.sharks_in_last_case = case.sharks().len();
                    visitor.visit(&mut output, case);
                }
                Content::Numbers(5, _) => return Err(self.stray(line, 5)),
                Content::Numbers(fields, _) => {
                    self.pass_misfit(line, |reader| reader.stray(line, fields))?
                }
                Content::Damaged(word) => self.pass_misfit(line, |_| line.not_a_number(word))?,
            }
        }
        if self.cases == 0 {
            let cause = "no case: no line holds the three numbers `R C M`";
            let no_case = Error::new(ErrorKind::NoCase, cause).at(Place { line: 1, column: 1 });
            return Err(self.misfit.clone().unwrap_or(no_case));
        }
        if let Some((line, word, is_apart)) = count {
            self.check_count(line, word, is_apart)?;
        }
        Ok(output)
    }

    fn read_sharks(&mut self, mut builder: Builder<'a>) -> Result<Case> {
        // If the case comes up short, a note with a digit in it is the likely cause.
        let mut suspect: Option<Error> = None;
        while builder.len() < builder.promised {
            let Some(line) = self.lines.next() else {
                return Err(suspect.unwrap_or_else(|| builder.too_few()));
            };
            let expected = |kind: ErrorKind, found: String| {
                let shark = builder.len() + 1;
                let promised = builder.promised;
                let cause = format!(
                    "expected the 5 numbers `r c s d z` of shark {shark} of {promised}, found {found}"
                );
                Error::new(kind, cause).at(line.first_place())
            };
            match line.content()? {
                Content::Blank => {}
                Content::Comment => self.pass_note(line),
                Content::Note => {
                    let numbers = line
                        .words()
                        .map(|word| word.text)
                        .filter(|text| text.iter().any(u8::is_ascii_digit));
                    let error = || expected(ErrorKind::NotANumber, format!("`{}`", line.excerpt()));
                    match numbers.count() {
                        0 => {}
                        1 | 2 => suspect = suspect.or_else(|| Some(error())),
                        _ => return Err(error()),
                    }
                    self.pass_note(line);
                }
                Content::Numbers(5, words) => {
                    self.check_heading()?;
                    builder.push(words.map(|word| (line, word)))?;
                }
                Content::Numbers(fields, _) => {
                    let found = format!("{fields}: `{}`", line.excerpt());
                    return Err(suspect.unwrap_or_else(|| expected(ErrorKind::FieldCount, found)));
                }
                Content::Damaged(word) => return Err(line.not_a_number(word)),
            }
        }
        builder.finish()
    }

    fn pass_note(&mut self, line: Line<'a>) {
        self.skipped.add_if_numeric(line);
        self.heading = Some(line);
    }

    fn pass_misfit(&mut self, line: Line, error: impl FnOnce(&Self) -> Error) -> Result<()> {
        if !self.is_paste {
            return Err(error(self));
        }
        if self.misfit.is_none() {
            self.misfit = Some(error(self));
        }
        self.skipped.add(line);
        Ok(())
    }

    fn check_heading(&mut self) -> Result<()> {
        self.heading.take().map_or(Ok(()), heading::check_order)
    }

    /// A number that notes part from the first case may be anything, such as the problem's number.
    fn check_count(&mut self, line: Line, word: Word, is_apart: bool) -> Result<()> {
        if word.text.contains(&b'.') || word.whole().is_none_or(|count| count == self.cases as u64)
        {
            return Ok(());
        }
        if is_apart {
            self.skipped.add(line);
            return Ok(());
        }
        let count = word.excerpt();
        let found = counted(self.cases, "case");
        let cause = format!("the count of cases is {count}, but the input holds {found}");
        Err(Error::new(ErrorKind::CaseCount, cause).at(line.place(word)))
    }

    fn stray(&self, line: Line, fields: usize) -> Error {
        let (kind, cause) = if self.cases == 0 {
            (ErrorKind::FieldCount, format!("expected the 3 numbers `R C M`, found {fields}"))
        } else if fields == 5 {
            (
                ErrorKind::StrayNumbers,
                format!("more sharks than M, which is {}", self.sharks_in_last_case),
            )
        } else {
            (
                ErrorKind::StrayNumbers,
                format!("{fields} numbers outside a case, where only a header `R C M` may stand"),
            )
        };
        Error::new(kind, cause).at(line.first_place())
    }
}
