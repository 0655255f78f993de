//! Natural order: 2 before 10, a path component at a time.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;

use rayon::prelude::*;

use crate::app::files::naming::folders::Child;

pub fn compare_paths(a: &Path, b: &Path) -> Ordering {
    let differing = a.iter().zip(b).find(|(a, b)| a != b);
    match differing {
        Some((a, b)) => key(a).cmp(&key(b)),
        None => a.iter().count().cmp(&b.iter().count()),
    }
}

pub fn sorted(children: &[Child]) -> impl Iterator<Item = &Child> {
    let mut keyed: Vec<(Vec<u8>, &Child)> =
        children.par_iter().map(|child| (key(&child.name), child)).collect();
    keyed.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, child)| child)
}

/// Bytes that sort as the name should. A number becomes `0`, its length, and its digits, so `a12`
/// is `a`, `0`, 2, `1`, `2`. The name itself comes last, for names that differ only in leading
/// zeros.
fn key(name: &OsStr) -> Vec<u8> {
    let name = name.as_encoded_bytes();
    let mut key = Vec::with_capacity(2 * name.len() + 8);
    for mut run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            while let [b'0', rest @ ..] = run {
                run = rest;
            }
            key.extend([b'0', u8::try_from(run.len()).unwrap_or(u8::MAX)]);
        }
        key.extend_from_slice(run);
    }
    key.push(0);
    key.extend_from_slice(name);
    key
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
            }
        }
    }
}
