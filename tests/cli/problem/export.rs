//! Tests of `export`.

use std::collections::BTreeMap;

use crate::support::{SAMPLE, SMALL, Sandbox};

const FIRST: &str = "2 2 1\n1 1 0 1 5\n";
const SECOND: &str = "2 2 1\n1 2 0 1 6\n";

pub fn unzip(sandbox: &Sandbox, name: &str) -> BTreeMap<String, String> {
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path(name)).unwrap()).unwrap();
    let count = archive.len();
    let read = |index| {
        let file = archive.by_index(index).unwrap();
        (
            String::from_utf8(file.name_raw().to_vec()).unwrap(),
            std::io::read_to_string(file).unwrap(),
        )
    };
    (0..count).map(read).collect()
}

#[test]
fn each_layout_holds_canonical_inputs_and_fresh_answers() {
    let sandbox = Sandbox::with(&[
        ("t/a.in", &format!("{FIRST}{SECOND}").replace('\n', "\r\n")),
        ("t/a.out", "stale"),
    ]);
    for (judge, input, answer, count, file, line) in [
        ("plain", "02.in", "02.out", 4, "01.out", "5"),
        (
            "kattis",
            "fish/data/secret/02.in",
            "fish/data/secret/02.ans",
            17,
            "fish/problem.yaml",
            "  time_limit: 2.5",
        ),
        (
            "kattis-legacy",
            "fish/data/secret/02.in",
            "fish/data/secret/02.ans",
            16,
            "fish/data/sample/sample-01.ans",
            "22",
        ),
        (
            "domjudge",
            "data/secret/02.in",
            "data/secret/02.ans",
            18,
            "domjudge-problem.ini",
            "timelimit=2.5",
        ),
        ("dmoj", "02.in", "02.out", 5, "init.yml", "- {in: 02.in, out: 02.out, points: 1}"),
        ("polygon", "tests/02", "tests/02.a", 4, "tests/01.a", "5"),
        ("hydro", "2.in", "2.out", 5, "config.yaml", "time: 2500ms"),
        ("qduoj", "2.in", "2.out", 4, "1.out", "5"),
        ("cms", "input/input1.txt", "output/output1.txt", 5, "task.yaml", "n_input: 2"),
        ("hackerrank", "input/input01.txt", "output/output01.txt", 4, "output/output00.txt", "5"),
        ("hackerrank-flat", "input001.txt", "output001.txt", 4, "output000.txt", "5"),
        ("cms", "input/input1.txt", "output/output1.txt", 5, "task.yaml", "public_testcases: all"),
    ] {
        sandbox
            .run(&format!("export t --judge {judge} -o {judge}/fish.zip --time-limit 2.5"))
            .exits(0);
        let files = unzip(&sandbox, &format!("{judge}/fish.zip"));
        assert_eq!(
            (&*files[input], &*files[answer], files.len()),
            (SECOND, "6\n", count),
            "{judge}"
        );
        assert!(files[file].lines().any(|found| found == line), "{judge}");
        sandbox.run(&format!("check {judge}/fish.zip --strict")).exits(0).prints("").says(" right");
        assert!(files.values().all(|text| !text.contains('@')), "{judge}");
    }
}

#[test]
fn the_same_cases_give_the_same_bytes_and_others_need_force() {
    let sandbox = Sandbox::with(&[("t/1.in", FIRST)]);
    let export = |flags: &str| {
        sandbox.run(&format!("export t --judge kattis -o f.zip --format json {flags}"))
    };
    assert_eq!(export("").exits(0).column("status"), "written");
    assert_eq!(export("-j 1").exits(0).column("status"), "unchanged");
    sandbox.write("t/2.in", SECOND);
    assert_eq!(export("").exits(1).column("status"), "kept");
    assert!(!unzip(&sandbox, "f.zip").contains_key("f/data/secret/02.in"));
    assert_eq!(export("--force").exits(0).column("status"), "replaced");
    sandbox
        .run("export t --judge plain -o t/1.in --force")
        .exits(1)
        .says("not an archive that fishking exported");
}

#[test]
fn a_failed_export_writes_and_replaces_nothing() {
    for (bad, cause) in
        [("1 2 0\n", "outside the statement's limits"), ("2 2 1\n", "too few sharks")]
    {
        let sandbox = Sandbox::with(&[("t/1.in", FIRST), ("t/2.in", bad), ("old.zip", "PK old")]);
        sandbox.run("export t --judge dmoj -o new.zip").exits(1).says(cause);
        sandbox
            .run("export t --judge dmoj -o old.zip --force")
            .exits(1)
            .says("nothing was written");
        assert_eq!(sandbox.files(""), ["old.zip", "t/1.in", "t/2.in"]);
        assert_eq!(sandbox.read("old.zip"), "PK old");
    }
}

#[test]
fn a_sample_is_not_repeated_as_a_secret_case_unless_nothing_else_is_given() {
    let sandbox = Sandbox::with(&[("1.in", SAMPLE), ("2.in", SMALL), ("3.in", FIRST)]);
    assert_eq!(
        sandbox.run("export . --judge domjudge -o a.zip --format json").exits(0).column("tests"),
        "1"
    );
    assert_eq!(
        sandbox
            .run("export 1.in 2.in --judge domjudge -o b.zip --format json")
            .says("duplicate")
            .column("tests"),
        "2"
    );
}

#[test]
fn duplicates_caps_and_bad_names_get_warnings() {
    let sandbox = Sandbox::with(&[("a.in", &FIRST.repeat(101))]);
    let ran =
        sandbox.run("export a.in --judge hydro -o h.zip").exits(0).says("100 duplicate cases");
    ran.says("at most 100 tests").says("at most 60 seconds").says("at most 99 files");
    sandbox.run("export a.in --judge kattis -o My-Fish.zip").exits(0).says("`myfish`");
    assert!(unzip(&sandbox, "My-Fish.zip").contains_key("myfish/data/secret/001.in"));
    sandbox
        .run("export a.in --judge polygon -o p.zip --time-limit 3")
        .exits(0)
        .says("no place for a time limit");
    assert!(
        ["tests/01", "tests/101.a"].iter().all(|name| unzip(&sandbox, "p.zip").contains_key(*name))
    );
}

#[test]
fn the_suite_stays_within_hydros_cap_for_java() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --suite").exits(0);
    assert!(!sandbox.run("export t --judge hydro -o h.zip").exits(0).stderr.contains("warning"));
    // 40 tests × 1 s × 1.5 is the cap of 60 s.
    assert!(unzip(&sandbox, "h.zip")["config.yaml"].contains("time_limit_rate:\n  java: 1.5\n"));
    sandbox
        .run("export t/01-sample-1.in --judge hydro -o one.tar.gz")
        .exits(0)
        .says("will be a zip archive");
    assert!(!unzip(&sandbox, "one.tar.gz")["config.yaml"].contains("rate"));
}

#[test]
fn plain_tests_get_a_table_of_their_names() {
    let five = crate::support::FIVE;
    let sandbox = Sandbox::with(&[("t/b/big.in", five), ("t/a.in", "2 2 0\n2 3 0\n")]);
    sandbox.run("export t --judge dmoj -o x.zip").exits(0).says("x.names.csv");
    let table = crate::support::with_slashes(&sandbox.read("x.names.csv"));
    let rows: Vec<&str> = table.lines().skip(1).collect();
    assert_eq!(
        rows,
        ["1,01.in,,t/a.in (case 1)", "2,02.in,,t/a.in (case 2)", "3,03.in,,t/b/big.in"]
    );
}
