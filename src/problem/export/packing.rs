//! Collects the contents of an archive, and writes it.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::archive::{self, Member};
use super::layouts::{JudgeLayout, Platform};
use super::package::{Package, SecretTest, sample_name};
use crate::batch::answers::Answers;
use crate::batch::estimate::memory_for_largest;
use crate::batch::test_set::Test;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::files::Entry;
use crate::files::write::atomic::{self, Decision, Written};
use crate::files::write::output::{OutputKind, is_same_file};
use crate::problem::statement::image::is_on_the_web;
use crate::problem::statement::{self, Samples, Scoring, Statement, markup};
use crate::solver::escape::{escape, excerpt};

/// The contents of an archive, while a judge's packer adds to them.
pub struct Packing<'a> {
    pub package: &'a Package,
    pub layout: &'static JudgeLayout,
    /// The single folder that contains everything, if the judge wants one.
    pub folder: Option<String>,
    /// All the files that are not tests.
    files: Vec<Member>,
    /// The tests, each with the paths of its input and its answer.
    tests: Vec<([String; 2], &'a Test)>,
    /// The number of samples that contestants see.
    pub sample_count: usize,
    /// Notes on what the judge cannot store, and on what is left for the user to do.
    pub notes: Vec<String>,
    /// The notes which say that something was omitted.
    pub losses: Vec<String>,
    pub sink: &'a dyn Sink,
    /// The errors that were already reported. Several languages may have the same one.
    refusals: Vec<String>,
    /// The tests' new names. This is empty if every test kept its own name.
    pub names: Vec<PackedName>,
}

/// The name that a problem's test got in the archive.
#[derive(Serialize)]
pub struct PackedName {
    pub number: usize,
    /// The path of its input in the archive.
    pub file: String,
    pub subtask: String,
    /// The path of its input: below the problem's `tests` folder, or else as it was given.
    pub name: String,
}

impl<'a> Packing<'a> {
    pub fn new(package: &'a Package, layout: &'static JudgeLayout, sink: &'a dyn Sink) -> Self {
        Packing {
            package,
            layout,
            folder: None,
            files: Vec::new(),
            tests: Vec::new(),
            sample_count: package.samples.len(),
            notes: Vec::new(),
            losses: Vec::new(),
            sink,
            refusals: Vec::new(),
            names: Vec::new(),
        }
    }

    /// Adds a file. Several statements may show the same image, so a path that exists already is
    /// left unchanged.
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let path = path.into();
        if self.files.iter().all(|(known, _)| *known != path) {
            self.files.push((path, bytes.into()));
        }
    }

    pub fn add_yaml(&mut self, path: impl Into<String>, value: Value) -> Result<()> {
        let text = serde_saphyr::to_string(&value).map_err(|cause| {
            CommandError::new(Kind::WRITE, format!("cannot write YAML: {cause}"))
        })?;
        self.add(path, text);
        Ok(())
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Adds a note that something was omitted. `--quiet` does not hide it.
    pub fn lose(&mut self, note: impl Into<String>) {
        let note = note.into();
        self.note(&note);
        self.losses.push(note);
    }

    /// Reports the error that the judge would lose this part of a language's statement.
    pub fn refuse(&mut self, language: &str, what: &str, advice: &str) {
        let cause =
            escape(&format!("{} would lose {what}; {advice}", self.layout.name)).into_owned();
        if !self.refusals.contains(&cause) {
            let folder = self.package.folder.clone().unwrap_or_default();
            let path = folder.join(statement::file_name(language));
            self.sink.error(&CommandError::new(Kind::STATEMENT, &cause).in_file(&path));
            self.refusals.push(cause);
        }
    }

    /// Puts a statement's images in `folder`, and returns the Markdown that shows them there. The
    /// judge accepts PNG, JPEG and optionally one `other` extension.
    pub fn add_images(
        &mut self,
        language: &str,
        markdown: &str,
        folder: &str,
        other: Option<&str>,
    ) -> String {
        let package = self.package;
        markup::relink(markdown, |address, _| {
            let Some(image) = package.statements.image(address) else {
                if self.layout.platform == Platform::Dmoj && is_on_the_web(address) {
                    return Some(address.into());
                }
                self.refuse_image(language, address);
                return None;
            };
            let Some(taken) = image.in_common_format(other) else {
                let what = format!("the image {}", image.path.display());
                self.refuse(language, &what, "put a PNG of the same name beside it");
                return None;
            };
            self.add(format!("{folder}{}", taken.name), taken.bytes.as_slice());
            Some(taken.name.clone())
        })
    }

    /// Refuses images from the web, for a judge that gets HTML, in which they would only be links.
    pub fn refuse_web_images(&mut self, statements: &[Statement]) {
        for statement in statements {
            let markdown = self.package.markdown(statement, Samples::Omitted, Scoring::PassOrFail);
            markup::relink(&markdown, |address, _| {
                if is_on_the_web(address) {
                    self.refuse_image(&statement.language, address);
                }
                None
            });
        }
    }

    fn refuse_image(&mut self, language: &str, address: &str) {
        let what = format!("the image {}", excerpt(address.as_bytes()));
        self.refuse(language, &what, "save it as a file in the problem's folder");
    }

    /// Notes that `needs` is lost, for a judge that has subtasks but cannot make one depend on
    /// another.
    pub fn note_lost_needs(&mut self) {
        if self.package.settings.has_needs() {
            self.lose("it cannot store `needs`, so only its own tests decide a subtask's points");
        }
    }

    pub fn add_samples(&mut self, folder: &str, extension: &str) {
        for (index, sample) in self.package.samples.iter().enumerate() {
            let stem = format!("{folder}{}", sample_name(index));
            self.tests.push(([format!("{stem}.in"), format!("{stem}.{extension}")], sample));
        }
    }

    /// Adds the tests under their own names. `place` returns a test's path without its extension.
    pub fn add_named_tests(&mut self, place: impl Fn(&SecretTest) -> String, extension: &str) {
        let tests = &self.package.tests;
        let paths = |index: usize| {
            let stem = place(&tests[index]);
            [format!("{stem}.in"), format!("{stem}.{extension}")]
        };
        self.add_tests(1, tests.iter().any(|test| test.is_renamed), paths);
    }

    pub fn add_numbered_tests(&mut self, folder: &str) {
        let Packing { layout, package, .. } = *self;
        let paths = |index: usize| {
            layout.numbered_paths(index, package.tests.len()).map(|path| format!("{folder}{path}"))
        };
        self.add_tests(layout.first_number, true, paths);
    }

    fn add_tests(
        &mut self,
        first_number: usize,
        lists_names: bool,
        paths_of: impl Fn(usize) -> [String; 2],
    ) {
        for (index, secret) in self.package.tests.iter().enumerate() {
            let paths = paths_of(index);
            if lists_names {
                let folder = secret.source.split('/').next().filter(|_| !self.package.is_bare());
                self.names.push(PackedName {
                    number: first_number + index,
                    file: paths[0].clone(),
                    subtask: folder.unwrap_or_default().into(),
                    name: secret.source.clone(),
                });
            }
            self.tests.push((paths, &secret.test));
        }
    }

    /// Builds the archive, and writes it atomically. `inputs` are the files that it was made from.
    pub fn write(&self, path: &Path, force: bool, inputs: &[Entry]) -> Result<Written> {
        let sink = self.sink;
        sink.progress().begin(self.tests.len(), "tests packed");
        let folder = self.folder.as_ref().map_or(String::new(), |name| format!("{name}/"));
        let group = |index: usize| {
            if let Some((path, bytes)) = self.files.get(index) {
                return vec![(format!("{folder}{path}"), bytes.clone())];
            }
            sink.progress().advance();
            let ([input, answer], test) = &self.tests[index - self.files.len()];
            vec![
                (format!("{folder}{input}"), test.case.to_bytes()),
                (format!("{folder}{answer}"), Answers::one(test.answer).text().into()),
            ]
        };
        let needed = memory_for_largest(self.package.tests.iter().map(|secret| &secret.test.case));
        let bytes = archive::zip(self.files.len() + self.tests.len(), needed, group)
            .map_err(|cause| CommandError::writing(path, &cause))?;
        let keep = |reason: &str| Decision::Keep(atomic::kept(path, reason));
        atomic::write(path, &bytes, || {
            Ok(if !OutputKind::TestArchive.fits(path) {
                keep("it is not an archive that fishking exported, so it is never replaced")
            } else if inputs.iter().any(|input| is_same_file(path, input.file())) {
                keep("this run reads it, so it is never replaced")
            } else {
                Decision::if_forced(path, force)
            })
        })
    }
}
