//! The flags of `fishking validate`, and its entry point.

use clap::Args;

use super::fix::{FixEvent, Fixer};
use super::validate;
use crate::answers::json::Object;
use crate::batch::flags::MappingFlags;
use crate::batch::solving::Solver;
use crate::console::Console;
use crate::console::flags::ThreadFlags;
use crate::console::report::{Result, path_text, show_path};
use crate::files::Entry;
use crate::files::find::AnswerFiles;
use crate::files::flags::InputFlags;
use crate::problem;
use crate::solver::case::limits::STATEMENT;
use crate::solver::error::Cause;

/// Accept only canonical inputs within the statement's limits
///
/// It is as strict as a testlib validator: one case in ASCII, single spaces, no leading zeros, LF
/// after every line, and every limit of the statement. An error names the file, the line and the
/// rule. In a problem's folder, each test must also be within its subtask's limits.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking validate --kattis < case.in
  fishking validate tests
  fishking validate tests --fix")]
pub struct ValidateCommand {
    #[command(flatten)]
    inputs: InputFlags,
    /// Exit 42 for valid and 43 for invalid, as a Kattis input validator does
    #[arg(long)]
    kattis: bool,
    /// Rewrite each input that contains one valid case in the canonical form, after saving it in
    /// .fishking-undo
    #[arg(long, conflicts_with = "kattis")]
    fix: bool,
    /// Change nothing, and list what --fix would rewrite
    #[arg(long, requires = "fix")]
    dry_run: bool,
    #[command(flatten)]
    mapping: MappingFlags,
    #[command(flatten)]
    threads: ThreadFlags,
}

impl ValidateCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        if self.dry_run {
            console.begin_dry_run();
        }
        let mut selection = self.inputs.selection(console)?;
        if self.fix {
            selection.answer_files = AnswerFiles::Written;
        }
        let (found, problem) = problem::find(&selection, console)?;
        let inputs = &found.walked.inputs;
        let problem = problem.as_ref();
        let limits = problem.map_or(STATEMENT, |problem| problem.settings.declared);
        let validator = Solver { limits, strict: true, ..self.mapping.solver() };
        let mut valid = 0;
        let mut fixed = 0;
        let mut on_valid = |input: &Entry| {
            valid += 1;
            if console.is_json() {
                console.print_json(&Object::Valid { path: path_text(&input.path) });
            }
        };
        if self.fix {
            let fixer = Fixer { problem, validator, is_dry_run: self.dry_run, sink: console };
            fixer.fix(inputs, |event| match event {
                FixEvent::Valid(input) => on_valid(input),
                FixEvent::Fixed(input, error) => {
                    fixed += 1;
                    print_fixed(console, input, error);
                }
            })?;
        } else {
            validate(inputs, problem, validator, console, on_valid);
        }
        console.summary(inputs.len(), "file", &[(valid, "valid"), (fixed, "fixed")]);
        Ok(())
    }

    pub fn exit_code(&self, usual: u8) -> u8 {
        match usual {
            0 if self.kattis => 42,
            1 if self.kattis => 43,
            _ => usual,
        }
    }
}

fn print_fixed(console: &Console, input: &Entry, error: &Cause) {
    if console.is_json() {
        let path = path_text(&input.path);
        return console.print_json(&Object::Fixed { path, message: error.to_string() });
    }
    let action = if console.is_dry_run() { "would fix" } else { "fixed" };
    console.print(format_args!("{action}\t{}\t{error}", show_path(&input.path)));
}
