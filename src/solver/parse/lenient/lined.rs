//! Reads the usual layout: one line for the header and one for each shark, for any number of cases.

use super::builder::Builder;
use super::line::{Content, Line, Word};
use super::view::Lines;
use super::{Skipped, heading};
use crate::solver::case::Case;
use crate::solver::error::{Error, ErrorKind, Place, Result};
use crate::solver::escape::counted;
use crate::solver::parse::Visitor;

/// The last number that stands alone on a line before the first case. It may be the number of
/// cases.
struct Count<'a> {
    line: Line<'a>,
    word: Word<'a>,
    /// Whether a note comes between the number and the case. The number could then be anything,
    /// such as the problem's number.
    is_apart: bool,
}

/// A run of lines that have one number each, with only blank lines between them.
struct SingleNumbers<'a> {
    first: Line<'a>,
    length: usize,
}

/// Reads cases line by line.
#[derive(Default)]
pub struct LineReader<'a> {
    lines: Lines<'a>,
    /// Whether the text has notes, as a copy of a web page or a source file does. In plain data, a
    /// line of numbers that belongs to no case is an error. In pasted text, it is skipped with a
    /// warning.
    is_paste: bool,
    pub skipped: Skipped,
    /// The error that the first skipped line would have caused in plain data.
    pub misfit: Option<Error>,
    pub saw_header: bool,
    cases: usize,
    sharks_in_last_case: usize,
    /// The latest note or comment. It is kept until a line of data follows it.
    heading: Option<Line<'a>>,
    count: Option<Count<'a>>,
    single_numbers: Option<SingleNumbers<'a>>,
}

impl<'a> LineReader<'a> {
    pub fn new(lines: Lines<'a>, is_paste: bool) -> Self {
        LineReader { lines, is_paste, ..LineReader::default() }
    }

    pub fn read<V: Visitor>(&mut self, visitor: &V) -> Result<V::Output> {
        let mut output = V::Output::default();
        while let Some(line) = self.lines.next() {
            let content = line.content()?;
            if !matches!(content, Content::Blank | Content::Numbers(1, _)) {
                self.single_numbers = None;
            }
            match content {
                Content::Blank => {}
                Content::Comment => self.skip_note(line),
                Content::Note => {
                    self.skip_note(line);
                    if let Some(count) = &mut self.count
                        && self.cases == 0
                    {
                        count.is_apart = true;
                    }
                }
                Content::Numbers(1, [word, ..]) => self.skip_single_number(line, word),
                Content::Numbers(3, [rows, cols, sharks, ..]) => {
                    let after_header = self.lines.clone();
                    let case = self.read_case(line, [rows, cols, sharks]);
                    let case =
                        case.map_err(|error| self.numbered(error, self.cases + 1, after_header))?;
                    visitor.visit(&mut output, case, visitor.threads());
                }
                Content::Numbers(5, _) => {
                    return Err(self.numbered(self.stray(line, 5), self.cases, self.lines.clone()));
                }
                Content::Numbers(fields, _) => {
                    self.skip_misfit(line, |reader| reader.stray(line, fields))?
                }
                Content::Damaged(word) => self.skip_misfit(line, |_| line.not_a_number(word))?,
            }
        }
        if self.cases == 0 {
            let cause = "no case: no line contains the three numbers `R C M`";
            let no_case = Error::new(ErrorKind::NoCase, cause).at(Place { line: 1, column: 1 });
            return Err(self.misfit.clone().unwrap_or(no_case));
        }
        self.check_count()?;
        Ok(output)
    }

    /// Adds the case's number to an error, if there is an earlier case or `rest` has a later one.
    fn numbered(&self, error: Error, case: usize, mut rest: Lines) -> Error {
        let is_header = |line: Line| matches!(line.content(), Ok(Content::Numbers(3, _)));
        if case > 1 || case == 1 && rest.any(is_header) { error.in_case(case) } else { error }
    }

    fn skip_single_number(&mut self, line: Line<'a>, word: Word<'a>) {
        if self.cases == 0 {
            self.count = Some(Count { line, word, is_apart: false });
        }
        // Single numbers are taken to be pasted answers, unless there are enough of them to be a
        // case.
        let series = self.single_numbers.get_or_insert(SingleNumbers { first: line, length: 0 });
        series.length += 1;
        if series.length >= 3 && series.length > self.cases {
            self.skipped.add(series.first);
        }
    }

    fn read_case(&mut self, line: Line<'a>, header: [Word<'a>; 3]) -> Result<Case> {
        self.saw_header = true;
        self.check_heading()?;
        let builder = Builder::new(header.map(|word| (line, word)))?;
        let case = self.read_sharks(builder)?;
        self.cases += 1;
        self.sharks_in_last_case = case.sharks().len();
        Ok(case)
    }

    fn read_sharks(&mut self, mut builder: Builder<'a>) -> Result<Case> {
        // If the case has too few sharks, a note that contains a digit is the likely cause.
        let mut suspect: Option<Error> = None;
        while builder.len() < builder.promised {
            let Some(line) = self.lines.next() else {
                return Err(suspect.unwrap_or_else(|| builder.too_few()));
            };
            let expected = |kind: ErrorKind, found: String| {
                let shark = builder.len() + 1;
                let promised = builder.promised;
                let cause = format!(
                    "expected the 5 numbers `r c s d z` of shark {shark} of {promised}, \
                     found {found}"
                );
                Error::new(kind, cause).at(line.first_place())
            };
            match line.content()? {
                Content::Blank => {}
                Content::Comment => self.skip_note(line),
                Content::Note => {
                    let numbers =
                        line.words().filter(|word| word.text.iter().any(u8::is_ascii_digit));
                    let error = || expected(ErrorKind::NotANumber, format!("`{}`", line.excerpt()));
                    match numbers.count() {
                        0 => {}
                        1 | 2 => suspect = suspect.or_else(|| Some(error())),
                        _ => return Err(error()),
                    }
                    self.skip_note(line);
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

    fn skip_note(&mut self, line: Line<'a>) {
        self.skipped.add_if_numeric(line);
        self.heading = Some(line);
    }

    fn skip_misfit(&mut self, line: Line, error: impl FnOnce(&Self) -> Error) -> Result<()> {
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

    fn check_count(&mut self) -> Result<()> {
        let Some(Count { line, word, is_apart }) = self.count.take() else { return Ok(()) };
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
        let cause = format!("the count of cases is {count}, but the input contains {found}");
        Err(Error::new(ErrorKind::CaseCount, cause).at(line.place(word)))
    }

    fn stray(&self, line: Line, fields: usize) -> Error {
        let cause = match fields {
            _ if self.cases == 0 => format!("expected the 3 numbers `R C M`, found {fields}"),
            5 => format!("more sharks than M, which is {}", self.sharks_in_last_case),
            _ => format!("{fields} numbers outside a case, where only a header `R C M` may stand"),
        };
        let kind = if self.cases == 0 { ErrorKind::FieldCount } else { ErrorKind::StrayNumbers };
        Error::new(kind, cause).at(line.first_place())
    }
}
