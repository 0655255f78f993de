//! The canonical text of a case: single spaces, no leading zeros, and LF after every line.

use std::fmt;

use super::Case;

/// The length of "5000 5000 1000000000 1 1000000000\n", plus the three spare bytes that writing a
/// short number may touch.
const LONGEST_WRITE: usize = 37;

/// The four digits of every number below 10,000. `docs/performance.md` compares this with `itoa`.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut value = 0;
    while value < 10_000 {
        let [a, b, c, d] = [value / 1000, value / 100 % 10, value / 10 % 10, value % 10];
        table[value] = [b'0' + a as u8, b'0' + b as u8, b'0' + c as u8, b'0' + d as u8];
        value += 1;
    }
    table
};

impl Case {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut text =
            crate::solver::hardware::memory::zeroed_vec(LONGEST_WRITE * (self.arrays().len() + 1));
        let mut end =
            put_line(&mut text, 0, [self.rows(), self.cols(), self.arrays().len() as u32]);
        for shark in self.sharks() {
            end = put_line(&mut text, end, shark.numbers());
        }
        text.truncate(end);
        text
    }
}

#[inline(always)]
fn put_line<const N: usize>(text: &mut [u8], mut at: usize, numbers: [u32; N]) -> usize {
    for number in numbers {
        at = put_number(text, at, number as usize);
        text[at] = b' ';
        at += 1;
    }
    text[at - 1] = b'\n';
    at
}

/// Writes a number, and returns the index after it. Below 10,000 there is no branch on its length.
#[inline(always)]
fn put_number(text: &mut [u8], at: usize, number: usize) -> usize {
    if number >= FOUR_DIGITS.len() {
        return put_long_number(text, at, number);
    }
    let zeros = usize::from(number < 10) + usize::from(number < 100) + usize::from(number < 1000);
    text[at..at + 4]
        .copy_from_slice(&(u32::from_le_bytes(FOUR_DIGITS[number]) >> (8 * zeros)).to_le_bytes());
    at + 4 - zeros
}

fn put_long_number(text: &mut [u8], at: usize, number: usize) -> usize {
    let at = put_number(text, at, number / FOUR_DIGITS.len());
    text[at..at + 4].copy_from_slice(&FOUR_DIGITS[number % FOUR_DIGITS.len()]);
    at + 4
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.to_bytes()))
    }
}
