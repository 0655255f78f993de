//! `bench --save` and `bench --compare`.

use crate::support::{SAMPLE, SMALL, Sandbox};

/// What the first release printed for a folder `t` that held `SAMPLE`.
const FIRST_RELEASE: &str = include_str!("first-release-bench.json");

#[test]
fn saved_results_are_set_beside_those_of_the_first_release() {
    let sandbox = Sandbox::with(&[
        ("t/1.in", SAMPLE),
        ("old.json", FIRST_RELEASE),
        ("junk.json", "{\"type\":"),
    ]);
    sandbox.run("bench t -j 1,4 --runs 1 --label a|<b> --save new.json").exits(0).shows("threads");
    let saved: serde_json::Value =
        serde_json::from_str(sandbox.read("new.json").lines().next().unwrap()).unwrap();
    assert!(saved["label"] == "a|<b>" && saved["date"].as_str().unwrap().starts_with('2'));
    assert!(["memory_bytes", "logical_cores"].iter().all(|key| saved[key].as_u64() > Some(0)));

    let ran = sandbox
        .run("bench --compare old.json junk.json new.json --plot p.svg")
        .exits(2)
        .says("junk.json: not a benchmark");
    let table: Vec<&str> =
        ran.stdout.lines().skip_while(|line| !line.starts_with("| Threads")).take(6).collect();
    assert!(
        table[0].contains(r"old | a\|\<b\>")
            && table[5].contains("Best")
            && table[5].contains("1.00×"),
        "{table:#?}"
    );
    assert!(sandbox.read("p.svg").contains("a|&lt;b&gt;"));
    assert_eq!(
        sandbox.run("bench --compare old.json new.json --format json").column("threads"),
        "1 2 1 4"
    );
}

#[test]
fn results_saved_by_the_second_release_are_still_read() {
    let second_release = include_str!("second-release-bench.json");
    let sandbox = Sandbox::with(&[("a.json", FIRST_RELEASE), ("b.json", second_release)]);
    let ran = sandbox.run("bench --compare a.json b.json --format json").exits(0);
    assert_eq!(ran.column("label"), "a a second second");
}

#[test]
fn a_workload_of_another_size_is_not_compared() {
    let sandbox = Sandbox::with(&[("t/1.in", SMALL), ("old.json", FIRST_RELEASE)]);
    sandbox.run("bench t -j 1 --runs 1 --save new.json").exits(0);
    sandbox.run("bench --compare old.json new.json").exits(2).prints("").says("share no workload");
}
