//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use crate::console::report::{Advice, Kind};

impl Kind {
    pub const BUSY: Kind = Kind::new("busy");
    pub const DRIFT: Kind = Kind::new("drift");
    pub const ENGINES_DIFFER: Kind = Kind::new("engines_differ");
    pub const NOISY: Kind = Kind::new("noisy");
    pub const NOT_COMPARED: Kind = Kind::new("not_compared");
    pub const PLOT_NAME: Kind = Kind::new("plot_name");
    pub const TOO_SHORT: Kind = Kind::new("too_short");
    pub const TOO_SMALL: Kind = Kind::new("too_small");
    pub const VERSIONS_DIFFER: Kind = Kind::new("versions_differ");
    pub const WRONG_ANSWER: Kind = Kind::new("wrong_answer");
}

impl Advice {
    pub const MORE_RUNS: Advice = Advice::fixed("raise --runs");
}
