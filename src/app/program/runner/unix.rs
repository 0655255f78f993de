//! A program and every process that it starts, none of which may outlive the run.
//!
//! The program leads a process group, which is killed whole. On Linux, a process that leaves the
//! group is caught too. While the program lives it adopts its own orphans, and when it ends they
//! become our children. So any child of ours that is no running program belongs to a run that is
//! over.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::{RunLimits, Usage, proc};
use crate::case::limits::MEMORY_LIMIT_MB;

/// The programs now running.
static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// Shared while a program starts or ends; exclusive to whoever needs `LEADERS` to be complete.
static CHANGING: RwLock<()> = RwLock::new(());
/// Children that are none of our business: a shell starts them for `> >(tee log)`.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

pub struct ProcessTree {
    pub leader: Child,
    id: Pid,
    has_exited: bool,
    usage: Usage,
    /// A child's recorded peak starts at the memory of the process that forked it.
    inherited_bytes: u64,
}

impl ProcessTree {
    pub fn start(
        command: &mut Command,
        limits: RunLimits,
        most_file_bytes: Option<u64>,
    ) -> io::Result<ProcessTree> {
        let _changing = CHANGING.read();
        INHERITED.get_or_init(|| {
            adopt_orphans();
            proc::children(process::getpid())
        });
        // Judges let the stack grow to the memory limit, and deep recursion relies on it.
        let Rlimit { maximum, .. } = process::getrlimit(Resource::Stack);
        let stack = limits
            .memory_bytes
            .unwrap_or(MEMORY_LIMIT_MB << 20)
            .max(8 << 20)
            .saturating_add(16 << 20);
        let stack = Rlimit { current: Some(stack.min(maximum.unwrap_or(u64::MAX))), maximum };
        let prepare = move || {
            let at_most = |bytes: u64| Rlimit { current: Some(bytes), maximum: Some(bytes) };
            let _ = process::setrlimit(Resource::Stack, stack);
            let _ = process::setrlimit(Resource::Core, at_most(0));
            if let Some(bytes) = most_file_bytes {
                let _ = process::setrlimit(Resource::Fsize, at_most(bytes));
            }
            adopt_orphans();
            // Even if fishking is killed outright, the program goes with it.
            #[cfg(target_os = "linux")]
            let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
            Ok(())
        };
        // SAFETY: between the fork and the exec, `prepare` makes bare system calls and nothing
        // else.
        unsafe { command.pre_exec(prepare) };
        let leader = command.process_group(0).spawn()?;
        let id = Pid::from_child(&leader);
        LEADERS.lock().push(id);
        // Linux's counts of pages are only roughly up to date, so a margin is added.
        let inherited_bytes =
            proc::memory(process::getpid(), "VmHWM").map_or(0, |bytes| bytes + (1 << 20));
        Ok(ProcessTree { leader, id, has_exited: false, usage: Usage::default(), inherited_bytes })
    }

    /// How the program ended, if it has, and what its tree has used.
    pub fn poll(&mut self) -> io::Result<(Option<ExitStatus>, Usage)> {
        // This only looks. The leader stays a zombie, so that no other process can take its id.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let (exit, now) = if process::waitid(WaitId::Pid(self.id), peek)?.is_some() {
            let (status, usage) = self.kill_and_reap()?;
            (Some(status), usage)
        } else {
            (None, proc::usage_of_tree(self.id))
        };
        self.usage.cpu = now.cpu.max(self.usage.cpu);
        self.usage.is_runnable = now.is_runnable;
        self.usage.tasks = now.tasks;
        if exit.is_none() || now.peak_bytes > self.inherited_bytes {
            self.usage.peak_bytes = now.peak_bytes.max(self.usage.peak_bytes);
        }
        Ok((exit, self.usage))
    }

    /// The group is killed first, while its id is surely still ours. Unlike the standard library's
    /// wait, `wait4` tells what the program used.
    fn kill_and_reap(&mut self) -> io::Result<(ExitStatus, Usage)> {
        let _changing = CHANGING.read();
        // These fail only if there is nothing left to kill.
        let _ = process::kill_process_group(self.id, Signal::KILL);
        let _ = process::kill_process(self.id, Signal::KILL);
        self.has_exited = true;
        LEADERS.lock().retain(|&id| id != self.id);
        let mut status = 0;
        // SAFETY: `rusage` is plain numbers, so zeros are a value of it, and both pointers are to
        // locals.
        let (reaped, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(self.id.as_raw_pid(), &mut status, 0, &mut used), used)
        };
        if reaped < 0 {
            return Err(io::Error::last_os_error());
        }
        let duration = |time: libc::timeval| {
            Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
        };
        let peak_bytes =
            used.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        let usage = Usage {
            cpu: duration(used.ru_utime) + duration(used.ru_stime),
            peak_bytes,
            ..Usage::default()
        };
        Ok((ExitStatus::from_raw(status), usage))
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if !self.has_exited {
            let _ = self.kill_and_reap();
        }
        let running = LEADERS.lock().clone();
        if !strays(&running).is_empty() {
            let _complete = CHANGING.write();
            kill_strays(&LEADERS.lock());
        }
    }
}

/// For a process about to exit: no program can start or be reported afterwards.
pub fn stop_all() {
    std::mem::forget(CHANGING.write());
    for &leader in LEADERS.lock().iter() {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
    kill_strays(&[]);
}

fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(Pid::INIT));
}

/// Our children that are none of the `running` programs.
fn strays(running: &[Pid]) -> Vec<Pid> {
    let Some(inherited) = INHERITED.get() else { return Vec::new() };
    let is_spared = |group: Pid| running.contains(&group) || group == process::getpgrp();
    let mut strays = proc::children(process::getpid());
    strays.retain(|&child| {
        !inherited.contains(&child)
            && !running.contains(&child)
            && !process::getpgid(Some(child)).is_ok_and(is_spared)
    });
    strays
}

/// Each death can hand us more children, so this goes on until none is left to kill.
fn kill_strays(running: &[Pid]) {
    loop {
        let mut killed = strays(running);
        killed.retain(|&child| process::kill_process(child, Signal::KILL).is_ok());
        if killed.is_empty() {
            return;
        }
        for child in killed {
            let _ = process::waitpid(Some(child), WaitOptions::empty());
        }
    }
}
