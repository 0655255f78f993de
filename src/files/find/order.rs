//! Natural order, in which 2 comes before 10. Paths are compared one component at a time.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;

use rayon::prelude::*;

use crate::files::listing::Child;

pub fn compare_paths(a: &Path, b: &Path) -> Ordering {
    let differing = a.iter().zip(b).find(|(a, b)| a != b);
    match differing {
        Some((a, b)) => compare_names(a, b),
        None => a.iter().count().cmp(&b.iter().count()),
    }
}

/// Compares two names. Names that differ only in leading zeros are ordered by their bytes.
fn compare_names(a: &OsStr, b: &OsStr) -> Ordering {
    key(a).cmp(key(b)).then_with(|| a.cmp(b))
}

pub fn sorted(children: &[Child]) -> Vec<&Child> {
    // The first bytes of a key, packed into one number, decide most comparisons without reading the
    // names.
    let key_start = |child: &Child| {
        let mut start = [0; 16];
        let mut length = 0;
        // `for_each` compiles the key's nested iterators into plain loops, which a `for` loop would
        // not.
        key(&child.name).for_each(|byte| {
            if let Some(slot) = start.get_mut(length) {
                *slot = byte;
            }
            length += 1;
        });
        u128::from_be_bytes(start)
    };
    let mut keyed: Vec<(u128, &Child)> =
        children.par_iter().with_min_len(1024).map(|child| (key_start(child), child)).collect();
    keyed.par_sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| compare_names(&a.1.name, &b.1.name))
    });
    keyed.into_iter().map(|(_, child)| child).collect()
}

/// Returns bytes that sort in natural order. A number becomes `0`, its length, and its digits, so
/// `a12` is `a`, `0`, 2, `1`, `2`.
fn key(name: &OsStr) -> impl Iterator<Item = u8> {
    let runs = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.flat_map(|run| {
        let is_number = run[0].is_ascii_digit();
        let rest = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        let lead = [b'0', u8::try_from(rest.len()).unwrap_or(u8::MAX)];
        lead.into_iter().take(if is_number { 2 } else { 0 }).chain(rest.iter().copied())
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
            }
        }
    }
}
