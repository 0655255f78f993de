//! The canonical text of a case: single spaces, no leading zeros, and LF after every line.

use std::fmt;

use super::Case;

impl Case {
    pub(crate) fn to_text(&self) -> String {
        // A line of a full board within the statement's limits averages 17 bytes.
        let mut text = String::with_capacity(18 * (self.sharks.len() + 1));
        push_line(&mut text, [self.rows(), self.cols(), self.sharks.len() as u32]);
        for shark in self.sharks() {
            push_line(&mut text, shark.numbers());
        }
        text
    }
}

fn push_line<const N: usize>(text: &mut String, numbers: [u32; N]) {
    for (index, number) in numbers.into_iter().enumerate() {
        text.push_str(itoa::Buffer::new().format(number));
        text.push(if index + 1 == N { '\n' } else { ' ' });
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}
