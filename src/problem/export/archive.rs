//! Builds a zip file that has the same bytes on every run and system.

use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::batch::jobs;

/// A member's path and bytes. The path of a folder ends in `/`.
pub type Member = (String, Vec<u8>);

/// Builds a zip from groups of members. The groups are made and compressed in parallel, and joined
/// in order. Making one group needs at most `bytes` of memory.
pub fn zip(
    count: usize,
    bytes: u64,
    group: impl Fn(usize) -> Vec<Member> + Sync,
) -> io::Result<Vec<u8>> {
    /// A part that waits to be joined pins the hole that its compressor left in the heap.
    const PINNED_BYTES: usize = 300 << 10;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut outcome = Ok(());
    let job = |index: usize, _| {
        let part = deflate(group(index));
        let held = PINNED_BYTES + part.as_ref().map_or(0, Vec::len);
        (part, held)
    };
    let mut join = |part: io::Result<Vec<u8>>| -> io::Result<()> {
        Ok(archive.merge_archive(ZipArchive::new(Cursor::new(part?))?)?)
    };
    jobs::on_cases(count, bytes, job, |_, part| {
        if outcome.is_ok() {
            outcome = join(part);
        }
    });
    outcome?;
    Ok(archive.finish()?.into_inner())
}

fn deflate(members: Vec<Member>) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        // A higher level does not compress random digits any better.
        .compression_level(Some(3))
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in members {
        if path.ends_with('/') {
            archive.add_directory(path, options.unix_permissions(0o755))?;
            continue;
        }
        archive.start_file(path, options)?;
        archive.write_all(&bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
