//! The flags that `judge` and `grade` share.

use std::time::Duration;

use clap::Args;

use crate::console::flags::{RARE, seconds, variant};
use crate::problem::Problem;
use crate::runner::build::AskedLimits;
use crate::runner::toolchain_check::Confinement;
use crate::solver::case::limits::{MEMORY_LIMIT_MB, TIME_LIMIT};

/// The limits and the sandbox under which a solution runs.
#[derive(Args)]
pub struct SolutionFlags {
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
    /// Run source files in a sandbox: where possible, always, or never
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(value_parser = variant::<Confinement>())]
    pub sandbox: Confinement,
}

impl SolutionFlags {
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

fn seconds_or_zero(text: &str) -> std::result::Result<Duration, &'static str> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}
