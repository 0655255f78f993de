//! What a benchmark found, as it is printed and saved. These keys are promised: add, but never
//! rename.

use serde::{Deserialize, Serialize};

/// The objects that are read back from a saved benchmark. A key that an older release lacks is an
/// `Option`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Saved {
    Machine(Machine),
    Timing(Timing),
    #[serde(other)]
    Other,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    /// Those that this process may use.
    pub cores: usize,
    pub vectors: String,
    pub os: String,
    pub version: String,
    pub label: Option<String>,
    pub date: Option<String>,
    /// The machine's, or a container's limit if that is less.
    pub memory_bytes: Option<u64>,
    /// Those behind `cores`.
    pub physical_cores: Option<usize>,
    pub logical_cores: Option<usize>,
    /// How many of the physical cores are of a slower kind.
    pub efficiency_cores: Option<usize>,
    /// A container's limits, the first in cores.
    pub cpu_limit: Option<f64>,
    pub memory_limit_bytes: Option<u64>,
    /// On Arm, the numbers of the implementer and of the part.
    pub cpu_family: Option<u32>,
    pub cpu_model: Option<u32>,
    /// The caches for data that one core has, or shares.
    pub l1_bytes: Option<u64>,
    pub l2_bytes: Option<u64>,
    pub l3_bytes: Option<u64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Timing {
    pub workload: String,
    pub engine: String,
    pub threads: usize,
    pub median_seconds: f64,
    pub files_per_second: f64,
    pub speedup: f64,
    pub efficiency: f64,
    pub serial_share: Option<f64>,
    pub spread: f64,
    /// Sorted.
    pub seconds: Vec<f64>,
    pub read_seconds: f64,
    pub files: usize,
    pub bytes: u64,
    pub megabytes_per_second: f64,
    pub noisy: bool,
    pub too_short: bool,
    pub repeats: Option<usize>,
    /// In the order of the runs.
    pub run_seconds: Option<Vec<f64>>,
    /// 1.0 for one core kept busy.
    pub cpu_usage: Option<f64>,
    /// Where the true median lies, with a confidence of 95%. There is none for too few runs.
    pub interval: Option<[f64; 2]>,
    /// By what share the later runs were slower than the earlier, if that is more than chance.
    pub drift: Option<f64>,
    /// Whether other work took cores that these threads needed.
    pub busy: Option<bool>,
    /// What these threads ran on, if not on a full core each.
    pub note: Option<String>,
    pub stages: Option<Stages>,
    /// In a comparison, how many benchmarks this timing rests on.
    #[serde(skip)]
    pub pooled: usize,
}

/// Shares of the time of all threads together, which add up to 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stages {
    pub find: f64,
    pub read: f64,
    pub parse: f64,
    pub solve: f64,
    pub idle: f64,
}

/// Millions of sharks a second, as the geometric mean of the two scored workloads.
#[derive(Clone, Copy, Serialize)]
pub struct BenchScore {
    /// On one thread, and on every core. Each is missing if that count was not tried.
    pub single: Option<f64>,
    pub multi: Option<f64>,
    /// Where each truly lies, with a confidence of 95%. There is none for too few runs.
    pub single_interval: Option<[f64; 2]>,
    pub multi_interval: Option<[f64; 2]>,
    /// How many benchmarks each figure rests on.
    pub single_runs: usize,
    pub multi_runs: usize,
    /// Of `multi` over `single`, and that as a share of the ideal.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    pub threads: usize,
    pub scale: usize,
    /// Whether a timing behind it cannot be trusted.
    pub doubtful: bool,
}

#[derive(Serialize)]
pub struct Race {
    pub workload: String,
    pub threads: usize,
    pub seconds: f64,
    pub ratio: f64,
}
