//! The rule for pairing names by words. Two names pair if they differ only by `in` or `input(s)`
//! against `out`, `output(s)` or `ans`, as whole words. So `sample_input.txt` pairs with
//! `sample_output.txt`, and `in1` with `ans1`.
//!
//! Those words and the extension match in any letter case, and NFC matches NFD.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::names::without_gz;
use crate::files::disk::os_string;

/// Whether a name is that of an input or of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Input,
    Answer,
}

impl Side {
    fn of(word: &[u8]) -> Option<Side> {
        let is_one_of =
            |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
        match word.first()?.to_ascii_lowercase() {
            b'i' => is_one_of(&["in", "input", "inputs"]).then_some(Side::Input),
            b'o' | b'a' => is_one_of(&["out", "output", "outputs", "ans"]).then_some(Side::Answer),
            _ => None,
        }
    }
}

/// How two names are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Two spellings of one name.
    Same,
    /// Wherever the names differ, the second has a word of the other side.
    Counterpart,
}

/// Splits a name into runs of ASCII letters and runs of other bytes. A capital letter after a small
/// one also starts a new word.
fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.chunk_by(|a, b| {
        a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    })
}

pub fn has_word(name: &OsStr, side: Side) -> bool {
    words(name.as_encoded_bytes()).any(|word| Side::of(word) == Some(side))
}

pub fn nfc(name: &OsStr) -> Cow<'_, [u8]> {
    let bytes = name.as_encoded_bytes();
    match if bytes.is_ascii() { None } else { name.to_str() } {
        Some(text) => text.nfc().collect::<String>().into_bytes().into(),
        None => bytes.into(),
    }
}

/// Returns a hash that is equal for any two related names, so that a folder can be indexed by it.
pub fn key(name: &OsStr) -> u32 {
    let mut hasher = fnv::FnvHasher::default();
    for word in words(&nfc(without_gz(name))) {
        if Side::of(word).is_none() {
            for byte in word {
                hasher.write_u8(byte.to_ascii_lowercase());
            }
        }
    }
    let hash = hasher.finish();
    (hash ^ hash >> 32) as u32
}

/// Returns a path that is equal for any two paths that differ only by spelling, or by words of
/// either side.
pub fn folded(path: &Path) -> PathBuf {
    let mut folded = Vec::new();
    for word in words(&nfc(path.as_os_str())) {
        folded.extend(if Side::of(word).is_some() { b"in" } else { word });
    }
    os_string(folded.to_ascii_lowercase()).into()
}

/// Returns how `other` is related to `name`, which belongs to this `side`.
pub fn relation(name: &OsStr, side: Side, other: &OsStr, ignore_case: bool) -> Option<Relation> {
    let name = nfc(without_gz(name));
    let other = nfc(without_gz(other));
    if name == other || ignore_case && name.eq_ignore_ascii_case(&other) {
        return Some(Relation::Same);
    }
    let extension = name.iter().rposition(|&byte| byte == b'.').unwrap_or(name.len());
    let mut others = words(&other);
    let mut relation = Relation::Same;
    let mut offset = 0;
    for word in words(&name) {
        let other = others.next()?;
        let any_case = ignore_case || offset > extension || Side::of(word).is_some();
        if Side::of(word) == Some(side) && Side::of(other).is_some_and(|own| own != side) {
            relation = Relation::Counterpart;
        } else if word != other && !(any_case && word.eq_ignore_ascii_case(other)) {
            return None;
        }
        offset += word.len();
    }
    others.next().is_none().then_some(relation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_pair() {
        use Relation::*;
        for (input, other, expected) in [
            ("fish.in.1", "fish.out.1", Some(Counterpart)),
            ("sampleInput.TXT", "sampleOutput.txt", Some(Counterpart)),
            ("in_put_in", "ans_put_in", Some(Counterpart)),
            ("\u{1107}\u{1161}\u{11ab}.in.gz", "반.OUT", Some(Counterpart)),
            ("01.a", "01.A", Some(Same)),
            ("main.txt", "maout.txt", None),
            ("A.in", "a.out", None),
            ("1.out", "1.in", None),
            ("1.in", "1.input", None),
        ] {
            assert_eq!(
                relation(input.as_ref(), Side::Input, other.as_ref(), false),
                expected,
                "{input}"
            );
            assert!(expected.is_none() || key(input.as_ref()) == key(other.as_ref()), "{input}");
        }
    }
}
