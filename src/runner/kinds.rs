//! The kinds of error and warning that this folder adds, and the advice that goes with them.

use crate::console::report::{Advice, Kind};

impl Kind {
    pub const START: Kind = Kind::not_about_data("start");
    pub const UNCONFINED: Kind = Kind::new("unconfined");
}

impl Advice {
    pub const ACCEPT_UNCONFINED: Advice =
        Advice::fixed("to accept that, as in a virtual machine, add --sandbox off");
}
