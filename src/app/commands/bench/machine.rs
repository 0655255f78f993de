//! What a result was measured on.

use std::time::SystemTime;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::results::Machine;
use crate::app::system::cores;
use crate::escape::{counted, escape};
use crate::hardware::simd::InstructionSet;

impl Machine {
    pub fn here(label: Option<String>) -> Machine {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system =
            System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
        let cpus = system.as_ref().map_or(&[][..], System::cpus);
        let brand = cpus.first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Machine {
            processor: brand.unwrap_or(std::env::consts::ARCH).into(),
            cores: cores(),
            vectors: InstructionSet::chosen().name().into(),
            os: std::env::consts::OS.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            label,
            date: Some(
                humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
                    .to_string(),
            ),
            memory_bytes: system.as_ref().ok().map(System::total_memory).filter(|&bytes| bytes > 0),
            physical_cores: System::physical_core_count().ok(),
            logical_cores: Some(cpus.len().max(cores())),
        }
    }

    pub fn description(&self) -> String {
        let Machine { processor, cores, vectors, os, .. } = self;
        escape(&format!("{processor}, {}, {vectors}, {os}", counted(*cores, "core"))).into_owned()
    }
}

/// The powers of two below `cores`, and `cores`.
pub fn usual_thread_counts(cores: usize) -> Vec<usize> {
    (0..usize::BITS)
        .map(|power| 1 << power)
        .take_while(|&count| count < cores)
        .chain([cores])
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sweep_ends_with_every_core() {
        assert_eq!(
            [1, 4, 6].map(super::usual_thread_counts),
            [vec![1], vec![1, 2, 4], vec![1, 2, 4, 6]]
        );
    }
}
