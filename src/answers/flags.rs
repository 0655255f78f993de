//! The flags that `solve` and `check` share.

use std::path::PathBuf;

use clap::Args;

use super::plan::BulkRun;
use crate::batch::flags::EngineFlags;
use crate::batch::solving::Solver;
use crate::console::flags::{RARE, ThreadFlags, output_path};
use crate::console::report::Result;
use crate::console::{Console, Format};
use crate::files::find::shard::Shard;
use crate::files::find::{Found, Selection};
use crate::files::flags::InputFlags;
use crate::problem;

/// Headings of the help.
pub const ANSWER_FILES: &str = "Answer files";
const CHECKS: &str = "Checks";

/// The flags for finding and solving inputs.
#[derive(Args, Default)]
pub struct SolveFlags {
    /// Keep the answer files in DIR, in the same tree of folders as the inputs
    #[arg(long, value_name = "DIR", value_parser = output_path(), help_heading = ANSWER_FILES)]
    pub out_dir: Option<PathBuf>,
    /// Give answer files this extension instead of `out`, such as `ans`
    #[arg(long, value_name = "EXT", value_parser = extension, help_heading = ANSWER_FILES)]
    pub ext: Option<String>,
    /// Refuse any input that `validate` would refuse
    #[arg(long, help_heading = CHECKS)]
    strict: bool,
    /// Solve each case again with another reader and another engine, and fail if they differ
    #[arg(long, help_heading = CHECKS)]
    verify: bool,
    #[command(flatten)]
    pub inputs: InputFlags,
    /// Name answers and shards as if DIR had been given, but process only the given paths in it
    #[arg(long, value_name = "DIR", help_heading = RARE, hide_short_help = true)]
    root: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
    /// Process only part K of N of the files, to split a run among machines
    #[arg(long, value_name = "K/N", help_heading = RARE, hide_short_help = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    pub threads: ThreadFlags,
}

impl SolveFlags {
    pub fn selection(&self, console: &Console) -> Result<Selection> {
        let mut selection = self.inputs.selection_below(self.root.as_deref(), console)?;
        selection.naming.out_dir = self.out_dir.clone();
        selection.naming.extension = self.ext.clone();
        Ok(selection)
    }

    pub fn solver(&self, console: &Console) -> Solver {
        Solver {
            strict: self.strict,
            verify: self.verify,
            keep_headers: console.format != Format::Text,
            ..self.engine.solver()
        }
    }

    pub fn bulk<'a>(
        &self,
        selection: &'a Selection,
        found: &Found,
        console: &'a Console,
    ) -> BulkRun<'a> {
        let solver = Solver { limits: problem::limits_for(found), ..self.solver(console) };
        BulkRun { solver, naming: &selection.naming, shard: self.shard, sink: console }
    }
}

fn extension(text: &str) -> std::result::Result<String, &'static str> {
    let text = text.strip_prefix('.').unwrap_or(text);
    if text.is_empty() || !text.chars().all(char::is_alphanumeric) {
        Err("expected letters and digits, such as `ans`")
    } else if text.eq_ignore_ascii_case("in") {
        Err("that is the inputs' extension")
    } else {
        Ok(text.to_owned())
    }
}
