//! What a run removes or replaces, and could not make again, is saved first.

use crate::support::{FIVE, Ran, SAMPLE, Sandbox};

fn saved(files: &[(&str, &str)]) -> Vec<(String, String)> {
    files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect()
}

#[test]
fn pruned_files_are_saved_at_the_top_of_their_tree() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/1.out", "4\n"), ("t/a/2.out", "7\r\n")]);
    sandbox.run("solve t --write --force --prune --dry-run").exits(0);
    assert!(!sandbox.has("t/.fishking-undo"));
    sandbox.write("t/1.out", "5\r\n");
    sandbox.run("solve t --write --force").exits(0).prints("");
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
fn a_replaced_answer_is_saved_and_reported_even_when_quiet() {
    let files = [("t/1.in", "2 2 1\n1 1 0 1 70"), ("t/1.out", "7000\n"), ("t/1.ans", "-1\n")];
    let sandbox = Sandbox::with(&files);
    let ran = sandbox.run("solve t --write --force --dry-run --format json").exits(0);
    assert_eq!(ran.column("held"), "[\"-1\"] [7000]");
    sandbox
        .run("solve t --write --force --prune -q")
        .exits(0)
        .prints("replaced\tt/1.ans\tit held -1\nreplaced\tt/1.out\tit held 7000\n")
        .says("the old files are in t/.fishking-undo/20");
    assert_eq!(sandbox.undo("t"), saved(&[files[2], files[1]].map(|(at, text)| (&at[2..], text))));
}

#[test]
fn gen_saves_the_cases_and_answers_that_it_replaces() {
    for (flag, line) in [("--answers", "replaced\tt/000001.out\t"), ("", "removed\tt/000001.out\t")]
    {
        let sandbox = Sandbox::with(&[("t/000001.in", FIVE), ("t/000001.out", "5\n")]);
        sandbox.run(&format!("gen t --force {flag}")).exits(0).shows(line).shows("it held 5\n");
        assert_eq!(sandbox.undo("t"), saved(&[("000001.in", FIVE), ("000001.out", "5\n")]));
    }
}

#[test]
fn two_spellings_of_one_tree_lose_nothing_from_the_undo() {
    let old = [("t/6.out", "6\n"), ("t/7.out", "7\n")];
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/6.in", "2 2 1\n"), old[0], old[1]]);
    sandbox.write("t/.fishking-undo/.gitignore", "");
    sandbox.run("solve ./t/6.in t --write --prune").exits(1).says("2 removed");
    assert_eq!(sandbox.undo("t"), saved(&[("6.out", "6\n"), ("7.out", "7\n")]));
    assert_eq!(sandbox.read("t/.fishking-undo/.gitignore"), "*\n");

    let table = "path,language,verdict,passed\n";
    let report = "fishking's report on kim\n";
    let sandbox = Sandbox::with(&[("c/kim/a.hwp", ""), ("g.csv", table), ("kim.txt", report)]);
    sandbox.run("grade c --csv g.csv --feedback . --sandbox off").exits(1);
    assert_eq!(sandbox.undo(""), saved(&[("g.csv", table), ("kim.txt", report)]));
}

#[test]
fn runs_that_prune_one_tree_at_once_all_succeed() {
    let sandbox = Sandbox::with(&[("t/a.in", FIVE)]);
    (0..1500).for_each(|number| sandbox.write(&format!("t/{number}.out"), format!("{number}\n")));
    let runs = [(); 4].map(|()| sandbox.command("solve t --write --prune -q").spawn().unwrap());
    for run in runs {
        let ran = Ran::from(run.wait_with_output().unwrap()).exits(0);
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    }
    let mut saved = sandbox.undo("t");
    saved.dedup();
    assert_eq!((sandbox.files("t").len(), saved.len()), (2, 1500));
}

#[test]
fn a_dash_is_no_name_for_an_output() {
    let sandbox = Sandbox::with(&[("1.in", FIVE)]);
    for line in ["bench --save -", "trace 1.in --svg -", "export 1.in --judge plain -o -", "gen -"]
    {
        sandbox.run(line).exits(2).says("/dev/stdout");
    }
    assert_eq!(sandbox.files(""), ["1.in"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_documented_command_restores_hangul_names_in_any_locale() {
    let sandbox = Sandbox::with(&[("tests/한글.in", FIVE), ("tests/한글.out", "4\n")]);
    if sandbox.shell("unzip -v").code != Some(0) {
        return crate::support::skip("restoring an undo", "unzip is not installed");
    }
    let ran = sandbox.run("solve tests --write --force --format json").exits(0);
    let undo = ran.objects().find(|object| object["type"] == "undo").unwrap();
    let docs = include_str!("../../../docs/files.md");
    let command = docs.lines().find(|line| line.starts_with("cd tests && ")).unwrap();
    let (start, _) = command.split_once(".fishking-undo").unwrap();
    std::fs::rename(sandbox.path(undo["path"].as_str().unwrap()), sandbox.path("u.zip")).unwrap();
    sandbox.shell(&format!("export LC_ALL=C; {start}../u.zip")).exits(0);
    assert_eq!(sandbox.read("tests/한글.out"), "4\n");
}

#[test]
fn nothing_goes_if_the_undo_cannot_be_written() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/2.out", "7\n"), ("t/.fishking-undo", "")]);
    sandbox.write("t/1.out", "4\n");
    for flag in ["--dry-run", ""] {
        let line = format!("solve t --write --force --prune {flag}");
        sandbox.run(&line).exits(2).says("without an undo");
    }
    assert_eq!(sandbox.read("t/1.out"), "4\n");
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
    sandbox.run("grade c --csv g.csv --force --feedback f --sandbox off").exits(1);
    assert_eq!(sandbox.undo(""), saved(&[("g.csv", table)]));
    assert_eq!(sandbox.undo("f"), saved(&[("kim.txt", report)]));
}
