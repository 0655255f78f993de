//! Signals, a full disk, closed pipes and files that change under the run.

use rustix::process::Signal;

use crate::support::{Ran, SAMPLE, Sandbox, signal, skips_under_qemu, still_board, wait_until};

fn many_inputs(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    (1..=count).for_each(|number| sandbox.write(&format!("t/{number}.in"), SAMPLE));
    sandbox
}

fn answers(sandbox: &Sandbox) -> Vec<String> {
    let names = sandbox.files("t").into_iter().filter(|name| name.ends_with(".out"));
    names.map(|name| sandbox.read(&format!("t/{name}"))).collect()
}

#[test]
fn an_interrupted_run_leaves_whole_files_and_a_rerun_finishes() {
    for (sent, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let sandbox = many_inputs(1500);
        // Nobody writes to this pipe, so the run cannot end before the signal.
        sandbox.shell("mkfifo u").exits(0);
        let child = sandbox.spawn_interruptible("solve t u --write");
        wait_until(|| sandbox.has("t/1.out"));
        signal(&child, sent);
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).code, code);
        assert!(answers(&sandbox).iter().all(|text| text == "22\n"));
        sandbox.run("solve t --write").exits(0);
        assert_eq!(answers(&sandbox), vec!["22\n"; 1500]);
    }
}

/// A replacement always goes through a named temporary, which a new file need not.
#[test]
fn an_interrupt_leaves_no_temporary_of_a_replacement() {
    let sandbox = many_inputs(1500);
    (1..=1500).for_each(|number| sandbox.write(&format!("t/{number}.out"), "1\n"));
    let child = sandbox.spawn_interruptible("solve t --write --force");
    wait_until(|| sandbox.read("t/1.out") == "22\n");
    signal(&child, Signal::INT);
    // The run may have ended first, but either way it names the undo.
    Ran::from(child.wait_with_output().unwrap()).says("the old files are in t/.fishking-undo");
    assert_eq!(sandbox.undo("t").len(), 1500);
    assert_eq!(sandbox.files("t").len(), 3000);
}

#[test]
fn more_threads_than_open_files_still_solve_every_file() {
    many_inputs(1500)
        .shell("ulimit -n 64; fishking solve t -j 128 --write")
        .exits(0)
        .says("1500 written");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_names_the_file() {
    if crate::support::skips_under_qemu(
        "running out of memory",
        "the emulator itself needs more than the limit",
    ) {
        return;
    }
    let sandbox = Sandbox::with(&[("t/1.in", &still_board(2000, 2000)), ("t/2.in", SAMPLE)]);
    let ran = sandbox.shell("ulimit -v 200000; fishking solve t -j 1");
    ran.exits(2).says("t/1.in: out of memory").prints("22\tt/2.in\n");
    // An answer file takes memory near its own size.
    sandbox.write("t/2.out", "1\n".repeat(5_000_000));
    sandbox.shell("ulimit -v 200000; fishking check t/2.in -j 1").exits(1).shows("contains 1");
}

#[test]
fn a_write_that_fails_half_way_leaves_what_was_there() {
    if skips_under_qemu(
        "a limit on file sizes",
        "QEMU's own files pass it before the program starts",
    ) {
        return;
    }
    let long = SAMPLE.repeat(2000);
    let sandbox = Sandbox::with(&[("a.in", &long), ("b.in", &long), ("b.out", "1\n")]);
    sandbox
        .shell("ulimit -f 1; fishking solve . --write --force")
        .exits(2)
        .says("a.out: cannot write")
        .says("b.out: cannot write");
    assert_eq!(sandbox.files(""), ["a.in", "b.in", "b.out"]);
    assert_eq!(sandbox.read("b.out"), "1\n");
}

#[test]
fn a_closed_pipe_ends_the_output_quietly_and_not_the_writing() {
    let sandbox = many_inputs(1500);
    for line in ["solve t --format json", "solve t --format json --write --quiet"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Ran::from(sandbox.command(line).stdout(writer).output().unwrap()).exits(0).stderr,
            ""
        );
    }
    assert_eq!(answers(&sandbox).len(), 1500);
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_cannot_be_written_are_an_error() {
    many_inputs(1).shell("fishking solve t > /dev/full").exits(2).says("standard output");
}

#[cfg(target_os = "linux")]
#[test]
fn a_mapped_file_that_is_truncated_gets_a_message() {
    let sandbox = Sandbox::new();
    // With this many cases the run is usually still reading when the file changes.
    let text = still_board(2, 2).repeat(1 << 20);
    let caught = (0..10).find_map(|_| {
        sandbox.write("big.in", &text);
        let mut child = sandbox.command("solve big.in").spawn().unwrap();
        let maps = format!("/proc/{}/maps", child.id());
        wait_until(|| {
            std::fs::read_to_string(&maps).is_ok_and(|maps| maps.contains("big.in"))
                || child.try_wait().unwrap().is_some()
        });
        sandbox.write("big.in", "");
        let ran = Ran::from(child.wait_with_output().unwrap());
        // A run that finished before the change must have every answer right.
        assert!(ran.code != Some(0) || ran.stdout == "2\n".repeat(1 << 20));
        Some(ran).filter(|ran| ran.code != Some(0))
    });
    caught.unwrap().exits(2).prints("").says("truncated").says("once the files are complete");
}

#[cfg(target_os = "linux")]
#[test]
fn endless_or_oversized_input_is_refused_in_little_memory_and_the_others_go_on() {
    if skips_under_qemu("endless input", "the emulator itself needs more than the limit") {
        return;
    }
    let sandbox = Sandbox::with(&[("1.in", SAMPLE), ("2.in", SAMPLE)]);
    let limit = "export RUST_BACKTRACE=1; ulimit -v 400000";
    for source in ["yes", "yes ''", "yes 1", "yes | gzip", "(cat 1.in; yes)", "cat /dev/zero"] {
        let ran = sandbox.shell(&format!("{limit}; {source} | fishking solve -j 2 - 1.in"));
        ran.exits(1).prints("22\t1.in\n").says("-:");
        sandbox.shell(&format!("{limit}; {source} | fishking validate -j 2")).exits(1);
    }
    let big = "gen g -j 1 --shape full --rows 5000 --cols 5000";
    let ran = sandbox.shell(&format!("{limit}; fishking {big}")).exits(2);
    assert!(!ran.says("g/000001.in: out of memory").stderr.contains("panicked"));
}

#[test]
fn gen_keeps_the_old_pair_if_the_new_input_cannot_be_written() {
    if skips_under_qemu("a limit on file sizes", "QEMU's own files pass it") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.run("gen t --shape tiny --answers").exits(0);
    sandbox.shell("ulimit -f 1; fishking gen t --shape full --answers --force").exits(2);
    sandbox.run("check t").exits(0).says("1 right");
}

#[cfg(target_os = "linux")]
#[test]
fn boards_that_do_not_fit_side_by_side_take_turns_and_get_the_same_answers() {
    if skips_under_qemu("a tight limit on memory", "the emulator itself needs more") {
        return;
    }
    let sandbox = many_inputs(300);
    sandbox.run("gen t --prefix m --shape full --rows 500 --cols 500").exits(0);
    sandbox.run("gen t --prefix z --shape full --rows 1200 --cols 1200").exits(0);
    for copy in 2..=40 {
        std::fs::hard_link(sandbox.path("t/m-000001.in"), sandbox.path(&format!("t/m{copy}.in")))
            .unwrap();
    }
    let expected = sandbox.run("solve t -j 1").exits(0).stdout;
    sandbox.shell("ulimit -v 600000; fishking solve t -j 64").exits(0).prints(&expected);
}

#[cfg(target_os = "linux")]
#[test]
fn no_limit_on_memory_ends_in_an_abort_or_a_panic() {
    if skips_under_qemu("a tight limit on memory", "the emulator itself needs more") {
        return;
    }
    let sandbox = Sandbox::with(&[("a.in", &still_board(600, 600))]);
    let floor = (10..).map(|megabytes| megabytes * 2000).find(|limit| {
        let ran = sandbox.shell(&format!("ulimit -v {limit}; fishking gen -j 1 --shape tiny"));
        !ran.stdout.is_empty()
    });
    let script = format!(
        "gzip -k a.in; ulimit -v {}; fishking trace a.in >/dev/null; echo $?; \
         fishking solve -j 1 a.in.gz; echo $?",
        floor.unwrap() + 4000
    );
    let ran = sandbox.shell(&script).prints("2\n2\n").says("out of memory");
    assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
}

#[test]
fn an_abort_ends_in_a_message_whatever_errno_holds() {
    let sandbox = Sandbox::new();
    let child = sandbox.command("gen t --count 900000 --shape tiny -j 1").spawn().unwrap();
    wait_until(|| sandbox.has("t/000001.in"));
    signal(&child, rustix::process::Signal::ABORT);
    Ran::from(child.wait_with_output().unwrap()).exits(2).says("out of memory");
}

#[test]
fn pipes_that_one_writer_fills_in_turn_do_not_deadlock() {
    let sandbox = many_inputs(100);
    sandbox.write("full", still_board(100, 100));
    for threads in [1, 2] {
        let writer = "rm -f a b; mkfifo a b; (cat full > a; cat full > b)";
        let script = format!("{writer} & fishking solve a b t -j {threads}");
        sandbox.shell(&script).exits(0).shows("100\ta\n100\tb\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_get_the_advice_to_use_one() {
    if skips_under_qemu("a tight limit on memory", "the emulator itself needs more") {
        return;
    }
    let sandbox = Sandbox::with(&[("1.in", SAMPLE)]);
    // Each thread's stack is larger than the whole address space that is allowed.
    let limited = "ulimit -v 1000000; RUST_MIN_STACK=2000000000 fishking solve 1.in";
    sandbox.shell(&format!("{limited} -j 4")).exits(2).says("-j 1");
    sandbox.shell(&format!("{limited} -j 1")).exits(0).prints("22\n");
}
