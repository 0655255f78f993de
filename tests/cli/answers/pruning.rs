//! A file is deleted only if that is proven safe, and a dry run lists what would be deleted.

use crate::support::{FIVE, Ran, Sandbox, case_of};

/// Runs `line` beside a valid case, and checks that every one of `files` is unchanged.
#[track_caller]
fn spares(files: &[(&str, &str)], line: &str) -> Ran {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE)]);
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    let ran = sandbox.run(line);
    for (name, text) in files {
        assert_eq!(sandbox.read(name), *text, "{name} after {ran:?}");
    }
    ran
}

#[test]
fn a_file_that_is_no_answer_by_its_name_or_its_text_stays() {
    let year = [("in/1.in", FIVE), ("o/year.txt", "2026\n")];
    spares(&year, "solve in --out-dir o --prune").exits(0).says("gives to no answer: o/year.txt");
    for text in ["1 2\n", "-1\n", "1.5\n", "words"] {
        let ran = spares(&[("t/draft.txt", text)], "solve t --write --ext txt --prune");
        ran.exits(0).says("one per line: t/draft.txt");
    }
    spares(&[("t/2.out", "7\n"), ("t/1.inp", FIVE)], "solve t --write --prune --pair *.inp=*.res")
        .exits(0);
}

#[test]
fn an_answer_whose_input_may_be_there_stays() {
    for (input, answer) in [("t/2.in.xz", "2.out"), ("t/2.IN~", "2.out"), ("t/2/a", "2.out")] {
        let ran =
            spares(&[(input, "x"), (&format!("t/{answer}"), "7\n")], "solve t --write --prune");
        ran.exits(0).says("same stem: t/2.out");
        spares(&[(input, "x"), ("o/2.out", "7\n")], "solve t --out-dir o --prune")
            .says("same stem");
    }
    spares(&[("t/in/2.in.xz", "x"), ("t/out/2.out", "7\n")], "solve t --write --prune")
        .says("same stem");
    spares(&[("o/keep/1.out", "7\n")], "solve t --out-dir o --prune --exclude t/keep").exits(0);
    spares(&[("t/7.out", "7\n")], "solve t --write --prune --glob 1*").exits(0);
    spares(&[("e/.x", ""), ("o/1.out", "7\n")], "solve e --root e --out-dir o --prune")
        .says("no good input: o/1.out");
}

#[test]
fn only_a_case_that_has_gone_bad_loses_its_answer() {
    for input in ["1 2\n", "3 3 2\n1 1\n2 2\n", "2 2 1\n"] {
        let other_problem = [("t/1.in", input), ("t/1.out", "3\n"), ("t/2.out", "4\n")];
        spares(&other_problem, "solve t --write --prune").exits(1);
    }
    spares(&[("t/2.in", "1 2\n"), ("t/2.out", "3\n")], "solve t --write --prune").exits(1);
    let crlf = FIVE.replace('\n', "\r\n");
    spares(&[("t/2.in", &crlf), ("t/2.out", "5\n")], "solve t --write --strict --prune").exits(1);

    let sandbox = Sandbox::with(&[("t/1.in", "2 2 1\n1 9 0 1 5\n"), ("t/1.out", "5\n6\n")]);
    let ran = sandbox.run("solve t/1.in --write --prune").exits(1);
    ran.prints("removed\tt/1.out\tits input t/1.in is bad; it held 5, 6\n");
}

#[cfg(unix)]
#[test]
fn nothing_is_removed_or_spoilt_through_a_link() {
    let sandbox = Sandbox::with(&[
        ("t/1.in", FIVE),
        ("t/2.in", &case_of(7)),
        ("t/0.out", "7\n"),
        ("elsewhere/9.out", "9\n"),
        ("o/more/1.out", "8\n"),
    ]);
    sandbox
        .shell("ln -s ../elsewhere t/link; ln -s 0.out t/2.out; ln -s /unmounted t/more")
        .exits(0);
    sandbox.run("solve t --write --prune").exits(0).prints("").says("t/0.out, t/link/9.out");
    sandbox.run("solve t --out-dir o --prune").exits(0).prints("").says("could not look");
    sandbox.write("t/0.in", FIVE);
    sandbox.run("solve t --write --force").exits(1).says("some file is a link to it");
    assert_eq!(sandbox.read("t/2.out"), "7\n");
}

#[test]
fn an_answer_is_not_written_where_it_would_be_taken_for_something_else() {
    let other = [("o/1.in", &*case_of(7)), ("o/1.out", "7\n")];
    spares(&other, "solve t --out-dir o --force").exits(2).says("with o/1.in");
    spares(&[("o/1.in", FIVE), ("o/1.out", "5\n")], "solve t --out-dir o").exits(0);
    let sandbox = Sandbox::with(&[("t/input.in", FIVE)]);
    sandbox.run("solve t --write --ext txt").exits(2).says("would be taken for an input");
    assert_eq!(sandbox.files("t"), ["input.in"]);
}

#[test]
fn orphans_go_under_every_kind_of_name() {
    for (input, orphan, flags) in [
        ("t/input1.txt", "t/output2.txt", "t --write"),
        ("t/01", "t/02.a", "t --write"),
        ("t/1.in", "t/2.ans", "t --write"),
        ("t/1.in", "o/gone/2.txt", "t --out-dir o --ext txt"),
        ("t/in/1.txt", "o/2.txt", "t/in --out-dir o"),
        ("t/1.inp", "t/2.out", "t --write --glob *.inp"),
        ("t/f.in1", "t/f.ou2", "t --write --pair f.in*=f.ou*"),
    ] {
        let sandbox = Sandbox::with(&[(input, FIVE), (orphan, "7\r\n")]);
        let ran = sandbox.run(&format!("solve {flags} --prune")).exits(0);
        ran.prints(&format!("removed\t{orphan}\tno input has this answer file; it held 7\n"));
        assert!(!sandbox.has(orphan));
    }
}

#[test]
fn a_dry_run_lists_its_changes_and_makes_none() {
    let files = [("t/2.in", FIVE), ("t/2.out", "4\n"), ("t/3.out", "9\n")];
    spares(&files, "solve t --write --force --prune --dry-run").exits(0).says("dry run").prints(
        "would write\tt/1.out\tthe answer is 5\n\
         would replace\tt/2.out\tit held 4\n\
         would remove\tt/3.out\tno input has this answer file; it held 9\n",
    );
    let ran = spares(&files, "solve t --write --prune --dry-run --format json").exits(1);
    assert_eq!(ran.column("status"), "written kept");
    assert_eq!(ran.column("dry_run"), "true true true");
    assert_eq!(ran.column("held"), "[9]");
}

#[test]
fn the_summary_names_the_first_files_that_failed() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/2.in", "bad")]);
    sandbox.run("solve t").exits(1).says("; failed: t/2.in\n");
    (3..7).for_each(|number| sandbox.write(&format!("t/{number}.in"), "bad"));
    sandbox.run("solve t").exits(1).says("; the first to fail: t/2.in, t/3.in, t/4.in\n");
}

/// On ext4, a folder of this size is listed in parts. A missed input would lose its answer.
#[test]
fn a_large_folder_is_listed_whole_by_any_number_of_threads() {
    let sandbox = Sandbox::with(&[("t/gone.out", "7\n")]);
    let mut printed = String::new();
    for number in 1..=1000 {
        let stem = format!("t/{number}-with-a-name-that-is-long-enough-to-make-the-folder-large");
        sandbox.write(&format!("{stem}.in"), case_of(number));
        sandbox.write(&format!("{stem}.out"), format!("{number}\n"));
        printed += &format!("{number}\t{stem}.in\n");
    }
    for threads in [1, 2, 7, 64] {
        sandbox.run(&format!("solve t -j {threads}")).exits(0).prints(&printed);
        let ran = sandbox.run(&format!("solve t -j {threads} --write --prune --dry-run"));
        ran.exits(0).prints("would remove\tt/gone.out\tno input has this answer file; it held 7\n");
    }
}

#[test]
fn another_problems_folder_and_a_case_past_our_limits_keep_their_answers() {
    let other =
        [("t/other/1.in", "10 11 12\n"), ("t/other/1.out", "33\n"), ("t/other/2.out", "4\n")];
    spares(&other, "solve t --write --prune").exits(1).says("no good input: t/other/1.out");
    spares(&[other[0], ("o/other/2.out", "4\n")], "solve t --out-dir o --prune").exits(1);
    for case in
        ["6000 6000 1\n1 1 0 1 5\n", "2 2 1\n1 1 0 1 2000000000\n", "2 2 1\n1 1 2000000000 1 5\n"]
    {
        spares(&[("t/2.in", case), ("t/2.out", "5\n")], "solve t --write --prune").exits(1);
    }
}

#[test]
fn a_namesake_in_the_out_dir_or_an_archive_in_a_folders_place_keeps_an_answer() {
    spares(&[("o/sim.dat", "x"), ("o/sim.out", "7\n")], "solve t --out-dir o --prune").exits(0);
    for archive in ["t/big.zip", "t/big.tar.xz"] {
        spares(&[(archive, "x"), ("o/big/a/1.out", "7\n")], "solve t --out-dir o --prune").exits(0);
    }
    let packed = [("t/input.zip", "x"), ("t/output/output1.txt", "7\n")];
    spares(&packed, "solve t --write --prune").exits(0).says("could not look");
}

#[cfg(unix)]
#[test]
fn a_link_from_anywhere_in_the_tree_keeps_its_target() {
    for link in ["old/2.out", ".hidden/x", "a/2.in"] {
        let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/0.out", "7\n")]);
        sandbox.shell(&format!("mkdir $(dirname t/{link}); ln -s ../0.out t/{link}")).exits(0);
        sandbox.run("solve t --exclude old --write --force --prune");
        sandbox.write("t/0.in", FIVE);
        sandbox.run("solve t --exclude old --write --force --prune").exits(1);
        assert_eq!(sandbox.read("t/0.out"), "7\n", "{link}");
    }
    for extension in ["out", "in"] {
        let sandbox = Sandbox::new();
        sandbox.run("gen g --answers").exits(0);
        sandbox.shell("cp g/000001.in g/hand.in; cp g/000001.out g/hand.out");
        sandbox.shell(&format!("ln -sf 000001.{extension} g/hand.{extension}"));
        sandbox.run("gen g --force --answers --seed 2").exits(1).says("is a link to it");
        sandbox.run("check g").exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_dry_run_exits_as_the_real_one_whatever_is_yet_to_be_written() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/0.in", FIVE), ("t/2.in", FIVE)]);
    sandbox.shell("ln -s 1.out t/0.out; ln -s 1.out t/2.out").exits(0);
    sandbox.run("solve t --write --dry-run").exits(0);
    sandbox.run("solve t --write").exits(0);
    sandbox.run("check t").exits(0);

    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/1.out/2.in", FIVE)]);
    sandbox.run("solve t --out-dir o --dry-run").exits(2).says("must be a folder");
    sandbox.run("solve t --out-dir o").exits(2).says("must be a folder");
}
