//! Tests of `init`, `export` and `audit`.

mod audit;
mod export;
mod gate;
pub mod init;
pub mod redraw;
mod statements;
mod variants;
