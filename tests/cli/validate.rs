//! `validate`

use crate::support::{SAMPLE, Sandbox};

#[test]
fn each_rule_is_named_with_its_place() {
    let sandbox = Sandbox::new();
    for (text, place, rule) in [
        ("", "1:1", "empty"),
        ("2 2 0", "1:6", "expected a newline (LF)"),
        ("2 2 0\r\n", "1:6", "CRLF"),
        ("\u{feff}2 2 0\n", "1:1", "byte-order mark"),
        ("2  2 0\n", "1:3", "extra space"),
        ("2\t2 0\n", "1:2", "tab"),
        ("2 2 0 \n", "1:6", "extra space"),
        ("2 2 0\n\n", "2:1", "blank line"),
        ("2 2 0\n2 2 0\n", "2:1", "expected the end of the file"),
        ("2 02 0\n", "1:3", "leading zero"),
        ("2 +2 0\n", "1:3", "`+2 0`"),
        ("1 2 0\n", "1:1", "is 1, but must be 2 to 100"),
        ("2 101 0\n", "1:3", "is 101"),
        ("2 2 1\n", "2:1", "too few sharks"),
        ("2 2 1\n1 1 1001 1 1\n", "2:5", "0 to 1000"),
        ("2 2 1\n1 1 0 1 0\n", "2:9", "1 to 10000"),
        ("2 2 1\n1 1 0 1 10001\n", "2:9", "1 to 10000"),
        ("2 2 2\n1 1 0 1 7\n1 2 0 1 7\n", "3:9", "line 2 also has size 7"),
        ("2 2 2\n1 1 0 1 7\n1 1 0 1 8\n", "3:1", "on line 2 and on line 3"),
    ] {
        sandbox.write("a.in", text);
        sandbox.run("validate .").exits(1).says(&format!("a.in:{place}: ")).says(rule);
    }
}

#[test]
fn kattis_has_its_own_exit_codes() {
    let sandbox = Sandbox::new();
    sandbox.pipe("validate", SAMPLE).exits(0).prints("");
    sandbox.pipe("validate --kattis", SAMPLE).exits(42);
    sandbox.pipe("validate --kattis", SAMPLE.trim_end()).exits(43);
    sandbox.run("validate --kattis absent.in").exits(2);
}

#[test]
fn json_has_an_object_for_every_file() {
    let ran = Sandbox::with(&[("1.in", SAMPLE), ("2.in", "2 2 0")])
        .run("validate . --format json")
        .exits(1);
    assert_eq!(
        (ran.column("type"), ran.column("kind")),
        ("valid error".into(), "not_canonical".into())
    );
}
