//! Tests of `bench`. They check shares and structure, and never an absolute time.

use crate::support::{SAMPLE, SMALL, Sandbox};

#[test]
fn each_thread_count_gets_a_timing() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.in", SMALL)]);
    let ran = sandbox.run("bench t --threads 3,1 --runs 4 --format json").exits(0);
    assert_eq!(
        (ran.column("type"), ran.column("threads")),
        ("machine timing timing".into(), "1 3".into())
    );
    assert_eq!(
        (ran.column("workload"), ran.column("engine")),
        ("t t".into(), "serial serial".into())
    );
    let objects = ran.json();
    let number = |row: usize, key: &str| objects[row][key].as_f64().unwrap();
    assert_eq!(objects[2]["seconds"].as_array().unwrap().len(), 4);
    assert!(
        (number(2, "speedup") * number(2, "median_seconds") / number(1, "median_seconds") - 1.0)
            .abs()
            < 1e-9
    );
    assert!((number(2, "files_per_second") * number(2, "median_seconds") - 2.0).abs() < 1e-9);
    assert_eq!(objects[2]["run_seconds"].as_array().unwrap().len(), 4);
    assert!(objects[2]["interval"].is_null() && objects[2]["noisy"] == true);
    assert!(ran.warnings().contains(&"noisy -".into()) && number(2, "cpu_usage") > 0.0);
    assert!(number(2, "read_seconds") > 0.0 && number(2, "repeats") >= 1.0);
    assert_eq!(ran.stderr.contains("too short"), ran.column("too_short").contains("true"));
}

#[test]
fn the_standard_workloads_are_removed_afterwards() {
    #[cfg(unix)]
    if crate::support::skips_under_qemu("the standard workloads", "they take minutes to emulate") {
        return;
    }
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("bench --threads 1,2 --runs 1")
        .envs(["TMPDIR", "TMP"].map(|name| (name, sandbox.path(""))))
        .output()
        .unwrap();
    let table = crate::support::Ran::from(output).exits(0).stdout;
    assert!(
        table.contains("batch-v1: 1000 files")
            && table.contains("medium-v1: 128 files")
            && table.contains("large-v1: 1 file")
            && table.contains("engine serial")
            && table.contains("score, in million sharks a second: ")
    );
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

// Windows allows no such name.
#[cfg(unix)]
#[test]
fn a_workloads_name_stays_text_in_the_plot() {
    let sandbox = Sandbox::with(&[("<b>&/1.in", SAMPLE), ("p.svg", "<svg/>")]);
    sandbox.run("bench <b>& --threads 1,2 --runs 1 --plot p.svg --label <i>").exits(0);
    sandbox.run("bench <b>& --threads 1 --runs 1 --plot p.png").says("will be an SVG");
    let svg = sandbox.read("p.svg");
    assert!(svg.contains("&lt;b&gt;&amp;") && svg.contains("on &lt;i&gt;") && !svg.contains("<b>"));
}

#[test]
fn bad_inputs_and_streams_are_refused() {
    let sandbox = Sandbox::with(&[("t/1.in", "2 2 1\n")]);
    sandbox.run("bench t --runs 1").exits(1).says("too few sharks");
    sandbox.pipe("bench -", SAMPLE).exits(2).says("stream");
    sandbox.run("bench t --scale 2").exits(2);
}

#[test]
fn a_command_is_raced_on_every_case_and_must_be_right() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.in", &format!("{SAMPLE}{SMALL}"))]);
    let ran = sandbox.run("bench t --threads 1,2 --runs 1 --format json -- PUPPET solve").exits(0);
    assert_eq!(ran.column("type"), "machine timing timing race race");
    sandbox
        .run("bench t --runs 1 -- PUPPET say 22")
        .exits(1)
        .says("t/2.in: the command got WA: the answer is 4");
    sandbox.run("bench t --runs 1 -- ./absent").exits(2).says("cannot start");
}

#[cfg(unix)]
#[test]
fn what_has_finished_is_saved_when_the_run_is_interrupted() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE)]);
    let line = "bench t -j 1 --runs 1 --save s.json --time-limit 99 -- PUPPET sleep 99000";
    let mut child = sandbox.command(line).spawn().unwrap();
    crate::support::wait_until(|| sandbox.has("s.json"));
    crate::support::signal(&child, rustix::process::Signal::TERM);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    sandbox.run("bench --compare s.json").exits(0).shows("MB/s on t");
}

#[test]
fn the_stages_follow_the_work() {
    let sandbox = Sandbox::with(&[("t/1.in", &crate::support::still_board(200, 200))]);
    let ran = sandbox.run("bench t -j 1,3 --runs 1 --engine parallel --plot p.svg --format json");
    for timing in &ran.exits(0).json()[1..] {
        let stages = ["find", "read", "parse", "solve"];
        assert!(
            stages.iter().all(|stage| timing["stages"][stage].as_f64() > Some(0.0)),
            "{timing}"
        );
    }
    assert!(sandbox.read("p.svg").contains("3 threads"));
    // The reference engine takes far longer than reading does, and can use only one thread.
    sandbox.run("gen slow --shape full").exits(0);
    let timings = sandbox.run("bench slow -j 1,8 --runs 1 --engine reference --format json").json();
    let share = |row: usize, stage: &str| timings[row]["stages"][stage].as_f64().unwrap();
    assert!(share(1, "solve") > 0.5 && share(1, "idle") < 0.5, "{timings:?}");
    assert!(share(2, "solve") < 0.2 && share(2, "idle") > 0.5, "{timings:?}");
    // One small case leaves all threads but one with nothing to do.
    sandbox.write("t/1.in", SMALL);
    sandbox
        .run("bench t -j 1,64 --runs 1")
        .shows("From 1 thread to 64")
        .says("too small to keep 64");
}

#[test]
fn a_file_that_cannot_be_written_is_found_before_any_timing() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("file", "")]);
    let mut flags = vec!["--save file/s.json", "--plot file/p.svg", "--save s --plot s"];
    if cfg!(target_os = "linux") {
        flags.extend(["--save /proc/none/s.json", "--plot /sys/p.svg"]);
    }
    for flags in flags {
        sandbox.run(&format!("bench t -j 1 --runs 1 {flags}")).exits(2).prints("");
    }
    let save = || sandbox.run("bench t -j 1 --runs 1 --save new/s.json").exits(0);
    assert!(!save().stderr.contains("replaced"));
    save().says("the old files are in new/.fishking-undo/");
}
