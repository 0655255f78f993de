//! Reads a solution's text, with the headers, classes and modules that it uses.
//!
//! Everything is read before any program runs, so that no program can change another's source.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::languages::{Language, Runtime, has_extension};
use super::syntax;
use crate::console::report::{CommandError, Result};
use crate::files::Entry;
use crate::files::disk::FileKind;
use crate::files::read::{self, text};
use crate::solver::error::ErrorKind;

pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// A solution is small, so the search for its files stops at this many.
const MAX_COMPANIONS: usize = 200;
/// These files are a folder's own module, which is imported by the folder's name.
const FOLDER_MODULES: [&str; 3] = ["__init__.py", "index.js", "mod.rs"];

/// A solution's main source file, and the other files that it uses.
pub struct Source {
    pub entry: Entry,
    pub language: &'static Language,
    pub text: Vec<u8>,
    /// The file's folder within the build. The companions' paths have the same base.
    pub folder: PathBuf,
    pub companions: Vec<Companion>,
}

/// Another file that a solution uses, such as a header or a module.
pub struct Companion {
    pub entry: Entry,
    /// The file's path within the build.
    pub place: PathBuf,
    pub text: Vec<u8>,
    /// Whether the file is a solution itself.
    pub is_program: bool,
}

/// Reads a source as UTF-8, which compilers expect. Korean editors may save CP949 or UTF-16.
pub fn read_text(entry: &Entry) -> Result<Vec<u8>> {
    let bytes = read::read_start(entry, MAX_SOURCE_BYTES + 1)
        .map_err(|cause| CommandError::reading(&entry.path, &cause))?;
    if bytes.len() > MAX_SOURCE_BYTES {
        let cause = format!("a source file may have at most {} MB", MAX_SOURCE_BYTES >> 20);
        return Err(CommandError::new(ErrorKind::TooLarge, cause).in_file(&entry.path));
    }
    let text = text::to_utf8(&bytes).unwrap_or(bytes);
    if str::from_utf8(&text).is_ok() || has_extension(&entry.path, &["py"]) && names_coding(&text) {
        return Ok(text);
    }
    Ok(encoding_rs::EUC_KR.decode_without_bom_handling(&text).0.into_owned().into_bytes())
}

/// Whether a Python source declares an encoding other than UTF-8.
fn names_coding(text: &[u8]) -> bool {
    text.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        let is_declaration = line.contains("coding:") || line.contains("coding=");
        line.starts_with('#') && is_declaration && !line.contains("utf")
    })
}

impl Source {
    /// Reads a source, and the files below `top` that it refers to, directly or indirectly.
    pub fn read(entry: Entry, language: &'static Language, top: &Path) -> Result<Source> {
        let text = read_text(&entry)?;
        let folder = entry.folder().strip_prefix(top).unwrap_or("".as_ref()).to_owned();
        let mut references = syntax::references(&String::from_utf8_lossy(&text), language);
        let mut unnamed = Vec::new();
        for folder in folder.ancestors() {
            unnamed.extend(entry.volume.children(&top.join(folder)).unwrap_or_default());
        }
        let mut source = Source { entry, language, text, folder, companions: Vec::new() };
        let mut seen = HashSet::from([source.entry.path.clone()]);
        while let Some(index) = unnamed.iter().position(|(path, _)| is_named(path, &references))
            && source.companions.len() < MAX_COMPANIONS
        {
            let (path, kind) = unnamed.remove(index);
            if !seen.insert(path.clone()) {
                continue;
            }
            // A link is not followed, since it could lead to anyone's files.
            if kind == FileKind::Folder {
                unnamed.extend(source.entry.volume.children(&path).unwrap_or_default());
            } else if kind == FileKind::File && has_extension(&path, language.companions) {
                let text = source.add(path, top).map(String::from_utf8_lossy).unwrap_or_default();
                references.extend(["\n", &syntax::references(&text, language)]);
            }
        }
        Ok(source)
    }

    /// Adds a companion, and returns its text. If it cannot be read, the build will report that.
    pub fn add(&mut self, path: PathBuf, top: &Path) -> Option<&[u8]> {
        let place = path.strip_prefix(top).ok()?.to_owned();
        let entry = Entry::on(self.entry.volume.clone(), path);
        let text = read_text(&entry).ok()?;
        let words = String::from_utf8_lossy(&text);
        let is_program = Language::of(&entry.path)
            .is_some_and(|language| syntax::has_entry_point(&words, language, true));
        // Importing a script runs it, so `import random` does not mean another solution called
        // `random.py`.
        let is_script = self.language.runtime == Runtime::Interpreter;
        if is_script && is_program && !words.contains("__main__") && !words.contains("exports") {
            return None;
        }
        self.companions.push(Companion { entry, place, text, is_program });
        self.companions.last().map(|companion| companion.text.as_slice())
    }
}

fn is_named(path: &Path, references: &str) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    // macOS stores Hangul names as separate letters, but people type them composed.
    syntax::names(references, &stem.nfc().collect::<String>())
        || FOLDER_MODULES.iter().any(|name| path.ends_with(name))
}
