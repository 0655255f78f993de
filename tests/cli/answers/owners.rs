//! No input is ever given another's answer.

use std::collections::BTreeMap;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{FIVE, Sandbox, case_of};

#[test]
fn a_usual_answer_belongs_to_its_own_input_even_outside_the_given_paths() {
    for (given, own, other, others) in [
        ("t/max_input.in", "t/max_input.out", "t/max_ans.in", "t/max_ans.out"),
        ("big-input/1.in", "big-input/1.out", "big-output/1.in", "big-output/1.out"),
        ("t/a_in.in", "t/a_in.out", "t/a_out.txt", "t/a_out.out"),
        ("t/in1.txt", "t/in1.out", "t/input1.txt", "t/output1.txt"),
    ] {
        let sandbox =
            Sandbox::with(&[(given, &case_of(22)), (other, &case_of(4)), (others, "4\n")]);
        sandbox.run(&format!("solve {given} --write --force")).exits(0);
        assert_eq!([own, others].map(|name| sandbox.read(name)), ["22\n", "4\n"]);
        sandbox.run(&format!("check {given} {other}")).exits(0).says("2 right");
    }
    let sandbox = Sandbox::new();
    sandbox.run("gen big-output --answers").exits(0);
    sandbox.run("gen big-input --answers --seed 2 --force").exits(0);
    sandbox.run("check .").exits(0).says("2 right");
}

#[test]
fn a_file_with_two_equal_claims_is_left_alone() {
    let sandbox = Sandbox::with(&[
        ("a.txt", FIVE),
        ("a.dat", &case_of(6)),
        ("a.out", "6\n"),
        ("b.in", FIVE),
        ("b.inp", &case_of(6)),
    ]);
    sandbox.run("solve a.txt --write --force").exits(2).says("a.out with a.dat");
    sandbox.run("solve . --pair *.inp=*.out --write").exits(2).says("b.out with ./b.in");
    assert_eq!((sandbox.read("a.out"), sandbox.has("b.out")), ("6\n".into(), false));

    let sandbox = Sandbox::with(&[("x_in.in", FIVE), ("x_input.in", FIVE), ("x_ans.out", "7\n")]);
    let ran = sandbox.run("solve x_in.in --write --force --format json").exits(0);
    assert_eq!(ran.warnings(), ["ambiguous_answer x_ans.out"]);
    assert_eq!(["x_in.out", "x_ans.out"].map(|name| sandbox.read(name)), ["5\n", "7\n"]);
}

/// Each input has a different answer, so an answer file shows which input it was written for.
#[test]
fn in_random_trees_of_awkward_names_no_answer_file_changes_hands() {
    let folders = ["", "", "in/", "input/", "inputs/", "ans/", "big-input/", "big-output/"];
    let stems = ["1", "max_input", "max_ans", "max_out", "max_in", "in", "out", "in_in", "in_ans"];
    let others = ["input1.txt", "input.txt", "01", "2.in.gz"];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(17143);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let is_slow = cfg!(windows) || std::env::var_os("FISHKING_TEST_EMULATOR").is_some();
    for _ in 0..if is_slow { 4 } else { 60 } {
        let sandbox = Sandbox::new();
        let mut inputs = BTreeMap::new();
        for answer in 1..=14 {
            let name = match below(4) {
                0 => others[below(others.len())].to_owned(),
                _ => format!("{}.in", stems[below(stems.len())]),
            };
            let path = format!("t/{}{name}", folders[below(folders.len())]);
            sandbox.write(&path, case_of(answer));
            inputs.insert(path, format!("{answer}\n"));
        }
        let paths: Vec<&String> = inputs.keys().collect();
        let flags = ["", "", "--root t --out-dir o"][below(3)];
        let mut written = BTreeMap::new();
        for _ in 0..5 {
            let file = paths[below(paths.len())];
            let part = [file, file.rsplit_once('/').unwrap().0][below(2)];
            let ran = sandbox.run(&format!("solve {part} --write --force --prune {flags}"));
            assert!(ran.code == Some(0) && ran.stdout.is_empty(), "{paths:?} {part}: {ran:?}");
            let ran = sandbox.run(&format!("check {part} {flags}"));
            assert_eq!(ran.code, Some(0), "{paths:?} {part}: {ran:?}");
            for name in sandbox.files("").into_iter().filter(|name| !inputs.contains_key(name)) {
                let text = sandbox.read(&name);
                assert!(inputs.values().any(|answer| *answer == text));
                assert_eq!(*written.entry(name.clone()).or_insert(text.clone()), text, "{name}");
            }
        }
        assert!(!written.is_empty());
    }
}

#[test]
fn a_pair_serves_each_scheme() {
    for (inputs, answers, pair, new) in [
        (["1.inp", "2.inp"], &["1.out"][..], "*.inp=*.out", "2.out"),
        (["f.in1", "f.in2"], &["f.ou1"], "f.in*=f.ou*", "f.ou2"),
        (["f.in.1b", "f.in.2"], &[], "f.in.*=f.out.*", "f.out.1b"),
        (["case_p0.25", "case_p0.5"], &[], "case_p*=case_p*.out", "case_p0.5.out"),
    ] {
        let sandbox = Sandbox::with(&inputs.map(|name| (name, FIVE)));
        answers.iter().for_each(|name| sandbox.write(name, "5\n"));
        sandbox.run(&format!("solve . --pair {pair} --write")).exits(0).says("2 files");
        assert_eq!(sandbox.read(new), "5\n");
        sandbox.run(&format!("check . --pair {pair}")).exits(0).says("2 files, 0 failed, 2 right");
        sandbox.run(&format!("validate . --pair {pair}")).exits(0).says("2 valid");
    }
    let sandbox = Sandbox::with(&[("p0.25", FIVE), ("p0.5", FIVE)]);
    let hint = "--pair '*.25=*.25.out' --pair '*.5=*.5.out'";
    sandbox.run("solve . --write").exits(2).says(hint);
    sandbox.run(&format!("solve . --write {}", hint.replace('\'', ""))).exits(0).says("2 written");
}

#[test]
fn a_pair_never_makes_a_file_that_another_input_would_then_claim() {
    for extension in ["ans", "OUT"] {
        let sandbox = Sandbox::with(&[("1.in", FIVE), ("1.txt", &case_of(6))]);
        for _ in 0..2 {
            sandbox.run(&format!("solve . --write --pair *.txt=*.{extension}")).exits(2);
        }
        assert_eq!(sandbox.files("").len(), 2);
    }
}

#[test]
fn a_pair_may_name_folders_but_never_leads_upward() {
    let sandbox = Sandbox::with(&[("t/q/1.txt", FIVE), ("t/7/data", FIVE), ("t/a/9.txt", "1\n")]);
    let pairs = "--pair q/*.txt=a/*.txt --pair */data=*/expected";
    sandbox.run(&format!("solve t {pairs} --write --prune")).exits(0).shows("removed\tt/a/9.txt");
    assert_eq!(sandbox.files("t"), ["7/data", "7/expected", "a/1.txt", "q/1.txt"]);
    sandbox.run(&format!("solve t {pairs} --out-dir o")).exits(0);
    assert_eq!(sandbox.files("o"), ["7/expected", "a/1.txt"]);
    for bad in ["*.in", "a=b", "**=*.o", "*.in=../*.out", "*.in=/*.out", "*.in=*.IN"] {
        sandbox.run(&format!("solve t --pair {bad}")).exits(2).says("invalid value");
    }
}
