//! What a run removes or replaces, and could not make again, is saved first.

use crate::support::{FIVE, SAMPLE, Sandbox};

fn saved(files: &[(&str, &str)]) -> Vec<(String, String)> {
    files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect()
}

#[test]
fn pruned_files_are_saved_at_the_top_of_their_tree() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/1.out", "4\n"), ("t/a/2.out", "7\r\n")]);
    sandbox.run("solve t --write --force --prune --dry-run").exits(0);
    sandbox.run("solve t --write --force").exits(0);
    assert!(!sandbox.has("t/.fishking-undo"));
    let ran = sandbox.run("solve t --write --prune --format json").exits(0);
    let undo = ran.objects().find(|object| object["type"] == "undo").unwrap();
    assert!(sandbox.has(undo["path"].as_str().unwrap()) && undo["files"] == 1);
    ran.says("the old files are in t/.fishking-undo/20");
    assert_eq!(sandbox.undo("t"), saved(&[("a/2.out", "7\r\n")]));
    assert_eq!(sandbox.read("t/.fishking-undo/.gitignore"), "*\n");
    assert_eq!(sandbox.run("check t --glob * -q").exits(0).stderr, "");

    sandbox.write("o/b/3.out", "8\n");
    sandbox.run("solve t --out-dir o --prune").exits(0);
    assert_eq!(sandbox.undo("o"), saved(&[("b/3.out", "8\n")]));
}

#[test]
fn nothing_goes_if_the_undo_cannot_be_written() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/2.out", "7\n"), ("t/.fishking-undo", "")]);
    for flag in ["--dry-run", ""] {
        sandbox.run(&format!("solve t --write --prune {flag}")).exits(2).says("without an undo");
    }
    sandbox.run("judge t/1.in --save t/2.in -- PUPPET say 1").exits(1);
    sandbox.write("t/2.in", SAMPLE);
    sandbox.run("judge t/1.in --save t/2.in -- PUPPET say 1").exits(2).says("without an undo");
    assert_eq!([sandbox.read("t/2.out"), sandbox.read("t/2.in")], ["7\n", SAMPLE]);
}

#[test]
fn a_named_output_is_saved_beside_itself_unless_it_stays_the_same() {
    let sandbox = Sandbox::with(&[("1.in", FIVE), ("s/case.in", SAMPLE)]);
    for _ in 0..2 {
        sandbox.run("judge 1.in --save s/case.in -- PUPPET say 1").exits(1);
    }
    assert_eq!(sandbox.undo("s"), saved(&[("case.in", SAMPLE)]));

    let table = "path,language,verdict,my own column\n";
    let report = "fishking's report on kim\nSee me after class.\n";
    let sandbox = Sandbox::with(&[("c/kim/a.hwp", ""), ("g.csv", table), ("f/kim.txt", report)]);
    sandbox.run("grade c --csv g.csv --feedback f --sandbox off").exits(1);
    assert_eq!(sandbox.undo(""), saved(&[("g.csv", table)]));
    assert_eq!(sandbox.undo("f"), saved(&[("kim.txt", report)]));
}
