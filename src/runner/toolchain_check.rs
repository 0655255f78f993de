//! Tries each toolchain on a trivial program, so that a broken one is never blamed on a solution.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use rayon::prelude::*;
use strum::{IntoStaticStr, VariantArray};

use super::build::{AskedLimits, build};
use super::languages::Language;
use super::process::{Ending, isolation};
use super::source::Source;
use super::toolchain::Toolchain;
use crate::console::report::{Advice, CommandError, Kind, Result, Sink, Warning, show_path};
use crate::files::Entry;
use crate::solver::case::limits::MEMORY_LIMIT_MB;
use crate::solver::escape::excerpt;

/// Whether source files are built and run in the sandbox.
#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Confinement {
    /// Use the sandbox wherever the system and the toolchain allow it.
    Auto,
    Require,
    Off,
}

/// For each language's name, a working toolchain, or the reason why there is none.
pub type Toolchains = BTreeMap<&'static str, Result<Toolchain>>;

/// Finds a toolchain for each language. It reports once what cannot use the sandbox, which is an
/// error if the sandbox is required.
pub fn try_toolchains(
    languages: impl Iterator<Item = &'static Language>,
    confinement: Confinement,
    sink: &dyn Sink,
) -> Result<Toolchains> {
    let report = |what: &str| {
        if confinement == Confinement::Require {
            let message = format!("{what}, so they would run with your rights");
            let error = CommandError::new(Kind::START, message);
            return Err(error.with_advice(Advice::ACCEPT_UNCONFINED));
        }
        let message = format!("{what}, so they run with your rights");
        let warning = Warning::new(Kind::UNCONFINED, message);
        sink.warning(&warning.with_advice(Advice::ACCEPT_UNCONFINED));
        Ok(())
    };
    let mut confines = confinement != Confinement::Off;
    if let Some(reason) = isolation::why_no_sandbox().filter(|_| confines) {
        report(&format!("programs get no sandbox, since {reason}"))?;
        confines = false;
    }
    let distinct: BTreeMap<&str, &Language> =
        languages.map(|language| (language.name, language)).collect();
    let toolchains: Toolchains = distinct
        .into_par_iter()
        .map(|(name, language)| (name, first_that_works(language, confines)))
        .collect();
    let unconfined =
        toolchains.values().flatten().filter(|tool| confines && tool.readable.is_none());
    let names: Vec<String> = unconfined.map(|tool| show_path(&tool.path).into_owned()).collect();
    if !names.is_empty() {
        report(&format!("programs get no sandbox with {}, which fails in one", names.join(", ")))?;
    }
    Ok(toolchains)
}

fn first_that_works(language: &'static Language, confines: bool) -> Result<Toolchain> {
    let mut failures = Vec::new();
    for candidate in Toolchain::candidates(language)? {
        let tool = candidate.behind_shim();
        if let Some(confined) = confines.then(|| tool.confined())
            && why_it_fails(&confined).is_none()
        {
            return Ok(confined);
        }
        match why_it_fails(&tool) {
            None => return Ok(tool),
            Some(words) => failures.push(format!("`{}` ({words})", show_path(&tool.path))),
        }
    }
    let title = language.title;
    let cause = format!("cannot build {title}: even a trivial program fails with {}", failures[0]);
    Err(CommandError::new(Kind::START, cause))
}

/// Builds and runs the language's trial program, and returns what went wrong, if anything did.
fn why_it_fails(tool: &Toolchain) -> Option<String> {
    let source = Source {
        entry: Entry::named("trial".into()),
        language: tool.language,
        text: tool.language.trial.into(),
        folder: PathBuf::new(),
        companions: Vec::new(),
    };
    let patient = AskedLimits::of_problem(Duration::from_secs(30), MEMORY_LIMIT_MB);
    let attempt = build(&source, tool, patient).and_then(|build| match &build.result {
        Err(error) => Ok(Some(error.cause.clone())),
        Ok(program) => {
            let run = program.run(Stdio::null(), build.limits)?;
            let has_passed = matches!(run.ending, Ending::Exited(status) if status.success());
            Ok((!has_passed).then(|| format!("it does not run: {}", excerpt(&run.stderr))))
        }
    });
    attempt.unwrap_or_else(|error| Some(error.cause.to_string()))
}
