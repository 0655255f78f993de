//! `fishking solve`

use clap::Args;

use super::args::SolveFlags;
use super::inputs::Inputs;
use crate::app::commands::solve::{self, WriteEvent, Writing};
use crate::app::files::find::Found;
use crate::app::output::answers;
use crate::app::output::console::{Console, Format};
use crate::app::pipeline::bulk::Bulk;
use crate::app::report::{Concern, Counts, Result};

/// Solve files, directories or zips, and print or write the answers
///
/// One file, or standard input, gets just its answer. Several get `answer<TAB>path`, a line a
/// case. A bad file gets an error and no answer, and the others go on.
#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  fishking solve case.in
  fishking solve tests --format csv > answers.csv
  fishking solve tests --pair '*.inp=*.out' --exclude old --write
  fishking solve tests --write --force --prune")]
pub struct Solve {
    #[command(flatten)]
    inputs: Inputs,
    /// Write each input's answer file in place of printing; --out-dir implies it
    #[arg(long)]
    write: bool,
    /// Replace answer files that hold a different answer
    #[arg(long)]
    force: bool,
    /// Remove the answer files that have no input, or a bad one
    #[arg(long)]
    prune: bool,
    /// Print the path beside the answer of a single file too
    #[arg(long)]
    with_path: bool,
    #[command(flatten)]
    solving: SolveFlags,
}

impl Solve {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.solving.threads.start()?;
        console.begin_csv(&answers::SOLVE_COLUMNS);
        let selection = self.solving.selection(&self.inputs)?;
        let found = selection.find(console)?;
        let bulk = self.solving.bulk(&selection, console);
        if self.write || self.solving.out_dir.is_some() {
            return self.write_answers(console, &bulk, found);
        }
        let flags = [
            ("--force", self.force),
            ("--prune", self.prune),
            ("--ext", self.solving.ext.is_some()),
        ];
        for (flag, _) in flags.into_iter().filter(|&(_, is_given)| is_given) {
            console.warn(Concern::UnusedFlag, format!("{flag} does nothing without --write"));
        }
        let unwalked = found.failures;
        let is_bare = self.inputs.is_single(&found) && !self.with_path;
        let count = solve::solve(&bulk, found, !is_bare, |input, solved| {
            if is_bare && console.format == Format::Text {
                console.print_bytes(solved.answers.text().as_bytes());
            } else {
                answers::print_solved(console, &input.path, solved, None);
            }
            console.break_if_closed()
        });
        if let Some(count) = count.filter(|_| !is_bare) {
            console.summary(count + unwalked, "file", &[]);
        }
        Ok(())
    }

    /// A closed pipe never cuts the writing of files short.
    fn write_answers(&self, console: &Console, bulk: &Bulk, found: Found) -> Result<()> {
        let unwalked = found.failures;
        let mut counts = Counts::default();
        let mut removed = 0;
        let writing = Writing { force: self.force, prune: self.prune };
        let count = solve::write(bulk, found, writing, |event| match event {
            WriteEvent::Stored { input, solved, files } => {
                console.count_written(files.iter().map(|(_, written)| written), &mut counts);
                // Of several answer files, a row names the first that is most noteworthy.
                let notable = files.iter().rev().max_by_key(|(_, written)| written.status());
                if notable.is_some() && console.format != Format::Text {
                    answers::print_solved(console, &input.path, solved, notable);
                }
            }
            WriteEvent::Removed { path, input } => {
                removed += 1;
                answers::print_removed(console, path, input);
            }
        })?;
        let mut details = counts.named();
        details.push((removed, "removed"));
        console.summary(count + unwalked, "file", &details);
        Ok(())
    }
}
