//! The flags of `fishking solve`, and its entry point.

use clap::Args;

use super::stream::stream;
use super::table::{self, Rows, StatsTable};
use super::write_answers::{self, WriteEvent};
use crate::answers::flags::{ANSWER_FILES, SolveFlags};
use crate::answers::plan::BulkRun;
use crate::answers::solve;
use crate::batch::answer_file::Writing;
use crate::batch::print::{self, Removal};
use crate::batch::solving::{Solved, Solver};
use crate::console::flags::RARE;
use crate::console::report::{CommandError, Counts, Kind, Result, Sink};
use crate::console::{Console, Format};
use crate::files::Entry;
use crate::files::find::{AnswerFiles, Found};
use crate::files::print::count_written;

/// Solve files, directories or zips, and print or write the answers
///
/// For one file, or standard input, it prints just the answer. For several, it prints
/// `answer<TAB>path` for each case. A bad file gets an error and no answer, and the other files are
/// still solved.
#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  fishking solve case.in
  fishking solve tests --write --force --prune
  fishking solve tests --stats --format csv > answers.csv")]
pub struct SolveCommand {
    /// Write each input's answer file instead of printing; --out-dir implies this
    #[arg(long, help_heading = ANSWER_FILES)]
    write: bool,
    /// Replace answer files that contain a different answer, after saving them in .fishking-undo
    #[arg(long, help_heading = ANSWER_FILES)]
    force: bool,
    /// Remove answer files whose input is missing or invalid, after saving them in .fishking-undo
    #[arg(long, help_heading = ANSWER_FILES)]
    prune: bool,
    /// Change nothing, and list what would be written, replaced and removed
    #[arg(long, help_heading = ANSWER_FILES)]
    dry_run: bool,
    #[command(flatten)]
    solving: SolveFlags,

    /// Add each case's caught, eaten, survivors, moves and duplicate_of, and print a summary
    #[arg(long, help_heading = MODES)]
    stats: bool,
    /// Answer each case on standard input as soon as it has arrived
    #[arg(long, conflicts_with_all = NOT_WITH_STREAM, help_heading = MODES)]
    stream: bool,
    /// Print the path beside the answer of a single file too
    #[arg(long, help_heading = RARE, hide_short_help = true)]
    with_path: bool,
}

/// A heading of the help.
const MODES: &str = "Statistics and streaming";

/// These flags are about files, so they conflict with `--stream`.
const NOT_WITH_STREAM: [&str; 12] = [
    "write",
    "force",
    "prune",
    "dry_run",
    "out_dir",
    "ext",
    "root",
    "shard",
    "files_from",
    "glob",
    "exclude",
    "pair",
];

impl SolveCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        console.begin_csv(table::columns(self.stats));
        if self.stream {
            return self.stream_answers(console);
        }
        self.solving.threads.start()?;
        if self.dry_run {
            console.begin_dry_run();
        }
        let mut selection = self.solving.selection(console)?;
        let writes = self.write || self.solving.out_dir.is_some();
        if writes {
            selection.answer_files = AnswerFiles::Written;
        }
        let found = selection.find(console)?;
        let mut bulk = self.solving.bulk(&selection, &found, console);
        bulk.solver.keep_stats = self.stats;
        if writes {
            return self.write_answers(console, &bulk, found);
        }
        let flags = [
            ("--force", self.force),
            ("--prune", self.prune),
            ("--dry-run", self.dry_run),
            ("--ext", self.solving.ext.is_some()),
        ];
        for (flag, _) in flags.into_iter().filter(|&(_, is_given)| is_given) {
            console.warn(Kind::UNUSED_FLAG, &format!("{flag} does nothing without --write"));
        }
        let unwalked = found.failures;
        let is_bare = self.solving.inputs.is_single(&found) && !self.with_path;
        let count = if self.stats {
            let mut table = StatsTable::new(console);
            let print = |inputs: &[Entry], index: usize, solved: Solved| {
                table.print(Rows::new(inputs, index, &solved));
                console.break_if_closed()
            };
            solve::solve(&bulk, found, !is_bare, |_, _, solved| solved, Solved::heap_bytes, print)
                .inspect(|_| table.finish())
        } else {
            let format = |inputs: &[Entry], index: usize, solved: Solved| match console.format {
                Format::Text if is_bare => solved.answers.text().into(),
                _ => Rows::new(inputs, index, &solved).format(console),
            };
            solve::solve(&bulk, found, !is_bare, format, Vec::capacity, |_, _, text| {
                console.print_bytes(&text);
                console.break_if_closed()
            })
        };
        if let Some(count) = count.filter(|_| !is_bare) {
            console.summary(count + unwalked, "file", &[]);
        }
        Ok(())
    }

    fn stream_answers(&self, console: &Console) -> Result<()> {
        if self.solving.inputs.paths.iter().any(|path| path != "-") {
            return Err(CommandError::usage("--stream reads standard input, and takes no path"));
        }
        let solver = Solver { keep_stats: self.stats, ..self.solving.solver(console) };
        let stdin = [Entry::named("-".into())];
        let mut table = StatsTable::new(console);
        stream(solver, self.solving.threads.count(), console, |first_case, solved| {
            let rows = Rows { first_case, ..Rows::new(&stdin, 0, solved) };
            if self.stats {
                table.print(rows);
            } else if console.format == Format::Text && !self.with_path {
                console.print_bytes(solved.answers.text().as_bytes());
            } else {
                console.print_bytes(&rows.format(console));
            }
            console.flush();
            console.break_if_closed()
        })?;
        table.finish();
        Ok(())
    }

    /// Writes the answer files. A closed stdout never stops this early.
    fn write_answers(&self, console: &Console, bulk: &BulkRun, found: Found) -> Result<()> {
        let unwalked = found.failures;
        let mut counts = Counts::default();
        let mut removed = 0;
        let mut table = StatsTable::new(console);
        let writing = Writing { force: self.force, is_dry_run: self.dry_run };
        let count = write_answers::write(bulk, found, writing, self.prune, |event| match event {
            WriteEvent::Stored { inputs, index, solved, files } => {
                count_written(console, files.iter().map(|file| &file.written), &mut counts);
                for file in &files {
                    print::print_replaced(console, file);
                    if self.dry_run {
                        print::print_planned(console, file, solved);
                    }
                }
                // If an input has several answer files, its row names the first one with the most
                // notable status.
                let file = files.iter().rev().max_by_key(|file| file.written.status());
                let rows = Rows { file, ..Rows::new(inputs, index, solved) };
                if file.is_some() && self.stats {
                    table.print(rows);
                } else if file.is_some() && console.format != Format::Text {
                    console.print_bytes(&rows.format(console));
                }
            }
            WriteEvent::Removed(stale) => {
                removed += 1;
                let removal = stale.bad_input.as_deref().map_or(Removal::Orphan, Removal::BadInput);
                print::print_removed(console, &stale.file.path, removal, &stale.held);
            }
        })?;
        table.finish();
        let mut details = counts.named();
        details.push((removed, "removed"));
        console.summary(count + unwalked, "file", &details);
        Ok(())
    }
}
