//! What Linux's `/proc` says of running processes. Without one, all of this finds nothing.

use std::fs;
use std::time::Duration;

use rustix::process::Pid;

use super::{MOST_TASKS, Usage};

fn threads(process: Pid) -> impl Iterator<Item = std::path::PathBuf> {
    let threads = fs::read_dir(format!("/proc/{}/task", process.as_raw_pid()));
    threads.into_iter().flatten().flatten().map(|thread| thread.path())
}

pub fn children(process: Pid) -> Vec<Pid> {
    let lists: String = threads(process)
        .filter_map(|thread| fs::read_to_string(thread.join("children")).ok())
        .collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// The fields of a `stat` file from the state on. The name before them may hold anything.
fn stat_fields(text: &[u8]) -> Vec<&str> {
    let after_name = text.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    str::from_utf8(after_name).unwrap_or_default().split_whitespace().collect()
}

/// One of the sizes in a process's `status`, such as `VmHWM`, in bytes.
pub fn memory(process: Pid, key: &str) -> Option<u64> {
    let status = fs::read(format!("/proc/{}/status", process.as_raw_pid())).ok()?;
    let status = String::from_utf8_lossy(&status);
    let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}

/// What a process and all of its descendants have used.
pub fn usage_of_tree(leader: Pid) -> Usage {
    /// Linux counts CPU time in hundredths of a second here, whatever its own clock.
    const TICK: Duration = Duration::from_millis(10);
    let mut usage = Usage::default();
    let mut waiting = vec![leader];
    let mut resident = 0;
    // A tree that forks without end would grow as fast as it is walked.
    while let Some(process) = waiting.pop()
        && usage.tasks <= 4 * MOST_TASKS
    {
        let stat = fs::read(format!("/proc/{}/stat", process.as_raw_pid())).unwrap_or_default();
        // Its user and system time, and those of the children that it has waited for.
        for ticks in stat_fields(&stat).iter().skip(11).take(4) {
            usage.cpu += TICK * ticks.parse().unwrap_or(0);
        }
        let is_running = |thread: std::path::PathBuf| {
            matches!(
                stat_fields(&fs::read(thread.join("stat")).unwrap_or_default()).first(),
                Some(&"R" | &"D")
            )
        };
        usage.is_runnable = usage.is_runnable || threads(process).any(is_running);
        usage.tasks += threads(process).count();
        resident += memory(process, "VmRSS").unwrap_or(0);
        waiting.extend(children(process));
    }
    usage.peak_bytes = resident.max(memory(leader, "VmHWM").unwrap_or(0));
    usage
}
