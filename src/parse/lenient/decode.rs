//! From a file's bytes to a UTF-8 copy in which look-alikes of spaces and digits are the real ones.

use encoding_rs::EUC_KR;

use crate::error::{Error, ErrorKind, Place, Result};
use crate::hardware::memory::reserve;

const CTRL_Z: u8 = 0x1a;

pub fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = to_utf8(bytes)?;
    if !text.is_ascii() {
        text = simplified(&text);
    }
    if let [kept @ .., CTRL_Z] = text.trim_ascii_end() {
        text.truncate(kept.len());
    }
    Ok(text)
}

/// A copy without its BOM, and recoded if it was UTF-16. Other bytes stay as they are.
pub fn to_utf8(bytes: &[u8]) -> Result<Vec<u8>> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            let mut copy = Vec::new();
            reserve(&mut copy, rest.len());
            copy.extend_from_slice(rest);
            Ok(copy)
        }
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (units, odd) = bytes.as_chunks::<2>();
    let mut text = Vec::new();
    for c in char::decode_utf16(units.iter().copied().map(unit)) {
        push(&mut text, c.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    // `copy /a` ends even UTF-16 text with a single Ctrl-Z byte.
    if !matches!(odd, [] | [CTRL_Z]) {
        let text = String::from_utf8_lossy(&text);
        let column = text.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let place = Place { line: text.matches('\n').count() + 1, column };
        let cause = "the UTF-16 text is cut off inside a character";
        return Err(Error::new(ErrorKind::Encoding, cause).at(place));
    }
    Ok(text)
}

/// Each line is UTF-8 or else CP949, since pasting can mix the two in one file.
fn simplified(text: &[u8]) -> Vec<u8> {
    let mut simple = Vec::new();
    for line in text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        let line = match str::from_utf8(line) {
            Ok(line) => line.into(),
            Err(_) => EUC_KR
                .decode_without_bom_handling_and_without_replacement(line)
                .unwrap_or_else(|| String::from_utf8_lossy(line)),
        };
        for c in line.chars() {
            match c {
                // These are invisible: a soft hyphen, zero widths, and marks of direction.
                '\u{ad}'
                | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}'
                | '\u{2060}'
                | '\u{feff}' => {}
                '\u{85}' | '\u{2028}' | '\u{2029}' => push(&mut simple, '\n'),
                // The full-width forms of ASCII lie in its order.
                '\u{ff01}'..='\u{ff5e}' => push(&mut simple, char::from((c as u32 - 0xfee0) as u8)),
                _ if c.is_whitespace() && !c.is_ascii() => push(&mut simple, ' '),
                _ => push(&mut simple, c),
            }
        }
    }
    simple
}

#[inline]
fn push(text: &mut Vec<u8>, c: char) {
    reserve(text, 4);
    text.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
}
