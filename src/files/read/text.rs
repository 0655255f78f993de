//! Questions about a file's text. This is all that `files` needs from the readers in `parse`.

pub use crate::solver::parse::lenient::{START_BYTES, TextKind, numbers_only, sniff, to_utf8};
pub use crate::solver::parse::{MAX_BYTES, check_length};

/// Whether the bytes are the numbers of cases, and nothing else.
pub fn is_bare_cases(bytes: &[u8]) -> bool {
    numbers_only(bytes).is_some()
        && crate::solver::parse::read(bytes, &crate::solver::parse::Ignore).is_ok()
}
