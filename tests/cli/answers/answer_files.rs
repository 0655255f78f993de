//! When an answer file is written, left, kept or replaced.

use serde_json::json;

use crate::support::{SAMPLE, SMALL, Sandbox};

#[test]
fn answers_are_written_a_line_a_case_and_then_left_alone() {
    let sandbox = Sandbox::with(&[("a.in", &format!("{SAMPLE}{SMALL}"))]);
    sandbox.run("solve a.in --write").exits(0).prints("").says("1 written");
    assert_eq!(sandbox.read("a.out"), "22\n4\n");
    let stamp = || sandbox.path("a.out").metadata().unwrap().modified().unwrap();
    let before = stamp();
    let objects = sandbox.run("solve a.in --write --force --format json").exits(0).json();
    let expected = json!({
        "type": "answer", "path": "a.in", "case": 1, "answer": 22,
        "rows": 4, "cols": 6, "sharks": 8,
        "answer_path": "a.out", "status": "unchanged",
    });
    assert_eq!((&objects[0], stamp()), (&expected, before));
}

#[test]
fn what_is_there_decides_with_and_without_force() {
    for (existing, without, with) in [
        ("", "written", "written"),
        ("22\r\n", "replaced", "replaced"),
        ("\u{feff}22", "replaced", "replaced"),
        ("23\n", "kept", "replaced"),
        ("22\n22\n0\n", "kept", "replaced"),
        ("int main() {}\n", "kept", "kept"),
        ("22 # checked twice\n", "kept", "kept"),
        ("\x7fELF\0\0", "kept", "kept"),
        (SMALL, "kept", "kept"),
        ("2\n2\n1\n1\n1\n0\n1\n5\n", "kept", "kept"),
        ("#1 23\n", "kept", "replaced"),
    ] {
        for (flag, status) in [("", without), ("--force", with)] {
            let sandbox = Sandbox::with(&[("a.in", SAMPLE), ("a.out", existing)]);
            let ran = sandbox
                .run(&format!("solve . --write --format json {flag}"))
                .exits((status == "kept").into());
            assert_eq!(ran.column("status"), status, "{existing:?} {flag}");
            assert_eq!(sandbox.read("a.out"), if status == "kept" { existing } else { "22\n" });
            assert_eq!(sandbox.files(""), ["a.in", "a.out"]);
        }
    }
}

#[test]
fn a_bad_input_gets_no_answer_file() {
    let sandbox = Sandbox::with(&[("a.in", ""), ("b.in", SMALL)]);
    sandbox.run("solve . --write").exits(1);
    assert_eq!(sandbox.files(""), ["a.in", "b.in", "b.out"]);
}

#[test]
fn inputs_never_share_an_answer_file_or_become_one() {
    let one_a_line = SAMPLE.replace(' ', "\n");
    let sandbox = Sandbox::with(&[
        ("a.in", SAMPLE),
        ("a.txt", SMALL),
        ("b.out", &one_a_line),
        ("c.in", SMALL),
    ]);
    let ran = sandbox.run("solve a.in ./a.txt b.out c.in ./c.in --write --force").exits(2);
    ran.says("./a.txt: it would share the answer file ./a.out with a.in")
        .says("b.out is itself an input")
        .says("2 failed");
    assert_eq!(sandbox.read("a.out"), "22\n");
    assert_eq!(sandbox.files(""), ["a.in", "a.out", "a.txt", "b.out", "c.in", "c.out"]);
    assert_eq!(sandbox.read("b.out"), one_a_line);
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_replaced_new_ones_follow_the_umask_and_old_ones_keep_their_mode() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::with(&[
        ("a.in", SAMPLE),
        ("b.in", SAMPLE),
        ("c.in", SAMPLE),
        ("d.in", SAMPLE),
        ("d.out", "1\n"),
        ("other", "7\n"),
    ]);
    let ran = sandbox.shell(
        "ln -s other a.out; mkdir b.out; chmod 600 d.out; umask 027; fishking solve . \
         --write --force",
    );
    ran.exits(2).says("a.out: kept: it is a symbolic link").says("b.out: cannot write");
    assert_eq!(sandbox.read("other"), "7\n");
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(
        (["c.out", "d.out"].map(mode), sandbox.read("d.out")),
        ([0o640, 0o600], "22\n".into())
    );
}
