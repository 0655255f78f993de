//! Finds and kills processes that a run left outside its process group. This works only on Linux.
//!
//! While a program lives it adopts its own orphans, and when it ends they become our children. So
//! any child of ours that is not a running program belongs to a run that has ended.

use std::sync::LazyLock;

use parking_lot::Mutex;
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::clock::{LONGEST_NAP, TIME_TO_DIE, wait_for};
use super::proc;

/// The children that must be left alone: those from before the first run, such as a shell starts
/// for `> >(tee log)`, and those that could not be killed.
static SPARED: LazyLock<Mutex<Vec<Pid>>> = LazyLock::new(|| {
    adopt_orphans();
    Mutex::new(proc::children(process::getpid()))
});

/// This must be called before a program starts.
pub fn prepare() {
    LazyLock::force(&SPARED);
}

pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(Pid::INIT));
}

/// Whether the run that has just ended on this thread left any stray processes.
pub fn are_left(running: &[Pid]) -> bool {
    !among(proc::children_left_here(), running).is_empty()
}

fn find(running: &[Pid]) -> Vec<Pid> {
    among(proc::children(process::getpid()), running)
}

/// Returns those of our children that are not among the `running` programs.
fn among(mut children: Vec<Pid>, running: &[Pid]) -> Vec<Pid> {
    let spared = SPARED.lock().clone();
    let is_live_group = |group: Pid| running.contains(&group) || group == process::getpgrp();
    children.retain(|&child| {
        !spared.contains(&child)
            && !running.contains(&child)
            && !process::getpgid(Some(child)).is_ok_and(is_live_group)
    });
    children
}

/// Kills the strays. Each death can give us more children, so this repeats until none is left.
pub fn kill(running: &[Pid]) {
    let is_none_left = || {
        let mut strays = find(running);
        strays.retain(|&child| process::kill_process(child, Signal::KILL).is_ok());
        for &child in &strays {
            let _ = process::waitpid(Some(child), WaitOptions::NOHANG);
        }
        strays.is_empty()
    };
    if !wait_for(TIME_TO_DIE, LONGEST_NAP / 128, is_none_left) {
        let undying = find(running);
        SPARED.lock().extend(undying);
    }
}
