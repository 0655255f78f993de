//! `check`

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
        listed.starts_with("wrong\tt/2.in\tthe answer is 22, but t/2.out holds 21\n")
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
