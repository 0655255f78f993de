//! Finds inputs, names their answer files, reads them, and writes files atomically.
//!
//! `disk`, `listing`, `archive`, `volume` and `entry` say where a file is. On top of them come
//! `read`, `naming`, `find` and `write`, each of which uses only the modules before it.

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
