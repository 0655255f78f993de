//! Lines, their fields, and what each line is: blank, numbers, a note or damaged data.

use crate::case::Board;
use crate::case::limits::{Field, SOLVER};
use crate::error::{Error, Kind, Place, Result};
use crate::escape::excerpt;
use crate::parse::saturating_value;

/// What `#` and `//` mean at the start of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeadingMarks {
    Comment,
    /// The case was kept in a source comment.
    Dropped,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    text: &'a [u8],
    /// Where the fields start, past any dropped marks.
    start: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Word<'a> {
    offset: usize,
    text: &'a [u8],
}

pub enum Content<'a> {
    Blank,
    Note,
    /// Nothing but numbers: how many, and the first five.
    Numbers(usize, [Word<'a>; 5]),
}

pub fn lines(text: &[u8], marks: LeadingMarks) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text;
    (1..).map_while(move |number| {
        (!rest.is_empty()).then_some(())?;
        let end = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
        let (text, after) = rest.split_at(end);
        rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
        let start = if marks == LeadingMarks::Dropped { past_marks(text) } else { 0 };
        Some(Line { number, text, start })
    })
}

fn past_marks(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &text[at..] {
            rest @ [b'/', b'/', ..] => rest.iter().take_while(|&&byte| byte == b'/').count(),
            [b'#', ..] => 1,
            rest if separator_length(rest) > 0 => separator_length(rest),
            _ => return at,
        };
    }
}

/// The length of the separator that `text` starts with, or 0.
#[inline(always)]
fn separator_length(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t' | b',' | b';' | b'"', ..] => 1,
        // The no-break space; its narrow and figure forms; the ideographic space.
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0xaf | 0x87, ..] | [0xe3, 0x80, 0x80, ..] => 3,
        _ => 0,
    }
}

#[inline(always)]
fn ends_fields(text: &[u8]) -> bool {
    matches!(text, [] | [b'#', ..] | [b'/', b'/', ..])
}

impl<'a> Line<'a> {
    /// The fields before any comment.
    pub fn words(self) -> impl Iterator<Item = Word<'a>> {
        let (text, mut at) = (self.text, self.start);
        std::iter::from_fn(move || {
            while let length @ 1.. = separator_length(&text[at..]) {
                at += length;
            }
            let offset = at;
            while text.get(at).is_some_and(u8::is_ascii_digit)
                || !ends_fields(&text[at..]) && separator_length(&text[at..]) == 0
            {
                at += 1;
            }
            (at > offset).then(|| Word { offset, text: &text[offset..at] })
        })
    }

    /// Fails on damaged data, which must never pass for a note.
    pub fn content(self) -> Result<Content<'a>> {
        if let Some(offset) = self.text.iter().position(|&byte| byte == 0) {
            let cause =
                "a NUL byte: the file is damaged, binary, or UTF-16 without a byte-order mark";
            return Err(Error::new(Kind::Encoding, cause).at(self.place_of(offset)));
        }
        let (mut first_five, mut fields, mut numbers, mut stranger) =
            ([Word::default(); 5], 0, 0, None);
        for word in self.words() {
            if let Some(slot) = first_five.get_mut(fields) {
                *slot = word;
            }
            fields += 1;
            if word.is_number() {
                numbers += 1;
            } else {
                stranger.get_or_insert(word);
            }
        }
        match stranger {
            None if fields == 0 => Ok(Content::Blank),
            None => Ok(Content::Numbers(fields, first_five)),
            Some(word) if numbers >= 2 && 2 * numbers > fields => {
                let cause = format!("`{}` is not a number, in a line of numbers", word.excerpt());
                Err(Error::new(Kind::NotANumber, cause).at(self.place(word)))
            }
            Some(_) => Ok(Content::Note),
        }
    }

    pub fn holds_digit(self) -> bool {
        self.words().any(|word| String::from_utf8_lossy(word.text).chars().any(char::is_numeric))
    }

    pub fn excerpt(self) -> String {
        excerpt(self.text.trim_ascii())
    }

    pub fn place(self, word: Word) -> Place {
        self.place_of(word.offset)
    }

    /// The place of the first field.
    pub fn first_place(self) -> Place {
        self.place(self.words().next().unwrap_or_default())
    }

    fn place_of(self, offset: usize) -> Place {
        Place {
            line: self.number,
            column: String::from_utf8_lossy(&self.text[..offset]).chars().count() + 1,
        }
    }

    /// The value of one of this line's numbers, which must be within the solver's limits.
    pub fn value(self, word: Word, field: Field, board: Board) -> Result<u32> {
        word.whole().and_then(|value| SOLVER.admit(field, value, board)).ok_or_else(|| {
            let note = match word.text {
                _ if word.whole().is_some() => "",
                [b'-', ..] => ", a negative number",
                _ => ", not written as a whole number",
            };
            SOLVER.refusal(field, word.excerpt() + note, board).at(self.place(word))
        })
    }
}

impl Word<'_> {
    pub fn whole(self) -> Option<u64> {
        let digits = self.text.strip_prefix(b"+").unwrap_or(self.text);
        are_digits(digits).then(|| saturating_value(digits))
    }

    /// Negative and fractional numbers count, so that they are refused rather than skipped as notes.
    pub fn is_number(self) -> bool {
        are_digits(self.text)
            || self.text.last().is_some_and(u8::is_ascii_digit)
                && str::from_utf8(self.text).is_ok_and(|text| text.parse::<f64>().is_ok())
    }

    pub fn excerpt(self) -> String {
        excerpt(self.text)
    }
}

fn are_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}
