//! The measurements that a benchmark takes: the clocks, and the load from other processes.

use std::time::Instant;

use cpu_time::ProcessTime;

/// An elapsed time, in seconds of wall-clock time and of this process's CPU time.
#[derive(Clone, Copy, Default)]
pub struct Elapsed {
    pub wall: f64,
    pub cpu: f64,
}

/// A source of times. Tests supply their own.
pub trait Stopwatch: Sync {
    fn now(&self) -> Elapsed;

    fn since(&self, start: Elapsed) -> Elapsed {
        let now = self.now();
        Elapsed { wall: now.wall - start.wall, cpu: now.cpu - start.cpu }
    }
}

impl Stopwatch for Instant {
    fn now(&self) -> Elapsed {
        let cpu = ProcessTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64());
        Elapsed { wall: self.elapsed().as_secs_f64(), cpu }
    }
}

/// Systems count idle time in ticks, which are too coarse for a shorter period than this.
const SHORTEST_WATCH: f64 = 0.4;

/// Measures the load that other processes put on the processors that this process may use.
pub struct OtherWork {
    idleness: Option<Idleness>,
    clock: Instant,
    start: Elapsed,
}

impl OtherWork {
    pub fn watch() -> Self {
        let idleness = Idleness::watch();
        let clock = Instant::now();
        OtherWork { idleness, clock, start: Stopwatch::now(&clock) }
    }

    /// Returns the average number of cores that other processes left free.
    pub fn free_cores(self) -> Option<f64> {
        let own = self.clock.since(self.start);
        let idleness = self.idleness.filter(|_| own.wall >= SHORTEST_WATCH)?;
        Some(idleness.idle_cores()? + own.cpu / own.wall)
    }
}

#[cfg(not(windows))]
struct Idleness(sysinfo::System);

#[cfg(not(windows))]
impl Idleness {
    fn watch() -> Option<Self> {
        let usage = sysinfo::CpuRefreshKind::nothing().with_usage();
        let wanted = sysinfo::RefreshKind::nothing().with_cpu(usage);
        sysinfo::System::new_with_specifics(wanted).ok().map(Idleness)
    }

    fn idle_cores(mut self) -> Option<f64> {
        self.0.refresh_cpu_usage();
        let allowed = super::topology::allowed_cpus();
        let mut idle = 0.0;
        for (number, cpu) in self.0.cpus().iter().enumerate() {
            if allowed.as_ref().is_none_or(|allowed| allowed.contains(&number)) {
                idle += 1.0 - f64::from(cpu.usage()) / 100.0;
            }
        }
        (!self.0.cpus().is_empty()).then_some(idle)
    }
}

/// The idle time on Windows. `sysinfo` would use the performance counters, which Wine does not
/// have.
#[cfg(windows)]
struct Idleness {
    idle_seconds: f64,
    at: Instant,
}

#[cfg(windows)]
impl Idleness {
    fn watch() -> Option<Self> {
        use windows_sys::Win32::Foundation::FILETIME;
        use windows_sys::Win32::System::Threading::GetSystemTimes;

        let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
        // SAFETY: each pointer is to a local of the type expected.
        let has_told = unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) } != 0;
        let ticks = u64::from(idle.dwHighDateTime) << 32 | u64::from(idle.dwLowDateTime);
        has_told.then(|| Idleness { idle_seconds: ticks as f64 / 1e7, at: Instant::now() })
    }

    fn idle_cores(self) -> Option<f64> {
        let now = Idleness::watch()?;
        Some((now.idle_seconds - self.idle_seconds) / (now.at - self.at).as_secs_f64())
    }
}
