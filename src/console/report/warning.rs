//! Something that the user should know, which is no error.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use strum::IntoStaticStr;

use super::{Remedy, listed, show_path};
use crate::solver::escape::counted;

/// The most paths that a message names. JSON has them all.
const MOST_NAMED: usize = 8;

/// What a notice is about. JSON gives it as a warning's `kind`, so these names are promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    // What a walk passed over.
    UnpickedCase,
    UnpickedFile,
    CaseAmongAnswers,
    UnopenedArchive,
    Unreadable,
    SecondLink,
    InvalidTests,
    NotAnInput,
    Gone,
    NotASource,
    LeftOut,
    OutsideTests,
    // Inputs.
    SkippedLines,
    BeyondStatement,
    BeyondSubtask,
    NotCanonical,
    NoFinalNewline,
    // Answer files.
    Kept,
    AmbiguousAnswer,
    MixedExtensions,
    AnswerForm,
    StaleAnswer,
    NotPruned,
    // Archives.
    DuplicateCase,
    ArchiveName,
    JudgeLimit,
    Statement,
    UnreachedLimit,
    OneAnswer,
    SolutionFails,
    StaleTests,
    // Benchmarks.
    Noisy,
    TooShort,
    TooSmall,
    TooManyThreads,
    Busy,
    Drift,
    NotCompared,
    VersionsDiffer,
    EnginesDiffer,
    PlotName,
    // The rest.
    Waiting,
    Unconfined,
    UnusedFlag,
    UnmatchedPattern,
    LeftOver,
    TooLargeToDraw,
    ExtraPrograms,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub concern: Concern,
    /// The files that it is about.
    pub paths: Vec<PathBuf>,
    pub message: String,
    pub remedy: Option<Remedy>,
}

impl Notice {
    pub fn new(concern: Concern, message: impl Into<String>) -> Self {
        Notice { concern, paths: Vec::new(), message: message.into(), remedy: None }
    }

    pub fn about(concern: Concern, path: &Path, message: impl fmt::Display) -> Self {
        Notice::new(concern, format!("{}: {message}", show_path(path))).with_path(path)
    }

    /// "passed over 2 NOUNs WHY: a, b". `None` if there are no paths.
    pub fn passed_over(
        concern: Concern,
        noun: &str,
        why: &str,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Option<Self> {
        let paths: Vec<PathBuf> = paths.into_iter().collect();
        let names = listed(paths.iter().map(|path| show_path(path)), MOST_NAMED);
        let message = format!("passed over {} {why}: {names}", counted(paths.len(), noun));
        (!paths.is_empty()).then_some(Notice { concern, paths, message, remedy: None })
    }

    pub fn with_path(self, path: &Path) -> Self {
        Notice { paths: vec![path.to_owned()], ..self }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Notice { remedy: Some(remedy), ..self }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
