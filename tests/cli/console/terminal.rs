//! What only a terminal is shown.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::process::{Child, Stdio};

use rustix::process::Signal;
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::support::{FIVE, SAMPLE, Sandbox, signal, wait_until};

struct Terminal {
    master: OwnedFd,
    screen: String,
}

impl Terminal {
    fn start(sandbox: &Sandbox, line: &str) -> (Terminal, Child) {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&master).unwrap();
        rustix::io::ioctl_fionbio(&master, true).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let open = || Stdio::from(File::options().read(true).write(true).open(&name).unwrap());
        let mut command = sandbox.command(line);
        command
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .stdin(open())
            .stdout(open())
            .stderr(open());
        (Terminal { master, screen: String::new() }, command.spawn().unwrap())
    }

    fn wait_for(&mut self, text: &str) {
        wait_until(|| {
            let mut block = [0; 1 << 16];
            let count = rustix::io::read(&self.master, &mut block).unwrap_or(0);
            self.screen += &String::from_utf8_lossy(&block[..count]);
            self.screen.contains(text)
        });
    }
}

#[test]
fn a_bar_shows_the_progress_and_an_interrupted_run_says_how_far_it_got() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.in", SAMPLE)]);
    sandbox.shell("mkfifo u").exits(0);
    let (mut terminal, mut child) = Terminal::start(&sandbox, "solve t u -j 3");
    terminal.wait_for("2/3 files");
    signal(&child, Signal::TERM);
    terminal.wait_for(" after 2 of 3 files");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn errors_and_their_count_are_red() {
    let sandbox = Sandbox::with(&[("t/1.in", SAMPLE), ("t/2.in", "x")]);
    let (mut terminal, mut child) = Terminal::start(&sandbox, "solve t");
    terminal.wait_for("\x1b[31m\x1b[1mt/2.in");
    terminal.wait_for("\x1b[31m\x1b[1m1 failed");
    child.wait().unwrap();
}

#[test]
fn of_many_judged_cases_only_the_failures_get_a_line() {
    let sandbox = Sandbox::with(&[("a.in", &(FIVE.repeat(101) + SAMPLE))]);
    let line = "judge a.in --shrink-limit 0 --time-limit 60 -- PUPPET say 5";
    let (mut terminal, mut child) = Terminal::start(&sandbox, line);
    terminal.wait_for("101 AC");
    assert!(terminal.screen.contains("(case 102)") && !terminal.screen.contains("(case 2)"));
    child.wait().unwrap();
}

#[test]
fn a_run_that_reads_the_terminal_says_what_it_is_waiting_for() {
    let sandbox = Sandbox::new();
    for line in ["solve", "solve --stream", "validate", "trace"] {
        let (mut terminal, mut child) = Terminal::start(&sandbox, line);
        terminal.wait_for("waiting for a case on standard input; end it with Ctrl-D");
        rustix::io::write(&terminal.master, format!("{FIVE}\x04\x04").as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0), "{line}");
    }
}

#[test]
fn a_list_that_is_awaited_from_a_terminal_gets_a_prompt() {
    let sandbox = Sandbox::new();
    sandbox.write("five.in", FIVE);
    let (mut terminal, mut child) = Terminal::start(&sandbox, "solve --files-from -");
    terminal.wait_for("waiting for a list of paths on standard input; end it with Ctrl-D");
    rustix::io::write(&terminal.master, b"five.in\n\x04\x04").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
