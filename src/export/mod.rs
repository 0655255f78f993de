//! Verified cases to a judge's archive.

mod archive;
pub mod layouts;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use uuid::Uuid;

use crate::case::Case;
use crate::case::samples::SAMPLES;
use crate::engine::{Engine, solve};
use crate::error::{Error, Result};
use crate::escape::counted;
use crate::files::answer;
use crate::files::whole::{self, Standing, Status};
use layouts::Layout;

pub struct Test {
    /// Where it came from, as a warning should show it.
    origin: String,
    case: Case,
    answer: u64,
    digest: Uuid,
}

impl Test {
    pub fn new(origin: String, case: Case, answer: u64) -> Self {
        let digest = Uuid::new_v5(&Uuid::NAMESPACE_OID, &case.to_bytes());
        Test { origin, case, answer, digest }
    }
}

pub struct Package {
    layout: &'static Layout,
    /// Lower-case letters and digits.
    name: String,
    time_limit: Duration,
    pub samples: Vec<Test>,
    pub tests: Vec<Test>,
    pub warnings: Vec<String>,
}

impl Package {
    pub fn new(
        layout: &'static Layout,
        zip: &Path,
        time_limit: Option<Duration>,
        mut tests: Vec<Test>,
    ) -> Result<Self> {
        let samples = if layout.samples.is_some() { official_samples()? } else { Vec::new() };
        // The format's tools refuse a secret case that repeats a sample, and a package with none.
        let is_secret = |test: &Test| samples.iter().all(|sample| sample.digest != test.digest);
        if tests.iter().any(is_secret) {
            tests.retain(is_secret);
        }
        let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
        let name = Some(stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), ""))
            .filter(|name| !name.is_empty());
        let name = name.unwrap_or("fishingking".into());

        let mut warnings = Vec::from_iter(duplicates(samples.iter().chain(&tests)));
        if layout.wrapped && name != stem {
            warnings.push(format!("the package's folder is `{name}`, as it may hold only a-z and 0-9; name the zip {name}.zip to match"));
        }
        if time_limit.is_some() && !layout.holds_time_limit() {
            warnings.push(format!(
                "a {} archive has no place for a time limit; set it on the judge",
                layout.name
            ));
        }
        let time_limit = time_limit.unwrap_or(crate::case::limits::TIME_LIMIT);
        let mut package = Package { layout, name, time_limit, samples, tests, warnings };
        package.warnings.extend(package.past_caps());
        Ok(package)
    }

    pub fn advice(&self) -> Option<String> {
        self.layout.advice.map(|advice| self.fill(advice))
    }

    /// Builds the archive, and puts it in place whole.
    pub fn write(&self, path: &Path, force: bool, on_test: impl Fn()) -> Result<Status> {
        let Layout { wrapped, tests, samples, files, .. } = *self.layout;
        let others = files
            .iter()
            .map(|&(path, template)| (path.to_owned(), self.fill(template).into_bytes()));
        let samples = self.files_of(&self.samples, samples.unwrap_or(tests)).flatten();
        let tests = self.files_of(&self.tests, tests).inspect(|_| on_test()).flatten();
        let folder = if wrapped { format!("{}/", self.name) } else { String::new() };
        let all = others
            .chain(samples)
            .chain(tests)
            .map(|(path, bytes)| (format!("{folder}{path}"), bytes));
        let bytes = archive::zip(all).map_err(|cause| Error::writing(path, &cause))?;
        whole::put(path, &bytes, force, |standing| {
            let mut start = [0; archive::SIGNATURE.len()];
            let has_start =
                File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
            if standing == Standing::Different && has_start && start != archive::SIGNATURE {
                return Err(whole::kept(
                    path,
                    "it is not a zip archive, so even --force does not replace it",
                ));
            }
            Ok(())
        })
    }

    fn files_of(
        &self,
        tests: &[Test],
        patterns: [&'static str; 2],
    ) -> impl Iterator<Item = [(String, Vec<u8>); 2]> {
        tests.iter().enumerate().map(move |(index, test)| {
            let [input, answer] = self.layout.numbering.paths(patterns, index, tests.len());
            [(input, test.case.to_bytes()), (answer, answer::text(&[test.answer]).into_bytes())]
        })
    }

    fn fill(&self, template: &str) -> String {
        let digests: Vec<u8> =
            self.tests.iter().flat_map(|test| test.digest.into_bytes()).collect();
        let listed = (0..self.tests.len()).map(|index| {
            let [input, answer] =
                self.layout.numbering.paths(self.layout.tests, index, self.tests.len());
            format!("- {{in: {input}, out: {answer}, points: 1}}\n")
        });
        template
            .replace("@NAME@", &self.name)
            .replace("@UUID@", &Uuid::new_v5(&Uuid::NAMESPACE_OID, &digests).to_string())
            .replace("@SECONDS@", &format!("{:?}", self.time_limit.as_secs_f64()))
            .replace("@MILLISECONDS@", &self.time_limit.as_millis().to_string())
            .replace("@COUNT@", &self.tests.len().to_string())
            .replace("@TESTS@", &listed.collect::<String>())
    }

    fn past_caps(&self) -> Vec<String> {
        let Some(caps) = self.layout.caps else { return Vec::new() };
        let tests = self.tests.len();
        let amounts = [
            (tests as f64, caps.tests as f64, "tests"),
            (
                tests as f64 * self.time_limit.as_secs_f64(),
                caps.summed_seconds,
                "seconds of summed time limits",
            ),
            (
                (2 * tests + self.layout.files.len()) as f64,
                caps.files as f64,
                "files from a user who is not an admin",
            ),
        ];
        let past = amounts.into_iter().filter(|(amount, cap, _)| amount > cap);
        past.map(|(amount, cap, what)| {
            format!(
                "by default {} takes at most {cap} {what}, and this archive has {amount:.0}",
                self.layout.name
            )
        })
        .collect()
    }
}

fn official_samples() -> Result<Vec<Test>> {
    let sample = |(text, number): (&str, usize)| {
        let case = crate::parse::strict::read(text.as_bytes())?;
        let answer = solve(&case, Engine::Reference);
        Ok(Test::new(format!("sample {number}"), case, answer))
    };
    SAMPLES.into_iter().zip(1..).map(sample).collect()
}

fn duplicates<'a>(tests: impl Iterator<Item = &'a Test>) -> Option<String> {
    let mut seen = HashMap::new();
    let repeats: Vec<_> = tests
        .filter_map(|test| Some((seen.insert(test.digest, &test.origin)?, &test.origin)))
        .collect();
    let (earlier, later) = repeats.first()?;
    Some(format!(
        "{}: {later} is the same as {earlier}{}",
        counted(repeats.len(), "duplicate case"),
        if repeats.len() > 1 { ", and so on" } else { "" }
    ))
}
