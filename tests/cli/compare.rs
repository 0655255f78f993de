//! `bench --save` and `bench --compare`.

use crate::support::{SAMPLE, SMALL, Sandbox};

/// What the first release printed for a folder `t` that held `SAMPLE`.
const FIRST_RELEASE: &str = include_str!("stored/1-bench.json");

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
    let second_release = include_str!("stored/2-bench.json");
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

#[test]
fn scores_lead_even_for_old_files_and_unlike_software_is_warned_of() {
    let objects: Vec<serde_json::Value> =
        FIRST_RELEASE.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut old = format!("{}\n", objects[0]);
    // These are 100 and 25 million sharks a second on one thread, and twice that on two.
    for (workload, files, seconds) in [("batch-v1", 1000, 0.1), ("large-v1", 1, 0.09)] {
        for threads in [1, 2] {
            let mut timing = objects[1].clone();
            timing["workload"] = workload.into();
            timing["files"] = files.into();
            timing["threads"] = threads.into();
            timing["median_seconds"] = (seconds / f64::from(threads)).into();
            old += &format!("{timing}\n");
        }
    }
    let other = old.replace("0.1.0", "0.9.0").replace("\"serial\"", "\"parallel\"");
    let sandbox = Sandbox::with(&[("a.json", &old), ("b.json", &other)]);
    let ran = sandbox.run("bench --compare a.json b.json --format json").exits(0);
    let score = &ran.json()[0];
    let figure = |key: &str| score[key].as_f64().unwrap().round();
    assert_eq!(
        (score["type"].as_str(), figure("single"), figure("multi")),
        (Some("score"), 50.0, 100.0)
    );
    assert_eq!(ran.warnings(), ["versions_differ -", "engines_differ -", "engines_differ -"]);
    let text = sandbox.run("bench --compare a.json a.json").exits(0).shows("| Version ");
    assert!(text.stdout.starts_with("Score") && text.stderr.is_empty());

    sandbox.write(
        "fast.json",
        other.replace("\"median_seconds\":0.05,", "\"median_seconds\":0.0125,"),
    );
    let ran = sandbox.run("bench --compare a.json fast.json --plot p.svg").exits(0);
    let rows: Vec<String> =
        ran.stdout.lines().skip(4).take(2).map(|row| row.replace([' ', '?'], "")).collect();
    assert_eq!(rows, ["|fast,v0.9.0|2|50.0|200.0|4.0×|200%|", "|a,v0.1.0|2|50.0|100.0|2.0×|100%|"]);
    let plot = sandbox.read("p.svg");
    assert!(plot.find("All threads").unwrap() < plot.find("batch-v1").unwrap());
}
