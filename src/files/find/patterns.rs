//! The patterns of `--glob` and `--exclude`, which select files and exclude files or folders.
//!
//! A pattern without a `/` is matched against a name, at any depth. A pattern with a `/` is matched
//! against the path below the given directory, and against the whole path. The pattern and the path
//! may each be spelled as given, absolute, or with links resolved.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use globset::{GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::Entry;
use crate::files::disk::openable;
use crate::files::naming::folders::Folders;
use crate::solver::escape::escape;

/// All the patterns of one run.
#[derive(Default)]
pub struct Patterns {
    filters: Vec<Pattern>,
    excluding: Vec<Pattern>,
    /// This caches each folder's path with its links resolved.
    folders: Folders,
}

struct Pattern {
    text: String,
    is_for_paths: bool,
    /// The pattern as a glob and as an exact name. For a path, it also has their absolute forms.
    globs: GlobSet,
    /// The error, if the text is not a valid glob. It may still match as an exact name.
    syntax_error: Option<CommandError>,
    has_matched: AtomicBool,
}

impl Patterns {
    /// Compiles the patterns. A glob that starts with `!` is an exclusion.
    pub fn new(globs: &[String], excludes: &[String]) -> Result<Patterns> {
        let mut patterns = Patterns::default();
        for glob in globs {
            match glob.strip_prefix('!') {
                Some(negated) => patterns.excluding.push(Pattern::new(negated)?),
                None => patterns.filters.push(Pattern::new(glob)?),
            }
        }
        for exclude in excludes {
            patterns.excluding.push(Pattern::new(exclude)?);
        }
        Ok(patterns)
    }

    /// Whether patterns select the inputs, instead of the usual names.
    pub fn select_inputs(&self) -> bool {
        !self.filters.is_empty()
    }

    pub fn pick(&self, entry: &Entry) -> bool {
        self.select_inputs() && self.any_matches(&self.filters, entry, entry.below_root())
    }

    pub fn exclude(&self, entry: &Entry) -> bool {
        !self.excluding.is_empty() && self.any_matches(&self.excluding, entry, entry.below_root())
    }

    /// Whether a file that no walk reached is excluded, by its own path or by any folder above it.
    pub fn exclude_with_folders(&self, entry: &Entry) -> bool {
        let mut way_up = entry.path.ancestors().zip((1..=entry.depth).rev());
        way_up
            .any(|(path, depth)| self.exclude(&Entry { path: path.into(), depth, ..entry.clone() }))
    }

    /// Whether a path that was given directly is excluded.
    pub fn exclude_given(&self, path: &Path) -> bool {
        !self.excluding.is_empty()
            && self.any_matches(&self.excluding, &Entry::named(path.to_owned()), path)
    }

    /// Whether a file that was given by name is excluded, by its own path or by any folder on that
    /// path.
    pub fn exclude_named(&self, path: &Path) -> bool {
        path.ancestors().any(|path| path.file_name().is_some() && self.exclude_given(path))
    }

    /// Whether a match can depend on which of the given directories a file is in.
    pub fn look_at_paths(&self) -> bool {
        self.filters.iter().chain(&self.excluding).any(|pattern| pattern.is_for_paths)
    }

    /// Reports the patterns that matched nothing. Such a pattern may be mistyped, and then protects
    /// nothing. So an unmatched path gets a warning, and an invalid glob gets an error.
    pub fn report_unmatched(&self, sink: &dyn Sink) -> Result<()> {
        let all = self.filters.iter().chain(&self.excluding);
        for pattern in all.filter(|pattern| !pattern.has_matched.load(Relaxed)) {
            if let Some(error) = &pattern.syntax_error {
                return Err(error.clone());
            }
            if pattern.text.contains('/') {
                let message = format!("the pattern `{}` matches nothing", escape(&pattern.text));
                sink.warn(Kind::UNMATCHED_PATTERN, &message);
            }
        }
        Ok(())
    }

    fn any_matches(&self, patterns: &[Pattern], entry: &Entry, below_root: &Path) -> bool {
        let name = [normalized(entry.name().as_ref())];
        let mut paths = Vec::new();
        if patterns.iter().any(|pattern| pattern.is_for_paths) {
            let real = self.folders.get(&entry.volume, entry.folder()).real.join(entry.name());
            let shown = entry.path.strip_prefix(".").unwrap_or(&entry.path);
            paths.extend([below_root, shown, &real].map(normalized));
            paths.extend(std::path::absolute(shown).as_deref().map(normalized));
        }
        // Every pattern is tried, so that each one records whether it has matched.
        let mut is_match = false;
        for pattern in patterns {
            let texts = if pattern.is_for_paths { paths.as_slice() } else { &name };
            if texts.iter().any(|text| pattern.globs.is_match(text)) {
                pattern.has_matched.store(true, Relaxed);
                is_match = true;
            }
        }
        is_match
    }
}

impl Pattern {
    fn new(given: &str) -> Result<Pattern> {
        let refuse = |cause: globset::Error| CommandError::usage(escape(&cause.to_string()));
        let text = given.replace(std::path::MAIN_SEPARATOR, "/");
        let trimmed = text.trim_end_matches('/');
        let is_for_paths = trimmed.contains('/');
        // Each form is a literal prefix, and a remainder that may contain wildcards.
        let mut forms =
            vec![(String::new(), normalized(trimmed.trim_start_matches("./").as_ref()))];
        if is_for_paths {
            forms.extend(absolute_form(trimmed));
        }
        let build = |text: String, has_escapes: bool| {
            let mut glob = GlobBuilder::new(&text);
            glob.case_insensitive(true)
                .literal_separator(true)
                .backslash_escape(has_escapes)
                .build()
        };
        let mut globs = GlobSet::builder();
        let mut syntax_error = None;
        for (start, rest) in forms {
            globs.add(build(globset::escape(&format!("{start}{rest}")), false).map_err(refuse)?);
            match build(globset::escape(&start) + &rest, cfg!(unix)) {
                Ok(glob) => _ = globs.add(glob),
                Err(cause) => _ = syntax_error.get_or_insert(refuse(cause)),
            }
        }
        let globs = globs.build().map_err(refuse)?;
        Ok(Pattern { text, is_for_paths, globs, syntax_error, has_matched: AtomicBool::new(false) })
    }
}

/// Resolves the folders at the start of a pattern, as far as they exist. A pattern that starts with
/// a wildcard has no absolute form, since that would also match the folders above a given
/// directory.
fn absolute_form(pattern: &str) -> Option<(String, String)> {
    if pattern.starts_with('*') {
        return None;
    }
    let resolve = |start: &Path| -> Option<(PathBuf, String)> {
        let rest = Path::new(pattern).strip_prefix(start).ok()?;
        Some((openable(start).canonicalize().ok()?, normalized(rest)))
    };
    let (real, rest) = Path::new(pattern).ancestors().skip(1).find_map(resolve)?;
    Some((format!("{}/", normalized(&real).trim_end_matches('/')), rest))
}

fn normalized(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").nfc().collect()
}
