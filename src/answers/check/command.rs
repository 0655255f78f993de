//! The flags of `fishking check`, and its entry point.

use clap::Args;

use super::{Checked, Status, check, print};
use crate::answers::flags::SolveFlags;
use crate::console::report::{Counts, Result};
use crate::console::{Console, Format};
use crate::files::find::AnswerFiles;

/// Find wrong, missing and orphaned answer files
///
/// Solves each input and compares its answer file as a judge would. It writes nothing, and exits 1
/// if an answer is wrong, is missing, or has no input.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking check tests.zip
  fishking check tests --strict --exclude old
  fishking check tests --format csv > report.csv")]
pub struct CheckCommand {
    #[command(flatten)]
    solving: SolveFlags,
}

impl CheckCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.solving.threads.start()?;
        console.begin_csv(print::CHECK_COLUMNS.into());
        let mut selection = self.solving.selection(console)?;
        selection.answer_files = AnswerFiles::Read;
        let found = selection.find(console)?;
        let unwalked = found.failures;
        let mut counts = Counts::default();
        let bulk = self.solving.bulk(&selection, &found, console);
        let lists_right = console.format != Format::Text;
        let Checked { files, unlisted } = check(&bulk, found, lists_right, |findings| {
            let mut has_failed = false;
            for finding in findings {
                counts.add(finding.status);
                if finding.status != Status::Right {
                    has_failed = true;
                    console.name_in_summary(finding.path);
                }
                print::print_finding(console, &finding);
            }
            if has_failed {
                console.count_failure(true);
            }
        })?;
        counts.add_many(Status::Right, unlisted);
        // The statuses are counted per answer, and one file may have many answers.
        let mut details = counts.named();
        if counts.total() > files {
            details.insert(0, (counts.total(), "answers"));
        }
        console.summary(files + unwalked, "file", &details);
        Ok(())
    }
}
