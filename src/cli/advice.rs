//! The end of a message, which names the flag that would help.

use std::path::Path;

use crate::console::report::{Remedy, shell_word};
use crate::problem::SETTINGS_FILE;

pub const WAIT_FOR_FILES: &str = "run again once the files are complete";

pub fn advice(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Force => "--force replaces it".into(),
        Remedy::WaitForFiles => WAIT_FOR_FILES.into(),
        Remedy::PairExtensions([a, b]) => {
            format!("to give each its own, add --pair '*.{a}=*.{a}.out' --pair '*.{b}=*.{b}.out'")
        }
        Remedy::Rename => "rename one of the inputs".into(),
        Remedy::NameIt(file) => {
            format!("a named file is always solved, as in `fishking solve {}`", shell_word(file))
        }
        Remedy::Root => "give a folder above both, or name it with --root".into(),
        Remedy::Prune => "--prune removes it".into(),
        Remedy::Rewrite => "to rewrite it, put `solve --write --force` in place of `check`".into(),
        Remedy::Solve(input) => {
            format!("`fishking solve {} --write --force` rewrites it", shell_word(input))
        }
        Remedy::Extension(extension) => format!("--ext {extension} names new ones like them"),
        Remedy::OutDir => "say where they go with --out-dir DIR".into(),
        Remedy::OtherRanges => "change --rows, --cols, --sharks or --speed".into(),
        Remedy::Validate(input) => format!("`fishking validate {}` says why", to_validate(input)),
        Remedy::Fix(input) if input == "-" => "`fishking validate` says why".into(),
        Remedy::Fix(input) => {
            format!("`fishking validate --fix {}` says why, and rewrites it", to_validate(input))
        }
        Remedy::AcceptUnconfined => {
            "to accept that, as in a virtual machine, add --sandbox off".into()
        }
        Remedy::Redraw(problem) => {
            format!("`fishking init {} --redraw` updates the generated tests", shell_word(problem))
        }
        Remedy::MoveOrDelete => "move this file, or delete it".into(),
        Remedy::Allow(kind) => format!("or accept it with --allow {kind}"),
        Remedy::MoreRuns => "raise --runs".into(),
        Remedy::ShorterTimeLimit => {
            "lower --time-limit, or choose fewer tests with `fishking audit --pick`".into()
        }
    }
}

/// A problem's limits apply only if its folder is given, so that stands in for any of its tests.
fn to_validate(input: &Path) -> String {
    let is_problem = |folder: &&Path| folder.join(SETTINGS_FILE).is_file();
    shell_word(input.ancestors().skip(1).find(is_problem).unwrap_or(input))
}
