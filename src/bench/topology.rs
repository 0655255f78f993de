//! Finds out which cores and caches this process has. `root` is `/`, except in tests.

use std::collections::HashMap;
use std::path::Path;

use procfs_core::process::Status;
use procfs_core::{CpuInfo, FromRead};

use crate::console::system::limits::read;

/// The physical cores behind some logical ones.
#[derive(Debug, PartialEq, Eq)]
pub struct Cores {
    pub physical: usize,
    pub efficiency: usize,
}

/// Returns the numbers of the logical cores that this process may run on. Only Linux reports them.
pub fn allowed_cpus() -> Option<Vec<usize>> {
    let ranges = Status::from_file("/proc/self/status").ok()?.cpus_allowed_list?;
    Some(ranges.into_iter().flat_map(|(first, last)| first as usize..=last as usize).collect())
}

/// Returns the processor's family and model, or on Arm its implementer and part. Only Linux reports
/// them.
pub fn family_and_model() -> [Option<u32>; 2] {
    let Ok(info) = CpuInfo::from_file("/proc/cpuinfo") else { return [None; 2] };
    [["cpu family", "CPU implementer"], ["model", "CPU part"]].map(|[x86, arm]| {
        let in_hex = || u32::from_str_radix(info.get_field(0, arm)?.strip_prefix("0x")?, 16).ok();
        info.get_field(0, x86).and_then(|text| text.parse().ok()).or_else(in_hex)
    })
}

/// Returns the sizes in bytes of a core's data caches, from level 1 to 3.
pub fn linux_caches(root: &Path, cpu: usize) -> [Option<u64>; 3] {
    let caches = root.join(format!("sys/devices/system/cpu/cpu{cpu}/cache"));
    let size_if = |level: &str, index: u32| {
        let field = |name: &str| read(&caches.join(format!("index{index}/{name}")));
        let kibibytes: u64 = field("size")?.strip_suffix('K')?.parse().ok()?;
        (field("level")? == level && field("type")? != "Instruction").then_some(kibibytes << 10)
    };
    ["1", "2", "3"].map(|level| (0..8).find_map(|index| size_if(level, index)))
}

/// Reads a list such as `0-3,8`.
fn cpu_list(text: &str) -> Option<Vec<usize>> {
    let mut cpus = Vec::new();
    for range in text.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        cpus.extend(first.parse::<usize>().ok()?..=last.parse().ok()?);
    }
    Some(cpus)
}

pub fn linux_cores(root: &Path, allowed: &[usize]) -> Option<Cores> {
    let devices = root.join("sys/devices");
    // Intel lists its efficiency cores, and Arm gives each core a capacity.
    let atoms = read(&devices.join("cpu_atom/cpus")).and_then(|list| cpu_list(&list));
    let mut capacities = HashMap::new();
    for cpu in allowed {
        let folder = devices.join(format!("system/cpu/cpu{cpu}"));
        let Some(siblings) = read(&folder.join("topology/thread_siblings_list")) else { continue };
        let capacity = match &atoms {
            Some(atoms) => Some(u32::from(!atoms.contains(cpu))),
            None => read(&folder.join("cpu_capacity")).and_then(|text| text.parse().ok()),
        };
        capacities.insert(siblings, f64::from(capacity.unwrap_or(1)));
    }
    // Cores of one kind can differ a little in their top frequency.
    let slow = 0.8 * capacities.values().copied().reduce(f64::max)?;
    let efficiency = capacities.values().filter(|&&capacity| capacity < slow).count();
    Some(Cores { physical: capacities.len(), efficiency })
}

/// Returns a Mac's `sysctl` output about its hardware. On other systems it is empty.
pub fn apple_sysctl() -> String {
    let run = || std::process::Command::new("/usr/sbin/sysctl").arg("hw").output().ok();
    let output = cfg!(target_os = "macos").then(run).flatten();
    output.map_or(String::new(), |output| String::from_utf8_lossy(&output.stdout).into())
}

/// Returns the cache sizes of a Mac's fastest cores.
pub fn caches_in(sysctl: &str) -> [Option<u64>; 3] {
    ["l1d", "l2", "l3"].map(|cache| {
        let keys = ["hw.perflevel0", "hw"].map(|top| format!("{top}.{cache}cachesize: "));
        let value = |key: &String| sysctl.lines().find_map(|line| line.strip_prefix(key));
        keys.iter().find_map(value)?.parse().ok()
    })
}

/// Counts a Mac's efficiency cores. Its performance levels are numbered from the fastest, so only a
/// level's name tells which kind it is.
pub fn efficiency_cores_in(sysctl: &str) -> Option<usize> {
    let level = sysctl.lines().find_map(|line| line.strip_suffix(".name: Efficiency"))?;
    let key = format!("{level}.physicalcpu: ");
    sysctl.lines().find_map(|line| line.strip_prefix(&key))?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::system::limits::{cpu_limit, memory_left, memory_limit};

    fn system_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        root
    }

    #[test]
    fn the_tightest_limit_of_a_container_counts() {
        let new = system_with(&[
            ("proc/self/cgroup", "0::/a/b\n"),
            ("sys/fs/cgroup/a/cpu.max", "150000 100000\n"),
            ("sys/fs/cgroup/a/b/cpu.max", "max 100000\n"),
            ("sys/fs/cgroup/memory.max", "900\n"),
            ("sys/fs/cgroup/a/b/memory.max", "500\n"),
            ("sys/fs/cgroup/memory.current", "850\n"),
            (
                "sys/fs/cgroup/memory.stat",
                "inactive_file 150\nactive_file 20\nslab_reclaimable 30\n",
            ),
        ]);
        assert_eq!(memory_left(new.path()), Some(250));
        assert_eq!((cpu_limit(new.path()), memory_limit(new.path())), (Some(1.5), Some(500)));
        let old = system_with(&[
            ("proc/self/cgroup", "2:cpu,cpuacct:/docker/x\n1:memory:/docker/x\n"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
        ]);
        assert_eq!((cpu_limit(old.path()), memory_limit(old.path())), (Some(0.5), None));
    }

    #[test]
    fn a_macs_efficiency_cores_are_known_by_the_name_of_their_level() {
        let two = "hw.perflevel0.physicalcpu: 6\nhw.perflevel0.name: Super\n\
                   hw.perflevel1.physicalcpu: 12\nhw.perflevel1.name: Performance\n";
        let third = "hw.perflevel2.physicalcpu: 4\nhw.perflevel2.name: Efficiency\n";
        assert_eq!(efficiency_cores_in(two), None);
        assert_eq!(efficiency_cores_in(&format!("{two}{third}")), Some(4));
    }

    #[test]
    fn the_caches_are_those_for_data() {
        let mut files = Vec::new();
        for (index, cache) in
            ["1 Instruction 64K", "1 Data 48K", "2 Unified 1024K"].iter().enumerate()
        {
            for (name, text) in ["level", "type", "size"].into_iter().zip(cache.split(' ')) {
                files
                    .push((format!("sys/devices/system/cpu/cpu3/cache/index{index}/{name}"), text));
            }
        }
        let root = system_with(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, *text))));
        assert_eq!(linux_caches(root.path(), 3), [Some(48 << 10), Some(1 << 20), None]);
        let mac = "hw.l1dcachesize: 64\nhw.l2cachesize: 400\nhw.perflevel0.l1dcachesize: 128\n";
        assert_eq!(caches_in(mac), [Some(128), Some(400), None]);
    }

    #[test]
    fn siblings_are_one_core_and_efficiency_cores_are_counted() {
        let root = system_with(&[
            ("sys/devices/system/cpu/cpu0/topology/thread_siblings_list", "0-1\n"),
            ("sys/devices/system/cpu/cpu1/topology/thread_siblings_list", "0-1\n"),
            ("sys/devices/system/cpu/cpu2/topology/thread_siblings_list", "2\n"),
            ("sys/devices/system/cpu/cpu3/topology/thread_siblings_list", "3\n"),
            ("sys/devices/cpu_atom/cpus", "2-3\n"),
        ]);
        let cores = |list: &str| linux_cores(root.path(), &cpu_list(list).unwrap()).unwrap();
        assert_eq!(cores("0-3"), Cores { physical: 3, efficiency: 2 });
        assert_eq!(cores("0,1"), Cores { physical: 1, efficiency: 0 });
    }
}
