//! `fishking solve`

use clap::Args;

use super::args::SolveFlags;
use super::inputs::Inputs;
use crate::app::commands::solve::Stored;
use crate::app::files::find::Found;
use crate::app::output::console::Console;
use crate::app::output::json::Object;
use crate::app::report::{Counts, Result, path_text, show_path};

/// Solve files, directories or zips, and print or write the answers
///
/// One file, or standard input, gets just its answer. Several get `answer<TAB>path`, a line a
/// case. A bad file gets an error and no answer, and the others go on.
#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  fishking solve case.in
  fishking solve tests --write")]
pub struct Solve {
    #[command(flatten)]
    inputs: Inputs,
    /// Write each input's answer file in place of printing; --out-dir implies it
    #[arg(long)]
    write: bool,
    /// Replace answer files that hold a different answer
    #[arg(long)]
    force: bool,
    /// Print the path beside the answer of a single file too
    #[arg(long)]
    with_path: bool,
    #[command(flatten)]
    solving: SolveFlags,
}

impl Solve {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.solving.threads.start()?;
        let found = self.inputs.selection(self.solving.out_dir.clone())?.find(console)?;
        if self.write || self.solving.out_dir.is_some() {
            return self.write_answers(console, found);
        }
        for (flag, is_given) in [("--force", self.force), ("--ext", self.solving.ext.is_some())] {
            if is_given {
                console.warn(&format!("{flag} does nothing without --write"));
            }
        }
        self.print_answers(console, found);
        Ok(())
    }

    fn print_answers(&self, console: &Console, found: Found) {
        let is_bare = self.inputs.is_single(&found) && !self.with_path;
        let count = self.solving.bulk(console).solve(found, |input, answers| {
            if console.is_json() {
                for (answer, case) in answers.iter().zip(1..) {
                    let path = path_text(&input.path);
                    console.print_json(&Object::Answer {
                        path,
                        case,
                        answer,
                        answer_path: None,
                        status: None,
                    });
                }
            } else if is_bare {
                console.print_bytes(answers.text().as_bytes());
            } else {
                let path = show_path(&input.path);
                for answer in answers.text().lines() {
                    console.print_parts(&[answer, "\t", &path, "\n"]);
                }
            }
            console.break_if_closed()
        });
        if let Some(count) = count.filter(|_| !is_bare) {
            console.summary(count, "file", &[]);
        }
    }

    /// A closed pipe never cuts the writing of files short.
    fn write_answers(&self, console: &Console, found: Found) -> Result<()> {
        let mut counts = Counts::default();
        let count = self.solving.bulk(console).write(
            found,
            self.force,
            |Stored { input, answers, files }| {
                for (_, written) in &files {
                    console.count_written(written, &mut counts);
                }
                // Of several answer files, JSON names the first that is most noteworthy.
                let notable = files.iter().rev().max_by_key(|(_, written)| written.status());
                if let Some((target, written)) = notable.filter(|_| console.is_json()) {
                    for (answer, case) in answers.iter().zip(1..) {
                        let answer_path = Some(path_text(target));
                        let status = Some(written.name());
                        console.print_json(&Object::Answer {
                            path: path_text(&input.path),
                            case,
                            answer,
                            answer_path,
                            status,
                        });
                    }
                }
            },
        )?;
        console.summary(count, "file", &counts.named());
        Ok(())
    }
}
