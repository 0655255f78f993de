//! Finds each language's compiler or interpreter, and what it needs to read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use super::languages::{Language, PYPY};
use super::process::read_access::ReadAccess;
use super::process::{Program, RunLimits};
use super::readable;
use crate::console::report::{CommandError, Kind, Result};
use crate::solver::escape::escape;

const LOCATING_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(30), memory_bytes: None, reads_peak: false };

/// A compiler or an interpreter, with any arguments that the user gave with it.
#[derive(Clone)]
pub struct Toolchain {
    pub language: &'static Language,
    pub path: PathBuf,
    /// The words before the first flag, as in `ccache gcc`.
    pub words: Vec<OsString>,
    pub flags: Vec<OsString>,
    /// What its builds and runs may read, if they are in the sandbox.
    pub readable: Option<ReadAccess>,
}

impl Toolchain {
    /// Returns the tools that could be used, best first. There is at least one, and none has a
    /// sandbox yet.
    pub fn candidates(language: &'static Language) -> Result<Vec<Toolchain>> {
        let missing = |cause: String| {
            CommandError::new(Kind::START, format!("cannot build {}: {cause}", language.title))
        };
        let bare = |path: PathBuf| Toolchain::at(path, language);
        let asked = language.variable.and_then(|name| {
            Some((name, std::env::var(name).ok().filter(|value| !value.trim().is_empty())?))
        });
        let Some((variable, value)) = asked else {
            let paths = language.tools.iter().filter_map(|name| which::which_all(name).ok());
            let found: Vec<Toolchain> = paths.flatten().map(bare).collect();
            if found.is_empty() {
                let advice = language.variable.map(|name| format!(", or set {name} to one"));
                let name = language.tools[0];
                let advice = advice.unwrap_or_default();
                return Err(missing(format!("`{name}` was not found; install it{advice}")));
            }
            return Ok(found);
        };
        // The whole value may be a path with spaces in it.
        if let Ok(path) = which::which(&value) {
            return Ok(vec![bare(path)]);
        }
        let mut words: Vec<&str> = value.split_whitespace().collect();
        let name = words.remove(0);
        let path = which::which(name).map_err(|_| {
            missing(format!("`{}`, which {variable} names, was not found", escape(name)))
        })?;
        let flags = words.split_off(words.iter().take_while(|word| !word.starts_with('-')).count());
        let owned = |words: Vec<&str>| words.into_iter().map(OsString::from).collect();
        Ok(vec![Toolchain { words: owned(words), flags: owned(flags), ..bare(path) }])
    }

    fn at(path: PathBuf, language: &'static Language) -> Toolchain {
        let path = std::path::absolute(&path).unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let language = if name.starts_with("pypy") { &PYPY } else { language };
        Toolchain { language, path, words: Vec::new(), flags: Vec::new(), readable: None }
    }

    /// Finds the real tool behind a shim of rustup, pyenv or similar. The shim would need the
    /// user's own files and environment.
    pub fn behind_shim(self) -> Toolchain {
        let is_shim = self.language.is_shimmed
            || self.path.parent().is_some_and(|folder| folder.ends_with("shims"));
        let real = if is_shim && self.words.is_empty() { self.ask_for_real_path() } else { None };
        match real {
            Some(path) => Toolchain { flags: self.flags, ..Toolchain::at(path, self.language) },
            None => self,
        }
    }

    fn ask_for_real_path(&self) -> Option<PathBuf> {
        let arguments = self.language.locate.iter().map(OsString::from).collect();
        let asking = Program { executable: self.path.clone().into(), arguments, isolation: None };
        let run = asking.run(Stdio::null(), LOCATING_LIMITS).ok()?;
        let said = String::from_utf8([run.stdout, run.stderr].concat()).ok()?;
        let java_home = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        let place = Path::new(java_home.or(said.lines().next())?);
        let in_prefix = place.join("bin").join(self.path.file_name()?);
        [place.to_owned(), in_prefix].into_iter().find(|path| path.is_file())
    }

    pub fn confined(&self) -> Toolchain {
        let mut tools = vec![self.path.clone()];
        tools.extend(self.words.iter().filter_map(|word| which::which(word).ok()));
        Toolchain { readable: Some(readable::for_tools(&tools)), ..self.clone() }
    }
}
