//! The answers to a file's cases.

use crate::solver::hardware::memory::reserve;

/// A file's answers, stored as the text of an answer file. That is never longer than the input was.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers(Vec<u8>);

impl Answers {
    pub fn one(answer: u64) -> Self {
        let mut answers = Answers::default();
        answers.push(answer);
        answers
    }

    pub fn push(&mut self, answer: u64) {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(answer).as_bytes();
        reserve(&mut self.0, digits.len() + 1);
        self.0.extend_from_slice(digits);
        self.0.push(b'\n');
    }

    pub fn append(&mut self, later: &Answers) {
        reserve(&mut self.0, later.0.len());
        self.0.extend_from_slice(&later.0);
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.text().lines().filter_map(|line| line.parse().ok())
    }

    pub fn count(&self) -> usize {
        memchr::memchr_iter(b'\n', &self.0).count()
    }
}
