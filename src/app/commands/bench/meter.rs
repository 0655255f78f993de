//! What a benchmark reads besides its results: the clocks, and the machine's other work.

use std::time::Instant;

use cpu_time::ProcessTime;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::topology;

/// Seconds on the wall clock, and of this process's CPU time.
#[derive(Clone, Copy, Default)]
pub struct Lap {
    pub wall: f64,
    pub cpu: f64,
}

/// Tests give it a clock of their own.
pub trait Stopwatch: Sync {
    fn now(&self) -> Lap;

    fn since(&self, start: Lap) -> Lap {
        let now = self.now();
        Lap { wall: now.wall - start.wall, cpu: now.cpu - start.cpu }
    }
}

impl Stopwatch for Instant {
    fn now(&self) -> Lap {
        let cpu = ProcessTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64());
        Lap { wall: self.elapsed().as_secs_f64(), cpu }
    }
}

/// Watches the processors that this process may use.
pub struct OtherWork {
    system: Option<System>,
    clock: Instant,
    start: Lap,
}

impl OtherWork {
    pub fn watch() -> Self {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_usage());
        let system = System::new_with_specifics(wanted).ok();
        let clock = Instant::now();
        OtherWork { system, clock, start: Stopwatch::now(&clock) }
    }

    /// How many cores' worth of them all other processes have left free, on average.
    pub fn free_cores(self) -> Option<f64> {
        let mut system = self.system?;
        let own = self.clock.since(self.start);
        // The system counts in ticks, which say nothing about a short time.
        if own.wall < 2.0 * sysinfo::MINIMUM_CPU_UPDATE_INTERVAL.as_secs_f64() {
            return None;
        }
        system.refresh_cpu_usage();
        let allowed = topology::allowed_cpus();
        let mut idle = 0.0;
        for (number, cpu) in system.cpus().iter().enumerate() {
            if allowed.as_ref().is_none_or(|allowed| allowed.contains(&number)) {
                idle += 1.0 - f64::from(cpu.usage()) / 100.0;
            }
        }
        (!system.cpus().is_empty()).then_some(idle + own.cpu / own.wall)
    }
}
