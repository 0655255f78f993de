//! `grade`. The puppet stands in for Python, so that these run wherever the tests do.

use crate::support::{Ran, SAMPLE, SMALL, Sandbox, puppet, with_slashes};

pub fn grade(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox
        .command(&format!("grade {line} --sandbox auto"))
        .env("PYTHON", puppet().join(" "))
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_bad_solution_costs_the_others_nothing() {
    let sandbox =
        Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.in", SMALL), ("t/3.in", &SAMPLE.repeat(2))]);
    let class = [
        ("a.py", "read spin"),
        ("b.py", "flood 9000000"),
        ("c.py", ""),
        ("d.py", "eat 900"),
        ("e/1.py", "read say 22"),
        ("f.py", "solve"),
        ("g.hwp", ""),
    ];
    sandbox.zip("class.zip", &class);
    let ran =
        grade(&sandbox, "class.zip --tests t --time-limit 1.5 --memory-limit 200 --format json")
            .exits(1)
            .says("g.hwp");
    assert_eq!(ran.column("verdict"), "TLE OLE CE MLE WA AC");
    assert_eq!(
        (ran.column("passed"), ran.column("not_run")),
        ("0 0 0 0 3 4".into(), "1 0 4 0 0 0".into())
    );
    assert_eq!(
        (ran.column("total"), ran.column("language")),
        (["4"; 6].join(" "), ["python"; 6].join(" "))
    );
    grade(&sandbox, "class.zip/f.py --tests t/1.in --tests t/2.in").exits(0).shows("2/2");
}

#[test]
fn the_sheet_keeps_hangul_and_no_name_is_a_formula() {
    let sandbox =
        Sandbox::with(&[("1.in", SAMPLE), ("=1+1,가.py", "solve"), ("names.csv", "id,name\n")]);
    for _ in 0..2 {
        grade(&sandbox, "=1+1,가.py --tests 1.in --csv g.csv").exits(0);
        let sheet = sandbox.read("g.csv");
        assert!(
            sheet.starts_with("\u{feff}path,")
                && sheet.contains("\r\n\"'=1+1,가.py\",python,AC,1,1,"),
            "{sheet}"
        );
    }
    grade(&sandbox, "=1+1,가.py --tests 1.in --csv names.csv")
        .exits(2)
        .says("not a table of grades");
}

#[test]
fn each_failing_solution_gets_a_report_until_it_passes() {
    let sandbox = Sandbox::with(&[
        ("1.in", SAMPLE),
        ("c/a/s.py", "solve-left-as-right"),
        ("c/b/s.py", ""),
        ("c/ok.py", "solve"),
    ]);
    grade(&sandbox, "c --tests 1.in --feedback f").exits(1);
    assert_eq!(sandbox.files("f"), ["a/s.py.txt", "b/s.py.txt"]);
    assert!(
        sandbox.read("f/a/s.py.txt").contains("shrunk from 8 sharks")
            && sandbox.read("f/b/s.py.txt").contains("CE")
    );
    sandbox.write("c/a/s.py", "solve");
    grade(&sandbox, "c --tests 1.in --feedback f").exits(1);
    assert_eq!(sandbox.files("f"), ["b/s.py.txt"]);
}

#[test]
fn nobody_is_graded_on_a_damaged_test_set() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.in", "2 2 1\n"), ("a.py", "solve")]);
    grade(&sandbox, "a.py --tests t").exits(1).prints("").says("too few sharks");
}

#[test]
fn a_report_holds_nothing_of_a_private_test() {
    if !crate::runner::languages::has("python3") {
        return;
    }
    let private = "7 9 2\n3 1 731 1 8642\n5 2 977 2 9753\n";
    let sandbox = Sandbox::with(&[("t/private.in", private)]);
    // Each program leaks its input: through its output, its stderr and exit code, or a file's name.
    sandbox.write("c/a.py", "import sys\nprint(sys.stdin.read().split()[-1:])");
    let telling = "s = sys.stdin.read()\nprint(s, file=sys.stderr)\nexit(199 * ('977' in s))";
    sandbox.write("c/b.py", format!("import sys\n{telling}"));
    sandbox.write("c/c.py", "import sys\nopen(sys.stdin.read().split()[-1], 'w').write('x')");
    sandbox
        .run("grade c --tests t --feedback f --sandbox auto --shrink-limit 1 --csv g.csv")
        .exits(1);
    let answer = sandbox.run("solve t/private.in").stdout;
    assert!(sandbox.read("g.csv").contains(answer.trim()));
    for name in ["a", "b", "c"] {
        let report = with_slashes(&sandbox.read(&format!("f/{name}.py.txt")));
        assert!(report.ends_with(" t/private.in\n") && report.contains("a new case"), "{report}");
        for secret in ["731", "8642", "977", "9753", "199", answer.trim()] {
            assert!(!report.contains(secret), "{secret} in {report}");
        }
    }
    sandbox.write("t/sample.in", crate::support::SAMPLE);
    sandbox.run("grade c/a.py --tests t --feedback f --sandbox auto --shrink-limit 0").exits(1);
    assert!(sandbox.read("f/a.py.txt").contains("sample.in: the answer is 22, but it printed"));
}
