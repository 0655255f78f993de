//! Signals, a full disk, closed pipes and files that change under the run.

use rustix::process::Signal;

use crate::support::{Ran, SAMPLE, Sandbox, signal, still_board, wait_until};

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
        let child = sandbox.command("solve t u --write").spawn().unwrap();
        wait_until(|| sandbox.has("t/1.out"));
        signal(&child, sent);
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).code, code);
        assert!(answers(&sandbox).iter().all(|text| text == "22\n"));
        assert!(
            sent == Signal::KILL || sandbox.files("t").iter().all(|name| !name.starts_with('.'))
        );
        sandbox.run("solve t --write").exits(0);
        assert_eq!(answers(&sandbox), vec!["22\n"; 1500]);
    }
}

#[test]
fn a_write_that_fails_half_way_leaves_what_was_there() {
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
    // The lenient reader is slow enough to be caught at it, if not every time.
    let text = still_board(2, 2) + &"\n".repeat(50 << 20);
    let caught = (0..10).find_map(|_| {
        sandbox.write("big.in", &text);
        let mut child = sandbox.command("solve big.in").spawn().unwrap();
        let maps = format!("/proc/{}/maps", child.id());
        wait_until(|| {
            std::fs::read_to_string(&maps).is_ok_and(|maps| maps.contains("big.in"))
                || child.try_wait().unwrap().is_some()
        });
        sandbox.write("big.in", "");
        Some(Ran::from(child.wait_with_output().unwrap())).filter(|ran| ran.code != Some(0))
    });
    caught.unwrap().exits(2).prints("").says("truncated").says("--no-mmap");
}
