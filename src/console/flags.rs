//! Flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use super::report::Result;
use super::{Format, system};

/// Headings of the help. Flags under the last are left out of the short help.
pub const RUNNING: &str = "Threads and output";
pub const RARE: &str = "Less common";

/// More threads than any machine has cores, and few enough to start.
const MAX_THREADS: u64 = 4096;

/// The output flags, which every command accepts.
#[derive(Args, Clone, Copy)]
pub struct OutputFlags {
    /// Print text, one JSON object per line, or CSV (`solve` and `check` only)
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 900)]
    #[arg(help_heading = RUNNING)]
    pub format: Format,
    /// Hide the progress bar and the summary
    #[arg(short, long, global = true, display_order = 901, help_heading = RUNNING)]
    pub quiet: bool,
}

/// The flag that sets the number of threads.
#[derive(Args, Default)]
pub struct ThreadFlags {
    /// How many threads to use [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count())]
    #[arg(help_heading = RUNNING)]
    threads: Option<usize>,
}

pub fn thread_count() -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u64).range(1..=MAX_THREADS).map(|count| count as usize)
}

impl ThreadFlags {
    pub fn count(&self) -> usize {
        self.threads.unwrap_or_else(system::cores)
    }

    pub fn start(&self) -> Result<()> {
        system::join_pool(self.count())
    }
}

/// Returns a parser that accepts the name of one of `values`.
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

/// Returns a parser that accepts the name of any variant of an enum.
pub fn variant<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + Into<&'static str> + Copy + Send + Sync,
{
    one_of(T::VARIANTS, T::into)
}

/// Returns a parser for a file or folder to write. It refuses `-`, which is seldom meant as a name.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path: PathBuf| match path.as_os_str() == "-" {
        true => Err("expected a name; write /dev/stdout for standard output, or ./- for a file"),
        false => Ok(path),
    })
}

/// Parses a time between a millisecond and about eleven days, rounded to the nearest millisecond.
pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    let milliseconds = seconds.ok_or("expected seconds from 0.001 to 1000000, such as 1.5")? * 1e3;
    Ok(Duration::from_millis(milliseconds.round() as u64))
}
