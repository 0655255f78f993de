//! What an error or a warning is about, and what the user can do about it.
//!
//! Each feature folder adds its own kinds and advice, as constants in its `kinds.rs`.

use std::borrow::Cow;
use std::fmt;

use crate::solver::error::ErrorKind;

/// The `kind` of an error or a warning in JSON. The names are promised to users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub name: &'static str,
    /// Whether an error of this kind is due to the data or to the judged program.
    pub blames_data: bool,
}

impl Kind {
    pub const OUT_OF_MEMORY: Kind = Kind::not_about_data("out_of_memory");
    pub const READ: Kind = Kind::not_about_data("read");
    pub const USAGE: Kind = Kind::not_about_data("usage");
    pub const WRITE: Kind = Kind::not_about_data("write");

    pub const fn new(name: &'static str) -> Kind {
        Kind { name, blames_data: true }
    }

    /// A kind of error that is due to the usage or the system, and so gives exit code 2.
    pub const fn not_about_data(name: &'static str) -> Kind {
        Kind { name, blames_data: false }
    }
}

impl From<ErrorKind> for Kind {
    fn from(kind: ErrorKind) -> Kind {
        if kind == ErrorKind::Read { Kind::READ } else { Kind::new(kind.into()) }
    }
}

/// The end of a message, which names the flag or the command that would help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice(Cow<'static, str>);

impl Advice {
    pub const fn fixed(text: &'static str) -> Advice {
        Advice(Cow::Borrowed(text))
    }
}

impl From<String> for Advice {
    fn from(text: String) -> Advice {
        Advice(Cow::Owned(text))
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
