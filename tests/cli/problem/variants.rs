//! A setter's own version of the problem: other limits, no subtasks, or subtasks that need others.

use serde_json::json;

use crate::problem::export::unzip;
use crate::problem::init::{FEW_TESTS, SETTINGS, last, small_problem};
use crate::support::{SAMPLE, Sandbox, case_of, skips_where_emulated};

fn with_limits(limits: &str) -> Sandbox {
    Sandbox::with(&[("p/problem.toml", &format!("name = \"own\"\nseed = 1\n[limits]\n{limits}"))])
}

#[test]
fn narrower_limits_reach_the_tests_the_statement_and_the_validator() {
    let sandbox =
        with_limits("rows = \"2..3\"\ncols = \"2..5\"\nspeed = \"0..7\"\nsize = \"1..20\"");
    sandbox.run("init p").exits(0);
    for command in ["validate", "audit", "check"] {
        assert!(!sandbox.run(&format!("{command} p")).exits(0).stderr.contains("warning"));
    }
    assert!(!sandbox.has("p/tests/sample/1.in") && !sandbox.has("p/example.svg"));
    assert!(sandbox.files("p/tests/secret").iter().any(|name| name.ends_with("-largest.in")));
    sandbox.run("export p --judge kattis -o own.zip").exits(0);
    let files = unzip(&sandbox, "own.zip");
    assert!(files["own/problem.yaml"].contains("type: pass-fail"));
    assert!(files["own/statement/problem.en.md"].contains("2 ≤ *R* ≤ 3, 2 ≤ *C* ≤ 5"));
    assert!(!files["own/statement/problem.en.md"].contains("Subtask"));
    assert!(files["own/input_validators/validate.cpp"].contains("SPEED = {0, 7};"));
    assert!(files["own/answer_validators/validate_answer.cpp"].contains("LARGEST_TOTAL = 90;"));

    sandbox.write("p/tests/secret/mine.in", SAMPLE);
    sandbox.run("validate p").exits(1).says("R is 4, but must be 2 to 3");
    sandbox.run("init p").exits(0).says("outside the limits").says("mine.in");
}

#[test]
fn wider_limits_are_reached_and_bring_their_own_mistakes() {
    if skips_where_emulated("init") {
        return;
    }
    let most = "\"1..1000000000\"";
    let sandbox =
        with_limits(&format!("rows = 4\ncols = \"2..150\"\nspeed = {most}\nsize = {most}"));
    sandbox.run("init p").exits(0);
    for command in ["validate", "audit", "check"] {
        assert!(!sandbox.run(&format!("{command} p")).exits(0).stderr.contains("warning"));
    }
    let tests = sandbox.files("p/tests/secret");
    let texts: Vec<String> =
        tests.iter().map(|name| sandbox.read(&format!("p/tests/secret/{name}"))).collect();
    for part in ["4 150 600\n", " 1000000000 ", " 1000000000\n"] {
        assert!(texts.iter().any(|text| text.contains(part)), "{part}");
    }
    let answers = sandbox.run("solve p --format json").column("answer");
    assert!(answers.split(' ').any(|answer| answer.parse::<u64>().unwrap() > 1 << 32));
}

#[test]
fn limits_that_no_case_can_meet_name_their_key() {
    for (limits, cause) in [
        ("rows = 2\ncols = 2\nsharks = 5", "6:10: `sharks`"),
        ("sharks = 50\nsize = \"1..10\"", "5:8: `size`"),
        ("speed = \"0..1000000001\"", "4:9: `speed`"),
        ("[[subtask]]\nname = \"a\"\npoints = 1\nneeds = [\"a\"]", "7:10: `needs`"),
    ] {
        with_limits(limits).run("init p").exits(2).says(&format!("p/problem.toml:{cause}"));
    }
}

#[test]
fn a_subtask_gives_no_points_if_one_that_it_needs_fails() {
    let sandbox = small_problem();
    sandbox.write("p/tests/any/큰 것.in", "2 2 1\n1 1 8 1 6\n");
    let points = || last(sandbox.run("judge p --format json -- PUPPET say 6").json(), "points");
    assert_eq!(points()["points"], 70);
    sandbox.write("p/problem.toml", format!("{SETTINGS}needs = [\"still\"]\n"));
    assert_eq!(points()["points"], 0);
    assert_eq!(points()["subtasks"][1]["failed_needs"], json!(["still"]));

    for (judge, file, part) in [
        ("dmoj", "init.yml", "dependencies: - 1"),
        ("hydro", "fish/testdata/config.yaml", "if: - 1"),
        ("hydro", "fish/problem_en.md", "| 2 | 70 | None | 1 |"),
        ("kattis", "fish/data/secret/2-any/test_group.yaml", "require_pass: - secret/1-still"),
        ("cms", "task.yaml", "- 70 - (000|001|002)$"),
    ] {
        sandbox.run(&format!("export p --judge {judge} -o f.zip --force {FEW_TESTS}")).exits(0);
        let text = unzip(&sandbox, "f.zip")[file].split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(part), "{judge}: {text}");
    }
    for judge in ["kattis-legacy", "qduoj"] {
        sandbox
            .run(&format!("export p --judge {judge} -q {FEW_TESTS}"))
            .exits(0)
            .says("cannot store `needs`");
    }
}

#[test]
fn a_zipped_folder_is_still_the_problem() {
    let sandbox = Sandbox::new();
    let members = [
        ("p/problem.toml", "name = \"1st\"\nmemory_limit = 2000"),
        ("p/statement.en.md", "![](a.png)"),
        ("p/a.png", "PNG"),
        ("p/tests/secret/a.in", &case_of(5)),
    ];
    sandbox.zip("p.zip", &members);
    sandbox
        .run(&format!("export p.zip --judge hydro {FEW_TESTS}"))
        .exits(0)
        .says("512 MB as a `memory_limit`");
    let files = unzip(&sandbox, "1st-hydro.zip");
    assert!(files["1st/problem.yaml"].contains("pid: p1st"));
    assert_eq!(files["1st/additional_file/a.png"], "PNG");

    sandbox
        .run(&format!("export p.zip --judge qduoj {FEW_TESTS}"))
        .exits(0)
        .says("at most 1024")
        .says("no heading says");
    let text = &unzip(&sandbox, "1st-qduoj.zip")["1/problem.json"];
    let config: serde_json::Value = serde_json::from_str(text).unwrap();
    assert_eq!((&config["rule_type"], &config["memory_limit"]), (&json!("ACM"), &json!(1024)));
    assert_eq!(config["tags"], json!(["simulation"]));
    assert_eq!(config["input_description"]["value"], "<p>See the description.</p>\n");
}
