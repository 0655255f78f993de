//! The flags of `fishking init`, and its entry point.

use std::path::PathBuf;

use clap::Args;

use super::{InitEvent, init};
use crate::console::Console;
use crate::console::flags::{ThreadFlags, output_path};
use crate::console::report::{Counts, Result, show_path};
use crate::files::print::print_file_json;
use crate::files::write::atomic::Written;

/// Start a problem for a judge: settings, statements, subtasks and private tests
///
/// It writes problem.toml, a statement in English and in Korean, and tests/ with the samples and
/// each subtask's tests. The tests expose every known mistake. A second run only adds what is
/// missing. After a change to problem.toml, --redraw updates the generated tests.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking init fishing
  fishking init fishing --redraw")]
pub struct InitCommand {
    /// The problem's folder
    #[arg(value_parser = output_path())]
    dir: PathBuf,
    /// The same seed gives the same tests [default: chosen at random, and recorded]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Replace the generated tests that no longer fit the settings; keep your edits and deletions
    #[arg(long)]
    redraw: bool,
    #[command(flatten)]
    threads: ThreadFlags,
}

impl InitCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let mut counts = Counts::default();
        let mut removed = 0;
        init(&self.dir, self.seed, self.redraw, console, |event| {
            let (path, status) = match event {
                InitEvent::File(path, written) => {
                    counts.add(written.status());
                    if self.redraw && *written == Written::New && !console.is_json() {
                        console.print(format_args!("added\t{}", show_path(path)));
                    }
                    (path, written.name())
                }
                InitEvent::Removed(path) => {
                    removed += 1;
                    (path, "removed")
                }
            };
            if console.is_json() {
                print_file_json(console, path, status);
            }
        })?;
        let mut details = counts.named();
        details.push((removed, "removed"));
        console.summary(counts.total(), "file", &details);
        Ok(())
    }
}
