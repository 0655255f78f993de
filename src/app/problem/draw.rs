//! Chooses a subtask's tests, so that they expose every known mistake that can show within it.

use rayon::prelude::*;

use super::pool;
use super::settings::CaseLimits;
use crate::app::mistakes::{MISTAKES, Mistake};
use crate::app::pipeline::test_set::{self, Test};
use crate::app::report::Result;

/// The seed of the public cases that define which mistakes can show.
const WITNESS_SEED: u64 = 17143;

/// A mistake, and a case within some limits that exposes it.
pub struct Witness {
    pub mistake: &'static Mistake,
    pub test: Test,
}

/// The known mistakes that none of the tests exposes.
pub fn unexposed(tests: &[Test]) -> Vec<&'static Mistake> {
    MISTAKES.par_iter().filter(|mistake| !tests.iter().any(|test| test.exposes(mistake))).collect()
}

/// Those of the mistakes that can show within the limits, as far as a fixed search finds.
pub fn witnesses(limits: CaseLimits, mistakes: &[&'static Mistake]) -> Result<Vec<Witness>> {
    if mistakes.is_empty() {
        return Ok(Vec::new());
    }
    let mut public = test_set::suite()?;
    public.retain(|test| limits.breach(&test.case).is_none());
    public.extend(pool::largest(limits, WITNESS_SEED));
    public.extend(pool::at_the_edges(limits, WITNESS_SEED));
    public.sort_by_key(|test| test.case.sharks().len());
    let witness = |&mistake: &&'static Mistake| {
        let test = public.iter().find(|test| test.exposes(mistake))?;
        Some(Witness { mistake, test: test.clone() })
    };
    Ok(mistakes.par_iter().with_max_len(1).filter_map(witness).collect())
}

/// A subtask's tests, smallest first. None repeats one of those `taken`, which judges refuse.
pub fn tests(limits: CaseLimits, seed: u64, taken: &[Test]) -> Result<Vec<Test>> {
    let is_new = |test: &Test| taken.iter().all(|other| other.case != test.case);
    let mut chosen = pool::largest(limits, seed);
    chosen.retain(is_new);
    let witnesses = witnesses(limits, &unexposed(&chosen))?;
    let wanted = witnesses.iter().map(|witness| witness.mistake).collect();
    let mut candidates = pool::at_the_edges(limits, seed);
    candidates.retain(is_new);
    let left = cover(&candidates, wanted, &mut chosen);
    // Should this seed's cases miss a mistake that can show, a public case stands in.
    let public = witnesses.into_iter().map(|witness| witness.test);
    cover(&public.filter(is_new).collect::<Vec<Test>>(), left, &mut chosen);
    chosen.sort_by_key(|test| test.case.sharks().len());
    Ok(chosen)
}

/// Takes the candidate that exposes the most of what is left, until none exposes any. Returns the
/// mistakes that are then left.
fn cover(
    candidates: &[Test],
    mut left: Vec<&'static Mistake>,
    chosen: &mut Vec<Test>,
) -> Vec<&'static Mistake> {
    let names_exposed_by = |test: &Test| -> Vec<&str> {
        left.iter().filter(|mistake| test.exposes(mistake)).map(|mistake| mistake.name).collect()
    };
    let mut gains: Vec<Vec<&str>> = candidates.par_iter().map(names_exposed_by).collect();
    while let Some(best) = (0..gains.len()).max_by_key(|&index| gains[index].len())
        && !gains[best].is_empty()
    {
        let exposed = gains[best].clone();
        left.retain(|mistake| !exposed.contains(&mistake.name));
        for gain in &mut gains {
            gain.retain(|name| !exposed.contains(name));
        }
        chosen.push(candidates[best].clone());
    }
    left
}
