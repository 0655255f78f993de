//! Reads what a setter wrote: each language's statement, its explanations and its images.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::image::{self, Image};
use super::{DEFAULTS, EXAMPLE, Statement, Statements, file_name, markup};
use crate::batch::test_set::{self, Test};
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::{Entry, SETTINGS_FILE};
use crate::problem::settings::is_language;
use crate::problem::{Group, Problem, file_in, read_at_most, read_text};
use crate::solver::escape::escape;

const MAX_PDF_MEGABYTES: usize = 64;
const MAX_IMAGES: usize = 100;
/// A page embeds an image every time that it is shown, so each use counts toward this limit.
const MAX_MEGABYTES_SHOWN: usize = 32;

struct Reader<'a> {
    problem: &'a Problem,
    sink: &'a dyn Sink,
    images: Vec<Image>,
    bytes_shown: usize,
}

impl Statements {
    /// Reads the statements. Anything that no judge could show is reported to the sink, as a
    /// `statement` error.
    pub fn read(problem: &Problem, samples: &[Test], sink: &dyn Sink) -> Result<Statements> {
        let root = &problem.root;
        let pdf = file_in(root, "statement.pdf");
        let pdf = pdf.map(|file| read_at_most(&file, MAX_PDF_MEGABYTES)).transpose()?;
        let children = root.volume.children(&problem.folder_of(Group::Sample)).unwrap_or_default();
        let mut unused: Vec<PathBuf> = children.into_iter().map(|(path, _)| path).collect();
        unused.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
        let official = test_set::official_samples()?;
        let has_example = samples.iter().any(|sample| sample.case == official[0].case);

        let mut reader = Reader { problem, sink, images: Vec::new(), bytes_shown: 0 };
        let mut by_language = Vec::new();
        let mut unedited = Vec::new();
        for language in languages(problem, sink)? {
            let path = root.path.join(file_name(&language));
            if file_in(root, &file_name(&language)).is_none() {
                let cause = format!(
                    "the main statement is missing; write it, or set `language` in {SETTINGS_FILE} \
                     to that of another statement"
                );
                return Err(CommandError::usage(cause).in_file(&path));
            }
            let typed = reader.read(&path)?;
            if is_default(&typed) {
                unedited.push(path.clone());
            }
            let mut text = reader.prepare(&path, &typed)?;
            let mut example = String::new();
            if has_example && text.contains(EXAMPLE) {
                let own = DEFAULTS.iter().find(|(code, ..)| *code == language);
                example = reader.prepare(&path, own.unwrap_or(&DEFAULTS[0]).2)?;
            }
            text = text.replacen(EXAMPLE, example.trim_end(), 1).replace(EXAMPLE, "");

            let mut explanations = BTreeMap::new();
            for (index, sample) in samples.iter().enumerate() {
                let path = sample.path.with_extension(format!("{language}.md"));
                if unused.extract_if(.., |other| *other == path).count() > 0 {
                    let text = reader.prepare(&path, &reader.read(&path)?)?;
                    if may_be_outdated(&text, sample, &official) {
                        let message = format!(
                            "this may explain an earlier sample; the answer is now {}",
                            sample.answer
                        );
                        sink.warn_about(Kind::STATEMENT, &path, &message);
                    }
                    explanations.insert(index, text.replace(EXAMPLE, ""));
                }
            }
            by_language.push(Statement { language, text, explanations, hides_time_limit: false });
        }

        for path in unedited.iter().filter(|_| unedited.len() < by_language.len()) {
            let message = "this is still fishking's own text, though another language's is not; \
                           rewrite it too, or remove it";
            sink.warn_about(Kind::STATEMENT, path, &message);
        }
        let why = "not named SAMPLE.LANGUAGE.md for a sample and a statement that are there";
        sink.warn_of_skipped(Kind::STATEMENT, "explanation", why, unused);
        Ok(Statements { by_language, images: reader.images, pdf })
    }
}

/// Whether the explanation of a setter's own or edited sample fails to give its answer, or gives
/// the answer of the official sample that had its name.
fn may_be_outdated(explanation: &str, sample: &Test, official: &[Test]) -> bool {
    let text = explanation.replace(',', "");
    let gives = |answer: u64| {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit());
        numbers.any(|number| number.parse() == Ok(answer))
    };
    let number = sample.path.file_stem().and_then(|stem| stem.to_str()?.parse::<usize>().ok());
    match number.and_then(|number| official.get(number.checked_sub(1)?)) {
        Some(original) if original.case == sample.case => false,
        Some(original) if original.answer != sample.answer && gives(original.answer) => true,
        _ => !gives(sample.answer),
    }
}

/// Whether a statement is as `init` wrote it, with the worked example, with its mark, or with
/// neither.
fn is_default(typed: &str) -> bool {
    DEFAULTS.iter().any(|(_, text, example)| {
        let rest = typed.strip_prefix(text.trim_end()).map(str::trim);
        rest.is_some_and(|rest| ["", EXAMPLE, example.trim()].contains(&rest))
    })
}

impl Reader<'_> {
    fn read(&self, path: &Path) -> Result<String> {
        read_text(&Entry::on(self.problem.root.volume.clone(), path.to_owned()))
    }

    /// Returns the Markdown for contestants, and collects the images that it shows.
    fn prepare(&mut self, path: &Path, typed: &str) -> Result<String> {
        let sink = self.sink;
        let draft = Draft::new(path, typed, sink)?;
        draft.check(&self.problem.settings, sink)?;
        let below_root = path.strip_prefix(&self.problem.root.path).unwrap_or(path);
        let folder = below_root.parent().unwrap_or(Path::new(""));
        let mut first_error = None;
        let text = markup::relink(&draft.text, |address, offset| {
            if first_error.is_some() {
                return None;
            }
            if image::is_on_the_web(address) {
                let message = format!(
                    "{} is on another site, so it is not packed, and may show only as a link",
                    escape(address)
                );
                sink.warn_about(Kind::STATEMENT, path, &message);
            }
            let refuse = |why: String| {
                let cause = format!("the image `{address}` {why}");
                first_error = Some(draft.error(Kind::USAGE, offset, &cause));
            };
            self.add_image(folder, address).map_err(refuse).ok()
        });
        first_error.map_or(Ok(text), Err)
    }

    /// Adds an image, and returns its new address.
    fn add_image(&mut self, folder: &Path, address: &str) -> std::result::Result<String, String> {
        if image::is_on_the_web(address) || address.starts_with("data:") {
            return Ok(address.into());
        }
        let path = image::path_of(address, folder)?;
        let known = self.images.iter().position(|image| image.path == path);
        if known.is_none() {
            self.images.push(Image::read(self.problem, &path, &self.images)?);
        }
        let image = &self.images[known.unwrap_or(self.images.len() - 1)];
        self.bytes_shown += image.bytes.len();
        if self.images.len() > MAX_IMAGES || self.bytes_shown > MAX_MEGABYTES_SHOWN << 20 {
            return Err(format!(
                "is one too many: a problem shows at most {MAX_IMAGES}, and \
         {MAX_MEGABYTES_SHOWN} MB in all"
            ));
        }
        Ok(image.name.clone())
    }
}

/// Returns the languages that have a statement, starting with the main one.
fn languages(Problem { root, settings }: &Problem, sink: &dyn Sink) -> Result<Vec<String>> {
    let mut languages: Vec<String> = Vec::new();
    let visit = |name: &OsStr, _| {
        let code =
            name.to_str().and_then(|name| name.strip_prefix("statement.")?.strip_suffix(".md"));
        languages.extend(code.filter(|code| is_language(code)).map(str::to_owned));
    };
    root.volume
        .list(&root.path, visit)
        .map_err(|cause| CommandError::reading(&root.path, &cause))?;
    languages.retain(|language| *language != settings.language);
    languages.sort();
    let drafts = languages.extract_if(.., |code| !is_usual_code(code) && !settings.has_title(code));
    let paths = drafts.map(|code| root.path.join(file_name(&code)));
    let why = "whose language is not a code such as `en` or `pt-BR`, and is not in [titles]";
    sink.warn_of_skipped(Kind::STATEMENT, "statement", why, paths.collect());
    languages.insert(0, settings.language.clone());
    Ok(languages)
}

/// Whether a code is two letters, optionally with a region or a script. That distinguishes `pt-BR`
/// from `old` and `en-draft`.
fn is_usual_code(code: &str) -> bool {
    let (language, variant) = code.split_once('-').unwrap_or((code, ""));
    language.len() == 2 && (variant.len() <= 2 || variant.starts_with(char::is_uppercase))
}
