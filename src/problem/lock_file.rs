//! The lock file, `problem.lock`. It records the seed, and a hash of each test that `init`
//! generated. That proves that a test came from `init`, and that nobody has edited it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::generated::Generated;
use super::settings::ProblemSettings;
use super::{file_in, first_conflict_marker, read_text};
use crate::console::report::{CommandError, Result, shell_word};
use crate::files::write::atomic::{self, Decision, Written};
use crate::files::{Entry, read};
use crate::solver::case::limits::Limits;
use crate::solver::escape::escape;

pub const LOCK_FILE: &str = "problem.lock";
const HEADING: &str =
    "# `fishking init` writes this. It contains the seed, so keep it private.\n\n";

/// The contents of `problem.lock`.
#[derive(Default, Serialize, Deserialize)]
pub struct LockFile {
    /// The seed is a string, since TOML's integers end at 2⁶³ − 1.
    seed: String,
    /// The `fingerprint` of the settings, if they produce every test listed here. Format version 5
    /// does not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_for: Option<String>,
    /// The hashes, keyed by the tests' paths below `tests`, with `/` as the separator.
    pub tests: BTreeMap<String, String>,
}

impl LockFile {
    pub fn new(seed: u64) -> LockFile {
        LockFile { seed: seed.to_string(), ..LockFile::default() }
    }

    pub fn seed(&self) -> Option<u64> {
        self.seed.parse().ok()
    }

    pub fn has_hash(&self, hash: &str) -> bool {
        self.tests.values().any(|own| own == hash)
    }

    /// Whether `init` generated a test with this hash, but would not do so now. The test's name
    /// does not matter, so a renamed subtask hides nothing.
    pub fn is_stale(&self, hash: &str, current: &[Generated]) -> bool {
        self.has_hash(hash) && current.iter().all(|test| test.hash != hash)
    }

    /// Reads the lock file. If the folder has none, the result is empty.
    pub fn read(root: &Entry) -> Result<LockFile> {
        let Some(file) = file_in(root, LOCK_FILE) else { return Ok(LockFile::default()) };
        let text = read_text(&file)?;
        if first_conflict_marker(&text).is_some() {
            let cause = format!(
                "it has a merge conflict; keep either side, then run `fishking init {} --redraw`",
                shell_word(&root.path)
            );
            return Err(CommandError::usage(cause).in_file(&file.path));
        }
        let damaged = |cause: &str| {
            let cause = format!("it is damaged ({}); restore it from a copy", escape(cause));
            CommandError::usage(cause).in_file(&file.path)
        };
        let lock: LockFile = toml::from_str(&text).map_err(|e| damaged(e.message()))?;
        lock.seed().map(|_| lock).ok_or_else(|| damaged("`seed` is not a whole number"))
    }

    /// Writes the lock file. The old one must have been `read` first, which shows that it is safe
    /// to replace.
    pub fn write(&self, root: &Entry) -> Result<Written> {
        let body = toml::to_string(self).map_err(|cause| CommandError::usage(cause.to_string()))?;
        let text = format!("{HEADING}{body}");
        atomic::write(&root.path.join(LOCK_FILE), text.as_bytes(), || Ok(Decision::Replace))
    }
}

/// Hashes everything that the generated tests depend on. While the hash is unchanged, `export`
/// knows that they are current without generating them again.
pub fn fingerprint(settings: &ProblemSettings, seed: u64) -> String {
    let bounds = |limits: Limits| limits.spans().map(|span| [span.low, span.high]);
    let mut text = format!("{seed} {:?}", bounds(settings.declared));
    for subtask in &settings.subtasks {
        text += &format!(" {:?} {:?}", bounds(subtask.limits), subtask.needs);
    }
    hash(text.as_bytes())
}

/// Returns the `hash` of a file. One that cannot be read gets a hash that matches no test.
pub fn hash_of(test: &Entry) -> String {
    read::read_any(test).map(|text| hash(&text)).unwrap_or_default()
}

/// Returns the XXH3-128 of a test's text, ignoring carriage returns, which git may add on Windows.
pub fn hash(text: &[u8]) -> String {
    let mut hasher = Xxh3Default::new();
    for part in text.split(|&byte| byte == b'\r') {
        hasher.update(part);
    }
    format!("{:032x}", hasher.digest128())
}
