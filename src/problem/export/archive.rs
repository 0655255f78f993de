//! A zip file with the same bytes on every run and system.

use std::io::{self, Cursor, Write};

use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

/// A member's path and bytes. The path of a folder ends in `/`.
pub type Member = (String, Vec<u8>);

/// Each group of members is made and deflated by some thread, and the groups are joined in order.
pub fn zip(count: usize, group: impl Fn(usize) -> Vec<Member> + Sync) -> io::Result<Vec<u8>> {
    // A part that waits to be joined pins the 300 KB hole that its deflater left in the heap.
    const WAITING_PER_THREAD: usize = 16;
    let at_once = WAITING_PER_THREAD * rayon::current_num_threads();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for first in (0..count).step_by(at_once) {
        let groups = (first..count.min(first + at_once)).into_par_iter().with_max_len(1);
        let parts: Vec<Vec<u8>> = groups.map(&group).map(deflate).collect::<io::Result<_>>()?;
        for part in parts {
            archive.merge_archive(ZipArchive::new(Cursor::new(part))?)?;
        }
    }
    Ok(archive.finish()?.into_inner())
}

fn deflate(members: Vec<Member>) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        // Random digits gain nothing from a longer search.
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
