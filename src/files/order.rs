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
    key(a).cmp(key(b)).then_with(|| a.cmp(b))
}

/// The start of a name's key as one number, which settles most comparisons.
pub fn key_prefix(name: &OsStr) -> u128 {
    let (prefix, _) =
        key(name).fold((0, u128::BITS), |(prefix, free), byte| match free.checked_sub(8) {
            Some(free) => (prefix | u128::from(byte) << free, free),
            None => (prefix, 0),
        });
    prefix
}

/// Bytes that sort as the name should: a number becomes `0`, its length, and its digits.
fn key(name: &OsStr) -> impl Iterator<Item = u8> {
    let runs = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.flat_map(|run| {
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        let header = [b'0', u8::try_from(digits.len()).unwrap_or(u8::MAX)];
        header
            .into_iter()
            .take(if run[0].is_ascii_digit() { 2 } else { 0 })
            .chain(digits.iter().copied())
    })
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
