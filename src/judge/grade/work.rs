//! Collects one student's files. It opens their zips, and omits folders that tools generated.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::console::report::{CommandError, Kind, Result};
use crate::files::Entry;
use crate::files::archive::{ARCHIVE_EXTENSIONS, Archive};
use crate::files::disk::FileKind;
use crate::files::find::order::compare_paths;
use crate::files::find::patterns::Patterns;
use crate::files::volume::Volume;
use crate::runner::languages::{has_extension, is_source};

/// The limits on how deeply a student's zips may be nested, and on their total size.
const DEEPEST_ZIP: usize = 3;
const MAX_ZIP_BYTES: u64 = 256 << 20;

/// A folder that contains one of these files, and nothing of the student's own, was made by a tool.
const TOOL_MARKS: [&str; 4] = ["pyvenv.cfg", "conda-meta", "CMakeCache.txt", "CACHEDIR.TAG"];
const TOOL_FOLDERS: [&str; 5] =
    ["node_modules", "site-packages", "__pycache__", "CMakeFiles", "venv"];
/// A student could also have chosen such a name, so the folder is kept if all the sources are in
/// it.
const BUILD_FOLDERS: [&str; 7] = ["build", "target", "out", "dist", "env", "Debug", "Release"];

/// A source file, and the folder or zip within which it may use other files.
pub struct FoundSource {
    pub entry: Entry,
    pub top: PathBuf,
}

/// Everything that was found in one student's folder or zip.
#[derive(Default)]
pub struct StudentFiles {
    pub sources: Vec<FoundSource>,
    pub others: Vec<PathBuf>,
    pub left_out: Vec<PathBuf>,
    /// Links and special files. A link could lead to anyone's files, so none is followed.
    pub irregular: Vec<PathBuf>,
    /// The errors for what could not be opened.
    pub errors: Vec<CommandError>,
    zip_bytes: u64,
}

/// Returns a folder's contents, without what is excluded.
pub fn children(folder: &Entry, patterns: &Patterns) -> Result<Vec<(Entry, FileKind)>> {
    let listed = folder.volume.children(&folder.path);
    let mut children = Vec::new();
    for (path, kind) in listed.map_err(|cause| CommandError::reading(&folder.path, &cause))? {
        let entry = Entry { depth: folder.depth + 1, ..Entry::on(folder.volume.clone(), path) };
        if !patterns.exclude(&entry) {
            children.push((entry, kind));
        }
    }
    children.sort_by(|a, b| compare_paths(&a.0.path, &b.0.path));
    Ok(children)
}

pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &ARCHIVE_EXTENSIONS) || has_extension(path, &["gz", "xz", "bz2"])
}

pub fn is_made_by_a_tool(folder: &Entry) -> bool {
    let name = folder.name().to_string_lossy();
    if TOOL_FOLDERS.contains(&&*name) || name.starts_with("cmake-build-") {
        return true;
    }
    let children = folder.volume.children(&folder.path).unwrap_or_default();
    let is_mark = |path: &Path| TOOL_MARKS.iter().any(|mark| path.ends_with(mark));
    // A student may have run the tool in the same folder that contains the solution.
    let is_own = |path: &Path| is_source(path) || path.ends_with("CMakeLists.txt");
    children.iter().any(|(path, _)| is_mark(path)) && !children.iter().any(|(path, _)| is_own(path))
}

impl StudentFiles {
    pub fn of(work: &Entry, is_folder: bool, patterns: &Patterns) -> StudentFiles {
        let mut files = StudentFiles::default();
        let walked = if is_folder {
            files.walk(work, &work.path, 0, patterns)
        } else {
            files.open_zip(work, 1, patterns)
        };
        files.errors.extend(walked.err());
        let is_built = |source: &FoundSource| {
            let within = source.entry.folder().strip_prefix(&work.path).unwrap_or("".as_ref());
            within.iter().any(|name| BUILD_FOLDERS.iter().any(|known| name == *known))
        };
        if !files.sources.iter().all(is_built) {
            let built = files.sources.extract_if(.., |source| is_built(source));
            files.left_out.extend(built.map(|source| source.entry.path));
        }
        files
    }

    /// Walks a folder. `zips` is the number of the student's zips that it lies inside.
    fn walk(&mut self, folder: &Entry, top: &Path, zips: usize, patterns: &Patterns) -> Result<()> {
        for (entry, kind) in children(folder, patterns)? {
            let mut outcome = Ok(());
            if kind == FileKind::Folder && is_made_by_a_tool(&entry) {
                self.left_out.push(entry.path);
            } else if kind == FileKind::Folder {
                outcome = self.walk(&entry, top, zips, patterns);
            } else if kind != FileKind::File {
                self.irregular.push(entry.path);
            } else if is_archive(&entry.path) {
                outcome = self.open_zip(&entry, zips + 1, patterns);
            } else if is_source(&entry.path) {
                self.sources.push(FoundSource { entry, top: top.to_owned() });
            } else {
                self.others.push(entry.path);
            }
            self.errors.extend(outcome.err());
        }
        Ok(())
    }

    fn open_zip(&mut self, zip: &Entry, zips: usize, patterns: &Patterns) -> Result<()> {
        let refuse = |cause: String| Err(CommandError::new(Kind::READ, cause).in_file(&zip.path));
        if !has_extension(&zip.path, &["zip"]) {
            return refuse("only zip archives are opened".into());
        }
        if zips > DEEPEST_ZIP {
            return refuse(format!("zips are opened only {DEEPEST_ZIP} deep"));
        }
        let archive = match &zip.volume {
            Volume::Disk => Archive::open(&zip.path)?,
            Volume::Archive(outer) => {
                let copy = self.copy_out(outer, &zip.path);
                let file = copy.map_err(|cause| CommandError::reading(&zip.path, &cause))?;
                Archive::open_file(file, &zip.path)?
            }
        };
        let inside = Entry { volume: Volume::Archive(Arc::new(archive)), ..zip.clone() };
        self.walk(&inside, &zip.path, zips, patterns)
    }

    fn copy_out(&mut self, outer: &Archive, member: &Path) -> io::Result<std::fs::File> {
        let mut file = tempfile::tempfile()?;
        let room = MAX_ZIP_BYTES.saturating_sub(self.zip_bytes);
        self.zip_bytes +=
            outer.read(member, |bytes| io::copy(&mut bytes.take(room), &mut file))??;
        if self.zip_bytes >= MAX_ZIP_BYTES {
            let max = MAX_ZIP_BYTES >> 20;
            return Err(io::Error::other(format!("a student's zips may come to {max} MB")));
        }
        file.rewind().map(|()| file)
    }
}
