//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use std::path::Path;

use crate::console::report::{Advice, Kind, shell_word};

impl Kind {
    pub const CASE_AMONG_ANSWERS: Kind = Kind::new("case_among_answers");
    pub const GONE: Kind = Kind::new("gone");
    pub const INVALID_TESTS: Kind = Kind::new("invalid_tests");
    pub const KEPT: Kind = Kind::new("kept");
    pub const NOT_AN_INPUT: Kind = Kind::new("not_an_input");
    pub const SECOND_LINK: Kind = Kind::new("second_link");
    pub const SHARED_ANSWER: Kind = Kind::not_about_data("shared_answer");
    pub const UNMATCHED_PATTERN: Kind = Kind::new("unmatched_pattern");
    pub const UNOPENED_ARCHIVE: Kind = Kind::new("unopened_archive");
    pub const UNPICKED_CASE: Kind = Kind::new("unpicked_case");
    pub const UNPICKED_FILE: Kind = Kind::new("unpicked_file");
    pub const UNREADABLE: Kind = Kind::new("unreadable");
    pub const WAITING: Kind = Kind::new("waiting");
}

pub const WAIT_FOR_FILES: &str = "run again once the files are complete";

impl Advice {
    pub const FORCE: Advice = Advice::fixed("--force replaces it");
    pub const RENAME: Advice = Advice::fixed("rename one of the inputs");
    pub const ROOT: Advice = Advice::fixed("give a folder above both, or name it with --root");
    pub const WAIT_FOR_FILES: Advice = Advice::fixed(WAIT_FOR_FILES);

    /// Suggests separate answer files for the inputs with these two extensions.
    pub fn pair_extensions([a, b]: [String; 2]) -> Advice {
        let rules = format!("--pair '*.{a}=*.{a}.out' --pair '*.{b}=*.{b}.out'");
        format!("to give each its own, add {rules}").into()
    }

    pub fn name_it(file: &Path) -> Advice {
        format!("a named file is always solved, as in `fishking solve {}`", shell_word(file)).into()
    }
}
