//! Lists one large folder on several threads.
//!
//! ext4 lists a folder in the order of its names' hashes, and a position in the listing is such a
//! hash. So each thread can start at its own position, and list an equal part.
//!
//! This behaviour is not documented, and a missed name would be a lost input. So the parts overlap
//! by one child, and are used only if each ends at exactly the position where the next begins:
//!
//! ```text
//! part 0   a b c d|           It takes the first child past its share, and ends after it.
//! part 1         d|e f g|     It drops its first child, and begins after it.
//! part 2               g|h i
//! ```

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::{Child, list_from};
use crate::console::system::max_open_jobs;
use crate::files::disk::EXT4;

/// A thread is worth using for each this many bytes of the folder itself, or about a thousand short
/// names.
const BYTES_PER_PART: u64 = 24 << 10;
/// Reads are short, because whatever the last one returns from the next part is wasted.
const BYTES_PER_READ: usize = 4 << 10;

struct Part {
    children: Vec<Child>,
    /// The position at which the part begins. It is `None` if there was no overlapping child to
    /// drop.
    begin: Option<u64>,
    /// The position at which the part ends. It is `None` if the folder ended first.
    end: Option<u64>,
}

/// Returns `None` if the folder must be listed by one thread, which then also reports any error.
pub fn list_in_parts(folder: &Path) -> Option<Vec<Child>> {
    let threads = rayon::current_num_threads().min(max_open_jobs());
    let count = threads.min((folder.metadata().ok()?.len() / BYTES_PER_PART) as usize);
    if count < 2 || rustix::fs::statfs(folder).ok()?.f_type as u32 != EXT4 {
        return None;
    }
    join(list_parts(folder, count).ok()?)
}

fn list_parts(folder: &Path, count: usize) -> io::Result<Vec<Part>> {
    // Positions are signed, so a hash has 63 bits.
    let share = (1_u64 << 63).div_ceil(count as u64);
    let part = |number: usize| list_part(folder, number as u64 * share, share);
    (0..count).into_par_iter().with_max_len(1).map(part).collect()
}

fn list_part(folder: &Path, start: u64, share: u64) -> io::Result<Part> {
    let begin = (start == 0).then_some(0);
    let mut part = Part { children: Vec::new(), begin, end: None };
    let mut position = start;
    list_from(folder, start, BYTES_PER_READ, |name, kind, next| {
        match part.begin {
            None => part.begin = Some(next),
            Some(_) => part.children.push(Child { name: name.into(), kind }),
        }
        if position >= start + share {
            part.end = Some(next);
        }
        position = next;
        part.end.is_none()
    })?;
    Ok(part)
}

/// Joins the parts, if they cover the listing from start to end with no gap and no overlap.
fn join(parts: Vec<Part>) -> Option<Vec<Child>> {
    let mut children = Vec::with_capacity(parts.iter().map(|part| part.children.len()).sum());
    let mut position = 0;
    for mut part in parts {
        if part.begin != Some(position) {
            return None;
        }
        children.append(&mut part.children);
        match part.end {
            Some(end) => position = end,
            None => return Some(children),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_give_every_name_once_or_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        if rustix::fs::statfs(folder).unwrap().f_type as u32 != EXT4 {
            // The harness would hide what `eprintln!` says in a test that passes.
            let note = b"skipped: listing a folder in parts, since TMPDIR is not on ext4\n";
            return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
        }
        let mut names: Vec<String> = Vec::new();
        for files in [0, 1, 5, 300, 3000] {
            for number in names.len()..files {
                names.push(format!("{number:04}.in"));
                std::fs::write(folder.join(&names[number]), "").unwrap();
            }
            for count in [2, 3, 16, 64, 1000] {
                let Some(children) = list_parts(folder, count).ok().and_then(join) else {
                    // On ext4, the parts fail to join only if one of them has no children.
                    assert!(files < 40 * count, "{files} files in {count} parts");
                    continue;
                };
                let mut listed: Vec<&str> =
                    children.iter().map(|child| child.name.to_str().unwrap()).collect();
                listed.sort_unstable();
                assert_eq!(listed, names, "{count} parts");
            }
        }
    }

    #[test]
    fn parts_that_do_not_meet_are_refused() {
        let meet = |spans: &[(Option<u64>, Option<u64>)]| {
            let part = |&(begin, end)| Part { children: Vec::new(), begin, end };
            join(spans.iter().map(part).collect()).is_some()
        };
        assert!(meet(&[(Some(0), Some(7)), (Some(7), None)]));
        assert!(meet(&[(Some(0), None), (None, None)]));
        assert!(!meet(&[(Some(0), Some(7)), (Some(8), None)]));
        assert!(!meet(&[(Some(0), Some(7)), (Some(6), None)]));
        assert!(!meet(&[(Some(0), Some(7)), (None, None)]));
        assert!(!meet(&[(Some(0), Some(7)), (Some(7), Some(9))]));
    }
}
