//! Presents a zip as a tree of folders, whose members any number of threads can read at once.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::EUC_KR;
use zip::{CompressionMethod, DateTime, ZipArchive};

use super::disk::{FileKind, read_at};
use crate::console::report::{CommandError, Kind, Result, show_path};
use crate::solver::escape::excerpt;

/// The extensions of common archives. Only the first kind can be opened.
pub const ARCHIVE_EXTENSIONS: [&str; 7] = ["zip", "tar", "tgz", "7z", "rar", "alz", "egg"];

/// Whether a name is that of an archive, such as `tests.zip` or `tests.tar.xz`.
pub fn is_archive_name(name: &OsStr) -> bool {
    let mut extensions = name.as_encoded_bytes().split(|&byte| byte == b'.').skip(1);
    extensions.any(|own| {
        ARCHIVE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known.as_bytes()))
    })
}

/// No file system accepts a longer path. The limit also bounds the recursion of a walk.
const LONGEST_NAME: usize = 4096;

/// A zip ends with a record that starts with this mark, and that may include a comment of up to 64
/// KiB.
pub const END_MARK: &[u8] = b"PK\x05\x06";
const END_RECORD: usize = 22;
pub const LONGEST_END: usize = END_RECORD + (1 << 16);

/// An open zip, with an index of its members and folders.
pub struct Archive {
    pub path: PathBuf,
    zip: ZipArchive<SharedFile>,
    /// Both maps are keyed by whole paths, which start with `path`.
    members: HashMap<PathBuf, usize>,
    folders: HashMap<PathBuf, Vec<(OsString, FileKind)>>,
}

impl Archive {
    /// Whether a given path should be opened as a zip. A case that only has a zip's name should
    /// not.
    pub fn is_at(path: &Path) -> bool {
        let starts_like_one = || {
            let mut start = [0; 2];
            File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && start == *b"PK"
        };
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
            && path.is_file()
            && starts_like_one()
    }

    pub fn open(path: &Path) -> Result<Archive> {
        Archive::open_file(
            File::open(path).map_err(|cause| CommandError::reading(path, &cause))?,
            path,
        )
    }

    /// Opens a zip. `path` is used in messages, and as the folder in which its members appear.
    pub fn open_file(file: File, path: &Path) -> Result<Archive> {
        let refuse = |cause: String| CommandError::new(Kind::READ, cause).in_file(path);
        let file = SharedFile::new(file).map_err(|cause| CommandError::reading(path, &cause))?;
        let zip = ZipArchive::new(file.clone())
            .map_err(|cause| refuse(format!("the zip archive is cut short or damaged: {cause}")))?;
        // In a truncated zip, the last central directory may belong to a member that is itself a
        // zip.
        if zip.offset() > 0 || !file.ends_as_a_zip(zip.comment().len()) {
            return Err(refuse(
                "the zip archive is cut short or damaged: it does not end with its own directory"
                    .into(),
            ));
        }
        let is_cp949 = has_cp949_names(&zip);
        if zip.has_duplicate_names() {
            return Err(refuse("two members of the zip archive have the same name".into()));
        }
        let folders = HashMap::from([(path.to_owned(), Vec::new())]);
        let mut archive =
            Archive { path: path.to_owned(), zip: zip.clone(), members: HashMap::new(), folders };
        let mut listed_folders = Vec::new();
        for index in 0..zip.len() {
            let member = zip.by_index_data(index).map_err(|cause| refuse(cause.to_string()))?;
            let raw = member.name_raw();
            let name = match str::from_utf8(raw) {
                _ if is_cp949 && !is_marked_utf8(&member) => {
                    EUC_KR.decode_without_bom_handling(raw).0
                }
                Ok(name) => name.into(),
                // In GBK, Big5 and Shift JIS, that byte may be the second half of a character.
                Err(_) if raw.array_windows().any(|&[a, b]| !a.is_ascii() && b == b'\\') => {
                    return Err(refuse(format!(
                        "the name `{}` is in neither UTF-8 nor CP949, so its folders are in \
                         doubt; unpack the zip archive first",
                        excerpt(raw)
                    )));
                }
                // The format's own default is CP437.
                Err(_) => member.name().unwrap_or_else(|_| String::from_utf8_lossy(raw)),
            };
            if name.ends_with(['/', '\\']) {
                let is_named = name.split(['/', '\\']).any(|part| !matches!(part, "" | "."));
                if is_named && raw.len() <= LONGEST_NAME {
                    listed_folders.push(path_within(path, &name));
                }
                continue;
            }
            let shown = excerpt(name.as_bytes());
            if member.encrypted() {
                return Err(refuse(format!(
                    "the zip archive is encrypted (`{shown}` needs a password); unpack it first"
                )));
            }
            if raw.len() > LONGEST_NAME {
                return Err(refuse(format!("a member's name is too long: `{shown}`")));
            }
            let member_path = path_within(path, &name);
            if !archive.add(&member_path, index) {
                return Err(refuse(format!(
                    "two members of the zip archive are both {}",
                    show_path(&member_path)
                )));
            }
        }
        // An empty folder is known only from its own entry.
        for folder in listed_folders {
            if !archive.folders.contains_key(&folder) && !archive.members.contains_key(&folder) {
                archive.folders.insert(folder.clone(), Vec::new());
                archive.add_to_folders(&folder, FileKind::Folder);
            }
        }
        Ok(archive)
    }

    /// Adds a member and the folders above it. Returns `false` if its path is already taken.
    fn add(&mut self, path: &Path, index: usize) -> bool {
        if self.folders.contains_key(path) || self.members.insert(path.to_owned(), index).is_some()
        {
            return false;
        }
        self.add_to_folders(path, FileKind::File);
        true
    }

    fn add_to_folders(&mut self, mut child: &Path, mut kind: FileKind) {
        while let (Some(folder), Some(name)) = (child.parent(), child.file_name()) {
            let is_known = self.folders.contains_key(folder);
            self.folders.entry(folder.to_owned()).or_default().push((name.to_owned(), kind));
            if is_known {
                break;
            }
            child = folder;
            kind = FileKind::Folder;
        }
    }

    pub fn list(&self, folder: &Path, mut visit: impl FnMut(&OsStr, FileKind)) -> io::Result<()> {
        for (name, kind) in self.folders.get(folder).ok_or(io::ErrorKind::NotFound)? {
            visit(name, *kind);
        }
        Ok(())
    }

    pub fn has_folder(&self, path: &Path) -> bool {
        self.folders.contains_key(path)
    }

    /// Whether no entry has a real timestamp, as in the zips that `export` writes.
    pub fn is_undated(&self) -> bool {
        let mut entries = (0..self.zip.len()).map(|index| self.zip.by_index_data(index));
        entries.all(|entry| {
            entry.is_ok_and(|entry| entry.last_modified() == Some(DateTime::default()))
        })
    }

    pub fn member_paths(&self) -> impl Iterator<Item = &Path> {
        self.members.keys().map(PathBuf::as_path)
    }

    fn index(&self, path: &Path) -> io::Result<usize> {
        let absent =
            || io::Error::new(io::ErrorKind::NotFound, "the zip archive has no such member");
        self.members.get(path).copied().ok_or_else(absent)
    }

    /// Returns the length that a member declares.
    pub fn length(&self, path: &Path) -> io::Result<u64> {
        Ok(self.zip.by_index_data(self.index(path)?)?.size())
    }

    /// Calls `read` with a reader that decompresses the member.
    pub fn read<T>(&self, path: &Path, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let index = self.index(path)?;
        let mut zip = self.zip.clone();
        let member = self.zip.by_index_data(index)?;
        if member.is_symlink() {
            return Err(io::Error::other(
                "it is a symbolic link, which is not followed in a zip archive",
            ));
        }
        if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&member.compression())
        {
            return Err(io::Error::other(
                "it is packed by a method other than Deflate; unpack the zip archive first",
            ));
        }
        Ok(read(&mut zip.by_index(index)?))
    }
}

fn is_marked_utf8(member: &zip::read::ZipFileEntry) -> bool {
    const UTF8_FLAG: u16 = 1 << 11;
    member.flags().as_u16() & UTF8_FLAG != 0
}

/// Whether the names are in CP949. Korean Windows writes CP949 and macOS writes UTF-8, and neither
/// marks the encoding. A short name can be valid in both, so all unmarked names are tested
/// together.
fn has_cp949_names(zip: &ZipArchive<SharedFile>) -> bool {
    let members = (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok());
    let mut names = Vec::new();
    for member in members.filter(|member| !is_marked_utf8(member)) {
        names.extend_from_slice(member.name_raw());
        names.push(b'/');
    }
    // CP949 that happens to be valid UTF-8 gives only two-byte characters, whereas real Hangul
    // takes three.
    let is_utf8 = str::from_utf8(&names).is_ok_and(|names| names.chars().any(|c| c.len_utf8() > 2));
    !is_utf8 && EUC_KR.decode_without_bom_handling_and_without_replacement(&names).is_some()
}

/// Returns a member's path below `root`. No name can escape: `..` becomes `_`, and a leading `/` is
/// dropped.
fn path_within(root: &Path, name: &str) -> PathBuf {
    let is_unusable = |c: char| c == '\0' || cfg!(windows) && ":*?\"<>|".contains(c);
    let mut path = root.to_owned();
    for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        let leads_up = part.trim_end_matches(' ') == "..";
        path.push(if leads_up { "_".into() } else { part.replace(is_unusable, "_") });
    }
    if path == root { root.join("_") } else { path }
}

/// An open file that can be cloned. Each clone has its own cursor.
#[derive(Clone)]
struct SharedFile {
    file: Arc<File>,
    length: u64,
    position: u64,
}

impl SharedFile {
    fn new(file: File) -> io::Result<Self> {
        Ok(SharedFile { length: file.metadata()?.len(), file: Arc::new(file), position: 0 })
    }

    /// Whether the last end record is followed only by a comment of this length, and by padding.
    fn ends_as_a_zip(mut self, comment: usize) -> bool {
        let mut end = Vec::new();
        self.position = self.length.saturating_sub(2 * LONGEST_END as u64);
        let _ = self.read_to_end(&mut end);
        memchr::memmem::find_iter(&end, END_MARK).any(|mark| {
            let rest = end.get(mark + END_RECORD + comment..);
            rest.is_some_and(|rest| {
                rest.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace())
            })
        })
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = read_at(&self.file, buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
