//! A rule that would serve files whose names fishking does not know. It is only ever advice.

use std::ffi::OsStr;
use std::fmt;

use super::names;
use crate::app::report::Remedy;

/// A pattern that is `start*end`.
struct Halves {
    start: String,
    end: String,
}

impl fmt::Display for Halves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}*{}", self.start, self.end)
    }
}

/// A rule for the first of `inputs` and for those like it. `answers` are files of numbers beside
/// it.
pub fn pair_for(inputs: &[&OsStr], answers: &[&OsStr]) -> Remedy {
    let names = texts(inputs);
    let first = names.first().map_or("1.txt", String::as_str);
    let input = match first.rsplit_once('.') {
        Some((_, extension)) if extension.chars().all(char::is_alphabetic) => {
            Halves { start: String::new(), end: format!(".{extension}") }
        }
        _ => Halves { start: shared_start(&names), end: String::new() },
    };
    let captured = &first[input.start.len()..first.len() - input.end.len()];
    let answers = texts(answers);
    let in_use = answers.iter().filter_map(|answer| {
        let (start, end) = if input.start.is_empty() {
            ("", answer.strip_prefix(captured)?)
        } else {
            answer.rsplit_once(captured)?
        };
        let is_whole_number =
            !start.ends_with(char::is_numeric) && !end.starts_with(char::is_numeric);
        (is_whole_number || start == input.start)
            .then(|| Halves { start: start.into(), end: end.into() })
    });
    let answer = in_use.min_by_key(|answer| answer.end.len()).unwrap_or_else(|| new_answer(&input));
    Remedy::Pair { input: input.to_string(), answer: answer.to_string() }
}

/// A rule that gives each of two inputs an answer of its own.
pub fn pair_to_part(own: &OsStr, other: &OsStr) -> Remedy {
    let input = Halves { start: shared_start(&texts(&[own, other])), end: String::new() };
    Remedy::Pair { input: input.to_string(), answer: new_answer(&input).to_string() }
}

fn texts(names: &[&OsStr]) -> Vec<String> {
    names.iter().map(|name| names::without_gz(name).to_string_lossy().into_owned()).collect()
}

/// What the names all start with, up to the first's first digit.
fn shared_start(names: &[String]) -> String {
    let first = names.first().map_or("", String::as_str);
    let mut start: String = first.chars().take_while(|c| !c.is_numeric()).collect();
    while !names.iter().all(|name| name.starts_with(&start)) {
        start.pop();
    }
    start
}

fn new_answer(input: &Halves) -> Halves {
    match input.start.trim_end_matches('.').strip_suffix(".in") {
        Some(stem) => Halves {
            start: format!("{stem}.out{}", &input.start[stem.len() + 3..]),
            end: String::new(),
        },
        None => Halves { start: input.start.clone(), end: ".out".into() },
    }
}
