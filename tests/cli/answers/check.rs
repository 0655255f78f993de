//! Tests of `check`.

use crate::support::{SAMPLE, SMALL, Sandbox};

#[test]
fn wrong_missing_and_orphaned_answers_are_listed_and_nothing_is_written() {
    let sandbox = Sandbox::with(&[
        ("t/1.out", "22\r\n"),
        ("t/2.out", "21\n"),
        ("t/4.out", ""),
        ("t/5.out", "7\n"),
        ("t/a.out", "\x7fELF\0"),
    ]);
    (1..=4).for_each(|number| sandbox.write(&format!("t/{number}.in"), SAMPLE));
    let before = sandbox.files("");
    let ran = sandbox.run("check t --format json").exits(1);
    assert_eq!(ran.column("status"), "right wrong missing missing orphan");
    assert_eq!(
        (ran.column("answer"), ran.column("found")),
        ("22 22 22 22 null".into(), "22 21 null null 7".into())
    );
    let listed = crate::support::with_slashes(&sandbox.run("check t").exits(1).stdout);
    assert!(
        listed.starts_with("wrong\tt/2.in\tthe answer is 22, but t/2.out contains 21\n")
            && listed.contains("orphan\tt/5.out")
    );
    assert_eq!((sandbox.files(""), sandbox.read("t/1.out")), (before, "22\r\n".into()));
}

#[test]
fn every_case_and_every_answer_file_counts() {
    for (answers, statuses) in [
        ("22 4", "right right"),
        ("22\n", "right wrong"),
        ("22\n4\n4\n", "right right wrong"),
        ("ok", "wrong wrong"),
    ] {
        let sandbox = Sandbox::with(&[("a.in", &format!("{SAMPLE}{SMALL}")), ("a.out", answers)]);
        assert_eq!(
            sandbox
                .run("check a.in --format json")
                .exits(statuses.contains("wrong").into())
                .column("status"),
            statuses
        );
    }
    let both = Sandbox::with(&[("a.in", SMALL), ("a.ans", "4\n"), ("a.out", "5\n")]);
    assert_eq!(both.run("check . --format json").exits(1).column("status"), "right wrong");
}

#[test]
fn orphans_are_found_wherever_answers_are_kept() {
    let sandbox = Sandbox::with(&[
        ("t/in/1", SMALL),
        ("t/out/1", "4\n"),
        ("t/out/2", "9\n"),
        ("o/out/1", "4\n"),
        ("o/3.out", "9\n"),
    ]);
    for (line, orphan) in [("t", "t/out/2"), ("t/in", "t/out/2"), ("t --out-dir o", "o/3.out")] {
        sandbox
            .run(&format!("check {line}"))
            .exits(1)
            .prints(&format!("orphan\t{orphan}\tno input has this answer file\n"));
    }
    sandbox.run("check t/in/1").exits(0);
}

#[test]
fn an_answer_whose_input_is_left_out_is_no_orphan() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --count 9 --shape tiny --answers").exits(0);
    sandbox.run("check t --shard 1/2").exits(0).prints("");
    sandbox.run("check t --glob *1.in").exits(0).says("1 right");
}

#[test]
fn an_answer_that_a_judge_would_not_read_is_wrong() {
    let sandbox =
        Sandbox::with(&[("a.in", SAMPLE), ("a.out", &format!("22{}junk", " ".repeat(5000)))]);
    sandbox.run("check a.in").exits(1).shows("contains 22 junk");
    for text in ["\"22\"", "22,", "２２", "+22", "022", "\u{feff}22", "#1 22"] {
        sandbox.write("a.out", text);
        let ran = sandbox.run("check a.in --format json").exits(1);
        assert_eq!(ran.warnings(), ["answer_form a.out"]);
        assert_eq!(ran.column("status"), "wrong");
        sandbox.run("solve a.in --write").exits(text.starts_with('#').into());
        sandbox.run("solve a.in --write --force").exits(0);
        assert_eq!(sandbox.read("a.out"), "22\n");
    }
    sandbox.write("a.out", " 22\r\n\n");
    assert_eq!(sandbox.run("check a.in --quiet").exits(0).stderr, "");
}

#[test]
fn the_summary_counts_each_file_once() {
    let sandbox =
        Sandbox::with(&[("a.in", &SAMPLE.repeat(3)), ("a.out", "1\n2\n22\n"), ("b.out", "1\n")]);
    sandbox.run("check a.in").exits(1).says("1 file, 1 failed, 3 answers, 1 right, 2 wrong");
    sandbox
        .run("check .")
        .exits(1)
        .says("2 files, 2 failed, 4 answers, 1 right, 2 wrong, 1 orphan");
}
