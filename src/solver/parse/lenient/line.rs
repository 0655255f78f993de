//! Splits a line into fields, and classifies it as blank, a comment, a note, numbers or damaged
//! numbers.

use crate::solver::case::Board;
use crate::solver::case::limits::{Field, SOLVER};
use crate::solver::error::{Error, ErrorKind, Place, Result};
use crate::solver::escape::excerpt;
use crate::solver::parse::saturating_value;

/// A line of the text, or the part of one that lies between quotes or comment marks.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    /// The text from the start of the line to the end of the part. Column numbers are counted in
    /// it.
    pub text: &'a [u8],
    /// The offset at which the part starts.
    pub start: usize,
}

/// One field of a line.
#[derive(Clone, Copy, Default)]
pub struct Word<'a> {
    offset: usize,
    pub text: &'a [u8],
}

/// What a line contains.
pub enum Content<'a> {
    Blank,
    Comment,
    Note,
    /// The line has only numbers. These are their count, and the first five of them.
    Numbers(usize, [Word<'a>; 5]),
    /// The line looks like a header or a shark, but has this word among its numbers.
    Damaged(Word<'a>),
}

#[inline(always)]
pub fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c' | b',' | b';' | b'"')
}

#[inline(always)]
fn ends_fields(text: &[u8]) -> bool {
    matches!(text, [] | [b'#', ..] | [b'/', b'/', ..])
}

impl<'a> Line<'a> {
    pub fn part(self) -> &'a [u8] {
        &self.text[self.start..]
    }

    /// Returns the fields that come before any comment.
    pub fn words(self) -> impl Iterator<Item = Word<'a>> {
        let text = self.text;
        let mut at = self.start;
        std::iter::from_fn(move || {
            while text.get(at).is_some_and(|&byte| is_separator(byte)) {
                at += 1;
            }
            let offset = at;
            while !ends_fields(&text[at..]) && !is_separator(text[at]) {
                at += 1;
            }
            (at > offset).then(|| Word { offset, text: &text[offset..at] })
        })
    }

    /// Classifies the line. It fails on a NUL, which must never be accepted as part of a note.
    pub fn content(self) -> Result<Content<'a>> {
        if let Some(offset) = memchr::memchr(0, self.part()) {
            let cause =
                "a NUL byte: the file is damaged, binary, or UTF-16 without a byte-order mark";
            return Err(
                Error::new(ErrorKind::Encoding, cause).at(self.place_of(self.start + offset))
            );
        }
        let mut first_five = [Word::default(); 5];
        let mut fields = 0;
        let mut numbers = 0;
        let mut first_other: Option<(usize, Word)> = None;
        for word in self.words() {
            if let Some(slot) = first_five.get_mut(fields) {
                *slot = word;
            }
            if word.is_number() {
                numbers += 1;
            } else if first_other.is_none() {
                first_other = Some((fields, word));
            }
            fields += 1;
        }
        let mostly_numbers = numbers >= 2 && 2 * numbers > fields;
        Ok(match first_other {
            None if fields > 0 => Content::Numbers(fields, first_five),
            None if self.part().iter().all(|&byte| is_separator(byte)) => Content::Blank,
            None => Content::Comment,
            Some((index, word)) if mostly_numbers && (fields <= 5 || index >= 3) => {
                Content::Damaged(word)
            }
            Some(_) => Content::Note,
        })
    }

    /// Counts the numbers anywhere in the line. A date, a time or a version counts as one.
    pub fn numbers_within(self) -> usize {
        let text = String::from_utf8_lossy(self.part());
        let words = text.split(|c: char| !c.is_numeric() && !"-:./".contains(c));
        words.filter(|word| word.chars().any(char::is_numeric)).count()
    }

    pub fn not_a_number(self, word: Word) -> Error {
        let cause = format!("`{}` is not a number, in a line of numbers", word.excerpt());
        Error::new(ErrorKind::NotANumber, cause).at(self.place(word))
    }

    pub fn excerpt(self) -> String {
        excerpt(self.part().trim_ascii())
    }

    pub fn place(self, word: Word) -> Place {
        self.place_of(word.offset)
    }

    /// Returns the position of the first field.
    pub fn first_place(self) -> Place {
        self.place(self.words().next().unwrap_or_default())
    }

    fn place_of(self, offset: usize) -> Place {
        let column = String::from_utf8_lossy(&self.text[..offset]).chars().count() + 1;
        Place { line: self.number, column }
    }

    /// Returns the value of one of this line's numbers, which must be within the solver's limits.
    pub fn value(self, word: Word, field: Field, board: Board) -> Result<u32> {
        word.whole().and_then(|value| SOLVER.admit(field, value, board)).ok_or_else(|| {
            let note = match word.text {
                _ if word.whole().is_some() => "",
                [b'-', ..] => ", a negative number",
                [.., b'.', b'0', b'0', b'0'] => ", whose point may or may not mark thousands",
                _ => ", not written as a whole number",
            };
            // The other fields are limited by the board or by the rules, and not by this solver.
            let is_our_limit =
                matches!(field, Field::Rows | Field::Cols | Field::Speed | Field::Size);
            let is_too_large = is_our_limit && word.whole().is_some_and(|value| value > 0);
            let error = SOLVER.refusal(field, word.excerpt() + note, board);
            error.at(self.place(word)).too_large_if(is_too_large)
        })
    }
}

impl Word<'_> {
    /// Returns a whole number. Spreadsheets write 7 as `7.0`, so that is accepted. `7.000` is not,
    /// because it means seven thousand in much of the world.
    pub fn whole(self) -> Option<u64> {
        let text = self.text.strip_prefix(b"+").unwrap_or(self.text);
        let (digits, rest) =
            text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let is_whole = match rest {
            [] => true,
            [b'.', zeros @ ..] => {
                !matches!(zeros.len(), 0 | 3) && zeros.iter().all(|&byte| byte == b'0')
            }
            _ => false,
        };
        (is_whole && !digits.is_empty()).then(|| saturating_value(digits))
    }

    /// Negative and fractional numbers count, so that they are refused rather than skipped as
    /// notes.
    pub fn is_number(self) -> bool {
        self.text.iter().all(u8::is_ascii_digit)
            || self.text.last().is_some_and(u8::is_ascii_digit)
                && str::from_utf8(self.text).is_ok_and(|text| text.parse::<f64>().is_ok())
    }

    pub fn excerpt(self) -> String {
        excerpt(self.text)
    }
}
