//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use std::path::Path;

use crate::console::report::{Advice, Kind, shell_word};

impl Kind {
    pub const ARCHIVE_NAME: Kind = Kind::new("archive_name");
    pub const BEYOND_SUBTASK: Kind = Kind::new("beyond_subtask");
    pub const JUDGE_LIMIT: Kind = Kind::new("judge_limit");
    pub const ONE_ANSWER: Kind = Kind::new("one_answer");
    pub const OUTSIDE_TESTS: Kind = Kind::new("outside_tests");
    pub const SOLUTION_FAILS: Kind = Kind::new("solution_fails");
    pub const STALE_ANSWER: Kind = Kind::new("stale_answer");
    pub const STALE_TESTS: Kind = Kind::new("stale_tests");
    pub const STATEMENT: Kind = Kind::new("statement");
    pub const UNREACHED_LIMIT: Kind = Kind::new("unreached_limit");
    pub const UNUSED_FLAG: Kind = Kind::new("unused_flag");
}

impl Advice {
    pub const MOVE_OR_DELETE: Advice = Advice::fixed("move this file, or delete it");
    pub const SHORTER_TIME_LIMIT: Advice =
        Advice::fixed("lower --time-limit, or choose fewer tests with `fishking audit --pick`");

    pub fn allow(kind: Kind) -> Advice {
        format!("or accept it with --allow {}", kind.name).into()
    }

    pub fn redraw(problem: &Path) -> Advice {
        let folder = shell_word(problem);
        format!("`fishking init {folder} --redraw` updates the generated tests").into()
    }

    pub fn solve_again(input: &Path) -> Advice {
        format!("`fishking solve {} --write --force` rewrites it", shell_word(input)).into()
    }
}
