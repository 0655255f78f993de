//! What Linux's `/proc` says of running processes. Without one, all of this finds nothing.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::{MOST_TASKS, Usage};

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let threads = fs::read_dir(format!("/proc/{}/task", process.as_raw_pid()));
    threads.into_iter().flatten().flatten().map(|thread| thread.path())
}

pub fn children(process: Pid) -> Vec<Pid> {
    children_of(threads(process))
}

/// The children that a run of this thread can have left us, without asking every thread. The kernel
/// gives orphans to the main thread, and a program's siblings to the thread that started it.
pub fn children_left_here() -> Vec<Pid> {
    let main = format!("/proc/self/task/{}", std::process::id());
    children_of([main.into(), "/proc/thread-self".into()].into_iter())
}

fn children_of(threads: impl Iterator<Item = PathBuf>) -> Vec<Pid> {
    let lists: String =
        threads.filter_map(|thread| fs::read_to_string(thread.join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// The fields of a `stat` file from the state on. The name before them may hold anything.
fn stat_fields(text: &[u8]) -> Vec<&str> {
    let after_name = text.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    str::from_utf8(after_name).unwrap_or_default().split_whitespace().collect()
}

/// The greatest that this process's memory has been.
pub fn own_peak() -> Option<u64> {
    memory("/proc/self".as_ref(), "VmHWM")
}

/// One of the sizes in the `status` of a process or a thread, such as `VmHWM`, in bytes.
fn memory(folder: &Path, key: &str) -> Option<u64> {
    let status = fs::read(folder.join("status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}

/// A process and all of its descendants.
pub fn tree(leader: Pid) -> Vec<Pid> {
    let mut found = vec![leader];
    let mut next = 0;
    // A tree that forks without end would grow as fast as it is walked.
    while next < found.len().min(4 * MOST_TASKS) {
        found.extend(children(found[next]));
        next += 1;
    }
    found
}

/// What a process and all of its descendants have used. `seen` keeps the CPU time of each, since
/// that of one which nobody waits for is lost when it ends.
pub fn usage_of_tree(leader: Pid, seen: &mut HashMap<Pid, Duration>) -> Usage {
    /// Linux counts CPU time in hundredths of a second here, whatever its own clock.
    const TICK: Duration = Duration::from_millis(10);
    let mut usage = Usage::default();
    let mut resident = 0;
    for process in tree(leader) {
        let stat = fs::read(format!("/proc/{}/stat", process.as_raw_pid())).unwrap_or_default();
        let fields = stat_fields(&stat);
        let time = |index: usize| {
            TICK * fields.get(index).and_then(|ticks| ticks.parse().ok()).unwrap_or(0)
        };
        // Its user and system time, and then those of the children that it has waited for.
        let own = time(11) + time(12);
        usage.cpu += own + time(13) + time(14);
        let recorded = seen.entry(process).or_default();
        *recorded = own.max(*recorded);

        let threads: Vec<PathBuf> = threads(process).collect();
        let is_runnable = |thread: &PathBuf| {
            stat_fields(&fs::read(thread.join("stat")).unwrap_or_default()).first() == Some(&"R")
        };
        usage.is_runnable = usage.is_runnable || threads.iter().any(is_runnable);
        usage.tasks += threads.len();
        // The first thread may have ended, and then tells nothing.
        let size = |key: &str| threads.iter().find_map(|thread| memory(thread, key)).unwrap_or(0);
        resident += size("VmRSS");
        if process == leader {
            usage.peak_bytes = size("VmHWM");
        }
    }
    usage.cpu = usage.cpu.max(seen.values().sum());
    usage.peak_bytes = usage.peak_bytes.max(resident);
    usage
}
