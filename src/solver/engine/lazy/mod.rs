//! Works out only what the catches depend on, where sharks die so slowly that moving them is dear.
//!
//! Simulating costs a move for every living shark in every second, but only C catches count. The
//! lazy search starts from those, and asks backward:
//!
//! 1. *Who is in this cell at this second?* A shark never leaves its row or column, and its place
//!    at any second has a closed form. So this scans one row and one column (`lines`).
//! 2. *Is that shark still alive?* It is unless it was caught, or at some earlier second a stronger
//!    shark that was itself alive shared its cell. That asks both questions again (`search`).
//!
//! For example, at second 9 the first shark in the angler's column is A. Of seconds 1 to 8, it
//! shared a cell with a stronger one only at second 6, with B. But B met the still stronger C at
//! second 2, and nobody had met C. So B was eaten, A lives, and A is caught. No other shark was
//! followed.
//!
//! Where sharks meet often the questions multiply, and simulating is cheaper. `switch` decides.

mod lines;
mod search;
mod switch;

pub use switch::{Policy, RANKED_SETUP, Switch, UNRANKED_SETUP};

#[cfg(test)]
thread_local! {
    /// How many searches this thread has run to their end.
    pub static FINISHED_SEARCHES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}
