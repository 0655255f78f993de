//! Recognises archives that cannot be read, so that the error can name their format.

use crate::console::report::{CommandError, Kind};
use crate::files::archive;

/// Each format's magic number, with its offset and the format's name.
const KINDS: [(usize, &[u8], &str); 9] = [
    (257, b"ustar", "a tar archive"),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (0, b"Rar!\x1a\x07", "a RAR archive"),
    (0, b"ALZ\x01", "an ALZ archive"),
    (0, b"EGGA", "an EGG archive"),
    (0, b"\xfd7zXZ\0", "an xz file"),
    (0, b"BZh", "a bzip2 file"),
    (0, b"\x28\xb5\x2f\xfd", "a zstd file"),
    (0, b"PK\x07\x08", "a part of a split zip"),
];

/// If bytes that could not be read as cases are an archive, replaces `error` with one that says so.
pub fn explain(error: CommandError, bytes: &[u8]) -> CommandError {
    let has = |offset: usize, magic: &[u8]| {
        bytes.get(offset..).is_some_and(|rest| rest.starts_with(magic))
    };
    let end = &bytes[bytes.len().saturating_sub(archive::LONGEST_END)..];
    let cause =
        if let Some((.., kind)) = KINDS.iter().find(|(offset, magic, _)| has(*offset, magic)) {
            format!("it is {kind}, which is not read; unpack it, or pack it as a zip")
        } else if has(0, b"PK\x03\x04") {
            "it is a zip archive, which is read only as a named file that ends in .zip".into()
        } else if memchr::memmem::find(end, archive::END_MARK).is_some() {
            "it is a split zip or a self-extracting one, which is not read; unpack it first".into()
        } else {
            return error;
        };
    CommandError::new(Kind::READ, cause)
}
