//! A program and every process that it starts, none of which may outlive the run.
//!
//! The program leads a process group, which is killed as a whole. `strays` handles any process that
//! left the group.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitIdStatus};

use super::clock::{LONGEST_NAP, TIME_TO_DIE, wait_for};
use super::{RunLimits, Usage, proc, strays};
use crate::solver::case::limits::MEMORY_LIMIT_MB;

/// The programs that are running now.
static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// A program is our child for a moment before it is added to `LEADERS`, and for a moment after it
/// is removed, and could then be mistaken for a stray. So those moments hold this lock for reading,
/// and killing strays holds it for writing.
static CHANGING: RwLock<()> = RwLock::new(());

/// A running program and its descendants.
pub struct ProcessTree {
    pub leader: Child,
    /// The exit status and the usage at the last poll.
    pub exit: Option<ExitStatus>,
    pub usage: Usage,
    id: Pid,
    cpu_of_each: HashMap<Pid, Duration>,
    /// A child's recorded peak starts at the memory of the process that forked it.
    inherited_bytes: u64,
}

impl ProcessTree {
    pub fn start(
        command: &mut Command,
        limits: RunLimits,
        max_file_bytes: Option<u64>,
    ) -> io::Result<ProcessTree> {
        let _changing = CHANGING.read();
        strays::prepare();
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
            if let Some(bytes) = max_file_bytes {
                let _ = process::setrlimit(Resource::Fsize, at_most(bytes));
            }
            strays::adopt_orphans();
            // Even if fishking is killed with SIGKILL, the program dies with it.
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
        // Linux's page counts are only approximately up to date, so a margin is added.
        let inherited_bytes = proc::own_peak().map_or(0, |bytes| bytes + (1 << 20));
        let usage = Usage::default();
        Ok(ProcessTree {
            leader,
            exit: None,
            usage,
            id,
            cpu_of_each: HashMap::new(),
            inherited_bytes,
        })
    }

    /// Brings `exit` and `usage` up to date.
    pub fn look(&mut self) -> io::Result<()> {
        // This only peeks. The leader stays a zombie, so that no other process can take its id.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        // macOS also reports a child that was only stopped.
        let is_end = |status: WaitIdStatus| status.exited() || status.killed() || status.dumped();
        if self.exit.is_some() || process::waitid(WaitId::Pid(self.id), peek)?.is_some_and(is_end) {
            self.kill_and_reap();
            return Ok(());
        }
        let now = proc::usage_of_tree(self.id, &mut self.cpu_of_each);
        let cpu = now.cpu.max(self.usage.cpu);
        self.usage = Usage { cpu, peak_bytes: now.peak_bytes.max(self.usage.peak_bytes), ..now };
        Ok(())
    }

    /// Kills everything that is left, and returns the tree's total usage.
    pub fn stop(mut self) -> Usage {
        self.kill_and_reap();
        self.usage
    }

    /// Kills the tree. The group is killed first, while its id is certainly still ours.
    fn kill_and_reap(&mut self) {
        if self.exit.is_some() {
            return;
        }
        let _changing = CHANGING.read();
        // A process outside the group could be tracing the leader, which then cannot be reaped
        // until that process dies.
        let descendants = proc::tree(self.id);
        // These fail only if there is nothing left to kill.
        let _ = process::kill_process_group(self.id, Signal::KILL);
        for process in descendants {
            let _ = process::kill_process(process, Signal::KILL);
        }
        LEADERS.lock().retain(|&id| id != self.id);
        let mut status = libc::SIGKILL;
        // SAFETY: `rusage` contains only numbers, so all zeros is a valid value.
        let mut used: libc::rusage = unsafe { std::mem::zeroed() };
        wait_for(TIME_TO_DIE, LONGEST_NAP / 128, || {
            // SAFETY: both pointers are to locals. Unlike the standard library's wait, this one
            // reports what the program used.
            unsafe { libc::wait4(self.id.as_raw_pid(), &mut status, libc::WNOHANG, &mut used) != 0 }
        });
        self.exit = Some(ExitStatus::from_raw(status));

        let duration = |time: libc::timeval| {
            Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
        };
        self.usage.cpu = self.usage.cpu.max(duration(used.ru_utime) + duration(used.ru_stime));
        self.usage.is_runnable = false;
        let peak_bytes =
            used.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        if peak_bytes > self.inherited_bytes {
            self.usage.peak_bytes = self.usage.peak_bytes.max(peak_bytes);
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill_and_reap();
        let running = LEADERS.lock().clone();
        if strays::are_left(&running) {
            let _alone = CHANGING.write();
            strays::kill(&LEADERS.lock());
        }
    }
}

/// Kills all programs. The process must be about to exit, because no program can start or be
/// reported afterwards.
pub fn stop_all() {
    std::mem::forget(CHANGING.write());
    for &leader in LEADERS.lock().iter() {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
    strays::kill(&[]);
}
