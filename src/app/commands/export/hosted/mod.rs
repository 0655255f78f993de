//! Packs a problem's folder, with all that the judge's format can hold.

mod kattis;
mod sites;

use std::collections::HashSet;
use std::ffi::OsStr;

use serde_json::Value;

use super::layouts::{JudgeLayout, Platform};
use super::packing::{PackedName, Packing};
use super::warn_of_duplicates;
use crate::app::commands::export::layouts::Numbering;
use crate::app::pipeline::test_set::Test;
use crate::app::problem::markup;
use crate::app::problem::settings::{ProblemSettings, Subtask};
use crate::app::problem::statement::{self, Samples, Statement};
use crate::app::problem::{Problem, TESTS_FOLDER};
use crate::app::report::{Fault, Result, Sink};
use crate::error::ErrorKind;

pub struct Hosted<'a> {
    settings: &'a ProblemSettings,
    /// The main language's comes first.
    statements: Vec<Statement>,
    pdf: Option<Vec<u8>>,
    samples: Vec<Test>,
    /// In the order of the subtasks.
    tests: Vec<SecretTest<'a>>,
}

struct SecretTest<'a> {
    test: Test,
    subtask: &'a Subtask,
    /// Its input below the problem's `tests` folder.
    source: String,
    /// Its name within its subtask, in the characters that every judge takes.
    stem: String,
    /// Whether that differs from its file's own name.
    is_renamed: bool,
}

impl SecretTest<'_> {
    /// Its name among the tests of all subtasks.
    fn flat_name(&self) -> String {
        format!("{}-{}", self.subtask.name, self.stem)
    }
}

impl<'a> Hosted<'a> {
    pub fn new(problem: &'a Problem, all: Vec<Test>, sink: &dyn Sink) -> Result<Self> {
        warn_of_duplicates(&all.iter().collect::<Vec<_>>(), sink);
        let mut samples = Vec::new();
        let mut tests = Vec::new();
        let mut taken = HashSet::new();
        for test in all {
            let Some(subtask) = problem.subtask_of(&test.path) else {
                samples.push(test);
                continue;
            };
            let below_tests = test.path.strip_prefix(problem.root.path.join(TESTS_FOLDER));
            let parts = below_tests.unwrap_or(&test.path).iter().map(OsStr::to_string_lossy);
            let mut source = parts.collect::<Vec<_>>().join("/");
            let in_subtask = source.split_once('/').map_or("", |(_, rest)| rest);
            let mut own =
                in_subtask.rsplit_once('.').map_or(in_subtask, |(stem, _)| stem).to_owned();
            if test.is_one_of_many {
                own += &format!("-{}", test.number);
                source += &format!(" (case {})", test.number);
            }
            let stem = free_stem(&own, subtask, &mut taken);
            tests.push(SecretTest { test, subtask, source, is_renamed: stem != own, stem });
        }
        let statements = problem.statements()?;
        Ok(Hosted { settings: &problem.settings, statements, pdf: problem.pdf()?, samples, tests })
    }

    pub fn packing(&self, layout: &JudgeLayout, sink: &dyn Sink) -> Result<Packing<'_>> {
        let mut packing = Packing {
            secret_count: self.tests.len(),
            sample_count: self.samples.len(),
            ..Packing::default()
        };
        match layout.platform {
            Platform::TestsOnly => self.pack_tests_only(layout, &mut packing),
            Platform::Kattis => kattis::pack_scoring(self, &mut packing)?,
            Platform::Bapctools => kattis::pack_for_bapctools(self, &mut packing)?,
            Platform::KattisLegacy => kattis::pack_legacy(self, &mut packing)?,
            Platform::DomJudge => kattis::pack_for_domjudge(self, &mut packing)?,
            Platform::Dmoj => sites::pack_for_dmoj(self, &mut packing)?,
            Platform::Hydro => sites::pack_for_hydro(self, &mut packing, sink)?,
            Platform::Qduoj => sites::pack_for_qduoj(self, layout, &mut packing),
            Platform::Cms => sites::pack_for_cms(self, layout, &mut packing)?,
        }
        if self.statements.iter().any(|statement| markup::has_image(&statement.text)) {
            packing.note("the statement's images are not packed; put them on the judge");
        }
        Ok(packing)
    }

    fn pack_tests_only<'c>(&'c self, layout: &JudgeLayout, packing: &mut Packing<'c>) {
        if layout.name == "plain" {
            self.add_samples("", "out", packing);
            self.add_named(|test| test.flat_name(), "out", packing);
        } else {
            self.add_numbered(layout.numbering, layout.tests, packing);
            packing.sample_count = 0;
            packing.note("it holds no samples; add them on the judge");
        }
        packing.note("it holds no statement, subtasks or limits; set them on the judge");
        if let Some(advice) = layout.advice {
            packing.note(format!("to use it, {advice}"));
        }
    }

    fn add_samples<'c>(&'c self, folder: &str, extension: &str, packing: &mut Packing<'c>) {
        for (sample, number) in self.samples.iter().zip(1..) {
            let stem = format!("{folder}sample-{number:02}");
            packing.tests.push(([format!("{stem}.in"), format!("{stem}.{extension}")], sample));
        }
    }

    /// `place` gives a test's path without its extension.
    fn add_named<'c>(
        &'c self,
        place: impl Fn(&SecretTest) -> String,
        extension: &str,
        packing: &mut Packing<'c>,
    ) {
        let paths = |index: usize| {
            let stem = place(&self.tests[index]);
            [format!("{stem}.in"), format!("{stem}.{extension}")]
        };
        self.add_tests(1, paths, packing);
        if !self.tests.iter().any(|test| test.is_renamed) {
            packing.names.clear();
        }
    }

    fn add_numbered<'c>(
        &'c self,
        numbering: Numbering,
        patterns: [&str; 2],
        packing: &mut Packing<'c>,
    ) {
        let paths = |index: usize| numbering.paths(patterns, index, self.tests.len());
        self.add_tests(numbering.first(), paths, packing);
    }

    fn add_tests<'c>(
        &'c self,
        first_number: usize,
        paths_of: impl Fn(usize) -> [String; 2],
        packing: &mut Packing<'c>,
    ) {
        for (index, secret) in self.tests.iter().enumerate() {
            let paths = paths_of(index);
            packing.names.push(PackedName {
                number: first_number + index,
                file: paths[0].clone(),
                subtask: secret.subtask.name.clone(),
                name: secret.source.clone(),
            });
            packing.tests.push((paths, &secret.test));
        }
    }

    fn tests_of(&self, subtask: &Subtask) -> impl Iterator<Item = &SecretTest<'a>> {
        self.tests.iter().filter(|test| test.subtask.name == subtask.name)
    }

    fn title(&self) -> &str {
        self.settings.title(&self.settings.language)
    }

    fn markdown(&self, statement: &Statement, style: Samples) -> String {
        statement.filled(self.settings, &self.samples, style)
    }

    /// For a judge that gives no points, where a statement that promised some would mislead.
    fn without_subtasks(&self) -> ProblemSettings {
        let mut settings = self.settings.clone();
        settings.subtasks.clear();
        settings
    }

    fn page(&self, settings: &ProblemSettings) -> String {
        statement::page(&self.statements, settings, &self.samples)
    }
}

/// `name` in letters, digits, `-` and `_`, with a number after it if another test has that name.
fn free_stem(name: &str, subtask: &Subtask, taken: &mut HashSet<String>) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let plain = words.filter(|word| !word.is_empty()).collect::<Vec<&str>>().join("-");
    let plain = match plain.trim_matches(['_', '-']) {
        "" => "test",
        plain => plain,
    };
    let mut stem = plain.to_owned();
    let mut copies = 1;
    while !taken.insert(format!("{}-{stem}", subtask.name).to_lowercase()) {
        copies += 1;
        stem = format!("{plain}-{copies}");
    }
    stem
}

fn yaml(value: &Value) -> Result<String> {
    serde_saphyr::to_string(value)
        .map_err(|cause| Fault::new(ErrorKind::Write, format!("cannot write YAML: {cause}")))
}
