//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use crate::console::report::{Advice, Kind};

impl Kind {
    pub const AMBIGUOUS_ANSWER: Kind = Kind::new("ambiguous_answer");
    pub const ANSWER_FORM: Kind = Kind::new("answer_form");
    pub const MIXED_EXTENSIONS: Kind = Kind::new("mixed_extensions");
    pub const NOT_PRUNED: Kind = Kind::new("not_pruned");
}

impl Advice {
    pub const ANS_EXTENSION: Advice = Advice::fixed("--ext ans names new ones like them");
    pub const OUT_DIR: Advice = Advice::fixed("say where they go with --out-dir DIR");
    pub const PRUNE: Advice = Advice::fixed("--prune removes it");
    pub const REWRITE: Advice =
        Advice::fixed("to rewrite it, put `solve --write --force` instead of `check`");
}
