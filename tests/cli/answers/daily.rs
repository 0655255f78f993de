//! What a daily job needs: `--exclude`, `--prune`, `--root` and CSV.

use crate::support::{FIVE, SAMPLE, SMALL, Sandbox, with_slashes};

#[test]
fn files_and_folders_are_left_out_by_every_command() {
    let sandbox =
        Sandbox::with(&[("t/1.in", FIVE), ("t/old/2.in", "bad"), ("t/old/x/3.in", "bad")]);
    for flag in
        ["--exclude old", "--exclude OLD/", "--exclude t/old", "--glob !old/*", "--exclude [23].in"]
    {
        sandbox.run(&format!("solve t {flag}")).exits(0).prints("5\tt/1.in\n");
    }
    sandbox.run("solve t/1.in t/old/2.in --exclude old").exits(0).prints("5\tt/1.in\n");
    for command in ["validate t", "trace t", "audit t --pick", "export t --judge plain -o a.zip"] {
        sandbox.run(&format!("{command} --exclude old --pair *.in=*.a --glob 1*")).exits(0);
    }
}

#[test]
fn prune_removes_orphans_and_the_answers_of_bad_inputs_and_nothing_else() {
    let kept = [
        ("t/1.in", FIVE),
        ("t/1.out", "5\n"),
        ("t/bad.in", "2 2 1\n"),
        ("t/left.in", "bad"),
        ("t/left.out", "1\n"),
        ("t/notes.out", "words"),
        ("t/old/9.out", "1\n"),
        ("t/p0.25", FIVE),
        ("t/p0.25.out", "5\n"),
        ("t/x.inp", FIVE),
        ("t/x.out", "5\n"),
    ];
    let sandbox = Sandbox::with(&kept);
    sandbox.write("t/bad.out", "7\n");
    sandbox.write("t/gone.out", "8\n");
    let line = "solve t --write --force --exclude old --exclude left.in --exclude p0.25";
    sandbox.run(line).exits(1).says("its old answer is still in t/bad.out; --prune");
    let ran = sandbox.run(&format!("{line} --prune --format json")).exits(1).says("2 removed");
    assert_eq!(ran.column("reason"), "bad_input orphan");
    assert_eq!(sandbox.files(""), kept.map(|(name, _)| name));
}

#[test]
fn prune_spares_other_shards_and_what_it_could_not_look_at() {
    let sandbox = Sandbox::new();
    sandbox.run("gen a --count 12 --shape tiny").exits(0);
    sandbox.write("b/x.in", FIVE);
    sandbox.run("solve a b --out-dir o").exits(0);
    sandbox.run("solve a b --out-dir o --prune --shard 1/3").exits(0).prints("");
    sandbox.run("solve a b --out-dir o --prune --exclude x.in --glob *1.in").exits(2).prints("");
    sandbox.run("solve a b --out-dir o --prune --exclude b").exits(0).prints("");
    sandbox.run("solve a typo --out-dir o --prune").exits(2).says("could not look");
    assert_eq!(sandbox.files("o").len(), 13);
}

#[test]
fn a_list_of_changes_is_solved_as_part_of_its_root() {
    let sandbox = Sandbox::with(&[
        ("tests/a/1.in", FIVE),
        ("tests/b/1.in", SMALL),
        ("tests/반.in", SAMPLE),
        ("tests/README.md", "words"),
        ("answers/a/gone.out", "1\n"),
        ("answers/b/unlisted.out", "1\n"),
    ]);
    let line = "solve --files-from - --root tests --out-dir answers --prune --format json";
    sandbox.pipe(line, "").exits(0).prints("").says("0 files");
    let changes = "src/main.rs\ntests/README.md\ntests/a/1.in\ntests/a/gone.in\n\
                   \"tests/\\353\\260\\230.in\"\n";
    let ran = sandbox.pipe(line, changes).exits(0);
    assert_eq!(ran.warnings(), ["not_an_input src/main.rs", "gone tests/a/gone.in"]);
    assert_eq!(sandbox.files("answers"), ["a/1.out", "b/unlisted.out", "반.out"]);
    for shard in ["1/2", "2/2"] {
        let whole = sandbox.run(&format!("solve tests --shard {shard}")).stdout;
        let parts =
            format!("solve tests/a/1.in ./tests/b tests/반.in --root tests --shard {shard}");
        assert_eq!(sandbox.run(&parts).exits(0).stdout, whole);
    }
    sandbox.run("solve answers --root tests").exits(2).says("not below the root");
    sandbox.run("solve tests/absent.in --root tests").exits(2).says("cannot read");
}

#[test]
fn csv_has_a_row_for_each_case_or_bad_file_and_no_formula() {
    let sandbox = Sandbox::with(&[
        ("=a,가.in", &format!("{FIVE}{SAMPLE}")),
        ("b.in", &format!("{FIVE}2 2 1\n")),
    ]);
    sandbox.run("solve =a,가.in b.in --format csv").exits(1).prints(
        "\u{feff}path,case,rows,cols,sharks,answer,error,warning\r\n\
         \"'=a,가.in\",1,2,2,1,5,,\r\n\
         \"'=a,가.in\",2,4,6,8,22,,\r\n\
         b.in,2,,,,,\"3:5: case 2: too few sharks: M is 1, but the case ends after 0\",\r\n",
    );
    let sandbox = Sandbox::with(&[("a.in", FIVE), ("a.out", "=1+1")]);
    let table = with_slashes(&sandbox.run("check a.in --format csv").exits(1).stdout);
    assert!(table.ends_with(",error,warning\r\na.in,1,wrong,5,'=1+1,a.out,,\r\n"), "{table}");
    sandbox.run("validate a.in --format csv").exits(2).prints("");
}

#[test]
fn a_pattern_with_a_slash_is_anchored_however_its_path_is_spelled() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/old/2.in", "bad"), ("t/a/old/3.in", FIVE)]);
    let both = "5\tt/1.in\n5\tt/a/old/3.in\n";
    let absolute = sandbox.path("t/old").display().to_string();
    for pattern in ["./old", "./t/old", "t/old/*", "t/a/../old", &absolute] {
        let ran = sandbox.run(&format!("solve t --exclude {pattern} --quiet")).exits(0);
        assert_eq!(ran.prints(both).stderr, "", "{pattern}");
    }
    sandbox.run(&format!("solve {} --exclude t/old", sandbox.path("t").display())).exits(0);
    sandbox.run("solve t/a/old t/1.in --exclude ./old").exits(0).prints(both);
    let ran = sandbox.run("solve t --exclude old --exclude t/odl --exclude odl --format json");
    assert_eq!(ran.says("`t/odl` matches nothing").warnings(), ["unmatched_pattern -"]);
}
