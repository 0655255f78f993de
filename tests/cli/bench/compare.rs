//! `bench --save` and `bench --compare`.

use crate::support::{SAMPLE, SMALL, Sandbox};

/// The output of the first release for a folder `t` that contained `SAMPLE`.
const FIRST_RELEASE: &str = include_str!("../stored/1-bench.json");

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
    let expected =
        ["||fast,v0.9.0|1|2|50.0|200.0|4.0×|200%|", "||a,v0.1.0|1|2|50.0|100.0|2.0×|100%|"];
    assert_eq!(rows, expected);
    let plot = sandbox.read("p.svg");
    assert!(plot.find("All threads").unwrap() < plot.find("batch-v1").unwrap());
}

/// A standard benchmark whose score on two threads is `score`, with an interval of 4% each way.
fn made_up(label: &str, score: f64) -> String {
    let objects: Vec<serde_json::Value> =
        FIRST_RELEASE.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut machine = objects[0].clone();
    machine["label"] = label.into();
    let mut text = format!("{machine}\n");
    for (workload, files, millions) in [("batch-v1", 1000, 10.0), ("large-v1", 1, 2.25)] {
        let mut timing = objects[2].clone();
        timing["workload"] = workload.into();
        timing["files"] = files.into();
        timing["median_seconds"] = (millions / score).into();
        timing["too_short"] = false.into();
        timing["seconds"] =
            (95..=105).map(|rate| millions / score * 100.0 / f64::from(rate)).collect();
        text += &format!("{timing}\n");
    }
    text
}

#[test]
fn runs_of_one_label_are_pooled_and_overlapping_machines_share_a_place() {
    let runs =
        [("a", 100.0), ("a", 80.0), ("a", 90.0), ("b", 105.0), ("c", 50.0), ("d, 2 cores", 200.0)];
    let sandbox = Sandbox::new();
    for (number, (label, score)) in runs.into_iter().enumerate() {
        sandbox.write(&format!("{number}"), made_up(label, score));
    }
    let scores = |files: &str, key: &str| -> Vec<serde_json::Value> {
        let objects =
            sandbox.run(&format!("bench --compare {files} --format json")).exits(0).json();
        objects
            .iter()
            .filter(|object| object["type"] == "score")
            .map(|score| score[key].clone())
            .collect()
    };
    let all = "0 1 2 3 4 5 ./0";
    assert_eq!(scores(all, "label"), ["d, 2 cores", "b", "a", "c"]);
    assert_eq!(scores(all, "rank"), [1, 2, 2, 4]);
    assert_eq!(scores(all, "pooled"), [1, 1, 3, 1]);
    assert_eq!(scores("2 3", "rank"), [1, 2]);
    let ends = [0, 1].map(|end| scores(all, "multi_interval")[2][end].as_f64().unwrap().round());
    assert_eq!(ends, [77.0, 104.0]);

    sandbox
        .run(&format!("bench --compare {all} --plot p.svg"))
        .shows("90.0 (76.8 to 104.0)")
        .shows("b and a cannot be told apart")
        .shows("and c: under six runs, so differences between runs are not covered");
    let plot = sandbox.read("p.svg");
    assert!(plot.contains("a, 2 cores") && !plot.contains("2 cores, 2 cores"));
}

fn first_score(sandbox: &Sandbox, files: &str) -> serde_json::Value {
    sandbox.run(&format!("bench --compare {files} --format json")).exits(0).json().remove(0)
}

#[test]
fn a_run_counts_once_and_only_for_the_figures_that_it_has() {
    let runs = [100.0, 101.0, 102.0].map(|score| made_up("a", score));
    let sandbox = Sandbox::with(&[("0", &runs[0]), ("copy", &runs[0]), ("all", &runs.concat())]);
    assert_eq!(first_score(&sandbox, "0 copy 0")["pooled"], 1);
    assert_eq!(first_score(&sandbox, "0 all copy")["pooled"], 3);
    sandbox.write("single", runs[1..].concat().replace("\"threads\":2", "\"threads\":1"));
    let score = first_score(&sandbox, "single 0");
    assert_eq!(["single_runs", "multi_runs", "pooled"].map(|key| score[key].clone()), [2, 1, 1]);
    sandbox.run("bench --compare single 0").shows("2 and 1");
}

#[test]
fn doubtful_rows_and_rows_of_too_few_runs_get_no_rank() {
    let busy = made_up("b", 50.0).replace("\"too_short\"", "\"busy\":true,\"too_short\"");
    let sandbox = Sandbox::with(&[("a", &made_up("a", 100.0)), ("b", &busy)]);
    let ran = sandbox.run("bench --compare a b").exits(0).shows("b: no place, since");
    assert!(!ran.stdout.contains("ahead"), "{}", ran.stdout);

    for (name, score) in [("c", 100.0), ("d", 90.0)] {
        let text = made_up("c", score).replace("\"seconds\":", "\"seconds\":[0.1],\"unused\":");
        sandbox.write(name, text);
    }
    let score = first_score(&sandbox, "c d");
    assert!(score["pooled"] == 2 && score["multi_interval"].is_null() && score["rank"].is_null());
}

#[test]
fn equal_scores_get_equal_bars_in_both_columns() {
    let run = made_up("a", 10.5);
    let on_one = run.split_once('\n').unwrap().1.replace("\"threads\":2", "\"threads\":1");
    let sandbox = Sandbox::with(&[("a", &(run + &on_one))]);
    sandbox.run("bench --compare a --plot p.svg").exits(0);
    let plot = sandbox.read("p.svg");
    let bars = plot.lines().filter(|line| line.starts_with("<rect") && line.contains("ht=\"20\""));
    let widths: Vec<&str> = bars.map(|bar| bar.split('"').nth(5).unwrap()).collect();
    assert!(widths.len() == 2 && widths[0] == widths[1], "{widths:?}");
}
