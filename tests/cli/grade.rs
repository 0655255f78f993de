//! `grade`. The puppet stands in for Python, so that these run wherever the tests do.

use crate::support::{Ran, SAMPLE, SMALL, Sandbox, puppet};

pub fn grade(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox
        .command(&format!("grade {line}"))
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
