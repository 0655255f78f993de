//! Any file that could be a test, but is skipped or ambiguous, is named in a warning.

use crate::support::{FIVE, Sandbox};

#[test]
fn each_kind_of_file_that_could_be_a_test_gets_a_warning() {
    let heading = format!("Example 2\n{FIVE}");
    for (name, text, flags, kind) in [
        ("t/inputs/b.txt", heading.as_str(), "", "unpicked_case"),
        ("t/inputs/b.txt", "oops", "", "unpicked_file"),
        ("t/.b.in", FIVE, "", "unpicked_file"),
        ("t/output_heavy_1.txt", FIVE, "--glob *.txt", "case_among_answers"),
        ("t/output_heavy_1.txt", FIVE, "", "case_among_answers"),
        ("t/more.zip", "PK", "", "unopened_archive"),
        ("t/more.tar.gz", "x", "", "unopened_archive"),
        ("t/cut.in", "2 2 1\n1 1 0 1 12", "", "no_final_newline"),
    ] {
        let files = [
            ("t/inputs/a.txt", FIVE),
            ("t/outputs/a.txt", "5\n"),
            ("t/a.py", &heading),
            (name, text),
        ];
        let sandbox = Sandbox::with(&files);
        let ran = sandbox.run(&format!("solve t {flags} --format json")).exits(0).says(name);
        assert_eq!(ran.warnings(), [format!("{kind} {name}")]);
        sandbox.zip("z.zip", &files);
        let ran = sandbox.run(&format!("solve z.zip {flags} --format json")).exits(0);
        assert_eq!(ran.warnings(), [format!("{kind} z.zip/{name}")]);
    }
}

#[cfg(unix)]
#[test]
fn second_links_and_unreadable_files_are_named() {
    let sandbox = Sandbox::with(&[("real/1.in", FIVE), ("t/2.in", FIVE)]);
    sandbox.shell("ln -s ../real t/a; ln -s ../real t/b; ln -s absent t/c.txt").exits(0);
    let ran = sandbox.run("solve t --format json").exits(0);
    assert_eq!(ran.warnings(), ["unreadable t/c.txt", "second_link t/b"]);
    sandbox.shell("ln -s absent t/b_in.txt; ln -s absent t/b_out.txt").exits(0);
    sandbox.run("solve t").exits(2).says("t/b_in.txt: cannot read");
}

#[test]
fn an_export_names_an_answer_file_that_it_disagrees_with() {
    let sandbox =
        Sandbox::with(&[("a.in", FIVE), ("a.out", "6\n"), ("b.in", "2 2 0\n"), ("b.out", "0")]);
    let ran = sandbox.run("export a.in b.in --judge plain -o p.zip --format json").exits(0);
    assert_eq!(ran.warnings(), ["stale_answer a.out"]);
}
