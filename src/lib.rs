//! Solves Baekjoon problem 17143, 낚시왕 (Fishing King): an angler walks along the shore and
//! catches the nearest shark of each column, while the sharks swim, bounce and eat each other.
//!
//! [`parse`] reads cases from text, [`Case::new`] builds one, and [`solve`] gives its answer.
//!
//! ```
//! use fishking::{Case, Direction, Engine, Shark};
//!
//! let cases = fishking::parse("2 2 4\n1 1 1 1 1\n2 2 2 2 2\n1 2 1 2 3\n2 1 2 1 4\n")?;
//! assert_eq!(fishking::solve(&cases[0], Engine::Auto), 4);
//!
//! let shark = Shark { row: 1, col: 3, speed: 1, direction: Direction::Left, size: 7 };
//! let case = Case::new(2, 3, [shark])?;
//! assert_eq!(case.to_string(), "2 3 1\n1 3 1 4 7\n");
//! assert_eq!(fishking::solve(&case, Engine::Parallel), 7);
//!
//! let error = fishking::parse("2 3 1\n1 4 1 4 7\n").unwrap_err();
//! assert_eq!((error.line(), error.column()), (Some(2), Some(3)));
//! # Ok::<(), fishking::Error>(())
//! ```
//!
//! # Panics
//!
//! No input causes a panic. If the system refuses the memory that a large case needs, reading,
//! building or solving it panics with the message "fishking ran out of memory", which can be
//! caught.

// The library's own modules also hold a few helpers that only the command uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod solver;

#[cfg(feature = "cli")]
mod answers;
#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod console;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod generate;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod problem;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "cli")]
mod runner;
#[cfg(feature = "cli")]
mod trace;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use solver::case::{Case, Direction, Shark};
pub use solver::engine::{Engine, solve};
pub use solver::error::{Error, ErrorKind};
#[cfg(fuzzing)]
#[doc(hidden)]
pub use solver::parse::agreement::assert_readers_agree;
pub use solver::parse::{parse, validate};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
