//! Finding inputs, naming their answer files, reading them, and writing files whole.
//!
//! `disk`, `listing`, `archive`, `volume` and `entry` say where a file is. Above them come `read`,
//! `naming`, `find` and `write`, each of which uses only those before it.

pub mod archive;
pub mod disk;
mod entry;
pub mod find;
pub mod flags;
pub mod folder_lock;
pub mod kinds;
pub mod listing;
pub mod naming;
pub mod print;
pub mod read;
pub mod volume;
pub mod write;

pub use entry::{Entry, is_gz};

/// The file that makes a folder a problem.
pub const SETTINGS_FILE: &str = "problem.toml";
