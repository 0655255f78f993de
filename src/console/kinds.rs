//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use super::report::{Advice, Kind};

impl Kind {
    pub const TOO_MANY_THREADS: Kind = Kind::new("too_many_threads");
}

impl Advice {
    pub const FEWER_THREADS: Advice = Advice::fixed("use fewer, such as with -j 1");
}
