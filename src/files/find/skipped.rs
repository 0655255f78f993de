//! Warns about anything that a walk skipped and that could be a test.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::role::{self, Classifier};
use super::walk::Walked;
use crate::console::report::{Advice, CommandError, Kind, Sink, Warning, listed, show_path};
use crate::files::archive::is_archive_name;
use crate::files::naming::names;
use crate::files::naming::words::{self, Side};
use crate::files::read::text::TextKind;
use crate::files::{Entry, read};
use crate::solver::escape::counted;

/// Gives one warning for each kind of skipped file.
pub fn warn(walked: &Walked, classifier: Classifier, sink: &dyn Sink) {
    let extensions: HashSet<Option<&OsStr>> = if walked.others.is_empty() {
        HashSet::new()
    } else {
        walked.inputs.iter().map(|input| input.path.extension()).collect()
    };
    let other = |entry: &Entry| {
        warning_kind(entry, classifier, extensions.contains(&entry.path.extension()))
    };
    let answer =
        |entry: &Entry| is_misnamed_case(entry, classifier).then_some(Kind::CASE_AMONG_ANSWERS);
    let others = walked.others.par_iter().filter_map(|entry| Some((other(entry)?, entry)));
    let answers = walked.answers.par_iter().filter_map(|entry| Some((answer(entry)?, entry)));
    let missed: Vec<(Kind, &Entry)> = others.chain(answers).collect();

    let of_kind = |kind: Kind| -> Vec<PathBuf> {
        missed.iter().filter(|(own, _)| *own == kind).map(|(_, file)| file.path.clone()).collect()
    };
    let cases = of_kind(Kind::UNPICKED_CASE);
    let why = if cases.len() == 1 { "that begins like a case" } else { "that begin like a case" };
    if let Some(warning) = Warning::skipped(Kind::UNPICKED_CASE, "file", why, cases) {
        sink.warning(&Warning { advice: Some(Advice::name_it(&warning.paths[0])), ..warning });
    }
    for (kind, noun, why) in [
        (Kind::UNPICKED_FILE, "file", "named like a test"),
        (Kind::CASE_AMONG_ANSWERS, "case", "with an answer's name or place"),
        (Kind::UNOPENED_ARCHIVE, "archive", "that a walk does not open"),
        (Kind::UNREADABLE, "file", "that cannot be read"),
    ] {
        sink.warn_of_skipped(kind, noun, why, of_kind(kind));
    }
    let why = "to a folder that is reached another way";
    sink.warn_of_skipped(Kind::SECOND_LINK, "link", why, walked.second_links.clone());
    for folder in &walked.invalid_folders {
        let message = "skipped, since a Kattis package keeps its invalid tests here";
        sink.warn_about(Kind::INVALID_TESTS, folder, &message);
    }
}

/// Returns the kind of warning that a skipped file needs, if any. `is_like_inputs` says whether
/// some input has the same extension.
fn warning_kind(entry: &Entry, classifier: Classifier, is_like_inputs: bool) -> Option<Kind> {
    if is_archive_name(entry.name()) {
        return Some(Kind::UNOPENED_ARCHIVE);
    }
    // If patterns select the inputs, the user chose to skip the other files.
    if classifier.patterns.select_inputs() {
        return None;
    }
    if names::is_hidden(entry.name()) {
        return Some(Kind::UNPICKED_FILE);
    }
    let extension = Path::new(names::without_gz(entry.name())).extension().unwrap_or_default();
    let has_input_word = || words::has_word(entry.below_root().as_os_str(), Side::Input);
    match read::sniff_file(entry) {
        Err(_) => Some(Kind::UNREADABLE),
        Ok(TextKind::Case) if names::is_backup(entry.name()) => Some(Kind::UNPICKED_FILE),
        Ok(_) if names::is_backup(entry.name()) => None,
        Ok(TextKind::Case) => Some(Kind::UNPICKED_CASE),
        // A source file or a README may quote a case without being a test.
        Ok(TextKind::CaseAmongNotes)
            if is_like_inputs || names::is_one_of(extension, &["", "txt"]) =>
        {
            Some(Kind::UNPICKED_CASE)
        }
        Ok(_) => (is_like_inputs && has_input_word()).then_some(Kind::UNPICKED_FILE),
    }
}

/// Whether a file with an answer's name contains a case. Opening every `X.out` would double the
/// time of a run, so only the suspicious ones are opened.
fn is_misnamed_case(answer: &Entry, classifier: Classifier) -> bool {
    let is_in_doubt = classifier.patterns.pick(answer)
        || classifier.naming.pairs.is_empty()
            && !names::has_answer_extension(answer.name())
            && !has_input(answer, classifier);
    is_in_doubt && role::begins_like_a_case(answer)
}

fn has_input(answer: &Entry, classifier: Classifier) -> bool {
    !classifier.folders.partners(&classifier.folders.locate(answer), Side::Answer).is_empty()
}

/// Builds the error for a directory in which no input was found.
pub fn no_input(walked: &Walked, classifier: Classifier) -> CommandError {
    let all: Vec<&Entry> =
        walked.others.iter().chain(&walked.answers).chain(&walked.excluded).collect();
    let examples = listed(all.iter().map(|entry| show_path(entry.name().as_ref())), 3);
    let skipped = match all.len() {
        0 => "it contains no visible file".to_owned(),
        count => format!("skipped {} ({examples})", counted(count, "file")),
    };
    if !classifier.is_usual() {
        return CommandError::usage(format!(
            "no input here: {skipped}. No pattern matched, and none ever picks an answer file"
        ));
    }
    let error = CommandError::usage(format!(
        "no input here: {skipped}. An input begins with a case, or has a name such as X.in"
    ));
    let is_case =
        |file: &&Entry| warning_kind(file, classifier, false) == Some(Kind::UNPICKED_CASE);
    match walked.others.iter().find(is_case) {
        Some(file) => error.with_advice(Advice::name_it(&file.path)),
        None => error,
    }
}
