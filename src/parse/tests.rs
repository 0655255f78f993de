//! The fast readers against the lenient one and the validator, on valid and on damaged text.

use proptest::prelude::*;

use super::*;
use crate::testing::{Draw, Sizes, draws, seeded, shark_counts};

fn sides() -> BoxedStrategy<u32> {
    prop_oneof![1..=12_u32, 90..=100_u32, 1..=5000_u32].boxed()
}

/// What the fast readers must give: the one case, exactly if the text is its canonical form.
fn check_against_lenient(
    text: &[u8],
    piece_bytes: usize,
) -> std::result::Result<(), TestCaseError> {
    let expected = match lenient::read(text).as_deref() {
        Ok([case]) if case.to_bytes() == text => Some(case.clone()),
        _ => None,
    };
    for vectors in Vectors::available() {
        prop_assert!(
            fast::read_in_pieces(text, piece_bytes, vectors) == expected,
            "{}",
            vectors.name()
        );
    }
    prop_assert!(read(text).map(|parsed| parsed.cases) == lenient::read(text));
    let valid = expected.is_some_and(|case| case.beyond_statement().is_none());
    prop_assert_eq!(strict::check(text).is_ok(), valid);
    Ok(())
}

const DAMAGE: &[u8] = b"0001459  \n\n\r\t/:-+.,x\0\xb0\xff";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn canonical_text_reads_back(draw in draws(sides(), shark_counts()), piece_bytes in 1..30_000_usize) {
        let case = draw.case();
        let text = case.to_string();
        prop_assert!(lenient::read(text.as_bytes()).unwrap() == [case]);
        check_against_lenient(text.as_bytes(), piece_bytes)?;
    }

    #[test]
    fn damaged_text_reads_alike(
        draw in draws(sides(), 0..=400_u32),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, prop::sample::select(DAMAGE), 0..40_usize), 1..=2),
        piece_bytes in 1..30_000_usize,
        line_end in prop::sample::select(vec!["\n", "\n", "\r\n"]),
    ) {
        let mut text = draw.case().to_string().replace('\n', line_end).into_bytes();
        for (place, removed, byte, repeats) in edits {
            let at = place.index(text.len());
            let added = if repeats < 30 { repeats % 2 } else { repeats };
            text.splice(at..text.len().min(at + removed), std::iter::repeat_n(byte, added));
        }
        check_against_lenient(&text, piece_bytes)?;
    }

    #[test]
    fn no_bytes_cause_a_panic(start in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"2 2 1\n", b"# "]), rest in prop::collection::vec(prop::sample::select(DAMAGE), 0..60)) {
        check_against_lenient(&[start, &rest].concat(), 7)?;
    }
}

#[test]
fn every_single_edit_reads_alike() {
    let draw = Draw {
        rows: 30,
        cols: 100,
        sharks: 26,
        top_speed: 1000,
        sizes: Sizes::Distinct(300),
        seed: 5,
    };
    let text = draw.case().to_bytes();
    for at in 0..text.len() {
        let (before, after) = (&text[..at], &text[at + 1..]);
        check_against_lenient(before, usize::MAX).unwrap();
        check_against_lenient(&[before, after].concat(), usize::MAX).unwrap();
        for &byte in DAMAGE {
            check_against_lenient(&[before, &[byte], after].concat(), usize::MAX).unwrap();
            check_against_lenient(&[before, &[byte], &text[at..]].concat(), usize::MAX).unwrap();
        }
    }
}
