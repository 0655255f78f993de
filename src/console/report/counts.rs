//! Counts how often each outcome occurred.

use std::collections::BTreeMap;

/// A count for each outcome, such as "written" or "unchanged".
pub struct Counts<T>(BTreeMap<T, usize>);

impl<T> Default for Counts<T> {
    fn default() -> Self {
        Counts(BTreeMap::new())
    }
}

impl<T: Copy + Ord + Into<&'static str>> Counts<T> {
    pub fn add(&mut self, outcome: T) {
        self.add_many(outcome, 1);
    }

    pub fn add_many(&mut self, outcome: T, count: usize) {
        *self.0.entry(outcome).or_default() += count;
    }

    pub fn of(&self, outcome: T) -> usize {
        self.0.get(&outcome).copied().unwrap_or(0)
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// Returns each count with its outcome's name, in the outcomes' order.
    pub fn named(&self) -> Vec<(usize, &'static str)> {
        self.0.iter().map(|(&outcome, &count)| (count, outcome.into())).collect()
    }
}
