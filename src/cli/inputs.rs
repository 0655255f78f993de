//! Choosing the input files of a command, and the warnings about them that come at its end.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use crate::error::{Error, Result};
use crate::escape::{counted, show_path};
use crate::files::Entry;
use crate::files::find::{self, Found};
use crate::solver::Solved;

#[derive(Args, Default)]
pub struct Inputs {
    /// Input files, directories of them, or `-` for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In a directory, take the files that match this in place of the usual names; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub glob: Vec<String>,
    /// Also take the paths listed in FILE, one a line; `-` for standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
}

impl Inputs {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.files_from.is_none()
    }

    /// Whether the user asked about one file or stream, rather than a set that may hold only one.
    pub fn is_single(&self, found: &Found) -> bool {
        self.paths.len() <= 1 && self.files_from.is_none() && found.directories.is_empty()
    }

    /// Standard input if nothing is given.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = if self.is_empty() { vec!["-".into()] } else { self.paths.clone() };
        if let Some(list) = &self.files_from {
            paths.extend(find::listed_in(list)?);
            if paths.is_empty() {
                return Err(Error::usage("the list given to --files-from is empty").in_file(list));
            }
        }
        Ok(paths)
    }

    pub fn find(&self, console: &Console) -> Result<Found> {
        self.find_in(&self.paths()?, console)
    }

    /// What cannot be walked is reported, and the rest goes on.
    pub fn find_in(&self, paths: &[PathBuf], console: &Console) -> Result<Found> {
        let mut found = find::find(paths, &self.glob)?;
        // With nothing to run, the command ends here and has nothing to sum up.
        let fatal = if found.inputs.is_empty() { found.errors.pop() } else { None };
        found.errors.iter().for_each(|error| console.fail(error));
        fatal.map_or(Ok(found), Err)
    }

    /// For a command to which standard input makes no sense.
    pub fn find_files(&self, console: &Console, needer: &str) -> Result<Found> {
        let found = self.find(console)?;
        if found.inputs.iter().any(Entry::is_stdin) {
            return Err(Error::usage(format!(
                "{needer} needs files or directories, not standard input"
            )));
        }
        Ok(found)
    }
}

/// How many inputs were solved although a judge should not be given them.
#[derive(Default)]
pub struct Oddities {
    beyond_statement: Tally,
    not_canonical: Tally,
}

#[derive(Default)]
struct Tally {
    count: usize,
    first: String,
}

impl Tally {
    fn add(&mut self, count: usize, input: &Entry) {
        if self.count == 0 && count > 0 {
            self.first = if input.is_stdin() {
                "standard input".into()
            } else {
                show_path(&input.path).into()
            };
        }
        self.count += count;
    }

    fn warn(&self, console: &Console, noun: &str, fault: &str) {
        let Tally { count, first } = self;
        if *count > 0 {
            let (verb, place) = if *count == 1 { ("is", "in") } else { ("are", "the first in") };
            let subject = counted(*count, noun);
            console.warn(&format!(
                "{subject} {verb} {fault} ({place} {first}); `fishking validate` says why"
            ));
        }
    }
}

impl Oddities {
    pub fn add(&mut self, input: &Entry, solved: &Solved) {
        self.add_beyond_statement(input, solved.beyond_statement);
        self.not_canonical.add(usize::from(!solved.canonical), input);
    }

    pub fn add_beyond_statement(&mut self, input: &Entry, cases: usize) {
        self.beyond_statement.add(cases, input);
    }

    /// The form of an input matters only where contestants' programs will read it.
    pub fn warn(&self, console: &Console, for_a_judge: bool) {
        self.beyond_statement.warn(console, "case", "outside the statement's limits");
        if for_a_judge {
            self.not_canonical.warn(
                console,
                "input",
                "not canonical, which contestants' programs may misread",
            );
        }
    }
}
