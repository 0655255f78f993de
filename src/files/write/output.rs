//! A file that the user named for a picture, a saved case, a table or an archive.
//!
//! It replaces only an empty file or one of its own kind, and never one that this run reads. So a
//! slip with a shell's wildcard costs nothing.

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

#[derive(Clone, Copy)]
pub enum OutputKind {
    Svg,
    /// Nothing but a case's numbers.
    Case,
    /// A zip of tests that `export` wrote.
    TestArchive,
    /// Text that starts with these words, and what to call it.
    StartsWith(&'static str, &'static str),
    /// A table whose first line has these headings among others, and what to call it.
    HasHeadings(&'static [&'static str], &'static str),
}

impl OutputKind {
    pub fn name(self) -> &'static str {
        match self {
            OutputKind::Svg => "an SVG picture",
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

pub struct OutputFile {
    pub path: PathBuf,
    format: OutputKind,
}

impl OutputFile {
    /// Fails at once if it could not be written later, so that no work is lost.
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

    /// Missing folders will be made, so it is the nearest that is there which must take a file.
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

    /// Whether writing it would replace something.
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

    /// A device, a pipe, or a name for an open descriptor, such as `/dev/stdout`.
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

    /// The file that writing `bytes` would replace, unless nothing would be lost.
    pub fn at_risk(&self, bytes: &[u8]) -> Option<Entry> {
        let target = self.target();
        let is_lost =
            self.contains_anything() && atomic::inspect(&target, bytes) != Ok(Existing::Same);
        is_lost.then(|| Entry::named(target))
    }

    /// As `write`, for a file that could not be made again.
    pub fn write_with_undo(&self, bytes: &[u8], sink: &dyn Sink) -> Result<()> {
        self.check_format()?;
        Undo::save(&self.at_risk(bytes), sink)?;
        self.write(bytes)
    }

    /// A link is followed.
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
        // exFAT gives a file another number for each spelling of its name, so the names count too.
        same_file::is_same_file(a, b).unwrap_or(false) || {
            let folders = Folders::default();
            let [a, b] = [a, b].map(|path| Entry::named(path.into()));
            folders.identity(&folders.locate(&a)) == folders.identity(&folders.locate(&b))
        }
    };
    a.is_file() && b.is_file() && is_same()
}

/// A backup holds tests too, but also its files' times, and perhaps a problem's own settings.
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
