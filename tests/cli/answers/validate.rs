//! Tests of `validate`.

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
        ("2 2 2\n1 1 0 1 7\n1 2 0 1 7\n", "3:9", "size 7: on line 2 and on line 3"),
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

#[test]
fn fix_rewrites_sloppy_inputs_and_saves_them() {
    let sloppy = [
        ("1.in", SAMPLE.replace('\n', "\r\n")),
        ("2.in", SAMPLE.trim_end().replace(' ', "\t")),
        ("a/3.txt", format!("\u{feff}# a comment\n1\n{SAMPLE}\n")),
    ];
    let sandbox = Sandbox::with(&[("t/0.in", SAMPLE)]);
    sloppy.iter().for_each(|(name, text)| sandbox.write(&format!("t/{name}"), text));
    sandbox.run("solve t --write").exits(0).says("`fishking validate --fix t/1.in`");
    sandbox.run("validate t --fix --dry-run").exits(0).shows("would fix\tt/1.in\t1:6: expected");
    sandbox.run("validate t").exits(1).says("3 failed");
    sandbox.run("validate t --fix").exits(0).shows("fixed\tt/a/3.txt\t").says("1 valid, 3 fixed");
    assert!(sloppy.iter().all(|(name, _)| sandbox.read(&format!("t/{name}")) == SAMPLE));
    assert_eq!(sandbox.undo("t"), sloppy.map(|(name, text)| (name.into(), text)));
    sandbox.run("validate t --fix").exits(0).prints("").says("4 valid");
}

#[test]
fn fix_reports_and_leaves_what_it_cannot_rewrite_without_loss() {
    for (name, text, cause) in [
        ("1.in", "2 2 1\r\n", "too few sharks"),
        ("1.in", "200 2 0\r\n", "must be 2 to 100"),
        ("1.in", "2 2 2\r\n1 1 0 1 5\r\n1 2 0 1 5\r\n", "both have size 5"),
        ("1.in", "2 2 0\n2 2 0\n", "it contains 2 cases"),
        ("1.in", "2 2 1\n# 1 2 0 1 9\n1 1 0 1 5\n", "could be part of a case"),
        ("1.py", "text = '''\n2 2 1\n1 1 0 1 5\n'''\n", "source code"),
    ] {
        let sandbox = Sandbox::with(&[(name, text)]);
        sandbox.run(&format!("validate {name} --fix")).exits(1).says(cause).prints("");
        assert_eq!((sandbox.read(name), sandbox.has(".fishking-undo")), (text.into(), false));
    }
    let sandbox = Sandbox::new();
    sandbox.zip("t.zip", &[("1.in", "2 2 0\r\n")]);
    sandbox.run("validate t.zip --fix").exits(1).says("it is in an archive");
    sandbox.pipe("validate --fix", "2 2 0").exits(2).says("only files");
}
