//! Writes a file that the user named, such as an image, a saved case, a table or an archive.
//!
//! It replaces only an empty file or one of the same kind, and never one that this run reads. So a
//! mistake with a shell's wildcard loses nothing.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::atomic::{self, Existing};
use super::undo::Undo;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::archive::Archive;
use crate::files::naming::folders::Folders;
use crate::files::naming::rules;
use crate::files::read::{self, text};
use crate::files::volume::Volume;
use crate::files::{Entry, is_gz};

/// The kind of an output file, by which an existing file is recognised as replaceable.
#[derive(Clone, Copy)]
pub enum OutputKind {
    Svg,
    /// A file that contains only a case's numbers.
    Case,
    /// A zip of tests that `export` wrote.
    TestArchive,
    /// Text that starts with the first string. The second is its name in messages.
    StartsWith(&'static str, &'static str),
    /// A table whose first line includes these headings. The string is its name in messages.
    HasHeadings(&'static [&'static str], &'static str),
}

impl OutputKind {
    pub fn name(self) -> &'static str {
        match self {
            OutputKind::Svg => "an SVG image",
            OutputKind::Case => "a case",
            OutputKind::TestArchive => "an archive that fishking exported",
            OutputKind::StartsWith(_, name) | OutputKind::HasHeadings(_, name) => name,
        }
    }

    /// Whether the file at `path` is empty or has this format.
    pub fn fits(self, path: &Path) -> bool {
        let entry = Entry::named(path.to_owned());
        let Ok(start) = read::read_start(&entry, 1024) else { return false };
        let text = text::to_utf8(&start).unwrap_or_default();
        let text = text.trim_ascii_start();
        match self {
            _ if path.metadata().is_ok_and(|metadata| metadata.len() == 0) => true,
            _ if is_gz(entry.name()) => false,
            OutputKind::Svg => {
                text.starts_with(b"<svg")
                    || text.starts_with(b"<?xml") && memchr::memmem::find(text, b"<svg").is_some()
            }
            OutputKind::Case => {
                read::read_any(&entry).is_ok_and(|bytes| text::is_bare_cases(&bytes))
            }
            OutputKind::TestArchive => Archive::open(path).is_ok_and(is_exported),
            OutputKind::StartsWith(words, _) => text.starts_with(words.as_bytes()),
            OutputKind::HasHeadings(headings, _) => {
                let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
                headings.iter().all(|word| memchr::memmem::find(line, word.as_bytes()).is_some())
            }
        }
    }
}

/// A path that has been checked, and will be written later.
pub struct OutputFile {
    pub path: PathBuf,
    format: OutputKind,
}

impl OutputFile {
    /// Checks the path. It fails at once if the file could not be written later, so that no work is
    /// wasted.
    pub fn new<'a>(
        path: &Path,
        format: OutputKind,
        read: impl IntoIterator<Item = &'a Path>,
    ) -> Result<OutputFile> {
        let output = OutputFile { path: path.to_owned(), format };
        let is_read = |input: &Path| {
            is_same_file(path, if input == "-" { "/dev/stdin".as_ref() } else { input })
        };
        if path.is_file() && read.into_iter().any(is_read) {
            return Err(output.refusal("this run reads it"));
        }
        output.check_format()?;
        output.check_writable().map_err(|cause| CommandError::writing(path, &cause))?;
        Ok(output)
    }

    /// Missing folders will be created, so the nearest existing one must be writable.
    fn check_writable(&self) -> io::Result<()> {
        match self.path.metadata() {
            Ok(_) if self.is_written_through() => return Ok(()),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ if self.path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            _ => {}
        }
        let target = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path))?;
        let folder = target.ancestors().skip(1).find(|folder| folder.exists());
        tempfile::tempfile_in(folder.unwrap_or(&target)).map(drop)
    }

    /// Whether writing the file would replace something.
    fn contains_anything(&self) -> bool {
        !self.is_written_through() && self.path.metadata().is_ok_and(|metadata| metadata.len() > 0)
    }

    fn check_format(&self) -> Result<()> {
        if self.path.is_dir() {
            return Err(self.refusal("it is a directory"));
        }
        if self.path.exists() && !self.is_written_through() && !self.format.fits(&self.path) {
            return Err(self.refusal(&format!("it is not {}", self.format.name())));
        }
        Ok(())
    }

    pub fn refusal(&self, reason: &str) -> CommandError {
        CommandError::new(Kind::WRITE, format!("will not be replaced, since {reason}"))
            .in_file(&self.path)
    }

    /// Whether the path is a device, a pipe, or the name of an open descriptor, such as
    /// `/dev/stdout`.
    pub fn is_written_through(&self) -> bool {
        let names_a_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|start| self.path.starts_with(start));
        names_a_descriptor
            || self.is_stdout()
            || self.path.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    fn is_stdout(&self) -> bool {
        cfg!(unix) && is_same_file(&self.path, "/dev/stdout".as_ref())
    }

    /// Returns the file that writing `bytes` would replace, unless nothing would be lost.
    pub fn at_risk(&self, bytes: &[u8]) -> Option<Entry> {
        let target = self.target();
        let is_lost =
            self.contains_anything() && atomic::inspect(&target, bytes) != Ok(Existing::Same);
        is_lost.then(|| Entry::named(target))
    }

    /// Like `write`, but first saves the old file in an undo zip. This is for files that cannot be
    /// regenerated.
    pub fn write_with_undo(&self, bytes: &[u8], sink: &dyn Sink) -> Result<()> {
        self.check_format()?;
        Undo::save(&self.at_risk(bytes), sink)?;
        self.write(bytes)
    }

    /// Returns the path to write, after following any link.
    fn target(&self) -> PathBuf {
        let target = if self.path.is_symlink() { self.path.canonicalize().ok() } else { None };
        target.unwrap_or_else(|| self.path.clone())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.check_format()?;
        let written = if self.is_stdout() {
            io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
        } else if self.is_written_through() {
            File::options().append(true).open(&self.path).and_then(|mut file| file.write_all(bytes))
        } else {
            return atomic::replace(&self.target(), bytes)
                .map_err(|error| error.in_file(&self.path));
        };
        written.map_err(|cause| CommandError::writing(&self.path, &cause))
    }
}

/// Whether two paths lead to one regular file. Opening anything else, such as a pipe, could block.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let is_same = || {
        // exFAT gives a file a different inode number for each spelling of its name, so the names
        // are compared too.
        same_file::is_same_file(a, b).unwrap_or(false) || {
            let folders = Folders::default();
            let [a, b] = [a, b].map(|path| Entry::named(path.into()));
            folders.identity(&folders.locate(&a)) == folders.identity(&folders.locate(&b))
        }
    };
    a.is_file() && b.is_file() && is_same()
}

/// Whether `export` wrote a zip. A backup also contains tests, but it has timestamps, and perhaps a
/// problem's settings.
fn is_exported(archive: Archive) -> bool {
    if !archive.is_undated() || archive.member_paths().any(|path| path.ends_with("problem.toml")) {
        return false;
    }
    let archive = Arc::new(archive);
    let folders = Folders::default();
    archive.member_paths().any(|member| {
        let entry = Entry::on(Volume::Archive(archive.clone()), member.to_owned());
        rules::is_usual_input(&folders, &folders.locate(&entry))
    })
}
