//! What each command does. None uses another, knows a flag, or prints.

pub mod audit;
pub mod bench;
pub mod check;
pub mod export;
pub mod fix;
pub mod grade;
pub mod init;
pub mod judge;
pub mod solve;
pub mod stream;
pub mod trace;
pub mod validate;
pub mod write_answers;
