//! The kinds of error and warning that this folder adds.

use super::report::Kind;

impl Kind {
    pub const TOO_MANY_THREADS: Kind = Kind::new("too_many_threads");
}
