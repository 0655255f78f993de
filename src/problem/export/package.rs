//! A problem in the form that every judge's packer uses. Plain tests become a problem with no
//! subtasks, the default statement, and numbers as names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use uuid::Uuid;

use super::layouts::{JudgeLayout, Platform};
use crate::batch::fingerprint::Fingerprint;
use crate::batch::test_set::{self, Test};
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::problem::review::solutions;
use crate::problem::settings::ProblemSettings;
use crate::problem::statement::{Samples, Scoring, Statement, Statements};
use crate::problem::{Group, Problem, first_free_name, limits, plain_name, test_generation};
use crate::runner::build::BuildParts;
use crate::runner::source::Source;
use crate::solver::escape::counted;

/// Everything about a problem that can go into an archive.
pub struct Package {
    /// The problem's folder, for use in messages. Plain tests have none.
    pub folder: Option<PathBuf>,
    pub settings: ProblemSettings,
    /// The source of each of `settings.solutions`.
    pub sources: Vec<Source>,
    /// What building each source found. This is empty if they could not be built.
    pub builds: Vec<BuildParts>,
    pub statements: Statements,
    pub samples: Vec<Test>,
    /// The secret tests, in the order of the subtasks.
    pub tests: Vec<SecretTest>,
}

/// A test that contestants do not see, with its names in an archive.
pub struct SecretTest {
    pub test: Test,
    /// The index of its subtask, if the problem has any.
    pub subtask: Option<usize>,
    /// The test's name within its subtask, using only characters that every judge accepts.
    pub stem: String,
    /// A name that is unique among the tests of all subtasks.
    pub flat_name: String,
    /// The path of its input below the problem's `tests` folder, and whether `stem` had to differ
    /// from that.
    pub source: String,
    pub is_renamed: bool,
}

impl Package {
    /// Builds the package of a problem. Without a `layout`, it is only for a preview.
    pub fn of_problem(
        problem: &Problem,
        layout: Option<&JudgeLayout>,
        all: Vec<Test>,
        time_limit: Option<Duration>,
        sink: &dyn Sink,
    ) -> Result<Self> {
        let mut settings = problem.settings.clone();
        settings.time_limit = time_limit.unwrap_or(settings.time_limit);
        if let Some(max) = layout.and_then(JudgeLayout::max_megabytes)
            && settings.memory_limit_mb > max
        {
            settings.memory_limit_mb = max;
            let message =
                format!("this judge takes a `memory_limit` of at most {max}, so it gets that");
            sink.warn(Kind::JUDGE_LIMIT, &message);
        }
        limits::too_large(&settings.limits).inspect(|warning| sink.warning(warning));
        warn_of_duplicates(&all.iter().collect::<Vec<_>>(), sink);
        let (mut samples, secret): (Vec<Test>, Vec<Test>) =
            all.into_iter().partition(|test| problem.group_of(&test.path) == Some(Group::Sample));
        for test in samples.extract_if(.., |test| test.case.beyond(&settings.limits).is_some()) {
            let cause = format!(
                "this sample is outside the limits of every subtask, so it would not be packed; {}",
                problem.advice_for(&test.path)
            );
            sink.error(&CommandError::new(Kind::UNPICKED_CASE, cause).in_file(&test.path));
        }
        let platform = layout.map(|layout| layout.platform);
        if samples.is_empty() && platform == Some(Platform::Qduoj) {
            let generated = test_generation::samples(settings.limits)?;
            samples.extend(generated.into_iter().next().map(|(_, test)| test));
            let message = "QDUOJ shows no problem without a sample, so one of fishking's is added";
            sink.warn(Kind::JUDGE_LIMIT, message);
        }
        let sources = if layout.is_some() { solutions::read_sources(problem)? } else { Vec::new() };

        let mut taken: HashSet<String> = (0..samples.len()).map(sample_name).collect();
        let tests = secret.into_iter().map(|test| SecretTest::named(test, problem, &mut taken));
        let tests = tests.collect();
        let statements = for_layout(Statements::read(problem, &samples, sink)?, layout);
        let folder = Some(problem.root.path.clone());
        let builds = Vec::new();
        Ok(Package { folder, settings, sources, builds, statements, samples, tests })
    }

    pub fn of_bare_tests(
        layout: &JudgeLayout,
        zip: &Path,
        mut all: Vec<Test>,
        time_limit: Option<Duration>,
        sink: &dyn Sink,
    ) -> Result<Self> {
        let samples =
            if layout.is_kattis_format() { test_set::official_samples()? } else { Vec::new() };
        // The format's tools refuse a secret case that repeats a sample, and a package with none.
        let is_secret = |test: &Test| samples.iter().all(|sample| sample.case != test.case);
        if all.iter().any(is_secret) {
            all.retain(is_secret);
        }
        warn_of_duplicates(&samples.iter().chain(&all).collect::<Vec<_>>(), sink);
        if time_limit.is_some() && !layout.stores_time_limit() {
            let judge = layout.name;
            let message =
                format!("a {judge} archive has no place for a time limit; set it on the judge");
            sink.warn(Kind::JUDGE_LIMIT, &message);
        }

        let mut settings = ProblemSettings::parse(&ProblemSettings::default_text(0))?;
        settings.subtasks.clear();
        settings.time_limit = time_limit.unwrap_or(settings.time_limit);
        if layout.is_kattis_format() {
            settings.uuid = uuid_of(&all);
        }
        let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        if !name.is_empty() {
            settings.name = name;
        }

        let count = all.len();
        let mut tests = Vec::new();
        for (index, test) in all.into_iter().enumerate() {
            let stem = layout.number(index, count);
            let flat_name = stem.clone();
            let source = test.name();
            let is_renamed = true;
            tests.push(SecretTest { test, subtask: None, stem, flat_name, source, is_renamed });
        }
        let statements = for_layout(Statements::defaults(), Some(layout));
        let sources = Vec::new();
        let builds = Vec::new();
        Ok(Package { folder: None, settings, sources, builds, statements, samples, tests })
    }

    pub fn is_bare(&self) -> bool {
        self.folder.is_none()
    }

    pub fn has_full_solution(&self) -> bool {
        let total = self.settings.total_points();
        self.settings.solutions.iter().any(|solution| solution.points == total)
    }

    /// Returns the samples, and then the secret tests.
    pub fn all_tests(&self) -> Vec<&Test> {
        self.samples.iter().chain(self.tests.iter().map(|secret| &secret.test)).collect()
    }

    /// Returns a group for each subtask. A problem without subtasks is one group of 100 points.
    pub fn groups(&self) -> Vec<TestGroup<'_>> {
        let indices_of = |subtask: Option<usize>| {
            (0..self.tests.len()).filter(|&index| self.tests[index].subtask == subtask).collect()
        };
        let mut groups = Vec::new();
        for (index, subtask) in self.settings.subtasks.iter().enumerate() {
            let tests = indices_of(Some(index));
            groups.push(TestGroup { points: subtask.points, needs: &subtask.needs, tests });
        }
        if groups.is_empty() {
            groups.push(TestGroup { points: 100, needs: &[], tests: indices_of(None) });
        }
        groups
    }

    pub fn title(&self) -> &str {
        self.settings.title(&self.settings.language)
    }

    pub fn markdown(&self, statement: &Statement, style: Samples, scoring: Scoring) -> String {
        statement.filled(&self.settings, &self.samples, style, scoring)
    }

    pub fn page(&self, scoring: Scoring) -> String {
        self.statements.page(&self.settings, &self.samples, scoring)
    }
}

/// Adapts the statements to a judge. Kattis's legacy format derives its own time limit from the
/// accepted solutions.
fn for_layout(mut statements: Statements, layout: Option<&JudgeLayout>) -> Statements {
    for statement in &mut statements.by_language {
        statement.hides_time_limit =
            layout.is_some_and(|own| own.platform == Platform::KattisLegacy);
    }
    statements
}

/// Tests that earn their points together.
pub struct TestGroup<'a> {
    pub points: u32,
    /// The indices of the groups that this one needs, and of its own tests.
    pub needs: &'a [usize],
    pub tests: Vec<usize>,
}

pub fn sample_name(index: usize) -> String {
    format!("sample-{:02}", index + 1)
}

impl SecretTest {
    /// Names a test. If the name is already `taken`, a number is appended.
    fn named(test: Test, problem: &Problem, taken: &mut HashSet<String>) -> SecretTest {
        let mut source = problem.name_below_tests(&test.path);
        let (folder, in_folder) = source.split_once('/').unwrap_or_default();
        let (subtask, prefix) = match problem.group_of(&test.path) {
            Some(Group::Subtask(index)) => (Some(index), format!("{folder}-")),
            _ => (None, String::new()),
        };
        let mut own = in_folder.rsplit_once('.').map_or(in_folder, |(stem, _)| stem).to_owned();
        if test.is_one_of_many {
            own += &format!("-{}", test.number);
            source += &format!(" (case {})", test.number);
        }
        let is_free = |stem: &str| taken.insert(format!("{prefix}{stem}").to_lowercase());
        let stem = first_free_name(&plain_name(&own, "test"), is_free);
        let flat_name = prefix + &stem;
        SecretTest { test, subtask, flat_name, is_renamed: stem != own, stem, source }
    }
}

/// Derives a uuid from the tests, so that the same cases give the same bytes.
fn uuid_of(tests: &[Test]) -> Uuid {
    let hash = |bytes: &[u8]| Uuid::new_v5(&Uuid::NAMESPACE_OID, bytes);
    let each: Vec<[u8; 16]> =
        tests.par_iter().map(|test| hash(&test.case.to_bytes()).into_bytes()).collect();
    hash(each.as_flattened())
}

fn warn_of_duplicates(tests: &[&Test], sink: &dyn Sink) {
    let mut seen = HashMap::new();
    let mut repeats = Vec::new();
    for test in tests {
        if let Some(earlier) = seen.insert(Fingerprint::of(&test.case), test) {
            repeats.push((earlier.name(), test.name()));
        }
    }
    if let Some((earlier, later)) = repeats.first() {
        let count = counted(repeats.len(), "duplicate case");
        let more = if repeats.len() > 1 { ", and so on" } else { "" };
        let message = format!("{count}: {later} is the same as {earlier}{more}");
        sink.warn(Kind::DUPLICATE_CASE, &message);
    }
}
