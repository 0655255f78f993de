//! Reads a list of paths, as `find`, `dir /b` or `git diff --name-only` writes it.

use std::path::{Path, PathBuf};

use crate::console::report::{CommandError, Result};
use crate::files::read::stream::Expect;
use crate::files::read::{self, text};
use crate::files::{Entry, disk};
use crate::solver::hardware::memory::reserve;

/// Reads the paths, which are one per line, or separated by NULs as `find -print0` writes them.
pub fn listed_in(list: &Path) -> Result<Vec<PathBuf>> {
    const LONGEST_PATH: usize = 32_767;
    let bytes = read::open(&Entry::named(list.to_owned()))?.load(false, Expect::List)?;
    let text = text::to_utf8(&bytes).map_err(|error| error.in_file(list))?;
    let separators: &[u8] = if text.contains(&0) { b"\0" } else { b"\r\n" };
    let mut paths = Vec::new();
    for line in text.split(|byte| separators.contains(byte)) {
        if line.len() > LONGEST_PATH {
            return Err(CommandError::usage("this is not a list of paths: a line is too long")
                .in_file(list));
        }
        if !matches!(line, [] | [0x1a]) {
            let path = PathBuf::from(disk::os_string(line.to_vec()));
            let unquoted = unquote(line).filter(|_| !path.exists());
            reserve(&mut paths, 1);
            paths.push(unquoted.map_or(path, |bytes| disk::os_string(bytes).into()));
        }
    }
    Ok(paths)
}

/// Removes the quotes and C escapes that git puts on a name that is not plain ASCII.
fn unquote(line: &[u8]) -> Option<Vec<u8>> {
    let mut rest = line.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        bytes.push(match (byte, rest) {
            (b'\\', [b'0'..=b'3', ..]) => {
                u8::from_str_radix(str::from_utf8(rest.split_off(..3)?).ok()?, 8).ok()?
            }
            (b'\\', _) => match *rest.split_off_first()? {
                b't' => b'\t',
                b'n' => b'\n',
                other => other,
            },
            _ => byte,
        });
    }
    Some(bytes)
}
