//! Reads the limits that a container, `ulimit` or the machine sets. `root` is `/`, except in tests.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use procfs_core::process::Stat;
use procfs_core::{FromRead, ProcessCGroups};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Reads one of the kernel's small text files.
pub fn read(path: &Path) -> Option<String> {
    Some(std::fs::read_to_string(path).ok()?.trim().to_owned())
}

/// Returns the folders of this process's control groups and of their ancestors, whose limits apply
/// too.
fn control_groups(root: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for group in ProcessCGroups::from_file(root.join("proc/self/cgroup")).into_iter().flatten() {
        let mount = root.join("sys/fs/cgroup").join(group.controllers.join(","));
        let groups = Path::new(group.pathname.trim_start_matches('/')).ancestors();
        folders.extend(groups.map(|group| mount.join(group)));
    }
    folders
}

/// Returns the CPU limit, in cores. It is one file in cgroup v2, and two files in v1.
pub fn cpu_limit(root: &Path) -> Option<f64> {
    let limit = |folder: &PathBuf| {
        let file = |name: &str| read(&folder.join(name));
        let old = || Some(file("cpu.cfs_quota_us")? + " " + &file("cpu.cfs_period_us")?);
        let text = file("cpu.max").or_else(old)?;
        let (quota, period) = text.split_once(' ')?;
        Some(quota.parse::<u64>().ok()? as f64 / period.parse::<u64>().ok()? as f64)
    };
    control_groups(root).iter().filter_map(limit).reduce(f64::min)
}

/// Reads a number from a control group's file, given that file's names in cgroup v2 and v1.
fn number_in(folder: &Path, [new, old]: [&str; 2]) -> Option<u64> {
    read(&folder.join(new)).or_else(|| read(&folder.join(old)))?.parse().ok()
}

const MEMORY_LIMIT: [&str; 2] = ["memory.max", "memory.limit_in_bytes"];

pub fn memory_limit(root: &Path) -> Option<u64> {
    control_groups(root).iter().filter_map(|folder| number_in(folder, MEMORY_LIMIT)).min()
}

/// Returns how much of the container's memory limit is left. The page cache and reclaimable slab
/// count as free, because the kernel releases them on demand. sysinfo counts them as used, which
/// would leave no budget after reading many files.
pub fn memory_left(root: &Path) -> Option<u64> {
    let left = |folder: &PathBuf| {
        let limit = number_in(folder, MEMORY_LIMIT)?;
        let used = number_in(folder, ["memory.current", "memory.usage_in_bytes"]).unwrap_or(0);
        let stat = read(&folder.join("memory.stat")).unwrap_or_default();
        let field = |key: &str| -> u64 {
            let value = stat.lines().find_map(|line| line.strip_prefix(key)?.trim().parse().ok());
            value.unwrap_or(0)
        };
        let version_2 = field("active_file") + field("inactive_file") + field("slab_reclaimable");
        let version_1 = field("total_active_file") + field("total_inactive_file");
        Some(limit.saturating_sub(used.saturating_sub(version_2.max(version_1))))
    };
    control_groups(root).iter().filter_map(left).min()
}

/// Returns the lower of `ulimit -v` and `ulimit -d`.
pub fn address_limit() -> Option<u64> {
    #[cfg(unix)]
    return {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
    };
    #[cfg(not(unix))]
    return None;
}

/// Returns the bytes that this process could still allocate at the time of the first call.
pub fn free_memory() -> u64 {
    static FREE: LazyLock<u64> = LazyLock::new(|| {
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(wanted).ok();
        let machine = system.map(|system| system.available_memory()).filter(|&bytes| bytes > 0);
        let addresses = address_limit().map(|limit| limit.saturating_sub(addresses_in_use()));
        [machine, addresses, memory_left("/".as_ref())]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(u64::MAX)
    });
    *FREE
}

/// Returns the address space in use, most of which is the threads' stacks. Only Linux reports it.
fn addresses_in_use() -> u64 {
    Stat::from_file("/proc/self/stat").map_or(0, |stat| stat.vsize)
}
