//! Reads about running processes from Linux's `/proc`. On other systems, these functions find
//! nothing.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::Stat;
use rustix::process::Pid;

use super::{MAX_TASKS, Usage};

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let threads = fs::read_dir(format!("/proc/{}/task", process.as_raw_pid()));
    threads.into_iter().flatten().flatten().map(|thread| thread.path())
}

pub fn children(process: Pid) -> Vec<Pid> {
    children_of(threads(process))
}

/// Returns the children that a run on this thread can have left behind, without checking every
/// thread. The kernel gives orphans to the main thread, and a program's siblings to the thread that
/// started it.
pub fn children_left_here() -> Vec<Pid> {
    let main = format!("/proc/self/task/{}", std::process::id());
    children_of([main.into(), "/proc/thread-self".into()].into_iter())
}

fn children_of(threads: impl Iterator<Item = PathBuf>) -> Vec<Pid> {
    let lists: String =
        threads.filter_map(|thread| fs::read_to_string(thread.join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// Returns this process's peak memory.
pub fn own_peak() -> Option<u64> {
    Some(1024 * memory_of("/proc/self".as_ref())?.1)
}

/// Returns the resident memory of a process or a thread, and its peak, in kibibytes.
fn memory_of(folder: &Path) -> Option<(u64, u64)> {
    // A program chooses its own name, which need not be UTF-8.
    memory_in(&String::from_utf8_lossy(&fs::read(folder.join("status")).ok()?))
}

/// Parses a `status` file. The procfs crate requires fields that gVisor omits, and gVisor has no
/// peak either.
fn memory_in(status: &str) -> Option<(u64, u64)> {
    let field = |name: &str| {
        let value = status.lines().find_map(|line| line.strip_prefix(name))?;
        value.split_whitespace().next()?.parse().ok()
    };
    let resident = field("VmRSS:")?;
    Some((resident, field("VmHWM:").unwrap_or(resident)))
}

/// Returns a process and all of its descendants.
pub fn tree(leader: Pid) -> Vec<Pid> {
    let mut found = vec![leader];
    let mut next = 0;
    // The walk is limited, because a tree that forks endlessly would grow as fast as it is walked.
    while next < found.len().min(4 * MAX_TASKS) {
        found.extend(children(found[next]));
        next += 1;
    }
    found
}

/// Returns what a process and all of its descendants have used. `seen` remembers each one's CPU
/// time, because it is lost if the process ends and nobody waits for it.
pub fn usage_of_tree(leader: Pid, seen: &mut HashMap<Pid, Duration>) -> Usage {
    /// Linux reports CPU time here in hundredths of a second, whatever its internal tick is.
    const TICK: Duration = Duration::from_millis(10);
    let mut usage = Usage::default();
    let mut resident = 0;
    for process in tree(leader) {
        let Ok(stat) = Stat::from_file(format!("/proc/{}/stat", process.as_raw_pid())) else {
            continue;
        };
        let own = TICK * (stat.utime + stat.stime) as u32;
        // Add the time of the children that this process has waited for.
        usage.cpu += own + TICK * (stat.cutime + stat.cstime) as u32;
        let recorded = seen.entry(process).or_default();
        *recorded = own.max(*recorded);

        let threads: Vec<PathBuf> = threads(process).collect();
        let is_runnable = |thread: &PathBuf| {
            Stat::from_file(thread.join("stat")).is_ok_and(|stat| stat.state == 'R')
        };
        usage.is_runnable = usage.is_runnable || threads.iter().any(is_runnable);
        usage.tasks += threads.len();
        // The first thread may have ended, and then reports no memory.
        let sizes = threads.iter().find_map(|thread| memory_of(thread));
        let (kibibytes, peak_kibibytes) = sizes.unwrap_or_default();
        resident += 1024 * kibibytes;
        if process == leader {
            usage.peak_bytes = 1024 * peak_kibibytes;
        }
    }
    usage.cpu = usage.cpu.max(seen.values().sum());
    usage.peak_bytes = usage.peak_bytes.max(resident);
    usage
}

#[test]
fn a_status_needs_only_the_resident_size() {
    assert_eq!(memory_in("Name:\ta\nVmSize:\t90 kB\nVmRSS:\t12 kB\n"), Some((12, 12)));
    assert_eq!(memory_in("VmHWM:\t   20 kB\nVmRSS:\t   12 kB\n"), Some((12, 20)));
    assert_eq!(memory_in("State:\tZ (zombie)\n"), None);
}
