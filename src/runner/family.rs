//! A program and every process that it starts, none of which may outlive the run.
//!
//! On Unix the program leads a process group, which is killed whole. On Linux, processes that
//! leave the group become our children when their parents die, and are killed too. Elsewhere only
//! the program itself can be killed.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

/// The ids of the programs now running.
static LEADERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
/// Shared while a program starts or ends; exclusive to whoever needs `LEADERS` to be complete.
static CHANGING: RwLock<()> = RwLock::new(());

fn leaders() -> MutexGuard<'static, Vec<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Family {
    pub leader: Child,
}

impl Family {
    pub fn start(command: &mut Command) -> io::Result<Family> {
        let _changing = CHANGING.read();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        strays::adopt();
        let leader = command.spawn()?;
        leaders().push(leader.id());
        Ok(Family { leader })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let changing = CHANGING.read();
        kill_group(self.leader.id());
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
        leaders().retain(|&id| id != self.leader.id());
        drop(changing);
        let running = leaders().clone();
        if !strays::list(&running).is_empty() {
            let _complete = CHANGING.write();
            strays::kill_all(&leaders());
        }
    }
}

/// For a process about to exit: no program can start or be reported afterwards.
pub fn stop_all() {
    std::mem::forget(CHANGING.write());
    leaders().iter().copied().for_each(kill_group);
    strays::kill_all(&[]);
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It fails only if the group is already empty.
    let _ = Pid::from_raw(leader as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}

#[cfg(target_os = "linux")]
mod strays {
    use std::sync::OnceLock;

    use rustix::process::{self, Pid, Signal, WaitOptions};

    /// Children that are none of our business: a shell starts them for `> >(tee log)`.
    static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

    pub fn adopt() {
        INHERITED.get_or_init(|| {
            let _ = process::set_child_subreaper(Some(process::getpid()));
            children()
        });
    }

    /// Our children that belong to none of the `running` programs.
    pub fn list(running: &[u32]) -> Vec<Pid> {
        let Some(inherited) = INHERITED.get() else { return Vec::new() };
        let is_running = |pid: Pid| running.contains(&(pid.as_raw_pid() as u32));
        let is_spared = |group: Pid| is_running(group) || group == process::getpgrp();
        let mut strays = children();
        strays.retain(|&pid| {
            !(inherited.contains(&pid)
                || is_running(pid)
                || process::getpgid(Some(pid)).is_ok_and(is_spared))
        });
        strays
    }

    /// Each death can hand us more children, so this goes on until none is left to kill.
    pub fn kill_all(running: &[u32]) {
        loop {
            let mut killed = list(running);
            killed.retain(|&pid| process::kill_process(pid, Signal::KILL).is_ok());
            if killed.is_empty() {
                return;
            }
            killed
                .into_iter()
                .for_each(|pid| _ = process::waitpid(Some(pid), WaitOptions::empty()));
        }
    }

    fn children() -> Vec<Pid> {
        let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let lists: String = threads
            .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok())
            .collect();
        lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
    }
}

#[cfg(not(target_os = "linux"))]
mod strays {
    pub fn adopt() {}

    pub fn list(_: &[u32]) -> Vec<()> {
        Vec::new()
    }

    pub fn kill_all(_: &[u32]) {}
}
