//! The lazy search computes only what the catches depend on. It pays off if sharks die slowly.
//!
//! Simulating costs one move for every living shark in every second, but only C catches count. The
//! lazy search starts from the catches, and works backward with two questions:
//!
//! 1. *Who is in this cell at this second?* A shark never leaves its row or column, and its
//!    position at any second has a closed form. So it is enough to scan one row and one column
//!    (`lines`).
//! 2. *Is that shark still alive?* It is, unless it was caught, or shared a cell at some earlier
//!    second with a stronger shark that was itself alive. That raises both questions again
//!    (`search`).
//!
//! For example, at second 9 the first shark in the angler's column is A. During seconds 1 to 8, it
//! shared a cell with a stronger shark only once: with B, at second 6. But B met the still stronger
//! C at second 2, and nobody had met C. So B was eaten, A is alive, and A is caught. No other shark
//! had to be followed.
//!
//! If sharks collide often, the questions multiply and simulating is cheaper. `switch` decides
//! between the two.

mod lines;
mod search;
mod switch;

pub use switch::{Policy, RANKED_SETUP, Switch, UNRANKED_SETUP};

#[cfg(test)]
thread_local! {
    /// The number of searches that this thread has completed.
    pub static FINISHED_SEARCHES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}
