//! The undo: the old bytes of whatever a run removes or replaces, and could not make again.
//!
//! Each tree gets one zip a run, in a hidden folder at its top. Members are named from that top,
//! so `unzip` puts them back.
//!
//! ```text
//! tests/a/7.out    is saved as a/7.out    in tests/.fishking-undo/2031-05-17-031500-5f2a.zip
//! ```

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use uuid::Uuid;
use zip::write::FullFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::atomic;
use crate::app::files::Entry;
use crate::app::files::disk::openable;
use crate::app::report::{Fault, Result, Sink};

pub const FOLDER: &str = ".fishking-undo";

/// What one run has saved.
pub struct Undo<'a> {
    sink: &'a dyn Sink,
    /// Every zip of the run has this name.
    name: String,
    /// The files, by the top of their tree and then by their name in its zip.
    trees: BTreeMap<PathBuf, BTreeMap<Vec<u8>, OldFile>>,
}

struct OldFile {
    bytes: Vec<u8>,
    metadata: Metadata,
}

impl<'a> Undo<'a> {
    pub fn new(sink: &'a dyn Sink) -> Self {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let time = now.replace('T', "-").replace([':', 'Z'], "");
        let name = format!("{time}-{:08x}.zip", Uuid::new_v4().as_fields().0);
        Undo { sink, name, trees: BTreeMap::new() }
    }

    /// Saves the files, each at the top of its tree, which is its `root`. They may go only once
    /// this has succeeded. If there are none, no folder is made.
    pub fn save<'f>(&mut self, files: impl IntoIterator<Item = &'f Entry>) -> Result<()> {
        let mut changed = Vec::new();
        for file in files {
            let old = read(&file.path).map_err(|cause| Fault::reading(&file.path, &cause));
            let tree = self.trees.entry(file.root().to_owned()).or_default();
            tree.entry(file.relative()).or_insert(old.map_err(nothing_goes)?);
            changed.push(file.root());
        }
        changed.sort();
        changed.dedup();
        for top in changed {
            let path = top.join(FOLDER).join(&self.name);
            let files = &self.trees[top];
            write(&path, top, files)
                .map_err(|cause| nothing_goes(Fault::writing(&path, &cause)))?;
            self.sink.saved_for_undo(&path, files.len());
        }
        Ok(())
    }

    /// Removes a file that was saved. `false` if it has gone or changed since, as another run can
    /// make it.
    pub fn remove(&self, file: &Entry) -> Result<bool> {
        let saved = self.trees.get(file.root()).and_then(|tree| tree.get(&file.relative()));
        let removed = match fs::read(&file.path) {
            Ok(bytes) if saved.is_none_or(|saved| saved.bytes != bytes) => return Ok(false),
            read => read.and_then(|_| fs::remove_file(&file.path)),
        };
        match removed {
            Ok(()) => Ok(true),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(Fault::writing(&file.path, &cause)),
        }
    }

    /// Fails where `save` is known to, but changes nothing.
    pub fn foresee(&self, file: &Entry) -> Result<()> {
        atomic::check_writable(&file.root().join(FOLDER).join(&self.name)).map_err(nothing_goes)
    }
}

fn nothing_goes(fault: Fault) -> Fault {
    let error = fault.error.and("without an undo, no old file was removed or replaced");
    Fault { error, ..fault }
}

fn read(path: &Path) -> io::Result<OldFile> {
    Ok(OldFile { bytes: fs::read(path)?, metadata: path.metadata()? })
}

fn write(path: &Path, top: &Path, files: &BTreeMap<Vec<u8>, OldFile>) -> io::Result<()> {
    let folder = top.join(FOLDER);
    if fs::create_dir(&folder).is_ok() {
        // Whoever may change a shared tree must be able to save in it too.
        let _ = fs::set_permissions(&folder, openable(top).metadata()?.permissions());
    }
    let ignore_file = folder.join(".gitignore");
    if !ignore_file.exists() {
        fs::write(ignore_file, "*\n")?;
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, file) in files {
        zip.start_file_with_options(options_for(file)?.name(name))?;
        zip.write_all(&file.bytes)?;
    }
    atomic::write_private_and_synced(path, zip.finish()?.get_ref())?;
    #[cfg(unix)]
    for parent in [&folder, openable(top)] {
        // Some file systems cannot sync a folder, and then its names are as safe as they can be.
        let _ = fs::File::open(parent)?.sync_all();
    }
    Ok(())
}

/// A file comes back with its mode and its time.
fn options_for(file: &OldFile) -> io::Result<FullFileOptions<'static, 'static>> {
    /// The field that holds a time in Unix's seconds, and its flag for the time of the last change.
    const EXTENDED_TIMESTAMP: u16 = 0x5455;
    const MODIFIED: u8 = 1;
    let mut options = FullFileOptions::default().compression_method(CompressionMethod::Stored);
    #[cfg(unix)]
    {
        options = options.unix_permissions(std::os::unix::fs::MetadataExt::mode(&file.metadata));
    }
    let age = file.metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut field = vec![MODIFIED];
    field.extend((age.as_secs() as u32).to_le_bytes());
    options.add_extra_field(EXTENDED_TIMESTAMP, field, false)?;
    Ok(options)
}
