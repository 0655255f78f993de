//! What is in many cases: how large they are, which are the heaviest, and which are repeats.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::batch::fingerprint::Fingerprint;
use crate::batch::solving::CaseStats;
use crate::files::Entry;

const HEAVIEST_KEPT: usize = 5;

/// It must be given the cases in their order.
#[derive(Default)]
pub struct SetStats {
    /// The index of the first input that held each case. A hash map would take three times its size
    /// whenever it grew.
    first_inputs: BTreeMap<Fingerprint, u32>,
    pub cases: usize,
    pub repeats: usize,
    pub zero_answers: usize,
    pub sharks: Spread,
    pub moves: Spread,
    /// Distinct cases, the one with the most moves first.
    pub heaviest: Vec<HeavyCase>,
}

/// How many values have each number of digits, where 0 has none.
#[derive(Default)]
pub struct Spread(pub BTreeMap<u32, usize>);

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
    /// Adds a case of `inputs[index]`. If it is a repeat, this gives the input that first held it.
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
