//! Flags that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use super::report::Result;
use super::{Console, Format, system};
use crate::answers::plan::Bulk;
use crate::batch::solving::Solver;
use crate::files::find::shard::Shard;
use crate::files::find::{Found, Selection};
use crate::files::flags::Inputs;
use crate::generate::parse_span;
use crate::problem::{self, Problem};
use crate::runner::build::AskedLimits;
use crate::runner::process::Program;
use crate::runner::toolchain_check::Confinement;
use crate::solver::case::limits::{MEMORY_LIMIT_MB, Span, TIME_LIMIT};
use crate::solver::engine::Engine;

/// Headings of the help. Flags under the last are left out of the short help.
pub const ANSWER_FILES: &str = "Answer files";
const CHECKS: &str = "Checks";
pub const RUNNING: &str = "Threads and output";
pub const RARE: &str = "Less common";

/// More threads than any machine has cores, and few enough to start.
const MOST_THREADS: u64 = 4096;

#[derive(Args, Clone, Copy)]
pub struct Reporting {
    /// Print text, a JSON object a line, or for `solve` and `check` CSV
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 900)]
    #[arg(help_heading = RUNNING)]
    pub format: Format,
    /// Hide the progress bar and the summary
    #[arg(short, long, global = true, display_order = 901, help_heading = RUNNING)]
    pub quiet: bool,
}

#[derive(Args, Default)]
pub struct Threads {
    /// How many threads to use [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count())]
    #[arg(help_heading = RUNNING)]
    threads: Option<usize>,
}

pub fn thread_count() -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u64).range(1..=MOST_THREADS).map(|count| count as usize)
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.unwrap_or_else(system::cores)
    }

    pub fn start(&self) -> Result<()> {
        system::join_pool(self.count())
    }
}

/// A parser for one of `values`, each known by its name.
pub fn one_of<T>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(move |chosen| {
        values.iter().copied().find(|&value| name(value) == chosen).ok_or("unknown name")
    })
}

/// A parser for a file or folder to write. It refuses `-`, which is seldom meant as a name.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path: PathBuf| match path.as_os_str() == "-" {
        true => Err("expected a name; write /dev/stdout for standard output, or ./- for a file"),
        false => Ok(path),
    })
}

/// A time from a millisecond to about eleven days, to the nearest millisecond.
pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    let milliseconds = seconds.ok_or("expected seconds from 0.001 to 1000000, such as 1.5")? * 1e3;
    Ok(Duration::from_millis(milliseconds.round() as u64))
}

fn seconds_or_zero(text: &str) -> std::result::Result<Duration, &'static str> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

/// The program that follows `--`, if one does.
pub fn program(command: &[OsString]) -> Option<Program> {
    let (executable, arguments) = command.split_first()?;
    Some(Program { executable: executable.clone(), arguments: arguments.to_vec(), isolation: None })
}

/// What `judge` and `grade` allow a solution.
#[derive(Args)]
pub struct Allowed {
    /// The time allowed for each case [default: the language's, or 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The memory allowed [default: the language's, or no limit]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1 << 24))]
    memory_limit: Option<u64>,
    /// The longest that shrinking a failure may take, or 0 for no shrinking
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds_or_zero)]
    #[arg(help_heading = RARE, hide_short_help = true)]
    pub shrink_limit: Duration,
    /// Confine source files: where possible, always, or never
    #[arg(long, value_name = "WHEN", default_value = Confinement::Auto.name())]
    #[arg(value_parser = one_of(&Confinement::ALL, Confinement::name))]
    pub sandbox: Confinement,
}

impl Allowed {
    pub fn limits(&self, problem: Option<&Problem>) -> AskedLimits {
        let settings = problem.map(|problem| &problem.settings);
        AskedLimits {
            time: self.time_limit,
            megabytes: self.memory_limit,
            base_time: settings.map_or(TIME_LIMIT, |settings| settings.time_limit),
            base_megabytes: settings.map_or(MEMORY_LIMIT_MB, |settings| settings.memory_limit_mb),
        }
    }
}

/// A parser for `A..B` or `A`, within `limits`.
pub fn span_within(limits: Span) -> impl Fn(&str) -> std::result::Result<Span, String> + Clone {
    move |text| parse_span(text, limits)
}

#[derive(Args, Default)]
pub struct EngineChoice {
    /// How to solve each case; all engines give the same answer
    #[arg(long, value_name = "NAME", default_value = "auto")]
    #[arg(help_heading = RARE, hide_short_help = true)]
    #[arg(value_parser = one_of(&Engine::ALL, Engine::name))]
    engine: Engine,
    #[command(flatten)]
    mapping: Mapping,
}

impl EngineChoice {
    pub fn solver(&self) -> Solver {
        Solver { engine: self.engine, ..self.mapping.solver() }
    }
}

#[derive(Args, Default)]
pub struct Mapping {
    /// Read every file rather than memory-map the large ones
    #[arg(long, help_heading = RARE, hide_short_help = true)]
    no_mmap: bool,
}

impl Mapping {
    pub fn solver(&self) -> Solver {
        Solver { may_map: !self.no_mmap, ..Solver::default() }
    }
}

/// What `solve` and `check` have in common.
#[derive(Args, Default)]
pub struct SolveFlags {
    /// Keep the answer files in DIR, in a mirror of each given directory's tree
    #[arg(long, value_name = "DIR", value_parser = output_path(), help_heading = ANSWER_FILES)]
    pub out_dir: Option<PathBuf>,
    /// The answer files' extension in place of `out`, such as `ans`
    #[arg(long, value_name = "EXT", value_parser = extension, help_heading = ANSWER_FILES)]
    pub ext: Option<String>,
    /// Refuse any input that `validate` would refuse
    #[arg(long, help_heading = CHECKS)]
    strict: bool,
    /// Solve each case again with another reader and another engine, and fail if they differ
    #[arg(long, help_heading = CHECKS)]
    verify: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    /// Name answers and shards as if DIR had been given, and take only the given part of it
    #[arg(long, value_name = "DIR", help_heading = RARE, hide_short_help = true)]
    root: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineChoice,
    /// Take only the Kth of N shares of the files, to split a run among machines
    #[arg(long, value_name = "K/N", help_heading = RARE, hide_short_help = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    pub threads: Threads,
}

impl SolveFlags {
    pub fn selection(&self) -> Result<Selection> {
        let mut selection = self.inputs.selection_below(self.root.as_deref())?;
        selection.naming.out_dir = self.out_dir.clone();
        selection.naming.extension = self.ext.clone();
        Ok(selection)
    }

    pub fn solver(&self, console: &Console) -> Solver {
        Solver {
            strict: self.strict,
            verify: self.verify,
            keep_headers: console.format != Format::Text,
            ..self.engine.solver()
        }
    }

    pub fn bulk<'a>(
        &self,
        selection: &'a Selection,
        found: &Found,
        console: &'a Console,
    ) -> Bulk<'a> {
        let solver = Solver { limits: problem::limits_for(found), ..self.solver(console) };
        Bulk { solver, naming: &selection.naming, shard: self.shard, sink: console }
    }
}

fn extension(text: &str) -> std::result::Result<String, &'static str> {
    let text = text.strip_prefix('.').unwrap_or(text);
    if text.is_empty() || !text.chars().all(char::is_alphanumeric) {
        Err("expected letters and digits, such as `ans`")
    } else if text.eq_ignore_ascii_case("in") {
        Err("that is the inputs' extension")
    } else {
        Ok(text.to_owned())
    }
}
