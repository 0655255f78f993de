//! The patterns that pick files, and those that leave files and folders out.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::app::files::Entry;
use crate::app::report::{Fault, Result};
use crate::escape::escape;

#[derive(Default)]
pub struct Patterns {
    picking: GlobSet,
    excluding: GlobSet,
}

impl Patterns {
    /// One of `globs` that starts with `!` excludes too.
    pub fn new(globs: &[String], excludes: &[String]) -> Result<Patterns> {
        let picking = globs.iter().map(String::as_str).filter(|glob| !glob.starts_with('!'));
        let negated = globs.iter().filter_map(|glob| glob.strip_prefix('!'));
        Ok(Patterns {
            picking: compile(picking)?,
            excluding: compile(negated.chain(excludes.iter().map(String::as_str)))?,
        })
    }

    /// Whether patterns pick the inputs, in place of the usual names.
    pub fn do_the_picking(&self) -> bool {
        !self.picking.is_empty()
    }

    pub fn pick(&self, entry: &Entry) -> bool {
        matches(&self.picking, entry)
    }

    pub fn exclude(&self, entry: &Entry) -> bool {
        matches(&self.excluding, entry)
    }

    /// A file that was named is left out with any of the folders on its path.
    pub fn exclude_named(&self, path: &Path) -> bool {
        let mut ancestors = path.ancestors().filter(|path| path.file_name().is_some());
        !self.excluding.is_empty()
            && ancestors.any(|path| self.exclude(&Entry::named(path.to_owned())))
    }
}

/// A pattern is tried on the name, on the path below the given directory, and on the path as shown.
fn matches(globs: &GlobSet, entry: &Entry) -> bool {
    let fits = |path: &Path| globs.is_match(path.to_string_lossy().nfc().collect::<String>());
    !globs.is_empty()
        && (fits(entry.name().as_ref())
            || fits(entry.below_root())
            || fits(entry.path.strip_prefix(".").unwrap_or(&entry.path)))
}

fn compile<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<GlobSet> {
    let refuse = |cause: globset::Error| Fault::usage(escape(&cause.to_string()));
    let mut globs = GlobSet::builder();
    for pattern in patterns {
        let pattern: String = pattern.replace(std::path::MAIN_SEPARATOR, "/").nfc().collect();
        let mut glob = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'));
        globs.add(glob.case_insensitive(true).literal_separator(true).build().map_err(refuse)?);
    }
    globs.build().map_err(refuse)
}
