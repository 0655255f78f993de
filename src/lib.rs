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

mod batch;
mod bench;
mod case;
mod cli;
mod cpu;
mod engine;
mod error;
mod escape;
mod export;
mod files;
mod generate;
mod judge;
mod memory;
mod parse;
mod runner;
mod solver;
#[cfg(test)]
mod testing;
mod trace;

pub use case::{Case, Direction, Shark};
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::{Engine, solve};
pub use error::Error;
pub use parse::parse;
