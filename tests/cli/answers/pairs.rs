//! Inputs and answers whose paths differ by a word.

use crate::support::{FIVE, SMALL, Sandbox};

#[test]
fn a_pair_is_checked_and_rewritten_under_its_own_names() {
    for (input, answer) in [
        ("input_1.txt", "output_1.txt"),
        ("sample_input.txt", "sample_output.txt"),
        ("in1.txt", "ans1.txt"),
        ("input/1.txt", "output/1.txt"),
        ("fish.in.1", "fish.out.1"),
        ("inputs/01", "outputs/01"),
        ("Inputs/deep/caseIn.txt", "ans/deep/caseOut.txt"),
        ("1.in", "1.output"),
        ("1.IN", "1.ANS"),
        ("\u{1107}\u{1161}\u{11ab}.in", "반.out"),
    ] {
        let input = format!("t/{input}");
        let answer = format!("t/{answer}");
        let sandbox = Sandbox::with(&[(&input, FIVE), (&answer, "5\n")]);
        for path in ["t", &input] {
            assert_eq!(
                sandbox.run(&format!("check {path} --format json")).exits(0).column("status"),
                "right",
                "{input}"
            );
        }
        sandbox.run("solve t --out-dir o").exits(0);
        sandbox.run("check t --out-dir o").exits(0).says("1 right");
        sandbox.write(&answer, "6\n");
        sandbox.run("check t").exits(1).shows("wrong");
        sandbox.run("solve t --write --force").exits(0).says("1 replaced");
        assert_eq!((sandbox.read(&answer), sandbox.files("t").len()), ("5\n".into(), 2));
    }
}

#[test]
fn names_alone_do_not_make_a_pair_and_new_answers_keep_their_usual_names() {
    let sandbox = Sandbox::with(&[
        ("1.in", FIVE),
        ("zoom_in.png", "x"),
        ("zoom_out.png", "y"),
        ("input_2.txt", SMALL),
    ]);
    sandbox.run("solve . --write").exits(0).says("2 files, 0 failed, 2 written");
    assert_eq!(sandbox.read("input_2.out"), "4\n");
}

#[test]
fn a_damaged_input_with_an_answer_is_not_passed_over() {
    Sandbox::with(&[("1.in", FIVE), ("1.out", "5\n"), ("in2.txt", "oops"), ("out2.txt", "3\n")])
        .run("check .")
        .exits(1)
        .says("in2.txt");
}

#[test]
fn numbered_answers_are_rewritten_only_by_force() {
    let sandbox = Sandbox::with(&[("input.txt", &format!("2\n{FIVE}{SMALL}"))]);
    for text in ["#1 5\n#2 4\n", "Case #1: 5\r\nCase #2: 4"] {
        sandbox.write("output.txt", text);
        sandbox.run("check .").exits(1).says("2 wrong");
        sandbox.run("solve . --write").exits(1).says("a judge would not read");
        assert_eq!(sandbox.read("output.txt"), text);
        sandbox.run("solve . --write --force").exits(0);
        assert_eq!(sandbox.read("output.txt"), "5\n4\n");
    }
    sandbox.write("output.txt", "#2 5\n#1 4\n");
    sandbox.run("check .").exits(1);
}

#[test]
fn a_pattern_matches_a_name_in_nfd() {
    Sandbox::with(&[("t/\u{1107}\u{1161}\u{11ab}1.txt", FIVE)])
        .run("solve t --glob 반*")
        .exits(0)
        .says("1 file");
}
