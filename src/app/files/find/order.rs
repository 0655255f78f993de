//! Natural order: 2 before 10, a path component at a time.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;

pub fn compare_paths(a: &Path, b: &Path) -> Ordering {
    let differing = a.iter().zip(b).map(|(a, b)| compare_names(a, b)).find(|order| order.is_ne());
    differing.unwrap_or_else(|| a.iter().count().cmp(&b.iter().count()))
}

/// Names that differ only in leading zeros fall back on their bytes.
pub fn compare_names(a: &OsStr, b: &OsStr) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    key(a).cmp(&key(b)).then_with(|| a.cmp(b))
}

/// The start of a name's key as one number, which settles most comparisons.
pub fn key_prefix(name: &OsStr) -> u128 {
    let mut prefix = [0; 16];
    let mut length = 0;
    for_each_key_byte(name, |byte| {
        if let Some(slot) = prefix.get_mut(length) {
            *slot = byte;
        }
        length += 1;
    });
    u128::from_be_bytes(prefix)
}

fn key(name: &OsStr) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 8);
    for_each_key_byte(name, |byte| key.push(byte));
    key
}

/// Bytes that sort as the name should. A number becomes `0`, its length, and its digits, so `a12`
/// is `a`, `0`, 2, `1`, `2`.
fn for_each_key_byte(name: &OsStr, mut push: impl FnMut(u8)) {
    for mut run in name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            while let [b'0', rest @ ..] = run {
                run = rest;
            }
            push(b'0');
            push(u8::try_from(run.len()).unwrap_or(u8::MAX));
        }
        for &byte in run {
            push(byte);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_and_paths_by_component() {
        let sorted = [
            "0.in",
            "02.in",
            "2.in",
            "10.in",
            "99999999999999999999998",
            "99999999999999999999999",
            "a",
            "a/9.in",
            "a/10.in",
            "a-b/1.in",
            "a2/1.in",
        ];
        let sorted = sorted.map(Path::new);
        for (index, a) in sorted.iter().enumerate() {
            for b in &sorted[index + 1..] {
                assert!(compare_paths(a, b).is_lt() && compare_paths(b, a).is_gt(), "{a:?} {b:?}");
                let first = |path: &Path| key_prefix(path.iter().next().unwrap());
                assert!(first(a) <= first(b));
            }
        }
    }
}
