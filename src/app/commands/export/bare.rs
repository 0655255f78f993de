//! Packs tests that belong to no problem's folder: they are numbered, and have no subtasks.

use std::path::Path;
use std::time::Duration;

use uuid::Uuid;

use super::layouts::{JudgeLayout, Platform};
use super::packing::Packing;
use super::{caps, warn_of_duplicates};
use crate::app::pipeline::test_set::{self, Test};
use crate::app::problem::settings::ProblemSettings;
use crate::app::problem::statement::{self, Statement};
use crate::app::report::{Concern, Notice, Result, Sink};
use crate::case::limits::TIME_LIMIT;

pub struct Bare {
    layout: &'static JudgeLayout,
    /// Lower-case letters and digits.
    name: String,
    time_limit: Duration,
    samples: Vec<Test>,
    tests: Vec<Test>,
    /// It follows from the tests, so that the same cases give the same bytes.
    uuid: Uuid,
}

impl Bare {
    pub fn new(
        layout: &'static JudgeLayout,
        zip: &Path,
        time_limit: Option<Duration>,
        mut tests: Vec<Test>,
        sink: &dyn Sink,
    ) -> Result<Self> {
        let samples = match layout.samples {
            Some(_) => test_set::official_samples()?,
            None => Vec::new(),
        };
        // The format's tools refuse a secret case that repeats a sample, and a package with none.
        let is_secret = |test: &Test| samples.iter().all(|sample| sample.case != test.case);
        if tests.iter().any(is_secret) {
            tests.retain(is_secret);
        }
        let digests = warn_of_duplicates(&samples.iter().chain(&tests).collect::<Vec<_>>(), sink);
        let uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, digests[samples.len()..].as_flattened());

        let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let name = if name.is_empty() { "fishingking".into() } else { name };
        if layout.wrapped && name != stem {
            let message = format!(
                "the package's folder is `{name}`, as it may hold only a-z and 0-9; name the zip \
                 {name}.zip to match"
            );
            sink.warning(&Notice::new(Concern::ArchiveName, message));
        }
        if time_limit.is_some() && !layout.holds_time_limit() {
            let judge = layout.name;
            let message =
                format!("a {judge} archive has no place for a time limit; set it on the judge");
            sink.warning(&Notice::new(Concern::JudgeLimit, message));
        }
        let time_limit = time_limit.unwrap_or(TIME_LIMIT);
        Ok(Bare { layout, name, time_limit, samples, tests, uuid })
    }

    pub fn packing(&self, sink: &dyn Sink) -> Result<Packing<'_>> {
        let layout = self.layout;
        let mut packing = Packing {
            folder: layout.wrapped.then(|| self.name.clone()),
            secret_count: self.tests.len(),
            sample_count: self.samples.len(),
            ..Packing::default()
        };
        let sample_patterns = layout.samples.unwrap_or(layout.tests);
        for (tests, patterns) in [(&self.samples, sample_patterns), (&self.tests, layout.tests)] {
            for (index, test) in tests.iter().enumerate() {
                packing.tests.push((layout.numbering.paths(patterns, index, tests.len()), test));
            }
        }
        let mut rates = String::new();
        if layout.platform == Platform::Hydro
            && let Some(rate) = caps::fit(&mut packing, self.time_limit, sink)
        {
            let lines = caps::SLOW_LANGUAGES.map(|language| format!("  {language}: {rate}\n"));
            rates = format!("time_limit_rate:\n{}", lines.concat());
        }
        for &(path, template) in layout.files {
            packing.add(path, self.fill(template).replace("@RATES@", &rates));
        }
        if layout.platform == Platform::DomJudge {
            packing.add("problem.html", self.page()?);
        }
        if let Some(advice) = layout.advice {
            packing.note(format!("to use it, {}", self.fill(advice)));
        }
        Ok(packing)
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
            .replace("@COUNT@", &self.tests.len().to_string())
            .replace("@TESTS@", &listed.collect::<String>())
    }

    /// The statements that `init` writes, without their subtasks.
    fn page(&self) -> Result<String> {
        let mut settings = ProblemSettings::parse(&ProblemSettings::default_text(0))?;
        settings.subtasks.clear();
        settings.time_limit = self.time_limit;
        let statements = statement::DEFAULTS
            .map(|(language, text)| Statement { language: language.into(), text: text.into() });
        Ok(statement::page(&statements, &settings, &self.samples))
    }
}
