//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use std::path::Path;

use crate::console::report::{Advice, Kind, shell_word};
use crate::files::SETTINGS_FILE;

impl Kind {
    pub const BEYOND_STATEMENT: Kind = Kind::new("beyond_statement");
    pub const DISAGREEMENT: Kind = Kind::new("disagreement");
    pub const NOT_CANONICAL: Kind = Kind::new("not_canonical");
    pub const NO_FINAL_NEWLINE: Kind = Kind::new("no_final_newline");
    pub const SKIPPED_LINES: Kind = Kind::new("skipped_lines");
}

impl Advice {
    pub fn validate(input: &Path) -> Advice {
        format!("`fishking validate {}` says why", to_validate(input)).into()
    }

    pub fn fix(input: &Path) -> Advice {
        if input == "-" {
            return Advice::fixed("`fishking validate` says why");
        }
        format!("`fishking validate --fix {}` says why, and rewrites it", to_validate(input)).into()
    }
}

/// A problem's limits apply only if its folder is given, so the folder replaces any of its tests.
fn to_validate(input: &Path) -> String {
    let is_problem = |folder: &&Path| folder.join(SETTINGS_FILE).is_file();
    shell_word(input.ancestors().skip(1).find(is_problem).unwrap_or(input))
}
