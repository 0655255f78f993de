//! Describes the machine that a benchmark runs on.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::results::Machine;
use super::topology::{self, Cores};
use crate::console::system::{cores, limits};
use crate::solver::hardware::simd::InstructionSet;

impl Machine {
    pub fn here(label: Option<String>) -> Machine {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system =
            System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
        let cpus = system.as_ref().map_or(&[][..], System::cpus);
        let brand = cpus.first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        let root = Path::new("/");
        let allowed = topology::allowed_cpus();
        let sysctl = topology::apple_sysctl();
        let linux = allowed.as_ref().and_then(|cpus| topology::linux_cores(root, cpus));
        let (physical, efficiency) = match linux {
            Some(Cores { physical, efficiency }) => (Some(physical), Some(efficiency)),
            None => (System::physical_core_count().ok(), topology::efficiency_cores_in(&sysctl)),
        };
        let [cpu_family, cpu_model] = topology::family_and_model();
        let [l1_bytes, l2_bytes, l3_bytes] = match allowed.as_deref() {
            Some([first, ..]) => topology::linux_caches(root, *first),
            _ => topology::caches_in(&sysctl),
        };
        let installed = system.as_ref().ok().map(System::total_memory).filter(|&bytes| bytes > 0);
        let memory_limit = limits::memory_limit(root).filter(|&limit| Some(limit) < installed);
        // Under a CPU quota, the few threads get the best cores of the host.
        let usable = physical.map(|physical| physical.min(cores()));
        let unused = physical.unwrap_or(0) - usable.unwrap_or(0);
        let now = SystemTime::now().max(SystemTime::UNIX_EPOCH);
        Machine {
            processor: brand.unwrap_or(std::env::consts::ARCH).into(),
            cores: cores(),
            vectors: InstructionSet::chosen().name().into(),
            os: std::env::consts::OS.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            label,
            date: Some(humantime::format_rfc3339_seconds(now).to_string()),
            memory_bytes: memory_limit.or(installed),
            physical_cores: usable,
            logical_cores: Some(cpus.len().max(cores())),
            efficiency_cores: efficiency.map(|count| count.saturating_sub(unused)),
            cpu_limit: limits::cpu_limit(root),
            memory_limit_bytes: memory_limit,
            cpu_family,
            cpu_model,
            l1_bytes,
            l2_bytes,
            l3_bytes,
        }
    }

    /// Returns the powers of two below `cores`, the number of physical cores, and `cores`.
    pub fn usual_thread_counts(&self) -> Vec<usize> {
        let powers = (0..usize::BITS).map(|power| 1 << power);
        let mut counts: BTreeSet<usize> = powers.take_while(|&count| count < self.cores).collect();
        counts.extend(self.physical_cores.filter(|&count| count > 0));
        counts.insert(self.cores);
        Vec::from_iter(counts)
    }

    /// Explains why this many threads cannot each have a full core, if they cannot. Systems fill
    /// the fast cores first, then the slow ones, and then the second thread of each core.
    pub fn note_for(&self, threads: usize) -> Option<String> {
        let physical = self.physical_cores.unwrap_or(self.cores);
        let slow = self.efficiency_cores.unwrap_or(0);
        let mut notes = Vec::new();
        if slow > 0 && threads + slow > physical {
            notes.push("E-cores");
        }
        if threads.min(self.cores) > physical {
            notes.push("SMT");
        }
        if threads > self.cores || self.cpu_limit.is_some_and(|limit| threads as f64 > limit) {
            notes.push("shared");
        }
        (!notes.is_empty()).then(|| notes.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_has_the_physical_cores_and_notes_those_that_are_not_whole() {
        let physical_cores = Some(10);
        let laptop =
            Machine { cores: 16, physical_cores, efficiency_cores: Some(4), ..Machine::default() };
        assert_eq!(laptop.usual_thread_counts(), [1, 2, 4, 8, 10, 16]);
        let notes = [6, 10, 16, 17].map(|threads| laptop.note_for(threads).unwrap_or_default());
        assert_eq!(notes, ["", "E-cores", "E-cores SMT", "E-cores SMT shared"]);
        let container = Machine { cores: 1, cpu_limit: Some(0.5), ..Machine::default() };
        assert_eq!(container.usual_thread_counts(), [1]);
        assert_eq!(container.note_for(1).unwrap(), "shared");
    }
}
