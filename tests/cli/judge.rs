//! `judge`, on shell scripts that misbehave in every way.

use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::{BINARY, Ran, SAMPLE, SMALL, Sandbox, signal, wait_until};

/// Long enough that a busy machine never decides a verdict.
const PATIENT: &str = "--time-limit 60";

fn judge(script: &str, flags: &str) -> (Sandbox, Ran) {
    let sandbox = Sandbox::with(&[
        ("t/1.in", SAMPLE),
        ("solution.sh", &script.replace("RIGHT", &format!("'{BINARY}'"))),
    ]);
    let ran = sandbox.run(&format!("judge {flags} -- sh solution.sh"));
    (sandbox, ran)
}

fn assert_gone(sandbox: &Sandbox, count: usize) {
    let listed = sandbox.read("pids");
    assert_eq!(listed.lines().count(), count);
    for pid in listed.lines().map(|line| Pid::from_raw(line.parse().unwrap()).unwrap()) {
        wait_until(|| test_kill_process(pid).is_err());
    }
}

#[test]
fn a_right_program_passes_the_suite_and_the_stress() {
    let (_, ran) = judge("RIGHT", &format!("{PATIENT} --stress 1 --format json"));
    let ran = ran.exits(0);
    assert_eq!(ran.column("verdict"), ["AC"; 40].join(" "));
    assert!(ran.column("passed").parse::<u32>().unwrap() > 0);
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    for (script, verdict) in [
        ("printf ' 22\\r\\n\\n'", "AC"),
        ("head -c 5000000 /dev/zero >&2; echo 22", "AC"),
        ("echo 22 22", "WA"),
        ("echo 022", "WA"),
        ("true", "WA"),
        ("echo 22; exit 3", "RE"),
        ("yes", "OLE"),
        ("head -c 1048577 /dev/zero", "OLE"),
    ] {
        let (_, ran) = judge(script, &format!("t {PATIENT} --shrink-limit 0.001 --format json"));
        assert_eq!(ran.exits((verdict != "AC").into()).json()[0]["verdict"], verdict, "{script}");
    }
    for script in ["sleep 600", "yes >&2", "exec >&- 2>&-; sleep 600", "kill -STOP $$"] {
        assert_eq!(
            judge(script, "t --time-limit 0.1 --format json").1.exits(1).column("verdict"),
            "TLE"
        );
    }
}

#[test]
fn a_crash_shows_its_signal_and_the_end_of_its_stderr() {
    let (_, ran) = judge(
        "seq 5000 >&2; printf 'last \\033[2J words' >&2; kill -SEGV $$",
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

#[test]
fn the_program_gets_each_case_in_canonical_form_and_need_not_read_it() {
    let sandbox = Sandbox::with(&[
        ("a.in", &format!("2\n{SAMPLE}{SAMPLE}").replace('\n', "\r\n")),
        ("bad.in", ""),
    ]);
    let ran = sandbox.shell(&format!(
        "fishking judge a.in {PATIENT} --format json -- sh -c 'cat > seen; echo 22'"
    ));
    assert_eq!((ran.exits(0).column("case"), sandbox.read("seen")), ("1 2".into(), SAMPLE.into()));
    sandbox.shell("fishking gen t --shape full --answers").exits(0);
    sandbox.run(&format!("judge t {PATIENT} -- cat t/000001.out")).exits(0);
    sandbox.run("judge bad.in -- true").exits(1).says("no case");
    assert_eq!(
        sandbox
            .run("judge -- ./absent")
            .exits(2)
            .says("cannot start `./absent`")
            .stderr
            .lines()
            .count(),
        1
    );
}

#[test]
fn a_wrong_answer_on_a_full_board_is_shrunk_explained_and_saved() {
    // It takes left for right.
    let sandbox = Sandbox::with(&[("wrong.sh", "awk 'NR > 1 && $4 == 4 { $4 = 3 } 1' | fishking")]);
    let ran = sandbox.shell(&format!("fishking gen t --shape full; fishking judge t {PATIENT} --shrink-limit 600 --save small.in -- sh wrong.sh"));
    let (shown, small) = (ran.exits(1).stdout, sandbox.read("small.in"));
    assert!(
        small.lines().count() <= 3 && shown.contains(&small) && shown.contains("second 1:"),
        "{shown}"
    );
    sandbox.run("validate small.in").exits(0);
    let (right, wrong) =
        (sandbox.run("solve small.in").stdout, sandbox.shell("sh wrong.sh < small.in").stdout);
    assert!(
        right != wrong
            && shown.contains(&format!("the answer is {}, but it printed {wrong}", right.trim()))
    );
}

#[test]
fn stress_finds_what_the_given_cases_miss_and_a_seed_repeats_it() {
    let flags = format!("t {PATIENT} --stress 600 --seed 5 --format json");
    let [first, second] =
        ["-j 1", "-j 4"].map(|threads| judge("echo 22", &format!("{flags} {threads}")).1.exits(1));
    assert_eq!(first.column("verdict"), "AC WA WA");
    assert_eq!(
        (first.column("answer"), first.column("input")),
        (second.column("answer"), second.column("input"))
    );
}

#[test]
fn a_program_that_is_slow_only_beside_another_gets_no_tle() {
    // The first run to start hangs, as if starved by the others. Any later one is quick.
    let script = "if mkdir first; then sleep 600; fi; echo 4";
    let sandbox = Sandbox::with(&[("solution.sh", script)]);
    (1..=4).for_each(|number| sandbox.write(&format!("t/{number}.in"), SMALL));
    assert_eq!(
        sandbox
            .run("judge t -j 4 --time-limit 3 --format json -- sh solution.sh")
            .exits(0)
            .column("verdict"),
        "AC AC AC AC"
    );
}

#[cfg(target_os = "linux")]
const LEAVES_CHILDREN: &str = "sleep 600 & echo $! >> pids
setsid sh -c 'sleep 600 & echo $! >> pids; echo $$ >> pids; wait' &
until [ $(wc -l < pids) = 3 ]; do sleep 0.01; done\n";

#[cfg(target_os = "linux")]
#[test]
fn children_left_behind_are_killed_even_outside_the_group() {
    let (sandbox, ran) = judge(&format!("{LEAVES_CHILDREN}echo 22"), &format!("t {PATIENT}"));
    ran.exits(0);
    assert_gone(&sandbox, 3);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_outlives_an_interrupt() {
    for sent in [Signal::INT, Signal::TERM] {
        let sandbox = Sandbox::with(&[
            ("1.in", SAMPLE),
            ("solution.sh", &format!("{LEAVES_CHILDREN}echo $$ >> pids; touch ready; wait")),
        ]);
        let child =
            sandbox.command(&format!("judge 1.in {PATIENT} -- sh solution.sh")).spawn().unwrap();
        wait_until(|| sandbox.has("ready"));
        signal(&child, sent);
        Ran::from(child.wait_with_output().unwrap()).exits(130).prints("");
        assert_gone(&sandbox, 4);
    }
}
