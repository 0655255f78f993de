//! Checks that all the readers agree. The property tests and the fuzz target both call this.

use super::fast::Reader;
use super::{Collect, lenient, plain, strict};
use crate::solver::case::limits::STATEMENT;
use crate::solver::hardware::simd::InstructionSet;

/// Panics unless the fast, plain, lenient and strict readers agree about `text`.
pub fn assert_readers_agree(text: &[u8], piece_bytes: usize) {
    let lenient = lenient::read(text, &Collect { threads: 1 }).ok();
    let canonical = match lenient.as_ref().map(|parsed| parsed.output.as_slice()) {
        Some([case]) if case.to_bytes() == text => Some(case),
        _ => None,
    };
    let mut verdicts = Vec::new();
    for (set, threads) in
        InstructionSet::available().into_iter().flat_map(|set| [(set, 1), (set, 4)])
    {
        let reader = Reader { set, piece_bytes, threads };
        assert!(reader.canonical_case(text).as_ref() == canonical, "{}", set.name());
        let fast = reader.read(text, &Collect { threads: 1 });
        assert_eq!(fast.as_ref().is_some_and(|fast| fast.canonical), canonical.is_some());
        verdicts.push(fast.is_some());
        if let Some(fast) = fast {
            let mut second = Vec::new();
            assert!(plain::read(text, |case| second.push(case)).is_some() && second == fast.output);
            let lenient = lenient.as_ref().expect("the lenient reader takes all plain text");
            assert!(fast.output == lenient.output && lenient.skipped.is_empty(), "{}", set.name());
        }
    }
    assert!(verdicts.iter().all(|&taken| taken == verdicts[0]));
    let is_valid = canonical.is_some_and(|case| case.beyond(&STATEMENT).is_none());
    assert_eq!(strict::check(text, &STATEMENT).is_ok(), is_valid);
    assert_eq!(strict::read(text, &STATEMENT, 1).is_ok(), is_valid);
    // A stream may be refused because of its start only if the whole text would be refused too.
    assert!(lenient::sniff(&text[..text.len() / 2]).refusal.is_none() || lenient.is_none());
}
