//! Reads and writes answer files, and decides when an existing one may be replaced.

use std::cell::Cell;
use std::io;
use std::path::Path;

use super::answers::Answers;
use crate::console::report::{Advice, CommandError, Result, Warning, listed};
use crate::console::system::within_memory;
use crate::files::naming::owners::{Owners, Targets};
use crate::files::volume::Volume;
use crate::files::write::atomic::{self, Decision, Written};
use crate::files::{Entry, is_gz, read};
use crate::solver::escape::excerpt;
use crate::solver::parse::{self, lenient};

/// What an answer file's path currently contains.
#[derive(Debug, PartialEq, Eq)]
pub enum Contents {
    /// The file is absent or empty.
    Missing,
    /// The file contains numbers. `lines` has one per line, whatever the file's layout.
    Numbers { lines: String, form: Form },
    /// The file contains numbers that form a case.
    Input(String),
    /// The file contains something else, such as source code or a compiler's `a.out`. This is how
    /// it starts.
    Foreign(String),
}

/// How the numbers of an answer file are written.
#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    /// Only digits and white space, which is what a judge compares.
    Plain,
    /// Numbered lines such as `#1 5`. This is the start of the text.
    Numbered(String),
    /// Numbers with quotes, commas, a BOM or similar. This is the start of the text.
    Decorated(String),
}

impl Contents {
    /// Returns the start of the text, if it has numbers in a form that a judge would not accept.
    pub fn odd_form(&self) -> Option<&str> {
        match self {
            Contents::Numbers { form: Form::Numbered(text) | Form::Decorated(text), .. } => {
                Some(text)
            }
            _ => None,
        }
    }
    /// Returns what the file has where the answers should be, one item per line.
    pub fn lines(&self) -> &str {
        match self {
            Contents::Missing => "",
            Contents::Numbers { lines, .. } | Contents::Input(lines) | Contents::Foreign(lines) => {
                lines
            }
        }
    }

    pub fn is_right(&self, answers: &Answers) -> bool {
        !matches!(self, Contents::Foreign(_)) && self.lines() == answers.text()
    }

    /// Returns the reason why the file at `path` must not be replaced, if there is one. `lead` is
    /// the start of that sentence.
    pub fn protection(&self, path: &Path, force: bool, lead: &str) -> Option<Warning> {
        let kept = |reason: &str| atomic::kept(path, &format!("{lead} it contains {reason}"));
        match self {
            Contents::Numbers { lines, .. } if !force => Some(
                kept(&format!("a different answer, {}", first_few(lines)))
                    .with_advice(Advice::FORCE),
            ),
            Contents::Missing | Contents::Numbers { .. } => None,
            Contents::Input(_) => Some(kept("an input, which is never replaced")),
            Contents::Foreign(_) => {
                Some(kept("something other than numbers, which is never replaced"))
            }
        }
    }
}

pub fn first_few(lines: &str) -> String {
    const SHOWN: usize = 5;
    let first: Vec<&str> = lines.lines().take(SHOWN).collect();
    listed(first.iter(), SHOWN) + if lines.lines().nth(SHOWN).is_some() { ", …" } else { "" }
}

/// Like `read`, but uses as few system calls as possible if the file is right.
pub fn read_against(file: &Entry, answers: &Answers) -> Result<Contents> {
    if read::contains_exactly(file, answers.text().as_bytes()) {
        return Ok(Contents::Numbers { lines: answers.text().into(), form: Form::Plain });
    }
    read(file, answers.count())
}

/// Reads and classifies a file. `cases` is the number of answers that it should contain.
pub fn read(file: &Entry, cases: usize) -> Result<Contents> {
    let is_absent = match &file.volume {
        Volume::Disk => {
            file.path.metadata().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound)
        }
        Volume::Archive(archive) => archive.length(&file.path).is_err(),
    };
    if is_absent {
        return Ok(Contents::Missing);
    }
    // Checking the start first avoids reading all of a large file that is not an answer file.
    const START: usize = 1 << 12;
    let start =
        read::read_start(file, START).map_err(|cause| CommandError::reading(&file.path, &cause))?;
    let is_whole = start.len() < START && !is_gz(file.name());
    if !is_whole
        && !start.starts_with(b"\xff\xfe")
        && !start.starts_with(b"\xfe\xff")
        && start.contains(&0)
    {
        return Ok(Contents::Foreign(first_words(&start)));
    }
    let read_all =
        || Ok(classify(&if is_whole { start.into() } else { read::read_any(file)? }, cases));
    within_memory(read_all).map_err(|error: CommandError| error.in_file(&file.path))
}

/// Classifies a file's bytes. The first matching row applies.
///
/// | The bytes | Are |
/// | --- | --- |
/// | lines such as `#1 5` | `Numbers`, numbered |
/// | anything else that is not only numbers | `Foreign` |
/// | blank | `Missing` |
/// | the numbers of a case | `Input` |
/// | digits and white space | `Numbers`, plain |
/// | numbers among quotes, commas, signs or a BOM | `Numbers`, decorated |
fn classify(bytes: &[u8], cases: usize) -> Contents {
    let Some(lines) = lenient::numbers_only(bytes) else {
        return match numbered(bytes) {
            Some(lines) => Contents::Numbers { lines, form: Form::Numbered(first_words(bytes)) },
            None => Contents::Foreign(first_words(bytes)),
        };
    };
    if lines.is_empty() {
        Contents::Missing
    } else if spells_a_case(bytes, &lines, cases) {
        Contents::Input(lines)
    } else if words(bytes).eq(words(lines.as_bytes())) {
        Contents::Numbers { lines, form: Form::Plain }
    } else {
        Contents::Numbers { lines, form: Form::Decorated(first_words(bytes)) }
    }
}

/// Returns the lines of a file that contains only answers, one per line. A truncated case does not
/// qualify, because it has several numbers per line.
pub fn answers_alone(file: &Entry) -> Result<Option<String>> {
    let Contents::Numbers { lines, form } = read(file, 1)? else {
        return Ok(read::contains_exactly(file, b"").then(String::new));
    };
    let text = lenient::to_utf8(&read::read_any(file)?)?;
    let rows = text.split(|byte| b"\r\n".contains(byte)).filter(|row| !row.trim_ascii().is_empty());
    let is_one_a_line = matches!(form, Form::Numbered(_)) || rows.count() == lines.lines().count();
    let are_answers = lines.lines().all(|line| line.parse::<u64>().is_ok());
    Ok((is_one_a_line && are_answers).then_some(lines))
}

fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Returns the start of a text, with runs of white space removed so that they cannot hide the rest.
fn first_words(bytes: &[u8]) -> String {
    let first: Vec<&[u8]> =
        words(bytes).take(20).map(|word| &word[..word.len().min(200)]).collect();
    excerpt(&first.join(&b' ')).replace('\u{feff}', "\\u{feff}")
}

/// Whether numbers should be treated as a case. A list of answers can also happen to form a case.
/// It is treated as answers if it has one for each case, or if the case would have no sharks.
fn spells_a_case(bytes: &[u8], lines: &str, cases: usize) -> bool {
    let count = lines.lines().count();
    let is_one_a_line = bytes.iter().filter(|&&byte| byte == b'\n').count() + 1 >= count;
    count >= 3
        && !(is_one_a_line && (count == cases || count == 3))
        && parse::read(bytes, &parse::Ignore).is_ok()
}

/// Returns the answers from lines such as `#1 5` or `Case #1: 5`, which must be numbered from 1.
fn numbered(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8(lenient::to_utf8(bytes).ok()?).ok()?;
    let mut answers = String::new();
    for (line, number) in text.lines().map(str::trim).filter(|line| !line.is_empty()).zip(1_u64..) {
        let (label, answer) = line.rsplit_once([' ', '\t', ':'])?;
        let label = label.trim_end_matches([' ', '\t', ':']).to_ascii_lowercase();
        let counted =
            label.strip_prefix("case").or(label.strip_prefix('#'))?.trim_start_matches([' ', '#']);
        if counted.parse() != Ok(number) {
            return None;
        }
        answers += &format!("{}\n", answer.parse::<i128>().ok()?);
    }
    Some(answers)
}

/// The options for writing answer files.
#[derive(Clone, Copy, Default)]
pub struct Writing {
    pub force: bool,
    /// Whether to report what would happen without changing anything.
    pub is_dry_run: bool,
}

/// What happened to one file.
pub struct FileResult<'a> {
    pub path: &'a Path,
    pub written: Written,
    /// The answers that the file lost, one per line. A change of form alone loses none.
    pub held: Option<&'a str>,
}

/// The result of an attempt to write an answer file.
pub enum Update {
    Done(Written),
    /// The file contains these different answers. It may be replaced once it is saved in the undo
    /// zip.
    Deferred {
        held: String,
    },
}

/// Writes `answers` to `file`, unless that would lose different answers.
pub fn write(file: &Entry, answers: &Answers, writing: Writing, owners: &Owners) -> Result<Update> {
    // Most files are either right or absent, and the folder's listing already says which to expect.
    let bytes = answers.text().as_bytes();
    if read::contains_exactly(file, bytes) {
        return Ok(Update::Done(Written::Unchanged));
    }
    if !file.is_regular && !writing.is_dry_run && atomic::create(&file.path, bytes) == Ok(true) {
        return Ok(Update::Done(Written::New));
    }
    let was_empty = Cell::new(false);
    let held = Cell::new(None);
    let decide = || {
        let contents = read(file, answers.count())?;
        was_empty.set(contents == Contents::Missing);
        let decision = decide(file, &contents, answers, writing.force, owners);
        let loses_answers = !was_empty.get() && !contents.is_right(answers);
        if loses_answers && matches!(decision, Decision::ReplaceUnsynced) {
            atomic::check_replaceable(&file.path)?;
            held.set(Some(contents.lines().to_owned()));
            return Ok(Decision::Leave);
        }
        Ok(decision)
    };
    let written = match writing.is_dry_run {
        true => atomic::foresee(&file.path, bytes, decide)?,
        false => atomic::write(&file.path, bytes, decide)?,
    };
    Ok(match held.take() {
        Some(held) => Update::Deferred { held },
        None if was_empty.get() && written == Written::Replaced => Update::Done(Written::New),
        None => Update::Done(written),
    })
}

/// Decides what to do with a file whose bytes differ from `answers`. The first matching row
/// applies. "Left" counts as unchanged, and "kept" counts as a failure.
///
/// | The file | Without `force` | With it |
/// | --- | --- | --- |
/// | is compressed, and right as a judge reads it | left | left |
/// | is compressed | kept | kept |
/// | is right, but numbered as in `#1 5` | kept | replaced |
/// | is right in any other form | replaced | replaced |
/// | has a link to it | kept | kept |
/// | is empty | replaced | replaced |
/// | contains other numbers | kept | replaced |
/// | contains a case, or anything but numbers | kept | kept |
fn decide(
    file: &Entry,
    contents: &Contents,
    answers: &Answers,
    force: bool,
    owners: &Owners,
) -> Decision {
    let is_packed = is_gz(file.name());
    let lead = format!("the answer is {}, but", first_few(answers.text()));
    let kept = |reason: &str| atomic::kept(&file.path, &format!("{lead} {reason}"));
    let right_form = match contents {
        Contents::Numbers { form, .. } if contents.is_right(answers) => Some(form),
        _ => None,
    };
    match right_form {
        Some(Form::Plain) if is_packed => Decision::Leave,
        _ if is_packed => Decision::Keep(kept("it contains something else, and is compressed")),
        Some(Form::Numbered(text)) if !force => {
            let reason = format!("it contains {text}, which a judge would not read");
            Decision::Keep(kept(&reason).with_advice(Advice::FORCE))
        }
        Some(_) => Decision::ReplaceUnsynced,
        None if owners.is_linked_to(&file.path) => {
            Decision::Keep(kept("it contains another, and some file is a link to it"))
        }
        None => contents
            .protection(&file.path, force, &lead)
            .map_or(Decision::ReplaceUnsynced, Decision::Keep),
    }
}

/// Returns those of an input's answer files that contain numbers other than its `answers`.
pub fn stale(targets: &Targets, answers: &Answers) -> Vec<Entry> {
    let is_stale = |target: &Entry| {
        let contents = read_against(target, answers);
        contents.is_ok_and(|contents| {
            matches!(contents, Contents::Numbers { .. }) && !contents.is_right(answers)
        })
    };
    targets.iter().flatten().filter(|target| is_stale(target)).cloned().collect()
}

/// Returns the files that contain numbers, each with its numbers, one per line.
pub fn with_numbers(files: &[Entry]) -> Vec<(&Entry, String)> {
    let mut found = Vec::new();
    for file in files {
        if let Ok(Contents::Numbers { lines, .. }) = read(file, 1) {
            found.push((file, lines));
        }
    }
    found
}
