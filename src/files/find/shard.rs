//! Splits files among machines by a hash of their paths, so that the machines need not communicate.

use std::hash::Hasher;
use std::str::FromStr;

use crate::files::Entry;

/// One part of a run, as `--shard K/N` gives it.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// The shard's number, from 1.
    number: u64,
    count: u64,
}

impl Shard {
    /// Whether a file belongs to this shard. The hash must never change, because machines with
    /// different releases have to agree.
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
