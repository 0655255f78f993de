//! Runs take turns in a folder, and none waits in silence or for ever.

use std::fs::File;
use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::support::{FIVE, Ran, Sandbox, signal, skips_under_qemu, wait_until};

#[test]
fn a_users_own_flock_holds_up_no_run() {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/2.out", "5\n")]);
    let folder = File::open(sandbox.path("t")).unwrap();
    folder.lock().unwrap();
    sandbox.run("solve t --write --prune").exits(0).says("1 written, 1 removed");
    sandbox.run("gen t --force").exits(0);
}

#[test]
fn a_run_says_that_it_waits_and_lists_the_folder_only_afterwards() {
    let sandbox = Sandbox::with(&[("t/late.out", "5\n")]);
    let mut writer = sandbox.command("gen t --count 100000 --shape tiny -j 1").spawn().unwrap();
    wait_until(|| sandbox.has("t/000001.in"));
    signal(&writer, Signal::STOP);
    let mut waiting = ["solve t --write --prune", "gen t --prefix x"].map(|line| {
        let mut child = sandbox.command(line).spawn().unwrap();
        let mut said = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
        assert!(said.contains("t: waiting for another run"), "{said}");
        Some(child)
    });
    assert!(!sandbox.has("t/000001.out") && !sandbox.has("t/x-000001.in"));
    sandbox.write("t/late.in", FIVE);
    writer.kill().unwrap();
    writer.wait().unwrap();
    for child in &mut waiting {
        Ran::from(child.take().unwrap().wait_with_output().unwrap()).exits(0).prints("");
    }
    assert!(sandbox.has("t/late.out") && sandbox.has("t/000001.out"));
}

#[test]
fn too_few_descriptors_make_a_run_finish_or_fail() {
    if skips_under_qemu("a tight limit on open files", "the emulator takes some") {
        return;
    }
    let sandbox = Sandbox::new();
    (0..200).for_each(|folder| sandbox.write(&format!("t/{folder}/1.in"), FIVE));
    sandbox.shell("ulimit -n 6; fishking solve t --write").exits(2).says("ulimit -n");
    sandbox.shell("ulimit -n 6; fishking solve t -j 8").exits(0).says("200 files, 0 failed");
    let inherit = "for n in $(seq 10 959); do eval \"exec $n< /dev/null\"; done";
    sandbox.write("run", format!("ulimit -n 1024; {inherit}; \"$@\" solve t --write -j 64"));
    sandbox.shell("bash -c \"$(cat run)\" bash fishking").exits(0).says("200 written");
}

/// `solve` holds the inner folder while it is stopped, so `init` has to wait in the middle.
#[test]
fn a_redraw_and_a_solve_of_its_folders_do_not_deadlock() {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.toml", "name = \"a\"\n[limits]\nrows = 5\ncols = 5\n");
    sandbox.run("init p --seed 1").exits(0);
    sandbox.run("gen z --shape tiny").exits(0);
    let mut blocker = sandbox.command("gen z --count 900000 --shape tiny -j 1").spawn().unwrap();
    wait_until(|| sandbox.has("z/000002.in"));
    signal(&blocker, Signal::STOP);
    let lines = ["solve p/tests/secret z p --write", "init p --redraw --seed 2 -q"];
    let children = lines.map(|line| {
        let mut child = sandbox.command(line).spawn().unwrap();
        let mut said = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
        assert!(said.contains("waiting for another run"), "{said}");
        child
    });
    blocker.kill().unwrap();
    blocker.wait().unwrap();
    for child in children {
        Ran::from(child.wait_with_output().unwrap()).exits(0);
    }
    sandbox.run("check p").exits(0);
}
