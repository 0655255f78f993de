//! Tests of `gen`.

use crate::support::Sandbox;

#[test]
fn a_case_depends_on_neither_the_count_nor_the_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("gen a --count 3 --seed 9 -j 1").exits(0).prints("");
    sandbox.run("gen b --count 40 --seed 9 -j 5").exits(0);
    assert_eq!(sandbox.files("a"), ["000001.in", "000002.in", "000003.in"]);
    assert_eq!(sandbox.read("a/000003.in"), sandbox.read("b/000003.in"));
    sandbox.run("gen --seed 9").exits(0).prints(&sandbox.read("a/000001.in"));
    assert_ne!(sandbox.run("gen --seed 10").stdout, sandbox.read("a/000002.in"));
}

#[test]
fn answers_match_and_a_second_run_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --count 5 --shape pileup --answers").exits(0).says("10 written");
    sandbox.run("solve t --write --strict --engine reference").exits(0).says("5 unchanged");
    sandbox.run("gen t --count 5 --shape pileup --answers").exits(0).says("10 unchanged");
}

#[test]
fn an_input_is_replaced_only_by_force_and_its_old_answer_goes_first() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --answers").exits(0);
    let before = [sandbox.read("t/000001.in"), sandbox.read("t/000001.out")];
    let ran = sandbox.run("gen t --answers --seed 2 --format json").exits(1).says("--force");
    assert_eq!(ran.column("status"), "kept");
    assert_eq!([sandbox.read("t/000001.in"), sandbox.read("t/000001.out")], before);
    sandbox.write("t/000001.ans", &before[1]);
    sandbox.run("gen t --seed 2 --force").exits(0);
    assert_eq!(sandbox.files("t"), ["000001.in"]);
}

#[test]
fn no_input_is_written_beside_an_answer_that_it_would_not_match() {
    let sandbox = Sandbox::with(&[
        ("t/000001.out", "1\n"),
        ("u/000001.out", "words"),
        ("v/000001.out", "0\n"),
    ]);
    sandbox.run("gen t --sharks 0").exits(1).says("000001.out: kept");
    sandbox.run("gen u --sharks 0 --force").exits(1);
    sandbox.run("gen v --sharks 0").exits(0);
    assert_eq!(sandbox.files(""), ["t/000001.out", "u/000001.out", "v/000001.in", "v/000001.out"]);
}

#[test]
fn ranges_reach_the_solvers_limits() {
    let ran = Sandbox::new().run("gen --rows 5000 --cols 1 --sharks 1 --speed 1000000000").exits(0);
    assert!(ran.stdout.starts_with("5000 1 1\n") && ran.stdout.contains(" 1 1000000000 "));
}

#[test]
fn options_that_no_case_satisfies_are_wrong_usage() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("t --rows 2 --cols 2 --sharks 5", "a cell for each shark"),
        ("t --sharks 10001", "--rows"),
        ("t --rows 5001", "1 to 5000"),
        ("t --rows 9..3", "ends before it starts"),
        ("t --shape pileup --speed 0", "three sharks"),
        ("t --shape survivors --speed 0..900", "950"),
        ("t --shape tall --rows 3 --cols 3", "more rows"),
        ("--count 2", "directory"),
        ("--answers", "DIR"),
    ] {
        sandbox.run(&format!("gen {line}")).exits(2).says(cause);
    }
    assert!(!sandbox.has("t"));
}

#[test]
fn the_suite_is_valid_right_and_starts_with_the_committed_cases() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --suite").exits(0).says("80 written");
    sandbox.run("check t --strict").exits(0).says("40 right");
    let committed = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("data/suite");
    let names = &sandbox.files("t")[..40];
    assert_eq!(std::fs::read_dir(&committed).unwrap().count(), names.len());
    for name in names {
        let expected = std::fs::read_to_string(committed.join(name)).unwrap();
        assert_eq!(sandbox.read(&format!("t/{name}")), expected, "{name}");
    }
    sandbox.run("gen t --suite --rows 5").exits(2);
}

#[test]
fn answers_are_named_as_solve_names_them_and_never_left_wrong() {
    let sandbox = Sandbox::new();
    sandbox.run("gen k/in --answers").exits(0);
    sandbox.run("check k").exits(0).says("1 right");
    sandbox.run("gen k/in --seed 9 --force").exits(0);
    assert_eq!(sandbox.files(""), ["k/in/000001.in"]);
    sandbox.run("gen u").exits(0);
    sandbox.write("u/000001.OUT", sandbox.run("solve u/000001.in").stdout);
    sandbox.run("gen u --seed 9 --force --answers").exits(0);
    sandbox.run("check u").exits(0).says("1 right");
}

// A directory cannot be locked on Windows, as the docs say.
#[cfg(unix)]
#[test]
fn two_runs_at_once_leave_no_pair_wrong() {
    let sandbox = Sandbox::new();
    let start = |seed| {
        sandbox
            .command(&format!("gen t --count 300 --shape tiny --force --answers --seed {seed}"))
            .spawn()
            .unwrap()
    };
    for mut child in [1, 2].map(start) {
        assert!(child.wait().unwrap().success());
    }
    sandbox.run("check t").exits(0).says("300 right");
}

#[test]
fn cases_that_a_longer_run_left_are_named() {
    let sandbox = Sandbox::new();
    sandbox.run("gen g --count 5 --shape tiny").exits(0);
    sandbox.run("gen g --count 9 --shape tiny --prefix other").exits(0);
    let ran = sandbox.run("gen g --count 3 --shape tiny --seed 2 --force").exits(0);
    ran.says("2 cases that an earlier run left: g/000004.in, g/000005.in\n");
}
