//! The kinds of error and warning that this folder adds.

use crate::console::report::Kind;

impl Kind {
    pub const TOO_LARGE_TO_DRAW: Kind = Kind::new("too_large_to_draw");
}
