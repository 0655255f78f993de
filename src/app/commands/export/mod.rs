//! Verified cases to a judge's archive.

mod archive;
pub mod layouts;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use uuid::Uuid;

use crate::app::files::Entry;
use crate::app::files::find::Found;
use crate::app::files::naming::plan::{Naming, Planner};
use crate::app::files::write::atomic::{self, Decision, Written};
use crate::app::files::write::output::{OutputKind, is_same_file};
use crate::app::pipeline::answer_file;
use crate::app::pipeline::answers::Answers;
use crate::app::pipeline::batch::{self, Allowance, Attempt};
use crate::app::pipeline::solver::Solver;
use crate::app::pipeline::test_set::{Test, take_tests};
use crate::app::pipeline::warnings::InputWarnings;
use crate::app::report::{Concern, Fault, Notice, Remedy, Result, Sink};
use crate::case::samples::SAMPLES;
use crate::escape::counted;
use layouts::{Caps, JudgeLayout};

/// Solves and verifies every case. An input that is bad, or outside the statement's limits, goes to
/// the sink as an error.
pub fn read_tests(found: &Found, naming: &Naming, solver: Solver, sink: &dyn Sink) -> Vec<Test> {
    let inputs = &found.walked.inputs;
    let planner = Planner::new(naming, &found.folders);
    let solver = Solver { verify: true, keep_cases: true, ..solver };
    let job = |index: usize, allowance: Allowance| -> Attempt<_> {
        let mut solved = solver.solve(&inputs[index], allowance, sink)?;
        let tests = take_tests(&inputs[index], &mut solved);
        for Test { path, number, case, .. } in &tests {
            if let Some(breach) = case.beyond_statement() {
                let cause = format!("case {number} is outside the statement's limits: {breach}");
                return Err(Fault::new(breach.kind(), cause).in_file(path).into());
            }
        }
        Ok((tests, answer_file::stale(&inputs[index], &solved.answers, &planner), solved))
    };
    let mut all = Vec::new();
    let mut warnings = InputWarnings::default();
    batch::run_on_files(inputs, &[], sink, job, |index, (tests, stale, solved)| {
        warnings.add(&inputs[index], &solved, sink);
        for file in stale {
            let message = "this is not its input's answer, so a fresh one is packed in its place";
            sink.warning(&Notice::about(Concern::StaleAnswer, &file.path, message));
        }
        all.extend(tests);
        ControlFlow::Continue(())
    });
    warnings.warn_of_cuts(sink);
    all
}

pub struct Package {
    layout: &'static JudgeLayout,
    /// Lower-case letters and digits.
    name: String,
    time_limit: Duration,
    pub samples: Vec<Test>,
    pub tests: Vec<Test>,
    /// It follows from the tests, so that the same cases give the same bytes.
    uuid: Uuid,
}

impl Package {
    pub fn new(
        layout: &'static JudgeLayout,
        zip: &Path,
        time_limit: Option<Duration>,
        mut tests: Vec<Test>,
        sink: &dyn Sink,
    ) -> Result<Self> {
        let samples = if layout.samples.is_some() { official_samples()? } else { Vec::new() };
        // The format's tools refuse a secret case that repeats a sample, and a package with none.
        let is_secret = |test: &Test| samples.iter().all(|sample| sample.case != test.case);
        if tests.iter().any(is_secret) {
            tests.retain(is_secret);
        }
        let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let name = if name.is_empty() { "fishingking".into() } else { name };

        let warn = |concern: Concern, message: String| sink.warning(&Notice::new(concern, message));
        let digest =
            |test: &Test| Uuid::new_v5(&Uuid::NAMESPACE_OID, &test.case.to_bytes()).into_bytes();
        let digests: Vec<Digest> = samples.par_iter().chain(&tests).map(digest).collect();
        let uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, digests[samples.len()..].as_flattened());
        if let Some(message) = duplicates(samples.iter().chain(&tests).zip(digests)) {
            warn(Concern::DuplicateCase, message);
        }
        if !zip.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            sink.warning(&Notice::about(
                Concern::ArchiveName,
                zip,
                "this will be a zip archive, whatever its name; a \
                 judge will \
                 expect it to \
                 end in .zip",
            ));
        }
        if layout.wrapped && name != stem {
            warn(
                Concern::ArchiveName,
                format!(
                    "the package's folder is `{name}`, as it may hold only a-z and 0-9; name the \
                     zip {name}.zip to match"
                ),
            );
        }
        if time_limit.is_some() && !layout.holds_time_limit() {
            warn(
                Concern::JudgeLimit,
                format!(
                    "a {} archive has no place for a time limit; set it on the judge",
                    layout.name
                ),
            );
        }
        let time_limit = time_limit.unwrap_or(crate::case::limits::TIME_LIMIT);
        let package = Package { layout, name, time_limit, samples, tests, uuid };
        if let Some(caps) = layout.caps {
            package.warn_of_caps(caps, sink);
        }
        Ok(package)
    }

    /// What is left for the user to do or to know.
    pub fn advice(&self) -> Option<String> {
        if let (Some(caps), Some(rate)) = (self.layout.caps, self.lowered_rate()) {
            let Caps { slow_rate, summed_seconds, .. } = caps;
            return Some(format!(
                "Java and Kotlin get {rate} times the time limit, since the usual {slow_rate} \
                 would pass the cap of {summed_seconds} s on all tests together"
            ));
        }
        self.layout.advice.map(|advice| format!("to use it, {}", self.fill(advice)))
    }

    /// Builds the archive, and puts it in place whole. `inputs` are what it was made from.
    pub fn write(
        &self,
        path: &Path,
        force: bool,
        inputs: &[Entry],
        sink: &dyn Sink,
    ) -> Result<Written> {
        let JudgeLayout { wrapped, tests, samples, files, .. } = *self.layout;
        sink.begin(self.tests.len(), "tests packed");
        let others = files
            .par_iter()
            .map(|&(path, template)| vec![(path.to_owned(), self.fill(template).into_bytes())]);
        let samples = self.files_of(&self.samples, samples.unwrap_or(tests));
        let tests = self.files_of(&self.tests, tests).inspect(|_| sink.advance());
        let folder = if wrapped { format!("{}/", self.name) } else { String::new() };
        let all = others.chain(samples).chain(tests).update(|members| {
            for (path, _) in members {
                path.insert_str(0, &folder);
            }
        });
        let bytes = archive::zip(all).map_err(|cause| Fault::writing(path, &cause))?;
        atomic::write(path, &bytes, || {
            Ok(if !OutputKind::TestArchive.fits(path) {
                Decision::Keep(atomic::kept(
                    path,
                    "it is not a zip archive of tests, so it is never replaced",
                ))
            } else if inputs.iter().any(|input| is_same_file(path, input.file())) {
                Decision::Keep(atomic::kept(path, "this run reads it, so it is never replaced"))
            } else {
                Decision::if_forced(path, force)
            })
        })
    }

    fn files_of(
        &self,
        tests: &[Test],
        patterns: [&'static str; 2],
    ) -> impl IndexedParallelIterator<Item = Vec<archive::Member>> {
        tests.par_iter().enumerate().map(move |(index, test)| {
            let [input, answer] = self.layout.numbering.paths(patterns, index, tests.len());
            vec![(input, test.case.to_bytes()), (answer, Answers::one(test.answer).text().into())]
        })
    }

    fn fill(&self, template: &str) -> String {
        let listed = (0..self.tests.len()).map(|index| {
            let [input, answer] =
                self.layout.numbering.paths(self.layout.tests, index, self.tests.len());
            format!("- {{in: {input}, out: {answer}, points: 1}}\n")
        });
        template
            .replace("@NAME@", &self.name)
            .replace("@UUID@", &self.uuid.to_string())
            .replace("@SECONDS@", &format!("{:?}", self.time_limit.as_secs_f64()))
            .replace("@MILLISECONDS@", &self.time_limit.as_millis().to_string())
            .replace("@RATES@", &self.lowered_rates())
            .replace("@COUNT@", &self.tests.len().to_string())
            .replace("@TESTS@", &listed.collect::<String>())
    }

    fn summed_seconds(&self) -> f64 {
        self.tests.len() as f64 * self.time_limit.as_secs_f64()
    }

    /// The judge multiplies the slow languages' time limits before it applies its cap on their sum.
    /// Where only that passes the cap, this is the greatest factor that does not.
    fn lowered_rate(&self) -> Option<f64> {
        let caps = self.layout.caps?;
        // The judge adds the products up in floating point, so only eighths may reach the cap
        // exactly.
        let rate = (8.0 * caps.summed_seconds / self.summed_seconds()).floor() / 8.0;
        (1.0..caps.slow_rate).contains(&rate).then_some(rate)
    }

    fn lowered_rates(&self) -> String {
        let rates = |rate: f64| {
            format!("time_limit_rate:\n  java: {rate}\n  kt: {rate}\n  kt.jvm: {rate}\n")
        };
        self.lowered_rate().map(rates).unwrap_or_default()
    }

    fn warn_of_caps(&self, caps: Caps, sink: &dyn Sink) {
        let past = |amount: f64, cap: f64, what: &str| {
            let judge = self.layout.name;
            let message = format!(
                "by default {judge} takes at most {cap} {what}, and this archive has \
                 {amount:.0}"
            );
            (amount > cap).then(|| Notice::new(Concern::JudgeLimit, message))
        };
        let tests = self.tests.len();
        let files = 2 * self.tests.len() + self.layout.files.len();
        let too_long =
            past(self.summed_seconds(), caps.summed_seconds, "seconds of summed time limits");
        let notices = [
            past(tests as f64, caps.tests as f64, "tests"),
            too_long.map(|notice| notice.with_remedy(Remedy::ShorterTimeLimit)),
            past(files as f64, caps.files as f64, "files from a user who is not an admin"),
        ];
        for notice in notices.iter().flatten() {
            sink.warning(notice);
        }
    }
}

fn official_samples() -> Result<Vec<Test>> {
    let sample = |(text, number): (&str, usize)| {
        let case = crate::parse::strict::read(text.as_bytes())?;
        Ok(Test::generated(format!("sample {number}"), case))
    };
    SAMPLES.into_iter().zip(1..).map(sample).collect()
}

type Digest = [u8; 16];

fn duplicates<'a>(tests: impl Iterator<Item = (&'a Test, Digest)>) -> Option<String> {
    let mut seen = HashMap::new();
    let mut repeats = Vec::new();
    for (test, digest) in tests {
        if let Some(earlier) = seen.insert(digest, test) {
            repeats.push((earlier.name(), test.name()));
        }
    }
    let (earlier, later) = repeats.first()?;
    Some(format!(
        "{}: {later} is the same as {earlier}{}",
        counted(repeats.len(), "duplicate case"),
        if repeats.len() > 1 { ", and so on" } else { "" }
    ))
}
