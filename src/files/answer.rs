//! Answer files: what an existing one holds, and when it may be replaced.

use std::fmt::Write;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::whole::{self, Standing, Status};
use crate::error::{Error, Result};
use crate::parse::{self, lenient};

/// No answer file is this long, and reading one that is would only waste memory.
const LONGEST: u64 = 64 << 20;

#[derive(Debug, PartialEq, Eq)]
pub enum Contents {
    /// Absent or empty.
    Missing,
    Numbers(Vec<String>),
    /// Numbers laid out as a case.
    Input(Vec<String>),
    /// Anything else, such as a source file or a compiler's `a.out`, and how it starts.
    Foreign(String),
}

impl Contents {
    pub fn is_right(&self, answers: &[u64]) -> bool {
        matches!(self, Contents::Numbers(found) | Contents::Input(found)
            if found.iter().cloned().eq(answers.iter().map(u64::to_string)))
    }

    /// Why this may not make way for another answer, if so.
    pub fn protection(&self, force: bool) -> Option<String> {
        match self {
            Contents::Numbers(found) if !force => {
                Some(format!("it holds a different answer, {}; --force replaces it", list(found)))
            }
            Contents::Missing | Contents::Numbers(_) => None,
            Contents::Input(_) => {
                Some("it holds an input, which even --force never replaces".into())
            }
            Contents::Foreign(_) => Some(
                "it holds something other than numbers, which even --force never replaces".into(),
            ),
        }
    }
}

/// The first few of some answers.
pub fn list<T: ToString>(answers: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<String> = answers.iter().take(SHOWN).map(T::to_string).collect();
    shown.join(" ") + if answers.len() > SHOWN { " …" } else { "" }
}

pub fn read(path: &Path) -> Result<Contents> {
    let failed = |cause: io::Error| Error::reading(path, &cause);
    match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Contents::Missing),
        Err(cause) => return Err(failed(cause)),
        Ok(metadata) if !metadata.is_file() => {
            return Err(failed(io::Error::other("not a regular file")));
        }
        Ok(metadata) if metadata.len() > LONGEST => return Ok(Contents::Foreign("…".into())),
        Ok(_) => {}
    }
    let bytes = fs::read(path).map_err(failed)?;
    Ok(match lenient::numbers_only(&bytes) {
        None => Contents::Foreign(crate::escape::excerpt(bytes.trim_ascii())),
        Some(lines) if lines.is_empty() => Contents::Missing,
        // Three answers, a line each, can spell a case too.
        Some(lines) if lines.lines().count() > 3 && parse::parse(&bytes).is_ok() => {
            Contents::Input(lines.lines().map(String::from).collect())
        }
        Some(lines) => Contents::Numbers(lines.lines().map(String::from).collect()),
    })
}

pub fn text(answers: &[u64]) -> String {
    answers.iter().fold(String::new(), |mut text, answer| {
        let _ = writeln!(text, "{answer}");
        text
    })
}

/// Makes `path` hold `answers`. A file that must be kept is an error of kind `Differs`.
pub fn write(path: &Path, answers: &[u64], force: bool) -> Result<Status> {
    let mut was_empty = false;
    // What the file holds decides whether it needs `force`.
    let status = whole::put(path, text(answers).as_bytes(), true, |standing| {
        if standing == Standing::Absent {
            return Ok(());
        }
        let contents = read(path)?;
        was_empty = contents == Contents::Missing;
        match contents.protection(force).filter(|_| !contents.is_right(answers)) {
            Some(reason) => {
                Err(whole::kept(path, &format!("the answer is {}, but {reason}", list(answers))))
            }
            None => Ok(()),
        }
    })?;
    Ok(if was_empty { Status::Written } else { status })
}
