//! Tests of `solve --stream`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{FIVE, Ran, SAMPLE, Sandbox, case_of, still_board, wait_until};

#[test]
fn each_answer_comes_before_the_next_case_and_a_fault_before_the_end() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("solve --stream").stdin(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    for (case, answer) in [(SAMPLE, "22"), ("2 2 0\r\n", "0"), (&still_board(90, 70), "70")] {
        for piece in case.as_bytes().chunks(case.len() / 3) {
            stdin.write_all(piece).unwrap();
        }
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), answer);
    }
    stdin.write_all(b"9 9 50\n1 1 0 1 1\nTraceback (most recent call last):\n").unwrap();
    wait_until(|| child.try_wait().unwrap().is_some());
    Ran::from(child.wait_with_output().unwrap())
        .exits(1)
        .says("-:6314:1: case 4: expected a shark");
}

#[test]
fn many_cases_keep_their_order_and_their_numbers() {
    let cases: String = (1..=40_000).map(case_of).collect();
    let answers: String = (1..=40_000).map(|answer| format!("{answer}\n")).collect();
    let sandbox = Sandbox::with(&[("all", &format!("\u{feff}{cases}\n\n"))]);
    let run = |line: &str| -> Ran {
        let all = std::fs::File::open(sandbox.path("all")).unwrap();
        sandbox.command(line).stdin(all).output().unwrap().into()
    };
    run("solve --stream -j 8").exits(0).prints(&answers);
    let ran = run("solve --stream --verify --format json").exits(0);
    assert_eq!(ran.column("case"), ran.column("answer"));
}

#[test]
fn what_is_no_case_is_an_error_with_its_place_and_earlier_answers_stand() {
    for (rest, error) in [
        ("2 2 1\n1 1 0 1 5", "-:4:1: case 2: the input is cut off"),
        ("2 2 2\n1 1 0 1 5\n", "-:4:1: case 2: too few sharks"),
        ("\nKilled\n", "-:4:1: case 2: expected a case's R C M, found `Killed`"),
        ("2 2 1\n# a note\n1 1 0 1 5\n", "-:4:1: case 2: expected a shark's five numbers"),
        ("2 2 2\n1 1 0 1 5\n2 2 0\n", "-:5:1: case 2: expected a shark's five numbers"),
        ("2 2 1\n1 3 0 1 5\n2 2 0\n", "-:4:3: case 2: "),
        ("2 2 99999999999\n", "-:3:5: case 2: "),
        ("2 2 2\n1 1 0 1 5\n1 1 0 1 6\n", "on line 4 and on line 5"),
        (&"7".repeat(1000), "-:3:1: case 2: expected a case's R C M"),
    ] {
        let ran = Sandbox::new().pipe("solve --stream", format!("{FIVE}{rest}"));
        ran.exits(1).prints("5\n").says(error);
    }
    Sandbox::new().pipe("solve --stream --strict", "2 2 0\r\n").exits(1).says("CRLF");
    Sandbox::new().run("solve --stream a.in").exits(2);
}

#[test]
fn an_impossible_header_is_refused_before_its_sharks_come() {
    for header in ["2 2 5\n", "0 0 7\n", "2 2 25000000\n"] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command("solve --stream").stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(header.as_bytes()).unwrap();
        wait_until(|| child.try_wait().unwrap().is_some());
        Ran::from(child.wait_with_output().unwrap()).exits(1).says("-:1:");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_case_starts_no_more_threads_than_were_asked_for() {
    let sandbox = Sandbox::new();
    let line = "solve --stream -j 1 --verify --engine parallel";
    let mut child = sandbox.command(line).stdin(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let threads = [FIVE, &still_board(400, 400)].map(|case| {
        stdin.write_all(case.as_bytes()).unwrap();
        answers.next().unwrap().unwrap();
        std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count()
    });
    drop(stdin);
    assert!(child.wait().unwrap().success());
    assert_eq!(threads[0], threads[1]);
}
