//! `init`, and a problem's folder under the other commands.

use serde_json::{Value, json};

use crate::problem::export::unzip;
use crate::support::{SAMPLE, Sandbox, case_of};

pub const SETTINGS: &str = r#"name = "fish"
uuid = "7e9e3d1c-5d2a-4c7b-9a55-0c1d2e3f4a5b"
credits = "A & B: *x*"
time_limit = 1.5
[titles]
en = "no: <b> #1"
ko = "낚시왕"
[[subtask]]
name = "still"
points = 30
speed = 0
[[subtask]]
name = "any"
points = 70
"#;

/// `small_problem` has too few tests to pass the gate.
pub const FEW_TESTS: &str = "--allow unreached_limit --allow one_answer";

/// Creates a problem whose tests have the answers 5, 6 and 7.
pub fn small_problem() -> Sandbox {
    Sandbox::with(&[
        ("p/problem.toml", SETTINGS),
        ("p/statement.en.md", "Story <script>x</script> 5% \\end\n\n## Input\n\nIn.\n"),
        ("p/statement.ko.md", "\u{feff}이야기\r\n\r\n{{samples}}\r\n\r\n끝\r\n"),
        ("p/tests/sample/1.in", SAMPLE),
        ("p/tests/still/a.in", &case_of(5)),
        ("p/tests/any/b.in", "2 2 1\n1 1 9 1 6\n"),
        ("p/tests/any/큰 것.in", "2 2 1\n1 1 9 1 7\n"),
    ])
}

pub fn last(objects: Vec<Value>, kind: &str) -> Value {
    objects.into_iter().rfind(|object| object["type"] == kind).unwrap()
}

#[test]
fn init_writes_a_problem_that_is_ready_and_never_replaces_a_file() {
    if crate::support::skips_where_emulated("init") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.run("init p --seed 1").exits(0);
    sandbox.run("validate p").exits(0);
    sandbox.run("check p --strict").exits(0);
    let audit = sandbox.run("audit p --format json").exits(0).says("81 of 81");
    assert_eq!(audit.column("exposed"), audit.column("can_show"));
    assert_eq!(audit.column("subtask"), "1-still 2-small 3-slow 4-full");
    assert!(!sandbox.run("export p --judge hydro").exits(0).stderr.contains("warning"));
    assert!(sandbox.has("fishingking-hydro.zip"));

    // A seed gives the same tests in every release. The uuid of bare tests is a hash of their
    // bytes.
    sandbox.run("export p/tests --judge domjudge -o bare.zip").exits(0);
    let config = &unzip(&sandbox, "bare.zip")["problem.yaml"];
    assert!(config.contains("ae8c769f-b8fe-5b2c-82d6-0b8f54cff7c0"), "{config}");
    sandbox.run("trace p/tests/sample/1.in --svg traced.svg").exits(0);
    assert_eq!(sandbox.read("p/example.svg"), sandbox.read("traced.svg"));

    let files = sandbox.files("p");
    sandbox.write("p/statement.ko.md", "mine");
    sandbox.write("p/tests/sample/1.in", case_of(5));
    for name in ["p/tests/sample/1.out", "p/statement.en.md"] {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    sandbox.run("init p --seed 2").exits(0).says("its own seed is used").says("1 written");
    assert_eq!(sandbox.read("p/statement.ko.md"), "mine");
    assert!(!sandbox.has("p/tests/sample/1.out"));
    assert_eq!(sandbox.files("p").len(), files.len() - 1);
}

#[test]
fn init_draws_a_seed_and_fills_the_subtasks_of_settings_that_are_there() {
    let settings = SETTINGS.split("[[subtask]]").next().unwrap().to_owned()
        + "[[subtask]]\nname = \"t\"\npoints = 9\nrows = 2\ncols = \"2..3\"\nsharks = \"1..3\"\n";
    let sandbox = Sandbox::with(&[("a/problem.toml", &settings), ("b/problem.toml", &settings)]);
    let answers = ["a", "b"].map(|dir| {
        sandbox.run(&format!("init {dir}")).exits(0);
        sandbox.run(&format!("validate {dir}")).exits(0);
        let coverage = last(sandbox.run(&format!("audit {dir} --format json")).json(), "coverage");
        assert_eq!(coverage["missed"], json!([]));
        sandbox.run(&format!("solve {dir} --format json")).column("answer")
    });
    assert_ne!(answers[0], answers[1]);
}

#[test]
fn a_mistake_in_the_settings_gets_its_line_and_cause() {
    for (old, new, cause) in [
        ("speed = 0", "sped = 0", "11:1: unknown field `sped`"),
        ("time_limit", "timelimit", "4:1: unknown field `timelimit`"),
        ("speed = 0", "speed = \"5..2\"", "11:9: `speed`: the range ends before"),
        ("speed = 0", "rows = 101", "11:8: `rows`: the limit is 2 to 100"),
        ("speed = 0", "rows = 2\nsharks = 201", "12:10: `sharks`: no board"),
        ("\"any\"", "\"Still\"", "13:8: the name `Still` is taken"),
        ("\"any\"", "\"../x\"", "13:8: a subtask's `name`"),
        ("= 70", "= 0", "14:10: `points`"),
        ("= 70", "= 12.5", "14:10: `points` must be a whole number"),
        ("= 70", "= 70\n[[solution]]\nfile = \"../a.c\"\npoints = 0", "16:8: a solution's `file`"),
        ("= 70", "= 70\n[[solution]]\nfile = \"a.c\"\npoints = 101", "17:10: `points`"),
        ("1.5", "nan", "4:14: `time_limit`"),
        ("7e9e", "xxxx", "2:8: `uuid`"),
        ("\"fish\"", "\"fish", "1:"),
    ] {
        let sandbox = small_problem();
        sandbox.write("p/problem.toml", SETTINGS.replace(old, new));
        sandbox.run("validate p").exits(2).says(&format!("p/problem.toml:{cause}"));
    }
}

#[test]
fn a_test_outside_its_subtask_is_refused() {
    let sandbox = small_problem();
    sandbox.run("validate p").exits(0);
    sandbox.write("p/tests/still/z.in", "2 2 1\n1 1 3 1 8\n");
    let cause = "p/tests/still/z.in: shark 1: the speed s is 3, but must be 0 in subtask still";
    sandbox.run("validate p").exits(1).says(cause);
    sandbox.run("export p --judge dmoj -o a.zip").exits(1).says(cause);
    assert!(!sandbox.has("a.zip"));
    sandbox.run("validate p --exclude still").exits(2).says("this subtask has no test");
    sandbox.run("validate p p/tests/any").exits(2).says("must be given alone");
    sandbox.write("p/drafts/1.in", SAMPLE);
    sandbox.write("p/tests/stil/1.in", SAMPLE);
    sandbox.run("validate p").exits(2).says("in no subtask").says("p/drafts/1.in");
}

#[test]
fn audit_names_what_a_subtask_lets_through() {
    let sandbox = small_problem();
    sandbox.write("p/problem.toml", SETTINGS.replace("points =", "rows = 2\ncols = 2\npoints ="));
    let ran = sandbox.run("audit p --format json").exits(1);
    let still = ran.json().into_iter().find(|object| object["subtask"] == "still").unwrap();
    let missed = still["missed"].as_array().unwrap();
    assert!(missed.contains(&json!("catches-deepest")) && !missed.contains(&json!("wraps-round")));
}

#[test]
fn a_subtask_gives_its_points_only_if_all_of_its_tests_pass() {
    let sandbox = small_problem();
    sandbox.write("p/tests/any/c.in", "2 2 1\n1 1 9 1 5\n");
    let points = last(sandbox.run("judge p --format json -- PUPPET say 5").json(), "points");
    assert_eq!((&points["points"], &points["max_points"]), (&json!(30), &json!(100)));
    assert_eq!(
        points["subtasks"][1],
        json!({"name": "any", "points": 0, "max_points": 70, "passed": 1, "total": 3})
    );
    sandbox.run("judge p --fail-fast -- PUPPET say 5").exits(1).says("points are unknown");
    if crate::runner::languages::has("gcc") {
        sandbox.write("five.c", "#include <stdio.h>\nint main() { puts(\"5\"); }");
        sandbox.run("judge p five.c").says("allowed 1.5 s").shows("\n30 of 100 points");
        let ran =
            sandbox.run("grade --sandbox auto five.c --tests p --csv g.csv --format json").exits(1);
        assert_eq!(ran.column("points"), "30");
        assert!(sandbox.read("g.csv").contains(",30,100"));
    }
}

#[test]
fn each_judge_gets_what_its_format_holds() {
    let sandbox = small_problem();
    sandbox.write("p/statement.pdf", "%PDF");
    for (judge, file, part) in [
        ("kattis", "fish/problem.yaml", "en: \"no: <b> #1\""),
        ("kattis", "fish/data/secret/2-any/test_group.yaml", "max_score: 70"),
        ("kattis", "fish/statement/problem.ko.md", "| 1 | 30 | *s* = 0 |"),
        ("kattis-legacy", "fish/data/secret/1-still/testdata.yaml", "accept_score: 30"),
        ("kattis-legacy", "fish/attachments/statement.pdf", "%PDF"),
        ("domjudge", "problem.html", "Story &lt;script&gt;"),
        ("domjudge", "problem.html", "<h1>no: &lt;b&gt; #1</h1>"),
        ("domjudge", "problem.html", "출처: A &amp; B: *x*"),
        ("bapctools", "fish/problem.yaml", "type: pass-fail"),
        ("domjudge", "problem.pdf", "%PDF"),
        ("domjudge", "data/secret/any-test.ans", "7"),
        ("dmoj", "init.yml", "in: still-a.in"),
        ("dmoj", "statement.ko.md", "22\n```\n\n끝"),
        ("hydro", "fish/testdata/config.yaml", "time: 1500ms"),
        ("hydro", "fish/problem_en.md", "```output1\n22\n```"),
        ("qduoj", "1/problem.json", "\"value\": \"<p>In.</p>"),
        ("qduoj", "1/problem.json", "\"score\": 35"),
        ("cms", "task.yaml", "score_type: GroupMin"),
        ("cms", "att/sample-01.out", "22"),
        ("cms", "statement/statement.pdf", "%PDF"),
        ("plain", "any-b.out", "6"),
        ("polygon", "tests/01.a", "5"),
    ] {
        sandbox.run(&format!("export p --judge {judge} -o {judge}.zip {FEW_TESTS}")).exits(0);
        let text = &unzip(&sandbox, &format!("{judge}.zip"))[file];
        assert!(text.contains(part), "{judge}: {text}");
        sandbox.run(&format!("check {judge}.zip --strict")).exits(0);
    }
    let archive = last(
        sandbox.run(&format!("export p --judge cms -o cms.zip --format json {FEW_TESTS}")).json(),
        "archive",
    );
    assert_eq!(
        archive["names"][2],
        json!({"number": 2, "file": "input/input2.txt", "subtask": "any", "name": "any/큰 것.in"})
    );
    assert!(sandbox.read("cms.names.csv").contains("0,input/input0.txt,still,still/a.in"));

    std::fs::remove_file(sandbox.path("p/statement.pdf")).unwrap();
    sandbox
        .run(&format!("export p --judge kattis-legacy -o tex.zip -q {FEW_TESTS}"))
        .exits(0)
        .says("only English");
    let tex = &unzip(&sandbox, "tex.zip")["fish/problem_statement/problem.en.tex"];
    assert!(tex.contains("5\\% \\textbackslash{}end") && !tex.contains("Time"), "{tex}");
}

#[test]
fn a_prefix_lets_shapes_share_a_folder() {
    let sandbox = Sandbox::new();
    for shape in ["walls", "tiny"] {
        sandbox.run(&format!("gen t --shape {shape} --prefix {shape}")).exits(0);
    }
    assert_eq!(sandbox.files("t"), ["tiny-000001.in", "walls-000001.in"]);
    sandbox.run("gen t --prefix ../x").exits(2);
}
