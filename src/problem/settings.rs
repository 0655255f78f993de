//! Parses `problem.toml`. Every mistake in it is refused with its line and its cause.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Value};
use uuid::Uuid;

use super::{SAMPLE_FOLDER, limits, place_in};
use crate::console::report::{CommandError, Result};
use crate::generate::parse_span;
use crate::solver::case::limits::{Limits, MEMORY_LIMIT_MB, STATEMENT, TIME_LIMIT};
use crate::solver::escape::escape;

const DEFAULT: &str = include_str!("default/problem.toml");

/// The checked contents of `problem.toml`.
#[derive(Clone)]
pub struct ProblemSettings {
    pub name: String,
    pub uuid: Uuid,
    pub seed: Option<u64>,
    pub credits: String,
    pub language: String,
    pub time_limit: Duration,
    pub memory_limit_mb: u64,
    titles: BTreeMap<String, String>,
    /// The limits in `[limits]`. No test may break them.
    pub declared: Limits,
    /// The limits that contestants are promised: the declared ones, narrowed to what some subtask
    /// reaches.
    pub limits: Limits,
    /// The subtasks. If there are none, the problem is pass-or-fail.
    pub subtasks: Vec<Subtask>,
    pub solutions: Vec<OwnSolution>,
}

/// One of the setter's solutions, and the points that it should get.
#[derive(Clone)]
pub struct OwnSolution {
    /// The solution's path below the problem's folder.
    pub file: PathBuf,
    pub points: u32,
}

/// A group of tests with its own limits and points.
#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: u32,
    pub limits: Limits,
    /// The sorted indices of the earlier subtasks that must also pass, directly or through another
    /// subtask.
    pub needs: Vec<usize>,
}

/// The file as it is written, with the position of each value that needs further checks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    name: Spanned<String>,
    uuid: Option<Spanned<String>>,
    seed: Option<Spanned<Value>>,
    #[serde(default)]
    credits: String,
    language: Option<Spanned<String>>,
    time_limit: Option<Spanned<f64>>,
    memory_limit: Option<Spanned<u64>>,
    #[serde(default)]
    titles: BTreeMap<Spanned<String>, Spanned<Value>>,
    #[serde(default)]
    limits: LimitsTable,
    #[serde(default)]
    subtask: Vec<SubtaskTable>,
    #[serde(default)]
    solution: Vec<SolutionTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolutionTable {
    file: Spanned<PathBuf>,
    points: Spanned<Value>,
}

/// A number, or a string such as "2..10".
type Bounds = Option<Spanned<Value>>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct LimitsTable {
    rows: Bounds,
    cols: Bounds,
    sharks: Bounds,
    speed: Bounds,
    size: Bounds,
}

/// This repeats the fields of `LimitsTable`, because flattening that would lose the positions of
/// unknown keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SubtaskTable {
    name: Spanned<String>,
    points: Spanned<Value>,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
    rows: Bounds,
    cols: Bounds,
    sharks: Bounds,
    speed: Bounds,
    size: Bounds,
}

impl ProblemSettings {
    /// Returns the file that `init` writes. The same seed gives the same problem, and so the same
    /// uuid.
    pub fn default_text(seed: u64) -> String {
        let uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("fishking {seed}").as_bytes());
        // TOML's integers end at 2⁶³ − 1, so a larger seed stays in its quotes.
        let is_integer = i64::try_from(seed).is_ok();
        let placeholder = if is_integer { "\"@SEED@\"" } else { "@SEED@" };
        DEFAULT.replace("@UUID@", &uuid.to_string()).replace(placeholder, &seed.to_string())
    }

    pub fn parse(text: &str) -> Result<ProblemSettings> {
        let source = SettingsText(text);
        let file: SettingsFile = toml::from_str(text)
            .map_err(|error| source.error(error.span().unwrap_or(0..0), error.message()))?;
        let is_short_name = |name: &String| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        };
        let name =
            source.require(file.name, is_short_name, "`name` may contain only a-z and 0-9")?;
        let uuid = match file.uuid {
            Some(uuid) => Uuid::parse_str(uuid.get_ref())
                .map_err(|cause| source.error(uuid.span(), &format!("`uuid`: {cause}")))?,
            None => Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("fishking {name}").as_bytes()),
        };
        let LimitsTable { rows, cols, sharks, speed, size } = file.limits;
        let given =
            source.limits([rows, cols, sharks, speed, size], limits::USUAL, limits::WIDEST)?;
        let declared = limits::reachable(given);
        let subtasks = source.subtasks(file.subtask, given)?;
        let of_subtasks = subtasks.iter().map(|subtask| subtask.limits).reduce(limits::hull);
        let mut settings = ProblemSettings {
            name,
            uuid,
            seed: None,
            credits: file.credits,
            language: "en".into(),
            time_limit: TIME_LIMIT,
            memory_limit_mb: MEMORY_LIMIT_MB,
            titles: source.titles(file.titles)?,
            declared,
            limits: Limits { owner: STATEMENT.owner, ..of_subtasks.unwrap_or(declared) },
            subtasks,
            solutions: Vec::new(),
        };
        for table in file.solution {
            settings.solutions.push(source.solution(table, &settings)?);
        }
        if let Some(seed) = file.seed {
            let refusal = |_| source.error(seed.span(), "`seed` must be a whole number from 0");
            settings.seed = Some(bare_text(seed.get_ref()).parse().map_err(refusal)?);
        }
        if let Some(language) = file.language {
            let rule = "`language` must be a code such as \"en\" or \"ko\"";
            settings.language = source.require(language, |code| is_language(code), rule)?;
        }
        if let Some(seconds) = file.time_limit {
            let rule = "`time_limit` must be from 0.001 to 60 seconds";
            let seconds = source.require(seconds, |time| (0.001..=60.0).contains(time), rule)?;
            settings.time_limit = Duration::from_millis((seconds * 1e3).round() as u64);
        }
        if let Some(megabytes) = file.memory_limit {
            let rule = "`memory_limit` must be from 1 to 10240 megabytes";
            settings.memory_limit_mb =
                source.require(megabytes, |size| (1..=10_240).contains(size), rule)?;
        }
        Ok(settings)
    }

    pub fn title(&self, language: &str) -> &str {
        self.titles.get(language).or(self.titles.get(&self.language)).unwrap_or(&self.name)
    }

    pub fn has_title(&self, language: &str) -> bool {
        self.titles.contains_key(language)
    }

    pub fn has_needs(&self) -> bool {
        self.subtasks.iter().any(|subtask| !subtask.needs.is_empty())
    }

    /// Returns the total points. A pass-or-fail problem has 100.
    pub fn total_points(&self) -> u32 {
        self.subtasks.iter().map(|subtask| subtask.points).reduce(|a, b| a + b).unwrap_or(100)
    }
}

/// Whether a text is a language code, such as `ko` or `pt-BR`.
pub fn is_language(code: &str) -> bool {
    (2..=8).contains(&code.len()) && code.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
}

/// Returns a number as text, or a string without its quotes.
fn bare_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The file's text, which is needed to turn a value's span into a line and a column.
struct SettingsText<'a>(&'a str);

impl SettingsText<'_> {
    fn error(&self, span: Range<usize>, cause: &str) -> CommandError {
        CommandError::usage(escape(cause)).at(place_in(self.0, span.start))
    }

    fn require<T>(&self, value: Spanned<T>, holds: impl Fn(&T) -> bool, rule: &str) -> Result<T> {
        if !holds(value.get_ref()) {
            return Err(self.error(value.span(), rule));
        }
        Ok(value.into_inner())
    }

    /// Checks `[titles]`. Any setting that is written below that heading ends up in this table,
    /// where it would be ignored.
    fn titles(
        &self,
        table: BTreeMap<Spanned<String>, Spanned<Value>>,
    ) -> Result<BTreeMap<String, String>> {
        const TOP_KEYS: [&str; 7] =
            ["name", "uuid", "seed", "credits", "language", "time_limit", "memory_limit"];
        let mut titles = BTreeMap::new();
        for (key, title) in table {
            let name = key.get_ref().as_str();
            let cause = match title.get_ref().as_str() {
                _ if limits::KEYS.contains(&name) => "is a limit, so put `[limits]` above it",
                _ if TOP_KEYS.contains(&name) => "belongs at the top, before `[titles]`",
                None => "is in `[titles]`, so it must be a title in quotes",
                Some(title) => {
                    titles.insert(name.to_owned(), title.to_owned());
                    continue;
                }
            };
            return Err(self.error(key.span(), &format!("`{name}` {cause}")));
        }
        Ok(titles)
    }

    fn points(
        &self,
        value: &Spanned<Value>,
        holds: impl Fn(u32) -> bool,
        rule: &str,
    ) -> Result<u32> {
        let points = value.get_ref().as_integer().and_then(|points| u32::try_from(points).ok());
        let refusal = || self.error(value.span(), &format!("`points` must be {rule}"));
        points.filter(|&points| holds(points)).ok_or_else(refusal)
    }

    fn solution(&self, table: SolutionTable, settings: &ProblemSettings) -> Result<OwnSolution> {
        let is_inside = |file: &PathBuf| {
            file.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let file_rule = "a solution's `file` is a path below the problem's folder";
        let file = self.require(table.file, is_inside, file_rule)?;
        let total = settings.total_points();
        let points = if settings.subtasks.is_empty() {
            self.points(&table.points, |points| [0, total].contains(&points), "0 or 100")?
        } else {
            let rule = format!("a whole number from 0 to {total}");
            self.points(&table.points, |points| points <= total, &rule)?
        };
        Ok(OwnSolution { file, points })
    }

    /// Parses limits. A key that is not given has its `usual` range, and no range may exceed the
    /// `widest`.
    fn limits(&self, given: [Bounds; 5], usual: Limits, widest: Limits) -> Result<Limits> {
        let mut spans = usual.spans();
        for (index, value) in given.iter().enumerate() {
            let Some(value) = value else { continue };
            let key = limits::KEYS[index];
            spans[index] = parse_span(&bare_text(value.get_ref()), widest.spans()[index])
                .map_err(|cause| self.error(value.span(), &format!("`{key}`: {cause}")))?;
        }
        let limits = usual.with_spans(spans);
        let [rows, cols, sharks, _, size] = given.map(|value| value.map(|value| value.span()));
        let min = limits.sharks.low;
        if min > limits.rows.high * limits.cols.high {
            let place = sharks.or(rows).or(cols).unwrap_or_default();
            return Err(self.error(place, "`sharks`: no board here has that many cells"));
        }
        // A requested number of sharks must be reachable, as far as the cells allow it.
        let max = limits.sharks.high.min(limits.rows.high * limits.cols.high);
        let wanted = if sharks.is_some() { max } else { min };
        if wanted > limits.size.len() {
            let cause = format!(
                "`size`: {wanted} sharks need as many sizes, which must all differ, but it allows \
                 {}; widen it, or lower `sharks`",
                limits.size.len()
            );
            return Err(self.error(size.or(sharks).unwrap_or_default(), &cause));
        }
        Ok(limits)
    }

    fn subtasks(&self, tables: Vec<SubtaskTable>, outer: Limits) -> Result<Vec<Subtask>> {
        let mut subtasks: Vec<Subtask> = Vec::new();
        for table in tables {
            let place = table.name.span();
            if subtasks.len() == 100 {
                return Err(self.error(place, "a problem has at most 100 subtasks"));
            }
            let subtask = self.subtask(table, outer, &subtasks)?;
            // On some file systems, names that differ only in letter case would share a folder.
            let is_same = |name: &str| name.eq_ignore_ascii_case(&subtask.name);
            if is_same(SAMPLE_FOLDER) || subtasks.iter().any(|earlier| is_same(&earlier.name)) {
                return Err(self.error(place, &format!("the name `{}` is taken", subtask.name)));
            }
            subtasks.push(subtask);
        }
        Ok(subtasks)
    }

    fn subtask(&self, table: SubtaskTable, outer: Limits, earlier: &[Subtask]) -> Result<Subtask> {
        let given = [table.rows, table.cols, table.sharks, table.speed, table.size];
        let limits = limits::reachable(self.limits(given, outer, outer)?);
        let mut needs = BTreeSet::new();
        for name in table.needs {
            let Some(index) = earlier.iter().position(|other| other.name == *name.get_ref()) else {
                let cause = format!("`needs`: no subtask above this one is named `{name}`");
                return Err(self.error(name.span(), &cause));
            };
            needs.insert(index);
            needs.extend(&earlier[index].needs);
        }
        let is_folder_name = |name: &String| {
            name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        };
        let name_rule = "a subtask's `name` is a folder on the judge, so it starts with a letter \
                         or a digit, and contains only A-Z, a-z, 0-9, - and _";
        let points_rule = "a whole number from 1 to 1000000";
        let is_points = |points: u32| (1..=1_000_000).contains(&points);
        Ok(Subtask {
            name: self.require(table.name, is_folder_name, name_rule)?,
            points: self.points(&table.points, is_points, points_rule)?,
            limits: Limits { owner: "", ..limits },
            needs: Vec::from_iter(needs),
        })
    }
}
