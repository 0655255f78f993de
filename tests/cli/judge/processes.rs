//! `judge` and what only Unix has: signals, sessions, `/dev/stdin` and a stack that can be raised.

#[cfg(target_os = "linux")]
use rustix::process::{Pid, Signal, test_kill_process};

use crate::judge::verdicts::PATIENT;
use crate::support::{self, Ran, SAMPLE, Sandbox};
#[cfg(target_os = "linux")]
use crate::support::{signal, wait_until};

#[cfg(target_os = "linux")]
const NO_SUBREAPER: &str = "QEMU does not pass on the calls that adopt orphans";

fn judge(script: &str, flags: &str) -> (Sandbox, Ran) {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("solution.sh", script)]);
    let ran = sandbox.run(&format!("judge {flags} -- sh solution.sh"));
    (sandbox, ran)
}

#[cfg(target_os = "linux")]
fn assert_gone(sandbox: &Sandbox, count: usize) {
    let listed = sandbox.read("pids");
    assert_eq!(listed.lines().count(), count);
    for pid in listed.lines().map(|line| Pid::from_raw(line.parse().unwrap()).unwrap()) {
        wait_until(|| test_kill_process(pid).is_err());
    }
}

#[test]
fn a_program_that_hides_or_stops_itself_runs_out_of_time() {
    for script in ["yes >&2", "exec >&- 2>&-; sleep 600", "kill -STOP $$"] {
        assert_eq!(
            judge(script, "t --time-limit 0.1 --format json").1.exits(1).json()[0]["verdict"],
            "TLE"
        );
    }
}

#[test]
fn deep_recursion_has_the_memory_limit_for_its_stack() {
    if !support::skips_under_qemu("deep recursion", "QEMU does not pass on the stack's limit")
        && cfg!(target_os = "linux")
    {
        Sandbox::with(&[("1.in", SAMPLE)])
            .run(&format!("judge 1.in {PATIENT} -- PUPPET recurse 300000 say 22"))
            .exits(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn reading_dev_stdin_counts_as_reading() {
    let (_, ran) = judge(
        "cat /dev/stdin > /dev/null; echo 1",
        &format!("t {PATIENT} --shrink-limit 0.001 --format json"),
    );
    assert!(ran.exits(1).column("type").starts_with("verdict shrunk"));
}

#[test]
fn inherited_signal_settings_are_respected_or_mended() {
    let sandbox =
        Sandbox::with(&[("1.in", SAMPLE), ("s.sh", "kill -INT $PPID; sleep 0.2; echo 22")]);
    sandbox
        .shell(&format!("trap '' INT CHLD; exec fishking judge 1.in {PATIENT} -- sh s.sh"))
        .exits(0);
}

#[test]
fn programs_from_a_shells_glob_get_a_warning() {
    let sandbox = Sandbox::with(&[("1.in", SAMPLE), ("a", "#!/bin/sh\necho 22"), ("b", "")]);
    sandbox
        .shell(&format!("chmod +x a b; fishking judge 1.in {PATIENT} -- ./a ./b"))
        .exits(0)
        .says("only `./a` is judged");
}

#[cfg(target_os = "linux")]
#[test]
fn a_detached_helper_outlives_the_end_of_another_run() {
    if support::skips_under_qemu("a detached helper", NO_SUBREAPER) {
        return;
    }
    // The first run's helper is an orphan, and answers only once the third run has begun.
    let script =
        "if mkdir 1; then (setsid sh -c 'until [ -d 3 ]; do sleep 0.01; done; echo 22' &) | cat
        elif mkdir 2; then sleep 0.2; echo 22; else mkdir 3; echo 22; fi";
    let sandbox = Sandbox::with(&[("a.in", &SAMPLE.repeat(3)), ("s.sh", script)]);
    sandbox.run(&format!("judge a.in -j 2 {PATIENT} -- sh s.sh")).exits(0);
}

#[test]
fn a_crash_shows_its_signal_and_the_end_of_its_stderr() {
    let (_, ran) = judge(
        "cat > /dev/null; seq 5000 >&2; printf 'last \\033[2J words' >&2; kill -SEGV $$",
        &format!("t {PATIENT}"),
    );
    let shown = ran.exits(1).stdout;
    assert!(
        shown.contains("SIGSEGV")
            && shown.contains("last \\u{1b}[2J words")
            && !shown.contains("| 4000"),
        "{shown}"
    );
}

#[cfg(target_os = "linux")]
const LEAVES_CHILDREN: &str = "sleep 600 & echo $! >> pids
setsid sh -c 'sleep 600 & echo $! >> pids; echo $$ >> pids; wait' &
until [ $(wc -l < pids) = 3 ]; do sleep 0.01; done\n";

#[cfg(target_os = "linux")]
#[test]
fn children_left_behind_are_killed_even_outside_the_group() {
    if support::skips_under_qemu("children outside the group", NO_SUBREAPER) {
        return;
    }
    let (sandbox, ran) = judge(&format!("{LEAVES_CHILDREN}echo 22"), &format!("t {PATIENT}"));
    ran.exits(0);
    assert_gone(&sandbox, 3);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_outlives_an_interrupt() {
    if support::skips_under_qemu("children after an interrupt", NO_SUBREAPER) {
        return;
    }
    for sent in [Signal::INT, Signal::TERM, Signal::QUIT] {
        let sandbox = Sandbox::with(&[
            ("1.in", SAMPLE),
            ("solution.sh", &format!("{LEAVES_CHILDREN}echo $$ >> pids; touch ready; wait")),
        ]);
        let child = sandbox.spawn_interruptible(&format!("judge 1.in {PATIENT} -- sh solution.sh"));
        wait_until(|| sandbox.has("ready"));
        signal(&child, sent);
        Ran::from(child.wait_with_output().unwrap()).exits(130).prints("");
        assert_gone(&sandbox, 4);
    }
}

#[test]
fn only_a_run_that_timed_out_is_repeated_alone() {
    let script = "echo >> runs; [ $(tail -c 2) = 1 ] && exec sleep 600; echo 5";
    let slow = support::case_of(1);
    let runs = |cases: String| {
        let sandbox = Sandbox::with(&[("a.in", &cases), ("s.sh", script)]);
        let ran = sandbox.run("judge a.in -j 3 --time-limit 0.5 --format json -- sh s.sh");
        (ran.exits(1).column("verdict"), sandbox.read("runs").len())
    };
    assert_eq!(runs(slow.clone() + &support::FIVE.repeat(3)), ("TLE AC AC AC".into(), 5));
    assert_eq!(runs(slow.repeat(5)), ("TLE TLE TLE TLE TLE".into(), 6));
}

#[test]
fn runs_go_on_side_by_side_after_a_timeout() {
    // The last two cases wait for each other to start, and start only after the first case's second
    // run.
    let script = "case $(tail -c 2) in
        1) echo >> slow; exec sleep 600;;
        2) sleep 0.4; echo 2;;
        3) echo >> met; until [ $(wc -l < met) -gt 1 ]; do sleep 0.01; done; echo 3;; esac";
    let cases = [1, 2, 2, 2, 2, 2, 2, 3, 3].map(support::case_of).concat();
    let sandbox = Sandbox::with(&[("a.in", &cases), ("s.sh", script)]);
    sandbox.run("judge a.in -j 2 --time-limit 0.5 -- sh s.sh").exits(1).says("8 AC");
    assert_eq!([sandbox.read("slow").len(), sandbox.read("met").len()], [2, 2]);
}

#[test]
fn a_low_limit_on_open_files_gets_a_warning_from_judge_and_does_not_touch_solve() {
    let sandbox = Sandbox::new();
    (0..200).for_each(|number| sandbox.write(&format!("t/{number}.in"), SAMPLE));
    let judge = format!("ulimit -n 64; fishking judge t/1.in -j 64 {PATIENT} -- echo 22");
    sandbox.shell(&judge).exits(0).says("only 5 of 64 threads");
    let solved = sandbox.shell("ulimit -n 32; fishking solve t --write -j 64").exits(0);
    assert!(!solved.says("200 written").stderr.contains("warning"));
}
