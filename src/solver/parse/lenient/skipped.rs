//! Records the lines that a reader skipped although they could be part of a case.

use std::fmt;
use std::ops::RangeInclusive;

use super::line::Line;

/// A warning names at most this many ranges of lines, so that it stays short.
const MAX_RANGES_NAMED: usize = 12;

/// The skipped lines of a text. It allocates nothing if there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skipped(Option<Box<SkippedLines>>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct SkippedLines {
    ranges: Vec<RangeInclusive<usize>>,
    unnamed: usize,
    first_text: String,
}

impl Skipped {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Records a note or a comment that has three numbers, because it could be a header or a shark.
    pub(super) fn add_if_numeric(&mut self, line: Line) {
        if line.numbers_within() >= 3 {
            self.add(line);
        }
    }

    pub(super) fn add(&mut self, line: Line) {
        let new = || {
            Box::new(SkippedLines { ranges: Vec::new(), unnamed: 0, first_text: line.excerpt() })
        };
        let SkippedLines { ranges, unnamed, .. } = &mut **self.0.get_or_insert_with(new);
        let is_full = ranges.len() == MAX_RANGES_NAMED;
        match ranges.last_mut() {
            Some(last) if last.contains(&line.number) => {}
            Some(last) if *last.end() + 1 == line.number => *last = *last.start()..=line.number,
            _ if is_full => *unnamed += 1,
            _ => ranges.push(line.number..=line.number),
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(details) = &self.0 else { return Ok(()) };
        for (index, range) in details.ranges.iter().enumerate() {
            write!(f, "{}line {}", if index == 0 { "skipped " } else { ", " }, range.start())?;
            if index == 0 {
                write!(f, " (`{}`)", details.first_text)?;
            }
            if range.end() > range.start() {
                write!(f, " to line {}", range.end())?;
            }
        }
        if details.unnamed > 0 {
            write!(f, " and {} more", details.unnamed)?;
        }
        f.write_str(", which could be part of a case")
    }
}
