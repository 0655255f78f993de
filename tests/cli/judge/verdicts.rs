//! `judge`, on a program that misbehaves in every way.

use crate::support::{Ran, SAMPLE, SMALL, Sandbox, wait_until};

/// This limit is long enough that a busy machine never decides a verdict.
pub const PATIENT: &str = "--time-limit 60";

fn judge(flags: &str, steps: &str) -> Ran {
    Sandbox::with(&[("t/1.in", SAMPLE)]).run(&format!("judge {flags} -- PUPPET {steps}"))
}

#[test]
fn a_right_program_passes_the_suite_and_the_stress() {
    let ran = judge(&format!("{PATIENT} --stress 1 --format json"), "solve").exits(0);
    assert_eq!(ran.column("verdict"), ["AC"; 40].join(" "));
    assert!(ran.column("passed").parse::<u32>().unwrap() > 0);
    let last = &ran.json()[39];
    assert!(
        last["seconds"].as_f64() <= last["cpu_seconds"].as_f64()
            && last["peak_bytes"].as_u64() > Some(0)
    );
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    for (steps, verdict) in [
        ("say _22_\\n", "AC"),
        ("flood-stderr 5000000 say 22", "AC"),
        ("say 22_22", "WA"),
        ("say 022", "WA"),
        ("read", "WA"),
        ("say 22 exit 3", "RE"),
        ("flood 1048577", "OLE"),
        ("flood 100000000", "OLE"),
        ("eat 600 say 22", "MLE"),
    ] {
        let ran = judge(
            &format!("t {PATIENT} --memory-limit 300 --shrink-limit 0.001 --format json"),
            steps,
        );
        assert_eq!(ran.exits((verdict != "AC").into()).json()[0]["verdict"], verdict, "{steps}");
    }
    for steps in ["read sleep 600000", "read spin"] {
        judge("t --time-limit 0.3", steps).exits(1).shows("TLE").shows("on 4×6 with 8 sharks");
    }
}

#[test]
fn memory_is_limited_only_when_asked_and_a_close_pass_is_marked() {
    let ran = judge(&format!("t {PATIENT} --format json"), "eat 600 say 22").exits(0);
    assert!(ran.json()[0]["peak_bytes"].as_u64() > Some(600 << 20));
    assert_eq!(ran.column("near_limit"), "false");
    judge(&format!("t {PATIENT} --memory-limit 800"), "eat 600 say 22")
        .exits(0)
        .shows("close to the limit");
}

#[test]
fn waiting_is_not_counted_as_time() {
    judge("t --time-limit 2", "sleep 2200 say 22").exits(0);
}

#[test]
fn fail_fast_reports_nothing_after_the_first_failure() {
    let ran = judge(
        &format!("{PATIENT} --fail-fast --shrink-limit 0.001 -j 4 --format json"),
        "read say 22",
    );
    let verdicts = ran.exits(1).json().into_iter().filter(|object| object["type"] == "verdict");
    assert_eq!(verdicts.map(|object| object["verdict"].clone()).collect::<Vec<_>>(), ["AC", "WA"]);
}

#[test]
fn a_simple_cause_is_named_instead_of_shrunk() {
    for (steps, verdict, hint) in [
        ("say 0", "WA", "stdin_unread"),
        ("solve-file input.txt", "RE", "stdin_unread"),
        ("say debug:_1_2 solve", "WA", "extra_output"),
    ] {
        let ran = judge(&format!("t {PATIENT} --format json"), steps).exits(1);
        assert_eq!(
            [ran.column("type"), ran.column("verdict"), ran.column("kind")],
            ["verdict hint", verdict, hint]
        );
    }
    let ran =
        judge(&format!("t {PATIENT} --shrink-limit 0.001 --format json"), "read say 122").exits(1);
    assert!(ran.column("type").starts_with("verdict shrunk"));
}

#[test]
fn a_crash_shows_what_it_printed_and_the_line_that_names_the_place() {
    let report = format!(
        "noise\\n==1==ERROR:_AddressSanitizer:_overflow\\n#0_in_main_a.c:7{}",
        "\\nlegend".repeat(50)
    );
    let steps = format!("read say so_far complain {report} exit 1");
    judge(&format!("t {PATIENT} --shrink-limit 0.001"), &steps)
        .exits(1)
        .shows("stdout| so far")
        .shows("main a.c:7");
    let ran =
        judge(&format!("t {PATIENT} --format json"), &format!("say \"a\"\\n{}", "x".repeat(50)));
    assert_eq!(ran.json()[0]["stdout"], format!("\"a\"\n{}\n", "x".repeat(50)));
}

#[test]
fn the_program_gets_each_case_in_canonical_form() {
    let sandbox = Sandbox::with(&[
        ("a.in", &format!("2\n{SAMPLE}{SAMPLE}").replace('\n', "\r\n")),
        ("bad.in", ""),
    ]);
    let ran =
        sandbox.run(&format!("judge a.in {PATIENT} -j 1 --format json -- PUPPET keep seen say 22"));
    assert_eq!((ran.exits(0).column("case"), sandbox.read("seen")), ("1 2".into(), SAMPLE.into()));
    sandbox.run("judge bad.in -- PUPPET").exits(1).says("no case");
}

#[test]
fn slips_in_the_command_get_a_hint() {
    let sandbox = Sandbox::with(&[("sol.py", ""), ("b.cpp", ""), ("subs/a.c", "")]);
    sandbox.run("judge -- ./absent").exits(2).says("cannot start `./absent`");
    sandbox.run("judge -- sol.py").exits(2).says("leave out the `--`");
    sandbox.run("judge -- subs/").exits(2).says("fishking grade");
    sandbox.run("judge sol.py b.cpp").exits(2).says("fishking grade");
    sandbox.run("judge subs").exits(2).says("name a source file");
}

#[test]
fn a_wrong_answer_is_shrunk_and_saved_and_ends_the_screen() {
    let sandbox = Sandbox::new();
    sandbox.run("gen t --shape full --rows 12 --cols 12").exits(0);
    let ran = sandbox.run(&format!(
        "judge t {PATIENT} --shrink-limit 600 --save small.in -- PUPPET solve-left-as-right"
    ));
    let shown = ran.exits(1).stdout;
    let small = sandbox.read("small.in");
    sandbox.run("validate small.in").exits(0);
    let right = sandbox.run("solve small.in").stdout;
    assert!(
        small.lines().count() <= 3 && shown.contains("second 1:") && shown.contains("with speed"),
        "{shown}"
    );
    assert!(
        shown.contains(&format!("{small}\nWA: the answer is {}, but it printed ", right.trim())),
        "{shown}"
    );
    assert!(shown.lines().last().unwrap().starts_with("WA: "), "{shown}");
}

#[test]
fn stress_finds_what_the_given_cases_miss_and_a_seed_repeats_it() {
    let flags = format!("t {PATIENT} --stress 600 --seed 5 --format json");
    let [first, second] = ["-j 1", "-j 4"]
        .map(|threads| judge(&format!("{flags} {threads}"), "read say 22").exits(1));
    assert_eq!(first.column("verdict"), "AC WA WA");
    assert_eq!(
        (first.column("answer"), first.column("input")),
        (second.column("answer"), second.column("input"))
    );
}

#[test]
fn a_program_that_is_slow_only_beside_another_gets_no_tle() {
    let sandbox = Sandbox::new();
    (1..=4).for_each(|number| sandbox.write(&format!("t/{number}.in"), SMALL));
    let ran =
        sandbox.run("judge t -j 4 --time-limit 1 --format json -- PUPPET sleep-if-first say 4");
    assert_eq!(ran.exits(0).column("verdict"), "AC AC AC AC");
}

#[test]
fn a_child_left_behind_is_killed() {
    let sandbox = Sandbox::with(&[("1.in", SAMPLE)]);
    sandbox.run(&format!("judge 1.in {PATIENT} -- PUPPET leave-child say 22")).exits(0);
    wait_until(|| std::fs::File::open(sandbox.path("lock")).unwrap().try_lock().is_ok());
}

#[test]
fn a_slow_start_and_a_sanitizers_report_on_a_pass_are_told_truly() {
    let ran = judge("t --time-limit 0.1 --format json", "spin").exits(1);
    assert_eq!(ran.column("kind"), "time_limit");
    assert!(ran.column("message").contains("slow to start"));
    judge(&format!("t {PATIENT}"), "complain a.c:3:_runtime_error:_overflow say 22")
        .exits(0)
        .shows("stderr| a.c:3: runtime error: overflow");
    let quoted = format!("{} solve", crate::support::puppet().join(" "));
    let ran = Sandbox::new().command("judge --").arg(quoted).output().unwrap();
    Ran::from(ran).exits(2).says("without quotes");
}
