//! `fishking init`

use std::path::PathBuf;

use clap::Args;

use super::args::Threads;
use crate::app::commands::init::init;
use crate::app::files::write::atomic::Written;
use crate::app::output::console::Console;
use crate::app::output::json::Object;
use crate::app::report::{Counts, Result, path_text};

/// Start a problem for a judge: settings, statements, subtasks and private tests
///
/// Writes problem.toml, a statement in English and in Korean, and tests/ with the samples and each
/// subtask's tests. They expose every known mistake. A file that is already there is never
/// replaced, so a second run only adds what is missing.
#[derive(Args)]
#[command(after_help = "\
Example:
  fishking init fishing")]
pub struct Init {
    /// The problem's folder
    dir: PathBuf,
    /// The same seed gives the same tests [default: drawn at random, and recorded]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

impl Init {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let mut counts = Counts::default();
        init(&self.dir, self.seed, console, |path, written| {
            counts.add(written.status());
            if console.is_json() {
                console.print_json(&Object::File { path: path_text(path), status: written.name() });
            } else if let Written::Kept(reason) = written {
                console.remark(format_args!("{reason}"));
            }
        })?;
        console.summary(counts.total(), "file", &counts.named());
        Ok(())
    }
}
