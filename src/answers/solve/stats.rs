//! Statistics of many cases: how large they are, which are the heaviest, and which are duplicates.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::batch::fingerprint::Fingerprint;
use crate::batch::solving::CaseStats;
use crate::files::Entry;

const HEAVIEST_KEPT: usize = 5;

/// The statistics so far. Cases must be added in input order.
#[derive(Default)]
pub struct SetStats {
    /// The index of the first input that contained each case. A hash map would briefly need three
    /// times its size whenever it grew.
    first_inputs: BTreeMap<Fingerprint, u32>,
    pub cases: usize,
    pub repeats: usize,
    pub zero_answers: usize,
    pub sharks: Spread,
    pub moves: Spread,
    /// The distinct cases with the most moves, heaviest first.
    pub heaviest: Vec<HeavyCase>,
}

/// A histogram that counts values by their number of digits. The value 0 counts as having none.
#[derive(Default)]
pub struct Spread(pub BTreeMap<u32, usize>);

/// One of the cases that need the most moves.
pub struct HeavyCase {
    pub path: PathBuf,
    pub case: usize,
    pub stats: CaseStats,
}

impl Spread {
    fn add(&mut self, value: u64) {
        let digits = value.checked_ilog10().map_or(0, |log| log + 1);
        *self.0.entry(digits).or_default() += 1;
    }
}

impl SetStats {
    /// Adds a case of `inputs[index]`. For a duplicate, returns the input that first contained it.
    pub fn add<'a>(
        &mut self,
        inputs: &'a [Entry],
        index: usize,
        case: usize,
        answer: u64,
        stats: CaseStats,
    ) -> Option<&'a Entry> {
        self.cases += 1;
        self.zero_answers += usize::from(answer == 0);
        self.sharks.add(stats.sharks().into());
        self.moves.add(stats.moves);
        if let Some(&first) = self.first_inputs.get(&stats.fingerprint) {
            self.repeats += 1;
            return Some(&inputs[first as usize]);
        }
        self.first_inputs.insert(stats.fingerprint, index as u32);
        let place = self.heaviest.partition_point(|heavy| heavy.stats.moves >= stats.moves);
        if place < HEAVIEST_KEPT {
            self.heaviest
                .insert(place, HeavyCase { path: inputs[index].path.clone(), case, stats });
            self.heaviest.truncate(HEAVIEST_KEPT);
        }
        None
    }
}
