//! What `solve` prints, and how it exits.

use serde_json::json;

use crate::support::{SAMPLE, SMALL, Sandbox, still_board};

#[test]
fn one_file_or_stdin_gets_just_the_answer() {
    let sandbox = Sandbox::with(&[("any name", SAMPLE), ("a.in", SAMPLE)]);
    for ran in [
        sandbox.pipe("", SAMPLE),
        sandbox.pipe("solve", SAMPLE),
        sandbox.pipe("solve -", SAMPLE),
        sandbox.run("solve a.in"),
    ] {
        assert_eq!(ran.exits(0).prints("22\n").stderr, "");
    }
    sandbox.run("solve a.in --with-path").exits(0).prints("22\ta.in\n");
    sandbox.pipe("solve --files-from -", "any name\r\n").exits(0).prints("22\tany name\n");
}

#[test]
fn results_come_in_natural_order_on_any_threads_and_engine() {
    let sandbox = Sandbox::new();
    (1..=120).for_each(|cols| sandbox.write(&format!("t/{cols}.in"), still_board(2, cols)));
    let expected: String = (1..=120).map(|cols| format!("{cols}\tt/{cols}.in\n")).collect();
    for flags in [
        "-j 1",
        "-j 7 --verify",
        "--engine parallel -j 3",
        "--engine serial",
        "--engine reference",
        "--no-mmap",
    ] {
        sandbox
            .run(&format!("solve t {flags}"))
            .exits(0)
            .prints(&expected)
            .says("120 files, 0 failed");
    }
    sandbox.run("solve t/10.in t/9.in t/10.in").prints("9\tt/9.in\n10\tt/10.in\n");
    let portable = sandbox.command("solve t").env("FISHKING_VECTORS", "portable").output().unwrap();
    crate::support::Ran::from(portable).prints(&expected);
}

#[test]
fn a_large_file_keeps_its_place_among_small_ones_mapped_or_not() {
    let sandbox = Sandbox::with(&[
        ("t/1.in", SAMPLE),
        ("t/2.in", &still_board(2000, 150)),
        ("t/3.in", SMALL),
    ]);
    for flags in ["-j 4", "--no-mmap", "--verify"] {
        sandbox
            .run(&format!("solve t {flags}"))
            .exits(0)
            .prints("22\tt/1.in\n150\tt/2.in\n4\tt/3.in\n");
    }
}

#[test]
fn a_bad_file_does_not_stop_the_others_and_exit_2_outranks_1() {
    let sandbox = Sandbox::with(&[("1.in", SAMPLE), ("2.in", "2 2 1\n"), ("3.in", SMALL)]);
    sandbox
        .run("solve 1.in 2.in 3.in")
        .exits(1)
        .prints("22\t1.in\n4\t3.in\n")
        .says("3 files, 1 failed");
    sandbox.run("solve 0.in 2.in 3.in").exits(2).prints("4\t3.in\n").says("0.in: cannot read");
}

#[test]
fn json_has_the_promised_keys() {
    let sandbox = Sandbox::with(&[("a.in", &format!("{SAMPLE}{SMALL}"))]);
    let objects = sandbox.run("solve a.in b.in --format json").exits(2).json();
    assert_eq!(
        objects[1],
        json!({
            "type": "answer", "path": "a.in", "case": 2, "answer": 4,
            "rows": 2, "cols": 2, "sharks": 4,
        })
    );
    let message = &objects[2]["message"];
    assert!(message.as_str().unwrap().starts_with("cannot read"));
    assert_eq!(
        objects[2],
        json!({
            "type": "error", "path": "b.in", "kind": "read",
            "line": null, "column": null, "message": message,
        })
    );
}

#[test]
fn cases_beyond_the_statement_are_solved_with_one_warning_unless_strict() {
    let sandbox = Sandbox::with(&[
        ("1.in", "1 2 0\n"),
        ("2.in", &still_board(2, 2)),
        ("3.in", &SAMPLE.replace('\n', "\r\n")),
    ]);
    let ran = sandbox
        .run("solve . --quiet")
        .exits(0)
        .says("2 cases are outside")
        .says("fishking validate");
    assert_eq!(ran.stderr.lines().count(), 1);
    sandbox.run("solve . --strict").exits(1).prints("").says("3 failed").says("CRLF");
    sandbox.run("solve . --write").exits(0).says("1 input is not canonical");
}

#[test]
fn wrong_usage_exits_2() {
    let sandbox = Sandbox::with(&[("a.in", SAMPLE)]);
    for line in [
        "solve --write",
        "solve - --out-dir o",
        "solve a.in -j 0",
        "solve a.in --engine x",
        "solve . --glob [",
        "solve a.in --write --ext ../x",
    ] {
        sandbox.pipe(line, SAMPLE).exits(2).prints("");
    }
    assert_eq!(sandbox.files(""), ["a.in"]);
}

#[test]
fn shards_follow_the_promised_hash_and_cover_every_file_once() {
    let sandbox = Sandbox::new();
    let names: Vec<String> =
        (1..=40).map(|number| format!("{}{number}.in", ["", "a/b/"][number % 2])).collect();
    names.iter().for_each(|name| sandbox.write(&format!("t/{name}"), SMALL));
    let shard_of = |name: &str| {
        let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        ((hash >> 32) as u32 ^ hash as u32) % 3 + 1
    };
    let mut taken = 0;
    for shard in 1..=3 {
        let ran = sandbox.run(&format!("solve ./t/ --shard {shard}/3")).exits(0);
        assert!(
            crate::support::with_slashes(&ran.stdout)
                .lines()
                .all(|line| shard_of(line.strip_prefix("4\t./t/").unwrap()) == shard)
        );
        taken += ran.stdout.lines().count();
    }
    assert_eq!(taken, 40);
    sandbox.run("solve t --shard 1/4000000000 --write").exits(0).says("0 files");
    for bad in ["0/3", "4/3", "1/0", "3"] {
        sandbox.run(&format!("solve t --shard {bad}")).exits(2).says("K/N");
    }
}

#[test]
fn the_log_tells_what_was_passed_over_and_how_each_file_was_solved() {
    let large = crate::support::still_board(400, 400);
    let sandbox = Sandbox::with(&[("t/1.in", &large), ("t/2.in", SAMPLE), ("t/notes.md", "hi")]);
    let mut command = sandbox.command("solve t -j 2 --verify --engine serial");
    crate::support::Ran::from(command.env("RUST_LOG", "debug").output().unwrap())
        .exits(0)
        .says("notes.md: skipped, since it has no input's name")
        .says("1.in: heavy, and waited")
        .says("bytes mapped, engine serial, threads ")
        .says("engine serial is checked by parallel")
        .says("engine serial is checked by grid");
    assert!(!sandbox.run("solve t").stderr.contains("skipped"));
}
