//! Tests the fast reader against the lenient one and the validator, on valid and on damaged text.

use proptest::prelude::*;

use super::agreement::assert_readers_agree;
use super::*;
use crate::solver::testing::{CaseSpec, Sizes, case_specs, seeded, shark_counts};

fn sides() -> BoxedStrategy<u32> {
    prop_oneof![1..=12_u32, 90..=100_u32, 1..=5000_u32].boxed()
}

const DAMAGE: &[u8] = b"0001459  \n\n\r\t/:-+.,x\0\xb0\xff";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn canonical_text_reads_back(
        spec in case_specs(sides(), shark_counts()),
        piece_bytes in 1..30_000_usize,
    ) {
        let case = spec.case();
        let text = case.to_string();
        let read = lenient::read(text.as_bytes(), &Collect { threads: 1 });
        prop_assert!(read.unwrap().output == [case]);
        assert_readers_agree(text.as_bytes(), piece_bytes);
    }

    #[test]
    fn damaged_text_reads_alike(
        spec in case_specs(sides(), 0..=400_u32),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..3_usize, prop::sample::select(DAMAGE), 0..40_usize),
            1..=2,
        ),
        piece_bytes in 1..30_000_usize,
        line_end in prop::sample::select(vec!["\n", "\n", "\r\n"]),
    ) {
        let mut text = spec.case().to_string().replace('\n', line_end).into_bytes();
        for (place, removed, byte, repeats) in edits {
            let at = place.index(text.len());
            let added = if repeats < 30 { repeats % 2 } else { repeats };
            text.splice(at..text.len().min(at + removed), std::iter::repeat_n(byte, added));
        }
        assert_readers_agree(&text, piece_bytes);
    }

    /// The fallback to the lenient reader would hide a fast reader that accepts none of these
    /// texts.
    #[test]
    fn plain_text_of_many_cases_is_read_by_the_fast_reader(
        case_specs in prop::collection::vec(case_specs(sides(), 0..=200_u32), 1..12),
        piece_bytes in 1..3000_usize,
        (bom, count, blank, crlf, last_newline) in any::<(bool, bool, bool, bool, bool)>(),
    ) {
        let cases: Vec<Case> = case_specs.into_iter().map(CaseSpec::case).collect();
        let texts: Vec<String> = cases.iter().map(Case::to_string).collect();
        let mut text = texts.join(if blank { "\n" } else { "" });
        text.truncate(text.len() - usize::from(!last_newline));
        text.insert_str(0, &if count { format!("{}\n", cases.len()) } else { String::new() });
        text.insert_str(0, if bom { "\u{feff}" } else { "" });
        let text = text.replace('\n', if crlf { "\r\n" } else { "\n" });
        let reader = fast::Reader { piece_bytes, ..fast::Reader::new(4) };
        let read = reader.read(text.as_bytes(), &Collect { threads: 1 });
        prop_assert!(read.is_some_and(|read| read.output == cases));
        assert_readers_agree(text.as_bytes(), piece_bytes);
    }

    #[test]
    fn no_bytes_cause_a_panic(
        start in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"2 2 1\n", b"# "]),
        rest in prop::collection::vec(prop::sample::select(DAMAGE), 0..60),
    ) {
        assert_readers_agree(&[start, &rest].concat(), 7);
    }
}

#[test]
fn every_single_edit_reads_alike() {
    let sizes = Sizes::Distinct(300);
    check_every_edit(CaseSpec { rows: 30, cols: 100, sharks: 26, top_speed: 1000, sizes, seed: 5 });
}

#[test]
fn every_single_edit_of_long_numbers_reads_alike() {
    let sizes = Sizes::Distinct(38_461_538);
    let top_speed = 1_000_000_000;
    check_every_edit(CaseSpec { rows: 5000, cols: 90, sharks: 26, top_speed, sizes, seed: 5 });
}

fn check_every_edit(spec: CaseSpec) {
    let unix = spec.case().to_string();
    for text in [unix.replace('\n', "\r\n").into_bytes(), unix.into_bytes()] {
        for at in 0..text.len() {
            let before = &text[..at];
            let after = &text[at + 1..];
            assert_readers_agree(before, 1 << 20);
            assert_readers_agree(&[before, after].concat(), 1 << 20);
            for &byte in DAMAGE {
                assert_readers_agree(&[before, &[byte], after].concat(), 1 << 20);
                assert_readers_agree(&[before, &[byte], &text[at..]].concat(), 1 << 20);
            }
        }
    }
}
