//! Decodes a file's bytes, and replaces characters that look like spaces or digits with the real
//! ones.

use encoding_rs::{Encoding, UTF_8};

use crate::solver::error::{Error, ErrorKind, Result};
use crate::solver::hardware::memory::{collected, reserve};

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

/// Returns a copy without its BOM, converted to UTF-8 if it was UTF-16. Other bytes are unchanged.
pub fn to_utf8(bytes: &[u8]) -> Result<Vec<u8>> {
    let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = &bytes[bom_length..];
    if encoding == UTF_8 {
        return Ok(collected(text.iter().copied()));
    }
    // `copy /a` ends even UTF-16 text with a single Ctrl-Z byte.
    let (units, [] | [CTRL_Z]) = text.as_chunks::<2>() else {
        let cause = "the UTF-16 text is cut off inside a character";
        return Err(Error::new(ErrorKind::Encoding, cause));
    };
    Ok(encoding.decode_without_bom_handling(units.as_flattened()).0.into_owned().into_bytes())
}

/// Replaces the look-alike characters. Bytes that are not UTF-8 are kept, and make their line a
/// note.
fn simplified(text: &[u8]) -> Vec<u8> {
    let mut simple = Vec::new();
    // No replacement is longer than the character that it replaces.
    reserve(&mut simple, text.len());
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                // These characters are invisible: the soft hyphen, zero-width characters, and
                // direction marks.
                '\u{ad}'
                | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}'
                | '\u{2060}'
                | '\u{feff}' => {}
                '\u{85}' | '\u{2028}' | '\u{2029}' => simple.push(b'\n'),
                // The full-width forms are in the same order as ASCII.
                '\u{ff01}'..='\u{ff5e}' => simple.push((c as u32 - 0xfee0) as u8),
                _ if c.is_whitespace() && !c.is_ascii() => simple.push(b' '),
                _ => simple.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        simple.extend_from_slice(chunk.invalid());
    }
    simple
}
