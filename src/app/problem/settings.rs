//! `problem.toml`. Every mistake in it is refused with its line and its cause.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Value};
use uuid::Uuid;

use super::SAMPLE_FOLDER;
use crate::app::generate::parse_span;
use crate::case::Case;
use crate::case::limits::{Field, MEMORY_LIMIT_MB, STATEMENT, Span, TIME_LIMIT};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::escape::escape;

const DEFAULT: &str = include_str!("default/problem.toml");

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
    pub subtasks: Vec<Subtask>,
}

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: u32,
    pub limits: CaseLimits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CaseLimits {
    pub rows: Span,
    pub cols: Span,
    pub sharks: Span,
    pub speed: Span,
}

impl CaseLimits {
    pub const FULL: CaseLimits = CaseLimits {
        rows: STATEMENT.side,
        cols: STATEMENT.side,
        sharks: Span::new(0, STATEMENT.side.high.pow(2)),
        speed: STATEMENT.speed,
    };

    /// The first limit that a case breaks, in words.
    pub fn breach(&self, case: &Case) -> Option<String> {
        let broken = |field: Field, value: u32, span: Span| {
            (!span.holds(value)).then(|| format!("{} is {value}, but must be {span}", field.name()))
        };
        let too_fast = || {
            let shark = case.sharks().position(|shark| !self.speed.holds(shark.speed))?;
            let cause = broken(Field::Speed, case.store().speed[shark], self.speed)?;
            Some(format!("shark {}: {cause}", shark + 1))
        };
        broken(Field::Rows, case.rows(), self.rows)
            .or(broken(Field::Cols, case.cols(), self.cols))
            .or(broken(Field::Count, case.sharks().len() as u32, self.sharks))
            .or_else(too_fast)
    }
}

impl Subtask {
    pub fn check(&self, case: &Case) -> Result<()> {
        let Some(breach) = self.limits.breach(case) else { return Ok(()) };
        Err(Error::new(ErrorKind::OutOfRange, format!("{breach} in subtask {}", self.name)))
    }
}

/// The file as it is written, with the place of each value that has rules of its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    name: Spanned<String>,
    uuid: Spanned<String>,
    seed: Option<Spanned<Value>>,
    #[serde(default)]
    credits: String,
    language: Option<Spanned<String>>,
    time_limit: Option<Spanned<f64>>,
    memory_limit: Option<Spanned<u64>>,
    #[serde(default)]
    titles: BTreeMap<String, String>,
    subtask: Spanned<Vec<SubtaskTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SubtaskTable {
    name: Spanned<String>,
    points: Spanned<u32>,
    rows: Option<Spanned<Value>>,
    cols: Option<Spanned<Value>>,
    sharks: Option<Spanned<Value>>,
    speed: Option<Spanned<Value>>,
}

impl ProblemSettings {
    /// The file that `init` writes. The same seed gives the same problem, and so the same uuid.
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
        let name = source.require(file.name, is_short_name, "`name` may hold only a-z and 0-9")?;
        let uuid = Uuid::parse_str(file.uuid.get_ref())
            .map_err(|cause| source.error(file.uuid.span(), &format!("`uuid`: {cause}")))?;
        let mut settings = ProblemSettings {
            name,
            uuid,
            seed: None,
            credits: file.credits,
            language: "en".into(),
            time_limit: TIME_LIMIT,
            memory_limit_mb: MEMORY_LIMIT_MB,
            titles: file.titles,
            subtasks: source.subtasks(file.subtask)?,
        };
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

    pub fn total_points(&self) -> u32 {
        self.subtasks.iter().map(|subtask| subtask.points).sum()
    }
}

/// A code such as `ko` or `pt-BR`.
pub fn is_language(code: &str) -> bool {
    (2..=8).contains(&code.len()) && code.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
}

/// A number, or a string without its quotes.
fn bare_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The file's text, which turns the span of a value into a line and a column.
struct SettingsText<'a>(&'a str);

impl SettingsText<'_> {
    fn error(&self, span: Range<usize>, cause: &str) -> Error {
        let before = self.0.get(..span.start).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Error::new(ErrorKind::Usage, escape(cause)).at(Place { line, column })
    }

    fn require<T>(&self, value: Spanned<T>, holds: impl Fn(&T) -> bool, rule: &str) -> Result<T> {
        if !holds(value.get_ref()) {
            return Err(self.error(value.span(), rule));
        }
        Ok(value.into_inner())
    }

    fn range(&self, key: &str, value: Option<&Spanned<Value>>, full: Span) -> Result<Span> {
        let Some(value) = value else { return Ok(full) };
        parse_span(&bare_text(value.get_ref()), full)
            .map_err(|cause| self.error(value.span(), &format!("`{key}`: {cause}")))
    }

    fn subtasks(&self, tables: Spanned<Vec<SubtaskTable>>) -> Result<Vec<Subtask>> {
        let rule = "a problem has from 1 to 100 subtasks";
        let tables = self.require(tables, |tables| (1..=100).contains(&tables.len()), rule)?;
        let mut subtasks: Vec<Subtask> = Vec::new();
        for table in tables {
            let place = table.name.span();
            let subtask = self.subtask(table)?;
            // Some file systems would give names that differ only in case the same folder.
            let is_same = |name: &str| name.eq_ignore_ascii_case(&subtask.name);
            if is_same(SAMPLE_FOLDER) || subtasks.iter().any(|earlier| is_same(&earlier.name)) {
                return Err(self.error(place, &format!("the name `{}` is taken", subtask.name)));
            }
            subtasks.push(subtask);
        }
        Ok(subtasks)
    }

    fn subtask(&self, table: SubtaskTable) -> Result<Subtask> {
        let full = CaseLimits::FULL;
        let rows = self.range("rows", table.rows.as_ref(), full.rows)?;
        let cols = self.range("cols", table.cols.as_ref(), full.cols)?;
        let sharks = self.range("sharks", table.sharks.as_ref(), full.sharks)?;
        let speed = self.range("speed", table.speed.as_ref(), full.speed)?;
        if let Some(value) = table.sharks.filter(|_| sharks.low > rows.high * cols.high) {
            return Err(self.error(value.span(), "`sharks`: no board here has so many cells"));
        }
        let is_folder_name = |name: &String| {
            name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        };
        let name_rule = "a subtask's `name` is a folder on the judge, so it starts with a letter \
                         or a digit, and holds only A-Z, a-z, 0-9, - and _";
        let points_rule = "`points` must be from 1 to 1000000";
        let is_points = |points: &u32| (1..=1_000_000).contains(points);
        Ok(Subtask {
            name: self.require(table.name, is_folder_name, name_rule)?,
            points: self.require(table.points, is_points, points_rule)?,
            limits: CaseLimits { rows, cols, sharks, speed },
        })
    }
}
