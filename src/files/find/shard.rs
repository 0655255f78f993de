//! Splits files among machines by a hash of their paths, so that the machines need not talk.

use std::hash::Hasher;
use std::str::FromStr;

use crate::files::Entry;

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    number: u64,
    count: u64,
}

impl Shard {
    /// The hash is promised: machines with different releases must agree on it.
    pub fn holds(self, entry: &Entry) -> bool {
        let mut fnv = fnv::FnvHasher::default();
        fnv.write(&entry.relative());
        let hash = fnv.finish();
        ((hash >> 32) ^ (hash & 0xffff_ffff)) % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(number, count)| {
                Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
            })
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}
