//! From a file's bytes to UTF-8 without invisible marks. Bytes of other encodings pass through,
//! since they can only be part of a note.

use std::borrow::Cow;

use crate::error::{Error, Kind, Place, Result};

const CTRL_Z: u8 = 0x1a;

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => {
            Cow::Owned(without_marks(&from_utf16(rest, u16::from_le_bytes)?))
        }
        [0xfe, 0xff, rest @ ..] => {
            Cow::Owned(without_marks(&from_utf16(rest, u16::from_be_bytes)?))
        }
        [0xef, 0xbb, 0xbf, rest @ ..] | rest if rest.is_ascii() => Cow::Borrowed(rest),
        _ => Cow::Owned(without_marks(bytes)),
    };
    Ok(match (text.trim_ascii_end(), &text) {
        ([kept @ .., CTRL_Z], _) => Cow::Owned(kept.to_vec()),
        _ => text,
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (units, odd) = bytes.as_chunks::<2>();
    let text: String = char::decode_utf16(units.iter().copied().map(unit))
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    // `copy /a` ends even UTF-16 text with a single Ctrl-Z byte.
    if !matches!(odd, [] | [CTRL_Z]) {
        let column = text.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let place = Place { line: text.matches('\n').count() + 1, column };
        return Err(
            Error::new(Kind::Encoding, "the UTF-16 text is cut off inside a character").at(place)
        );
    }
    Ok(text.into_bytes())
}

/// Drops U+FEFF and U+200B.
fn without_marks(mut bytes: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(bytes.len());
    loop {
        bytes = match bytes {
            [0xef, 0xbb, 0xbf, rest @ ..] | [0xe2, 0x80, 0x8b, rest @ ..] => rest,
            [byte, rest @ ..] => {
                kept.push(*byte);
                rest
            }
            [] => return kept,
        };
    }
}
