//! The undo: a zip of the old bytes of the files that a run removes or replaces.
//!
//! The zip lies in a hidden folder at the top of each tree. Its members are named from that top, so
//! `unzip` puts them back.
//!
//! ```text
//! tests/a/7.out    is saved as a/7.out    in tests/.fishking-undo/2031-05-17-031500-5f2a.zip
//! ```

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_128;
use zip::write::FullFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::atomic::{self, Decision, Written};
use super::{access, scratch};
use crate::console::report::{CommandError, Result, Sink};
use crate::files::Entry;
use crate::files::disk::{self, openable};
use crate::files::naming::folders::Folders;

pub const FOLDER: &str = ".fishking-undo";

/// Proof that some files have been saved, which allows them to be removed or replaced.
pub struct Undo {
    /// A hash of the saved bytes of each file.
    hashes: HashMap<PathBuf, u128>,
}

/// The files of one tree, by their names in its zip. A file may have been given in several ways.
type Members<'a> = BTreeMap<Vec<u8>, Vec<&'a Entry>>;

impl Undo {
    /// Saves each file in a new zip at the top of its tree, which is its `root`. A file that
    /// another run has removed is skipped. If there are no files, no folder is made.
    pub fn save<'a>(files: impl IntoIterator<Item = &'a Entry>, sink: &dyn Sink) -> Result<Undo> {
        let folders = Folders::default();
        let mut trees: BTreeMap<&Path, (&Path, Members)> = BTreeMap::new();
        for file in files {
            let real_top = &folders.get(&file.volume, file.root()).real;
            let (_, members) = trees.entry(real_top).or_insert((file.root(), Members::new()));
            members.entry(file.relative()).or_default().push(file);
        }
        let mut undo = Undo { hashes: HashMap::new() };
        let name = new_zip_name();
        for (top, members) in trees.values() {
            let zip = top.join(FOLDER).join(&name);
            let count = undo.write_zip(&zip, top, members).map_err(without_undo)?;
            if count > 0 {
                sink.saved_for_undo(&zip, count);
            }
        }
        Ok(undo)
    }

    /// Fails where `save` is known to fail, but changes nothing.
    pub fn check<'a>(files: impl IntoIterator<Item = &'a Entry>) -> Result<()> {
        let mut tops: Vec<&Path> = files.into_iter().map(Entry::root).collect();
        tops.dedup();
        for top in tops {
            atomic::check_writable(&top.join(FOLDER).join(new_zip_name())).map_err(without_undo)?;
        }
        Ok(())
    }

    /// Removes a saved file. It returns `false` if another run has removed or changed the file.
    pub fn remove(&self, file: &Entry) -> Result<bool> {
        let remove = || match self.is_saved(&file.path)? {
            true => fs::remove_file(&file.path).map(|()| true),
            false => Ok(false),
        };
        match remove() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map_err(|cause| CommandError::writing(&file.path, &cause)),
        }
    }

    /// Replaces a saved file, unless it has changed since. The new bytes need no sync, because the
    /// old ones would survive a power cut.
    pub fn replace(&self, file: &Entry, bytes: &[u8]) -> Result<Written> {
        let path = &file.path;
        atomic::write(path, bytes, || match self.is_saved(path) {
            Ok(true) => Ok(Decision::ReplaceUnsynced),
            Ok(false) => Ok(Decision::Keep(atomic::kept(path, "it changed during this run"))),
            Err(cause) => Err(CommandError::reading(path, &cause)),
        })
    }

    /// Whether the file's present bytes are the saved ones.
    fn is_saved(&self, path: &Path) -> io::Result<bool> {
        let bytes = disk::retry_while_out_of_descriptors(|| fs::read(path))?;
        Ok(self.hashes.get(path) == Some(&xxh3_128(&bytes)))
    }

    /// Returns how many files the zip holds. Only one of them is in memory at a time.
    fn write_zip(&mut self, path: &Path, top: &Path, members: &Members) -> Result<usize> {
        let cannot_write = |cause: io::Error| CommandError::writing(path, &cause);
        let tree = openable(top).metadata().map_err(cannot_write)?;
        let folder = prepare_folder(top, &tree).map_err(|error| error.in_file(path))?;
        let create = || scratch::builder().tempfile_in(&folder);
        let (_tracked, temporary) = scratch::track(create).map_err(cannot_write)?;
        let mut zip = ZipWriter::new_stream(BufWriter::new(temporary.as_file()));
        let mut count = 0;
        let mut owner_may_read_all = true;
        for (name, spellings) in members {
            let (bytes, metadata) = match read(&spellings[0].path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                read => read.map_err(|cause| CommandError::reading(&spellings[0].path, &cause))?,
            };
            add_member(&mut zip, name, &bytes, &metadata).map_err(cannot_write)?;
            for file in spellings {
                self.hashes.insert(file.path.clone(), xxh3_128(&bytes));
            }
            owner_may_read_all &= access::is_readable_by_owner_of(&tree, &metadata);
            count += 1;
        }
        zip.finish()
            .map_err(io::Error::from)
            .and_then(|mut end| end.flush())
            .map_err(cannot_write)?;
        if count == 0 {
            return Ok(0);
        }
        // The zip is private, and giving it away must not reveal a file to the tree's owner.
        match owner_may_read_all {
            true => access::copy_owner(&tree, temporary.as_file()),
            false => access::copy_group(&tree, temporary.as_file()),
        }
        temporary.as_file().sync_all().map_err(cannot_write)?;
        temporary.persist(path).map_err(|failure| cannot_write(failure.error))?;
        for parent in [&folder, openable(top)] {
            // Some systems cannot sync a folder, and then its names are as safe as they can be.
            let _ = File::open(parent).and_then(|parent| parent.sync_all());
        }
        Ok(count)
    }
}

fn new_zip_name() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let time = now.replace('T', "-").replace([':', 'Z'], "");
    format!("{time}-{:08x}.zip", Uuid::new_v4().as_fields().0)
}

fn without_undo(error: CommandError) -> CommandError {
    error.and("without an undo, the files that it would contain were left alone")
}

fn read(path: &Path) -> io::Result<(Vec<u8>, Metadata)> {
    let mut file = disk::open(path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((bytes, file.metadata()?))
}

/// Makes the undo folder, hidden from git. Whoever may change the tree may also change the folder.
fn prepare_folder(top: &Path, tree: &Metadata) -> Result<PathBuf> {
    let folder = top.join(FOLDER);
    if fs::create_dir(&folder).is_ok()
        && let Ok(opened) = open_without_following(&folder)
    {
        let _ = access::copy(openable(top), &opened);
    }
    let ignore_file = folder.join(".gitignore");
    let replace_if_empty = || match ignore_file.metadata() {
        Ok(metadata) if metadata.len() == 0 => Ok(Decision::Replace),
        _ => Ok(Decision::Leave),
    };
    if atomic::write(&ignore_file, b"*\n", replace_if_empty)? == Written::New
        && let Ok(opened) = open_without_following(&ignore_file)
    {
        access::copy_owner(tree, &opened);
    }
    Ok(folder)
}

/// Root must not be led by a link into giving some other file away.
fn open_without_following(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW);
    options.read(true).open(path)
}

/// A member keeps its file's mode and time.
fn add_member(
    zip: &mut ZipWriter<impl Write + io::Seek>,
    name: &[u8],
    bytes: &[u8],
    metadata: &Metadata,
) -> io::Result<()> {
    /// The extra field that holds a Unix time, and its flag for the time of the last change.
    const EXTENDED_TIMESTAMP: u16 = 0x5455;
    const MODIFIED: u8 = 1;
    let mut options = FullFileOptions::default().compression_method(CompressionMethod::Stored);
    #[cfg(unix)]
    {
        options = options.unix_permissions(std::os::unix::fs::MetadataExt::mode(metadata));
    }
    let age = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut field = vec![MODIFIED];
    field.extend((age.as_secs() as u32).to_le_bytes());
    options.add_extra_field(EXTENDED_TIMESTAMP, field, false)?;
    zip.start_file_with_options(options.name(name))?;
    zip.write_all(bytes)
}
