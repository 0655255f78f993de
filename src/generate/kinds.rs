//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use crate::console::report::{Advice, Kind};

impl Kind {
    pub const DUPLICATE_CASE: Kind = Kind::new("duplicate_case");
    pub const LEFT_OVER: Kind = Kind::new("left_over");
}

impl Advice {
    pub const OTHER_RANGES: Advice = Advice::fixed("change --rows, --cols, --sharks or --speed");
}
