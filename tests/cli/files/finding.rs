//! Which files are inputs, and where their answers go.

use crate::support::{SAMPLE, SMALL, Sandbox};

/// The files that a command adds to a tree of inputs.
fn written(inputs: &[&str], line: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    inputs.iter().for_each(|name| sandbox.write(name, SAMPLE));
    sandbox.run(line).exits(0);
    let mut files = sandbox.files("");
    files.retain(|name| !inputs.contains(&name.as_str()));
    assert!(files.iter().all(|name| sandbox.read(name) == "22\n"));
    files
}

#[test]
fn each_layout_names_its_answer() {
    for (input, answer) in [
        ("t/in/a.in", "t/out/a.out"),
        ("t/in/a.txt", "t/out/a.txt"),
        ("t/input/input07.txt", "t/output/output07.txt"),
        ("t/input/a.in", "t/input/a.out"),
        ("t/deep/er/a.b.in", "t/deep/er/a.b.out"),
        ("t/input3.txt", "t/output3.txt"),
        ("t/Input.TXT", "t/output.txt"),
        ("t/A.IN", "t/A.out"),
        ("t/01", "t/01.a"),
    ] {
        assert_eq!(written(&[input], "solve t --write"), [answer]);
        assert_eq!(written(&[input], &format!("solve {input} --write")), [answer]);
    }
    assert_eq!(written(&["case.txt"], "solve case.txt --write"), ["case.out"]);
    assert_eq!(written(&["a.in"], "solve . --write --ext ans"), ["a.ans"]);
}

#[test]
fn an_answer_in_another_letter_case_is_the_one_used() {
    let sandbox = Sandbox::with(&[
        ("IN/1.IN", SAMPLE),
        ("OUT/1.OUT", "22\n"),
        ("INPUT1.TXT", SAMPLE),
        ("OUTPUT1.TXT", "22\n"),
    ]);
    assert_eq!(
        sandbox.run("solve . --write --format json").exits(0).column("status"),
        "unchanged unchanged"
    );
}

#[test]
fn an_existing_ans_is_used_and_both_are_kept_right() {
    let sandbox = Sandbox::with(&[
        ("a.in", SAMPLE),
        ("a.ans", ""),
        ("b.in", SMALL),
        ("b.ans", "4\n"),
        ("b.out", "5\n"),
    ]);
    sandbox.run("solve . --write").exits(1).says("b.out: kept");
    sandbox.run("solve . --write --force").exits(0);
    assert_eq!(["a.ans", "b.ans", "b.out"].map(|name| sandbox.read(name)), ["22\n", "4\n", "4\n"]);
    assert!(!sandbox.has("a.out"));
}

#[test]
fn a_walk_passes_over_answers_hidden_entries_and_the_rest() {
    let others = [
        ".h.in",
        ".git/1.in",
        "__MACOSX/1.in",
        "1.out",
        "1.ans",
        "1.a",
        "output1.txt",
        "out/2",
        "out/x/3.in",
        "notes.txt.bak",
        "#recycle/2.in",
        "$RECYCLE.BIN/2.in",
        "@eaDir/2.in",
        "lost+found/2.in",
    ];
    let sandbox = Sandbox::with(&[("t/in/2", SAMPLE), ("t/x/out/5.in", SMALL)]);
    others.iter().for_each(|name| sandbox.write(&format!("t/{name}"), SAMPLE));
    sandbox.run("solve t").exits(0).prints("22\tt/in/2\n4\tt/x/out/5.in\n");
    sandbox.write("t/notes.txt", SAMPLE);
    sandbox.run("solve t --glob *.TXT").exits(0).prints("22\tt/notes.txt\n");
    sandbox.run("solve t --glob x/**/*").exits(0).prints("4\tt/x/out/5.in\n");
    sandbox.run("solve t/out").exits(2);
}

#[test]
fn a_directory_without_inputs_is_wrong_usage() {
    Sandbox::with(&[("t/notes.dat", "words")]).run("solve t").exits(2).says("notes.dat");
}

#[test]
fn out_dir_mirrors_the_tree_and_holds_every_answer() {
    let inputs = ["t/a/1.in", "t/in/2.in", "named/in/3.in", "u/in/4"];
    let answers = written(&inputs, "solve t named/in/3.in u/in --out-dir o/p");
    assert_eq!(answers, ["o/p/3.out", "o/p/4", "o/p/a/1.out", "o/p/out/2.out"]);
    assert_eq!(written(&["a/1.in"], "solve . --out-dir o"), ["o/a/1.out"]);
}

#[test]
fn a_folder_named_in_is_known_from_inside_it() {
    let sandbox = Sandbox::with(&[("in/x", SAMPLE)]);
    assert!(
        sandbox
            .command("solve . --write")
            .current_dir(sandbox.path("in"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.read("out/x"), "22\n");
}

#[test]
fn a_walk_leaves_out_the_out_dir_and_a_packages_invalid_tests() {
    let sandbox = Sandbox::with(&[("t/in/01", SAMPLE), ("t/data/invalid_input/1.in", "0\n")]);
    for status in ["1 written", "1 unchanged"] {
        sandbox
            .run("solve t --out-dir t/res")
            .exits(0)
            .says(status)
            .says("t/data/invalid_input: skipped");
    }
}

#[test]
fn a_file_that_begins_with_a_case_is_an_input_whatever_its_name() {
    for stem in ["test1", "input_1", "예제1", "input/2"] {
        let input = format!("t/{stem}.txt");
        assert_eq!(written(&[&input], "solve t --write"), [format!("t/{stem}.out")]);
    }
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/1.out", "22\n"), ("t/2.txt", SMALL)]);
    sandbox.write("t/notes.txt", "1 2 words");
    sandbox.run("check t").exits(1).shows("missing\tt/2.txt").says("2 files");
    sandbox.write("t/2.ANS", "4\n");
    sandbox.run("solve t --write").exits(0).says("2 unchanged");
    sandbox.write("t/input/3.txt", SMALL);
    sandbox.write("t/output/3.out", "9\n");
    sandbox.run("check t").exits(1).shows("t/output/3.out contains 9");
}

#[test]
fn a_case_after_notes_is_an_input_if_it_has_an_answer_and_is_no_program() {
    let long_notes = "Some words of explanation.\n".repeat(400);
    for (name, notes, is_input) in [
        ("2.dat", "Example 2\n", true),
        ("2", "Example 2\n", true),
        ("2.md", &long_notes, true),
        ("2.py", "text = '''\n", false),
        ("2.cmd", "#!/bin/sh\ncat <<END\n", false),
    ] {
        let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/1.out", "22\n"), ("t/2.out", "9\n")]);
        sandbox.write(&format!("t/{name}"), format!("{notes}{SMALL}"));
        sandbox.run("check t").exits(is_input.into());
    }
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.dat", &format!("Title\n{SMALL}"))]);
    sandbox.run("solve t").exits(0).prints("22\tt/1.in\n");
}

#[test]
fn a_named_answer_of_another_input_is_no_input() {
    let files = [("t/1.in", SAMPLE), ("t/1.out", "22\n"), ("t/1.ans", "22\n")];
    let sandbox = Sandbox::with(&files);
    sandbox.write("t/in/2.txt", SMALL);
    sandbox.write("t/out/2.txt", "4\n");
    sandbox.run("solve t/1.ans t/1.in t/1.out t/in t/out").exits(0).says("2 files");
    sandbox.run("check t/1.in t/1.out").exits(0).says("1 file, 0 failed");
    sandbox.run("solve t/1.out t/1.ans").exits(1).says("2 failed");
}

#[test]
fn a_listed_answer_file_stands_for_its_input() {
    for (input, answer, flags) in [
        ("t/a/1.in", "t/a/1.out", ""),
        ("t/1.in", "t/1.ans", ""),
        ("t/input_1.txt", "t/output_1.txt", ""),
        ("t/a/1.in", "o/a/1.out", "--out-dir o"),
        ("t/q/1.txt", "t/a/1.txt", "--pair q/*.txt=a/*.txt"),
    ] {
        let sandbox = Sandbox::with(&[(input, SAMPLE), (answer, "9\n"), ("t/other.in", SMALL)]);
        let check = || sandbox.pipe(&format!("check --root t --files-from - {flags}"), answer);
        check().exits(1).shows(&format!("wrong\t{input}")).says("1 file,");
        std::fs::remove_file(sandbox.path(answer)).unwrap();
        check().exits(1).shows(&format!("missing\t{input}")).says("1 file,");
    }
}

#[test]
fn an_exact_name_always_matches_as_a_pattern() {
    for name in ["[old]set", "{a,b}", "[old"] {
        let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), (&format!("t/{name}/2.in"), SMALL)]);
        for pattern in [name, &format!("t/{name}")] {
            sandbox.run(&format!("solve t --exclude {pattern}")).exits(0).prints("22\tt/1.in\n");
        }
        sandbox.run("solve t --exclude [typo").exits(2).says("unclosed");
    }
}

#[test]
fn a_second_spelling_of_a_folder_hides_no_orphan() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/1.out", "22\n"), ("t/2.out", "7\n")]);
    for paths in ["t", "t ./t", ". t", "t .", "t/ t/1.in"] {
        let ran = sandbox.run(&format!("check {paths} --format json")).exits(1);
        assert_eq!((ran.column("status"), ran.warnings()), ("right orphan".into(), vec![]));
    }
}

#[test]
fn flags_and_names_that_may_surprise_get_a_warning() {
    let sandbox = Sandbox::with(&[
        ("1.in", SAMPLE),
        ("1.ans", "22\n"),
        ("2.in", SMALL),
        ("a\u{200b}b", SMALL),
    ]);
    sandbox
        .run("solve . --force --ext x")
        .exits(0)
        .says("--force does nothing")
        .says("--ext does nothing");
    sandbox.run("solve . --write").exits(0).says("2.out: this new answer file").says("--ext ans");
    assert_eq!(
        sandbox
            .pipe("solve --files-from - --format json", "a\u{200b}b\0")
            .exits(0)
            .column("answer"),
        "4"
    );
}

// Making a link on Windows needs a privilege.
#[cfg(unix)]
#[test]
fn folders_that_all_link_to_each_other_are_walked_once_below_a_link() {
    let sandbox = Sandbox::new();
    for folder in 1..=8 {
        sandbox.write(&format!("t/{folder}/a.in"), SMALL);
        for other in 1..=8 {
            std::os::unix::fs::symlink(
                format!("../{other}"),
                sandbox.path(&format!("t/{folder}/l{other}")),
            )
            .unwrap();
        }
    }
    assert!((8..=16).contains(&sandbox.run("solve t").exits(0).stdout.lines().count()));
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_never_round_or_out_of_out_dir() {
    let sandbox = Sandbox::with(&[("t/a/1.in", SAMPLE), ("elsewhere/2.in", SMALL)]);
    sandbox
        .shell(
            "ln -s .. t/a/up && ln -s ../.. t/a/top && ln -s ../elsewhere t/b && mkdir o && ln \
             -s ../elsewhere o/a",
        )
        .exits(0);
    sandbox.run("solve t").exits(0).prints("22\tt/a/1.in\n4\tt/b/2.in\n");
    sandbox.run("solve t --out-dir o").exits(2).says("leads outside");
    assert_eq!(sandbox.files("elsewhere"), ["2.in"]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_read_and_control_characters_in_paths_are_escaped() {
    let sandbox = Sandbox::with(&[("a", SAMPLE), ("t/x\n\x1b.in", SMALL)]);
    sandbox.shell("mkfifo p; cat a > p & fishking solve p").exits(0).prints("22\n");
    sandbox.run("solve t").prints("4\tt/x\\n\\u{1b}.in\n");
    assert_eq!(sandbox.run("solve t --format json").column("path"), "t/x\n\x1b.in");
}

#[test]
fn a_case_with_an_answer_by_its_stem_is_a_test() {
    for (input, answer, flags) in
        [("2.txt", "t/2.out", ""), ("2.dat", "t/2.ans", ""), ("2.x", "o/2.out", "--out-dir o")]
    {
        let sandbox = Sandbox::with(&[(&format!("t/{input}"), SAMPLE), (answer, "9\n")]);
        sandbox.run(&format!("check t {flags}")).exits(1).shows(&format!("wrong\tt/{input}\t"));
    }
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/1.txt", SMALL), ("t/1.out", "22\n")]);
    sandbox.run("check t").exits(0).says("1 file, 0 failed");
}

#[test]
fn a_file_that_is_given_in_several_ways_counts_once() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("c/kim/a.hwp", "")]);
    for paths in ["t ./t", "t .", "t/1.in c/../t", &format!("t {}", sandbox.path("t").display())] {
        sandbox.run(&format!("solve {paths}")).exits(0).prints("22\tt/1.in\n");
    }
    let ran = sandbox.run("grade c ./c --tests t --tests ./t --sandbox off --format json");
    assert_eq!(ran.column("total"), "1");
}

#[test]
fn backups_and_what_a_system_leaves_are_no_tests() {
    let sandbox =
        Sandbox::with(&[("in/1.txt", SAMPLE), ("in/desktop.ini", "[x]"), ("in/Thumbs.db", "x")]);
    if cfg!(unix) {
        sandbox.write("in/1.txt:Zone.Identifier", "[ZoneTransfer]");
    }
    assert_eq!(sandbox.run("solve in -q").exits(0).stderr, "");
    sandbox.write("in/1.txt~", SMALL);
    sandbox.write("in/1.txt.bak", SMALL);
    let ran = sandbox.run("solve in").exits(0).prints("22\tin/1.txt\n").says("in/1.txt~");
    assert!(!ran.stderr.contains("--pair"), "{ran:?}");
}

#[test]
fn every_input_that_may_be_cut_is_named() {
    let sandbox = Sandbox::new();
    (1..=7).for_each(|number| sandbox.write(&format!("t/{number}.in"), SAMPLE.trim_end()));
    for command in ["solve t --write", "check t"] {
        let ran = sandbox.run(&format!("{command} --format json")).exits(0).says("may be cut");
        assert_eq!(ran.warnings(), ["no_final_newline t/1.in"]);
        assert_eq!(ran.objects().last().unwrap()["other_paths"].as_array().unwrap().len(), 6);
    }
}
