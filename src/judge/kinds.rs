//! The kinds of error and warning that this folder adds.

use crate::console::report::Kind;

impl Kind {
    pub const EXTRA_PROGRAMS: Kind = Kind::new("extra_programs");
    pub const LEFT_OUT: Kind = Kind::new("left_out");
    pub const NOT_A_SOURCE: Kind = Kind::new("not_a_source");
}
